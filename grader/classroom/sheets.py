"""CSV files that pass through a spreadsheet, on the way in and on the way out."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from grader.decoding import decode
from grader.errors import UsageError

MAX_MEGABYTES = 100
HEADER_WITHIN = 20  # rows; above it may stand a title, or Excel's `sep=;`
FORMULA_STARTS = ("=", "+", "-", "@")

Cell = str | float | None


class Verbatim(str):
    """The staff's own text on its way back to a platform, which would show a `'` before it to the student."""


class Row(Struct, frozen=True):
    number: int  # as a spreadsheet counts
    cells: list[str]  # one for each heading

    def __getitem__(self, column: int | None) -> str:
        return "" if column is None else self.cells[column]


class Sheet(Struct, frozen=True):
    path: Path
    delimiter: str
    header: list[str]
    rows: list[Row]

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


def parse_sheet(path: Path, data: bytes, fit: Callable[[list[str]], int]) -> Sheet:
    """The table in `data`. Its header is the first row to which `fit` gives the highest score."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f'{path} is a workbook, not a CSV file. Save it as "CSV UTF-8".')
    if not data:
        return Sheet(path, ",", [], [])
    text = decode(data).text
    csv.field_size_limit(MAX_MEGABYTES << 20)
    text = text.replace("\0", "")
    tries = [
        (fit(row.cells), -row.number, delimiter)
        for delimiter in ",;\t|"
        for row in _rows(path, text[:100_000], delimiter, strict=False)[:HEADER_WITHIN]
    ]
    _, start, delimiter = max(tries, key=lambda attempt: attempt[:2], default=(0, 0, ","))
    rows = [row for row in _rows(path, text, delimiter, strict=True) if row.number >= -start]
    header = rows[0].cells if rows else []
    width = max((index + 1 for row in rows for index, cell in enumerate(row.cells) if cell), default=0)
    padded = [Row(row.number, (row.cells + [""] * width)[:width]) for row in rows]
    body = [row for row in padded[1:] if row.cells != padded[0].cells]  # pasted sheets repeat their header
    return Sheet(path, delimiter, (header + [""] * width)[:width], body)


def _rows(path: Path, text: str, delimiter: str, strict: bool) -> list[Row]:
    # A quote left open would swallow the rows after it, and this last one with them.
    lines = io.StringIO(text + "\nend" if strict else text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [Row(index, [_unguard(cell) for cell in cells]) for index, cells in enumerate(reader, 1)]
    if strict and (last := rows.pop()).cells != ["end"]:
        raise UsageError(f'{path}, row {last.number}: a cell opens with " and is never closed.')
    return [row for row in rows if any(row.cells)]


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
        if isinstance(cell, Verbatim) and not cell.startswith("="):
            return cell
        cell = cell.replace("\0", "")
        return "'" + cell.lstrip() if cell != "-" and cell.lstrip().startswith(FORMULA_STARTS) else cell

    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([show(cell) for cell in row] for row in rows)
    # Scripts and importers read these files too, so there is a byte-order mark only where Excel needs one.
    text = out.getvalue()
    return text.encode("utf-8-sig" if bom or not text.isascii() else "utf-8", "replace")
