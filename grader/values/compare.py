"""Whether a value is the wanted one, whatever its number type or kind of sequence."""

import cmath
from typing import Any

from grader.values.model import Comparison, Value

DEFAULT_TOLERANCE = 1e-9


def same(got: Value, want: Value, comparison: Comparison) -> bool:
    if got == want:
        return True
    if comparison.any_order:
        left, right = items(got, sets=True), items(want, sets=True)
        if left is not None and right is not None:
            return _same_in_any_order(left, right, comparison)
    return _same(got, want, comparison)


def among(got: Value, answers: list[Value], comparison: Comparison) -> bool:
    """Whether `got` is any of the right answers."""
    return got in answers or any(same(got, answer, comparison) for answer in answers)


def items(value: Value, sets: bool = False) -> list[Value] | None:
    """The items of a list, tuple or array."""
    if type(value) is dict:
        value = value["array"][0] if "array" in value else value.get("tuple", value.get("set") if sets else None)
    return value if type(value) is list else None


def scalar(value: Value) -> Value:
    """The one element of an array that has just one; anything else as it is."""
    if type(value) is dict and "array" in value:
        inner = value["array"][0]
        while type(inner) is list and len(inner) == 1:
            inner = inner[0]
        if type(inner) is not list:
            return inner
    return value


def number(value: Value) -> Any:
    """The int, float or complex that `value` is, or None."""
    value = scalar(value)
    if type(value) is dict:
        return int(value["int"], 16) if "int" in value else complex(*value["complex"]) if "complex" in value else None
    return value if type(value) in (float, int, bool) else None


def _same(got: Value, want: Value, comparison: Comparison) -> bool:
    if (wanted := items(want)) is not None:
        given = items(got)
        if given is None:
            return scalar(want) is not want and _same(got, scalar(want), comparison)
        return given == wanted or (
            len(given) == len(wanted) and all(_same(g, w, comparison) for g, w in zip(given, wanted, strict=True))
        )
    got, want = scalar(got), scalar(want)
    if (target := number(want)) is not None:
        return (found := number(got)) is not None and _close(found, target, comparison)
    if type(want) is dict and type(got) is dict:
        if "set" in want and "set" in got:
            return _same_in_any_order(got["set"], want["set"], comparison)
        if "dict" in want and "dict" in got:
            return _same_pairs(got["dict"], want["dict"], comparison)
    return bool(got == want)


def _close(got: Any, want: Any, comparison: Comparison) -> bool:
    absolute, relative = comparison.tolerance, comparison.relative_tolerance
    if got == want:
        return True
    if absolute is None and relative is None:
        if isinstance(got, int) and isinstance(want, int):
            return False
        absolute = relative = DEFAULT_TOLERANCE
    try:
        if not cmath.isfinite(want):
            return cmath.isnan(want) and cmath.isnan(got)
        # The slack keeps a difference of exactly the tolerance from failing by a rounding error.
        allowed = max(absolute or 0, (relative or 0) * abs(want)) * (1 + 1e-9) + 1e-12 * (want == 0)
        return bool(abs(got - want) <= allowed)
    except OverflowError:
        return False


def _same_pairs(got: list[Value], want: list[Value], comparison: Comparison) -> bool:
    given = {_hashable(key): value for key, value in got}
    if len(got) != len(want) and not comparison.extra_keys:
        return False
    return all(_hashable(key) in given and _same(given[_hashable(key)], value, comparison) for key, value in want)


def _hashable(value: Value) -> object:
    """Equal for values that are exactly the same."""
    if (inner := items(value)) is not None:
        return tuple(map(_hashable, inner))
    return repr(value) if type(value) is dict else value


def _same_in_any_order(got: list[Value], want: list[Value], comparison: Comparison) -> bool:
    if len(got) != len(want):
        return False
    # Sorting pairs most items off at once; only those that it leaves need a search.
    pairs = zip(sorted(got, key=_order), sorted(want, key=_order), strict=True)
    unpaired = [(given, wanted) for given, wanted in pairs if not _same(given, wanted, comparison)]
    spare = [given for given, _ in unpaired]
    for _, wanted in unpaired:
        match = next((i for i, given in enumerate(spare) if _same(given, wanted, comparison)), None)
        if match is None:
            return False
        del spare[match]
    return True


def _order(value: Value) -> tuple[int, Any]:
    if (inner := items(value)) is not None:
        return 0, [_order(item) for item in inner]
    return (1, value) if type(value) in (float, int, bool) else (2, repr(value))
