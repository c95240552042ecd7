"""Tables as a report shows them: cut down to the part round a difference, which is marked."""

from collections import Counter
from collections.abc import Hashable, Sequence

from grader.results.model import GAP, ShownTable
from grader.values import times
from grader.values.difference import Difference, PathStep
from grader.values.model import Dict, Frame, Index, Moment, Period, Series, Table, Value
from grader.values.parts import LARGE, cells, is_missing, items, labels
from grader.values.show import as_python, clipped
from grader.values.tables import identity

MAX_ROWS = 9
MAX_COLUMNS = 7
MAX_CELL = 40  # characters


def shown_tables(got: Value, want: Value, found: Difference) -> tuple[ShownTable | None, ShownTable | None]:
    """The student's and the wanted one, each if there is a table where the difference lies."""
    path = found.path
    while path and not (isinstance(got, Table) or isinstance(want, Table)):
        got, want, path = _inside(got, path[0]), _inside(want, path[0]), path[1:]
    given, wanted = (_Sheet(each) if isinstance(each, Table) else None for each in (got, want))
    by_label = isinstance(want, Table) and want.index.is_labelled
    row = next((step.at for step in path if step.part in ("row", "label", "index")), None)
    column = next((step for step in path if step.part == "column"), None)
    # Six digits may not tell two numbers apart.
    digits = None if found.problem == "value" and _text(found.got, 6) == _text(found.want, 6) else 6

    def shown(sheet: _Sheet | None, other: _Sheet | None, caption: str) -> ShownTable | None:
        if sheet is None:
            return None
        if row is not None:
            at_row = _position(sheet.labels, row) if by_label or not isinstance(row, int) else row
        else:
            at_row = sheet.odd_row(other, found.problem == "order") if other and column is None else None
        at_column = _position(sheet.header, column.at) if column else None
        if other and found.problem == "unmatched":
            at_column = sheet.odd_column(other)
        return sheet.shown(caption, at_row, at_column, digits)

    return shown(given, wanted, "Yours"), shown(wanted, given, "Expected")


def _inside(value: Value, step: PathStep) -> Value:
    if isinstance(value, Dict):
        return next((item for key, item in value.pairs if identity(key) == identity(step.at)), None)
    inner = items(value) or []
    return inner[step.at] if isinstance(step.at, int) and step.at < len(inner) else None


def _position(among: Sequence[Value], label: Value) -> int | None:
    wanted = identity(label)
    return next((position for position, each in enumerate(among) if identity(each) == wanted), None)


def _text(value: Value, digits: int | None = 6) -> str:
    """As pandas shows a cell."""
    if is_missing(value) and value is not None:
        return "NaN"
    if isinstance(value, Moment):
        return times.as_iso(value).replace("T", " ").removesuffix(" 00:00:00")
    if isinstance(value, Period):
        return clipped(value.text, MAX_CELL)
    is_plain_text = isinstance(value, str) and value.isprintable() and value == value.strip() and value[:1].isalpha()
    return clipped(str(value), MAX_CELL) if is_plain_text else as_python(value, digits, MAX_CELL)


def _likeness(cell: Value) -> Hashable:
    """Equal for cells that differ only in their type, or by a rounding error."""
    return float(f"{cell:.9g}") if isinstance(cell, float) and not is_missing(cell) else identity(cell)


def _window(count: int, around: int | None, most: int) -> list[int | None]:
    """The positions to show, with None for each run that is left out."""
    start = max(0, min((around or 0) - most // 2, count - most))
    shown: list[int | None] = list(range(start, min(count, start + most)))
    if start:
        shown.insert(0, None)
    if start + most < count:
        shown.append(None)
    return shown


class _Sheet:
    """A Series is a table of one column."""

    def __init__(self, table: Table) -> None:
        self._index: Index = table.index
        self._columns = [table.column] if isinstance(table, Series) else table.columns
        self.header = labels(table.header) if isinstance(table, Frame) else [table.name]
        self.labels = labels(table.index)

    def odd_row(self, other: "_Sheet", by_place: bool) -> int | None:
        """The first row that the other lacks, or has in another place."""
        own, theirs = self._rows(), other._rows()
        if by_place:
            return next((row for row, pair in enumerate(zip(own, theirs, strict=False)) if pair[0] != pair[1]), None)
        known = set(theirs)
        odd = [row for row, content in enumerate(own) if content not in known]
        return odd[0] if 0 < len(odd) < len(own) and len(other.labels) <= LARGE else None

    def odd_column(self, other: "_Sheet") -> int | None:
        """The first whose cells are not those of its namesake, in any order."""
        for position, name in enumerate(self.header):
            namesake = _position(other.header, name)
            if namesake is not None and self._cells_in(position) != other._cells_in(namesake):
                return position
        return None

    def _cells_in(self, column: int) -> Counter[Hashable]:
        return Counter(map(_likeness, cells(self._columns[column].cells)))

    def _rows(self) -> list[Hashable]:
        ordered = sorted(zip(map(_text, self.header), self._columns, strict=True), key=lambda pair: pair[0])
        return list(zip(*(map(_likeness, cells(each.cells, 0, LARGE)) for _, each in ordered[:50]), strict=True))

    def shown(self, caption: str, row: int | None, column: int | None, digits: int | None) -> ShownTable:
        rows, columns = _window(len(self.labels), row, MAX_ROWS), _window(len(self.header), column, MAX_COLUMNS)

        def name(label: Value) -> str:
            return "" if label is None else ", ".join(map(_text, items(label) or [label]))

        def cell(down: int | None, across: int | None) -> str:
            if down is None or across is None:
                return GAP
            return _text(cells(self._columns[across].cells, down, down + 1)[0], digits)

        corner = ", ".join(filter(None, map(name, self._index.names)))
        is_cut = None in rows or None in columns
        size = f" ({len(self.labels):,} × {len(self.header):,})" if is_cut else ""
        return ShownTable(
            caption=caption + size,
            header=[corner, *(GAP if across is None else name(self.header[across]) for across in columns)],
            rows=[
                [GAP if down is None else name(self.labels[down]), *(cell(down, across) for across in columns)]
                for down in rows
            ],
            row=rows.index(row) if row is not None and row in rows else None,
            column=None if column is None else columns.index(column) + 1,
        )
