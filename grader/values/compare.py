"""Whether a value is the wanted one, whatever its number type or kind of sequence, and where it is not."""

import cmath
import math
from collections.abc import Iterable, Iterator
from typing import Any

from grader.values import plots, tables, times
from grader.values.difference import Difference, Part
from grader.values.model import (
    Array,
    Checked,
    Comparison,
    Dict,
    Duration,
    Fields,
    Interval,
    Missing,
    Moment,
    Plot,
    Set,
    Table,
    Value,
)
from grader.values.parts import LARGE, cells, is_missing, items, length, number, scalar, size
from grader.values.tables import Grid, identity

DEFAULT_TOLERANCE = 1e-9
CHUNK = 2**16  # cells that numpy compares at a time, so that its working copies stay small


def same(got: Value, want: Value, comparison: Comparison) -> bool:
    if type(got) is float and type(want) is float:  # the commonest, and a wrong one is held against every mistake's
        return _close(got, want, comparison)
    is_equal = got == want or _outermost(got, want, comparison, comparison.any_order) is None
    return is_equal and _wrong_type(got, want, comparison) is None


def among(got: Value, answers: list[Value], comparison: Comparison) -> bool:
    """Whether `got` is any of the right answers."""
    is_listed = not comparison.exact_type and got in answers
    return is_listed or any(same(got, answer, comparison) for answer in answers)


def difference(got: Value, want: Value, comparison: Comparison) -> Difference | None:
    """The first difference; None just where they are the `same`."""
    found = None if got == want else _outermost(got, want, comparison, comparison.any_order)
    if found and length(got) and size(want) <= LARGE and _outermost(got, want, comparison, any_order=True) is None:
        return Difference("order", got, want)
    return found or _wrong_type(got, want, comparison)


def _wrong_type(got: Value, want: Value, comparison: Comparison) -> Difference | None:
    if not comparison.exact_type or isinstance(want, Checked):
        return None
    from grader.values.exact import wrong_type

    return wrong_type(got, want, _order, comparison.any_order)


def plot_mismatch(got: Plot, want: Plot, comparison: Comparison) -> plots.Mismatch | None:
    return plots.mismatch(got, want, lambda given, wanted: _close(given, wanted, comparison))


def _outermost(got: Value, want: Value, comparison: Comparison, any_order: bool) -> Difference | None:
    if isinstance(want, Checked):
        if not isinstance(got, Checked):  # as in the repair search, where no check is run
            return _outermost(got, want.answer, comparison, any_order)
        if got.passed or want.passed:
            return None if got.passed and want.passed else Difference("value", got, want)
        return _outermost(got.answer, want.answer, comparison, any_order)
    if isinstance(got, Table) or isinstance(want, Table):
        return _in_tables(got, want, comparison, any_order)
    found = _differ(got, want, comparison)
    if found and any_order:
        given, wanted = items(got, sets=True), items(want, sets=True)
        if given is not None and wanted is not None and len(given) == len(wanted):
            return _in_any_order(given, wanted, comparison)
    return found


def _differ(got: Value, want: Value, comparison: Comparison) -> Difference | None:
    if isinstance(got, (float, int)) and isinstance(want, (float, int)):
        return None if _close(got, want, comparison) else Difference("value", got, want)
    if got == want:
        return None
    if isinstance(got, Table) or isinstance(want, Table):
        return _in_tables(got, want, comparison, any_order=False)
    if length(want) is not None and length(got) is not None:
        return _in_sequences(got, want, comparison)
    if isinstance(want, Dict) and isinstance(got, Dict) and type(got) is type(want):
        return _in_dicts(got, want, comparison)
    if isinstance(want, Set) and isinstance(got, Set):
        if len(got.items) != len(want.items):
            return Difference("value", got, want)
        return _in_any_order(got.items, want.items, comparison)
    if scalar(got) is not got or scalar(want) is not want:
        return _differ(scalar(got), scalar(want), comparison)
    if _same_single(got, want, comparison):
        return None
    return Difference("value" if length(got) == length(want) else "shape", got, want)


