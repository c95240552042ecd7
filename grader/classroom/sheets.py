"""Tables that pass through a spreadsheet, on the way in and on the way out."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.workbooks import is_workbook, read_workbook
from grader.decoding import decode
from grader.errors import UsageError

MAX_MEGABYTES = 100
HEADER_WITHIN = 20  # rows; above it may stand a title, or Excel's `sep=;`
SAMPLE = 100_000  # characters that tell the delimiter
CELLS_SHOWN = 3
FORMULA_STARTS = ("=", "+", "-", "@")

Cell = str | float | None
Fit = Callable[[list[str]], int]  # how much a row looks like the header


class Verbatim(str):
    """The staff's own text on its way back to a platform, which would show a `'` before it to the student."""


class Row(Struct, frozen=True):
    number: int  # as a spreadsheet counts
    cells: list[str]  # one for each heading

    def __getitem__(self, column: int | None) -> str:
        return "" if column is None else self.cells[column]


class Spreadsheet(Struct, frozen=True):
    path: Path
    delimiter: str
    header: list[str]
    rows: list[Row]
    guessed_encoding: str = ""

    @property
    def guess(self) -> str:
        """A note that quotes the cells which rest on the guess, since only a person can tell if they are right."""
        if not self.guessed_encoding:
            return ""
        table = [*(row.cells for row in self.rows), self.header]
        unsure = dict.fromkeys(_around_unsure(cell) for cells in table for cell in cells if not cell.isascii())
        if not unsure:
            return ""
        shown = ", ".join(f"`{cell}`" for cell in list(unsure)[:CELLS_SHOWN])
        return (
            f"{self.path.name} is not saved as UTF-8, so its encoding was guessed ({self.guessed_encoding}). "
            f'If {shown} is wrong, correct it, save as "CSV UTF-8" or .xlsx, and run this again'
        )

    def column(self, *names: str) -> int | None:
        """The column under the first of these headings that the sheet has."""
        headings = [squash(heading) for heading in self.header]
        return next((headings.index(name) for name in map(squash, names) if name in headings), None)


def squash(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def loose_id(text: str) -> str:
    """An id without what a spreadsheet changes in it: `007` and `7.0` are `7`."""
    number = re.fullmatch(r"(\d+)(?:[.,]0+)?", text)
    return number[1].lstrip("0") or "0" if number else text.casefold()


def number(text: str) -> float | None:
    """A number of points with a decimal point or comma. `1,000` might be either, so it is none."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace(" ", "")
    if re.fullmatch(r"[+-]?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", text) and not re.fullmatch(
        r"[+-]?[1-9]\d{0,2},\d{3}", text
    ):
        return float(text.replace(",", "."))
    return None


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_MEGABYTES << 20:
            raise UsageError(f"{path} is over {MAX_MEGABYTES} MB, the limit for a sheet.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}.") from None


def parse_sheet(path: Path, data: bytes, fit: Fit) -> Spreadsheet:
    """The table in a CSV file or a workbook. Its header is the first row to which `fit` gives the highest score."""
    if is_workbook(data):
        return _tabulate(path, ",", _workbook_rows(path, data, fit), fit)
    saved = decode(data)
    text = saved.text.replace("\0", "")
    csv.field_size_limit(MAX_MEGABYTES << 20)
    delimiter = max(",;\t|", key=lambda each: _best_header(_csv_rows(text[:SAMPLE], each), fit))
    # A quote left open would swallow the rows after it, and this last one with them.
    *rows, last = _csv_rows(text + "\nend", delimiter)
    if last.cells != ["end"]:
        raise UsageError(f'{path}, row {last.number}: a cell opens with " and is never closed.')
    return replace(_tabulate(path, delimiter, rows, fit), guessed_encoding=saved.guess)


def _workbook_rows(path: Path, data: bytes, fit: Fit) -> list[Row]:
    """Those of the first sheet whose header fits best."""
    tables = [_numbered(cells) for cells in read_workbook(path, data).values()]
    return max(tables, key=lambda rows: _best_header(rows, fit)[0], default=[])


def _csv_rows(text: str, delimiter: str) -> list[Row]:
    return _numbered(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))


def _numbered(table: Iterable[list[str]]) -> list[Row]:
    rows = (Row(index, [_unguard(cell) for cell in cells]) for index, cells in enumerate(table, 1))
    return [row for row in rows if any(row.cells)]


def _best_header(rows: list[Row], fit: Fit) -> tuple[int, int]:
    """Its score, and its row's number negated: of two that fit alike, the upper one is the greater."""
    return max(((fit(row.cells), -row.number) for row in rows[:HEADER_WITHIN]), default=(-1, 0))


def _tabulate(path: Path, delimiter: str, rows: list[Row], fit: Fit) -> Spreadsheet:
    """Drop what stands above the header, and make all rows one width."""
    if not rows:
        return Spreadsheet(path, delimiter, [], [])
    start = -_best_header(rows, fit)[1]
    rows = [row for row in rows if row.number >= start]
    width = max(index + 1 for row in rows for index, cell in enumerate(row.cells) if cell)
    header, *body = [Row(row.number, (row.cells + [""] * width)[:width]) for row in rows]
    # Sheets that were pasted together repeat their header.
    return Spreadsheet(path, delimiter, header.cells, [row for row in body if row.cells != header.cells])


def _around_unsure(cell: str) -> str:
    first = next(index for index, letter in enumerate(cell) if not letter.isascii())
    return cell[max(0, first - 15) : first + 15]


def _unguard(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell.replace("\r\n", "\n").replace("\r", "\n")).strip()
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def to_csv(rows: Iterable[Sequence[Cell]], delimiter: str = ",", *, bom: bool = False) -> bytes:
    """Rows as a spreadsheet will show them: text stays text, and a semicolon brings the decimal comma."""

    def show(cell: Cell) -> str:
        if cell is None:
            return ""
        if not isinstance(cell, str):
            return f"{cell:.2f}".rstrip("0").rstrip(".").replace(".", "," if delimiter == ";" else ".")
        if isinstance(cell, Verbatim):
            return cell
        cell = cell.replace("\0", "")
        return "'" + cell.lstrip() if cell != "-" and cell.lstrip().startswith(FORMULA_STARTS) else cell

    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([show(cell) for cell in row] for row in rows)
    # Scripts and importers read these files too, so there is a byte-order mark only where Excel needs one.
    text = out.getvalue()
    return text.encode("utf-8-sig" if bom or not text.isascii() else "utf-8", "replace")
