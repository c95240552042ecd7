"""Lines a table up with the wanted one, by its labels, so that their cells can be compared."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property

from msgspec.structs import replace

from grader.values import times
from grader.values.difference import Difference
from grader.values.model import (
    AnyArray,
    Array,
    Column,
    Dict,
    Duration,
    Frame,
    Index,
    Interval,
    List,
    Missing,
    Moment,
    ObjectArray,
    Series,
    Table,
    Value,
    encode,
)
from grader.values.parts import cells, is_missing, items, labels, length, number


def identity(value: Value) -> Hashable:
    """Equal for values that are the same key or label, whatever types hold them."""
    if value is None or isinstance(value, (str, int)):
        return value
    if is_missing(value):
        return Missing()
    if (inner := items(value)) is not None:
        return tuple(map(identity, inner))
    match value:
        case Moment(offset=offset):
            return Moment, offset is None, times.in_nanoseconds(value) - (offset or 0) * 10**9
        case Duration():
            return Duration, times.in_nanoseconds(value)
        case Interval(left, right, closed):
            return Interval, identity(left), identity(right), closed
    found = number(value)
    return encode(value) if found is None else found


def _label_identity(label: Value) -> Hashable:
    """Labels are computed, so a float may be off in its last digits."""
    if is_missing(label):
        return Missing()
    if (levels := items(label)) is not None:
        return tuple(map(_label_identity, levels))
    return float(f"{label:.12g}") if isinstance(label, float) and not label.is_integer() else identity(label)


def positions(identities: Iterable[Hashable]) -> defaultdict[Hashable, list[int]]:
    found = defaultdict(list)
    for position, each in enumerate(identities):
        found[each].append(position)
    return found


class Grid:
    """Columns of one height, with the labels that count. One with no `header` stands for a Series."""

    def __init__(
        self, columns: list[AnyArray], height: int, index: Index | None, header: list[Value] | None = None
    ) -> None:
        self.columns, self.height, self.index, self.header = columns, height, index, header

    @cached_property
    def labels(self) -> list[Value] | None:
        return None if self.index is None else labels(self.index)

    def label_identities(self) -> list[Hashable]:
        return [None] * self.height if self.labels is None else list(map(_label_identity, self.labels))

    def rows(self) -> list[Value]:
        """Each a list, or in a Series the cell itself. All missing values are made alike."""
        columns = [[Missing() if is_missing(cell) else cell for cell in cells(column)] for column in self.columns]
        if self.header is None:
            return list(columns[0])
        return [List([column[row] for column in columns]) for row in range(self.height)]

    def locate(self, found: Difference, row: int, column: int | None) -> Difference:
        if self.header is None:
            return found.inside("index", row) if self.labels is None else found.inside("label", self.labels[row])
        if column is not None:
            found = found.inside("column", self.header[column])
        return found.inside("row", row if self.labels is None else self.labels[row])

    def locate_in_row(self, found: Difference, row: int) -> Difference:
        """`found` lies in one of `rows()`."""
        if self.header is None:
            return self.locate(found, row, None)
        column = found.path[0].at
        assert isinstance(column, int)
        return self.locate(replace(found, path=found.path[1:]), row, column)


def is_labelled(value: Value) -> bool:
    return isinstance(value, Table) and value.index.is_labelled


def as_dict(table: Table) -> Dict:
    """A Series by its labels, a DataFrame by its columns."""
    if isinstance(table, Series):
        return Dict(list(zip(labels(table.index), cells(table.column.cells), strict=True)))
    columns = [Series(table.index, column) for column in table.columns]
    return Dict(list(zip(labels(table.header), columns, strict=True)))


def align(got: Value, want: Value, extra_columns: bool, sets: bool) -> tuple[Grid, Grid] | Difference:
    """Both with the same columns in the same order. Rows keep their labels only if `want` has some."""
    is_frame = isinstance(want, Frame) or (isinstance(got, Frame) and not isinstance(want, Series))
    given, wanted = (_frame(got), _frame(want)) if is_frame else (_series(got, sets), _series(want, sets))
    if given is None or wanted is None or (isinstance(got, Dict) and not is_frame and not is_labelled(want)):
        return Difference("shape", got, want)
    if given.header is not None and wanted.header is not None:
        is_named = isinstance(want, Frame) and want.header.is_labelled
        if is_named and not isinstance(got, (Frame, Dict)):
            return Difference("shape", got, want)
        problem = _match_columns(given, wanted, extra_columns)
        if problem and is_named:
            return problem
        if problem and len(given.columns) != len(wanted.columns):
            return Difference("shape", got, want)
    if not is_labelled(want):
        given.index = wanted.index = None
    elif not is_labelled(got) and wanted.labels and (given.index is None or _only_counts(given, wanted)):
        return Difference("unlabelled", got, wanted.labels[0])
    if given.height != wanted.height and (wanted.index is None or given.index is None):
        return Difference("shape", got, want)
    return given, wanted


def _only_counts(given: Grid, wanted: Grid) -> bool:
    """Whether its rows are numbered from 0, and none of those numbers is a wanted label."""
    counting = list(range(given.height))
    return given.height > 0 and given.labels == counting and not set(wanted.label_identities()) & set(counting)


def _match_columns(given: Grid, wanted: Grid, extra_columns: bool) -> Difference | None:
    """Gives `given` the wanted columns in their order, unless one is missing or spare."""
    assert given.header is not None and wanted.header is not None
    spare, chosen = positions(map(_label_identity, given.header)), []
    for name in wanted.header:
        if not (found := spare[_label_identity(name)]):
            return Difference("missing").inside("column", name)
        chosen.append(given.columns[found.pop(0)])
    if not extra_columns and (left := [position for found in spare.values() for position in found]):
        return Difference("extra").inside("column", given.header[min(left)])
    given.columns = chosen
    return None


def misplaced_label(given: Grid, wanted: Grid) -> Difference | None:
    """A label that is missing or spare; else whether they stand in another order."""
    if given.index == wanted.index or given.labels is None or wanted.labels is None:
        return None
    have, need = given.label_identities(), wanted.label_identities()
    if have == need:
        return None
    lacking, spare = Counter(need) - Counter(have), Counter(have) - Counter(need)
    if lacking:
        return _miscounted(wanted, need.index(next(iter(lacking))), Difference("missing"), have, need)
    if spare:
        return _miscounted(given, have.index(next(iter(spare))), Difference("extra"), need, have)
    return Difference("order")


def _miscounted(grid: Grid, row: int, found: Difference, fewer: list[Hashable], more: list[Hashable]) -> Difference:
    if more[row] in fewer:  # the label is in both, but not equally often
        counts = fewer.count(more[row]), more.count(more[row])
        found = Difference("count", *(counts if found.problem == "missing" else counts[::-1]))
    return grid.locate(found, row, None)


def _array(values: list[Value]) -> ObjectArray:
    return ObjectArray("O", [len(values)], values)


def _series(value: Value, sets: bool = False) -> Grid | None:
    """A Series, a dict of its labels, or a sequence of its cells."""
    if isinstance(value, Series):
        return Grid([value.column.cells], value.column.length, value.index)
    if isinstance(value, Dict):
        index = Index([Column(_array([key for key, _ in value.pairs]), "object")], [None])
        return Grid([_array([cell for _, cell in value.pairs])], index.length, index)
    if isinstance(value, Array) and len(value.shape) == 1:
        return Grid([value], value.shape[0], None)
    content = items(value, sets)
    return None if content is None else Grid([_array(content)], len(content), None)


def _frame(value: Value) -> Grid | None:
    """A DataFrame, a dict of its columns, or a sequence of its rows."""
    if isinstance(value, Frame):
        return Grid([column.cells for column in value.columns], value.index.length, value.index, labels(value.header))
    if isinstance(value, Dict):
        columns = [grid for _, column in value.pairs if (grid := _series(column))]
        if len(columns) < len(value.pairs) or len({grid.height for grid in columns}) != 1:
            return None
        index = columns[0].index if all(grid.labels == columns[0].labels for grid in columns) else None
        return Grid([grid.columns[0] for grid in columns], columns[0].height, index, [key for key, _ in value.pairs])
    rows = None if isinstance(value, Series) else items(value)
    if not rows or len(widths := {length(row) for row in rows}) != 1 or None in widths:
        return None
    across = [_array(list(column)) for column in zip(*(items(row) or [] for row in rows), strict=True)]
    return Grid(list(across), len(rows), None, list(range(len(across))))