def _same_single(got: Value, want: Value, comparison: Comparison) -> bool:
    match got, want:
        case (_, Missing()) | (Missing(), float()):
            return is_missing(got) and is_missing(want)
        case Duration(), Duration():
            return _close(times.in_nanoseconds(got) / 1e9, times.in_nanoseconds(want) / 1e9, comparison)
        case (Moment(), Moment()) | (Interval(), Interval()):
            return identity(got) == identity(want)
        case Plot(), Plot():
            return plot_mismatch(got, want, comparison) is None
    given, wanted = number(got), number(want)
    return given is not None and wanted is not None and _close(given, wanted, comparison)


def _tolerances(comparison: Comparison, whole: bool) -> tuple[float, float] | None:
    """The absolute and the relative one. None if only the very number will do."""
    absolute, relative = comparison.tolerance, comparison.relative_tolerance
    if absolute is None and relative is None:
        return None if whole else (DEFAULT_TOLERANCE, DEFAULT_TOLERANCE)
    return absolute or 0, relative or 0


def _close(got: complex, want: complex, comparison: Comparison) -> bool:
    if got == want:
        return True
    if (tolerances := _tolerances(comparison, isinstance(got, int) and isinstance(want, int))) is None:
        return False
    absolute, relative = tolerances
    try:
        if not cmath.isfinite(want):
            return cmath.isnan(want) and cmath.isnan(got)
        # The slack keeps a difference of exactly the tolerance from failing by a rounding error.
        allowed = max(absolute, relative * abs(want)) * (1 + 1e-9) + (1e-12 if want == 0 else 0)
        return abs(got - want) <= allowed
    except OverflowError:
        return False


def _in_sequences(got: Value, want: Value, comparison: Comparison) -> Difference | None:
    if length(got) != length(want):
        return Difference("shape", got, want)
    if isinstance(got, Array) and isinstance(want, Array) and got.data and want.data:
        return _in_buffers(got, want, comparison)
    for position, (given, wanted) in enumerate(zip(items(got) or [], items(want) or [], strict=True)):
        if given != wanted and (found := _differ(given, wanted, comparison)):
            return found.inside("index", position)
    return None


def _in_buffers(got: Array, want: Array, comparison: Comparison) -> Difference | None:
    if got.shape != want.shape:
        return Difference("shape", got, want)
    for position, given, wanted in _cells_in_doubt(got, want, comparison):
        if given != wanted and (found := _differ(given, wanted, comparison)):
            for extent in reversed(want.shape):
                position, last = divmod(position, extent)
                found = found.inside("index", last)
            return found
    return None


def _cells_in_doubt(got: Array, want: Array, comparison: Comparison) -> Iterator[tuple[int, Value, Value]]:
    """Each pair of cells with its position, less those of a large array that numpy shows to be close."""
    count = math.prod(want.shape)
    if count <= LARGE:
        yield from zip(range(count), cells(got), cells(want), strict=True)
        return
    import numpy

    given, wanted = numpy.frombuffer(got.data, f"<{got.dtype}"), numpy.frombuffer(want.data, f"<{want.dtype}")
    for start in range(0, count, CHUNK):
        close = _surely_close(given[start : start + CHUNK], wanted[start : start + CHUNK], comparison)
        for position in map(int, numpy.flatnonzero(~close) + start):
            yield position, cells(got, position, position + 1)[0], cells(want, position, position + 1)[0]


def _surely_close(got: Any, want: Any, comparison: Comparison) -> Any:
    import numpy

    kinds = {got.dtype.kind, want.dtype.kind}
    if kinds & set("Mm"):
        return got == want if len(kinds) == 1 else numpy.zeros(len(want), bool)
    if (tolerances := _tolerances(comparison, whole=kinds <= set("biu"))) is None:
        return got == want
    wide = complex if "c" in kinds else float
    with numpy.errstate(all="ignore"):
        got, want = got.astype(wide), want.astype(wide)
        allowed = numpy.maximum(tolerances[0], tolerances[1] * abs(want))
        within = numpy.isfinite(want) & (abs(got - want) <= allowed)
        return within | (got == want) | (numpy.isnan(got) & numpy.isnan(want))


