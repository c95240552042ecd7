"""Arithmetic on a quantity at all probe points at once. Everything is a float, so `9^9^9` costs nothing."""

import math
from collections.abc import Callable, Sequence

from msgspec import Struct

CLOSED, BARE, RUNNING = range(3)


class ProbeColumn(Struct, frozen=True):
    cells: list[float]  # one for each term of each probe; NaN where there is no value
    free: int = CLOSED  # whether it still waits for a sum: BARE as `p` does, RUNNING as `p_i` does


def apply(function: Callable[..., float], *columns: ProbeColumn) -> ProbeColumn:
    cells = [column.cells for column in columns]
    free = max(columns[0].free, columns[-1].free)
    try:
        return ProbeColumn(list(map(function, *cells)), free)
    except (ArithmeticError, ValueError):
        return ProbeColumn([_or_nan(function, row) for row in zip(*cells, strict=True)], free)


def per_probe(function: Callable[[list[float]], float], column: ProbeColumn, terms: Sequence[int]) -> ProbeColumn:
    """Reduce each probe's terms to one number."""
    cells: list[float] = []
    for count in terms:
        cells += [function(column.cells[len(cells) : len(cells) + count])] * count
    return ProbeColumn(cells)


def member(column: ProbeColumn, terms: Sequence[int], which: int, members: int) -> ProbeColumn:
    """One term of a sum that is written out. It means nothing at a probe with another number of terms."""
    return per_probe(lambda cells: cells[which] if len(cells) == members else math.nan, column, terms)


def _or_nan(function: Callable[..., float], arguments: Sequence[float]) -> float:
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError):
        return math.nan