def _in_dicts(got: Dict, want: Dict, comparison: Comparison) -> Difference | None:
    given = {identity(key): value for key, value in got.pairs}
    part: Part = "field" if isinstance(want, Fields) else "key"
    for key, wanted in want.pairs:
        if (known := identity(key)) not in given:
            return Difference("missing", want=wanted).inside(part, key)
        if found := _differ(given[known], wanted, comparison):
            return found.inside(part, key)
    if len(got.pairs) == len(want.pairs) or comparison.extra_keys or part == "field":
        return None
    wanted_keys = {identity(key) for key, _ in want.pairs}
    for key, value in got.pairs:
        if identity(key) not in wanted_keys:
            return Difference("extra", got=value).inside("key", key)
    return Difference("shape", got, want)


def _in_any_order(got: list[Value], want: list[Value], comparison: Comparison) -> Difference | None:
    """They are equally long."""
    # Sorting pairs most items off at once; only those that it leaves need a search.
    pairs = zip(sorted(got, key=_order), sorted(want, key=_order), strict=True)
    unpaired = [(given, wanted) for given, wanted in pairs if _differ(given, wanted, comparison)]
    spare = [given for given, _ in unpaired]
    for _, wanted in unpaired:
        match = next((i for i, given in enumerate(spare) if not _differ(given, wanted, comparison)), None)
        if match is None:
            return Difference("unmatched", want=wanted)
        del spare[match]
    return None


def _order(value: Value) -> tuple[int, Any]:
    if (inner := items(value)) is not None:
        return 0, [_order(item) for item in inner]
    known = identity(value)
    return (1, known) if isinstance(known, (float, int)) else (2, repr(known))


def _in_tables(got: Value, want: Value, comparison: Comparison, any_order: bool) -> Difference | None:
    """Where one of the two, at least, is a table."""
    if isinstance(want, Dict) and isinstance(got, Table):
        return _in_dicts(tables.as_dict(got), want, comparison)
    is_single = length(got) is None or length(want) is None
    has_one_cell = scalar(got) is not got or scalar(want) is not want
    if is_single and has_one_cell and not tables.is_labelled(want) and not isinstance(got, Set):
        return _differ(scalar(got), scalar(want), comparison)
    aligned = tables.align(got, want, comparison.extra_keys, any_order)
    if isinstance(aligned, Difference):
        return aligned
    given, wanted = aligned
    misplaced = tables.misplaced_label(given, wanted)
    found = misplaced or _in_columns(given, wanted, comparison)
    if found is None or (misplaced and misplaced.problem != "order"):
        return found
    if wanted.height > LARGE and not (any_order or misplaced):
        return found  # to sort so many rows only for the wording would cost too much
    unordered = _in_any_row_order(given, wanted, comparison)
    if unordered is None:
        return None if any_order else Difference("order", got, want)
    return unordered if any_order or misplaced else found


def _in_columns(got: Grid, want: Grid, comparison: Comparison) -> Difference | None:
    """Row by row, as they stand."""
    for column, (given, wanted) in enumerate(zip(got.columns, want.columns, strict=True)):
        if given == wanted:
            continue
        pairs: Iterable[tuple[int, Value, Value]]
        if isinstance(given, Array) and isinstance(wanted, Array):
            pairs = _cells_in_doubt(given, wanted, comparison)
        else:
            pairs = zip(range(want.height), cells(given), cells(wanted), strict=True)
        for row, one, other in pairs:
            if not (is_missing(one) and is_missing(other)) and (found := _differ(one, other, comparison)):
                return want.locate(found, row, column)
    return None


def _in_any_row_order(got: Grid, want: Grid, comparison: Comparison) -> Difference | None:
    """Rows pair off within each label. Both have the same labels, or none that count."""
    given_rows, wanted_rows = got.rows(), want.rows()
    given_at = tables.positions(got.label_identities())
    for label, rows in tables.positions(want.label_identities()).items():
        given, wanted = [given_rows[row] for row in given_at[label]], [wanted_rows[row] for row in rows]
        if len(rows) > 1:
            if found := _in_any_order(given, wanted, comparison):
                return want.locate(found, rows[0], None) if want.labels is not None else found
        elif found := _differ(given[0], wanted[0], comparison):
            return want.locate_in_row(found, rows[0])
    return None
