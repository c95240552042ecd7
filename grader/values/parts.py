"""What a value is made of: its items, cells, labels and numbers, its size, and whether a child may send it."""

import math
import struct
from collections.abc import Iterable, Iterator, Sequence

from grader.values import model, times
from grader.values.model import (
    ITEM_BYTES,
    MAX_DEPTH,
    AnyArray,
    Array,
    Dict,
    Frame,
    Index,
    List,
    ObjectArray,
    Record,
    Series,
    Set,
    Tuple,
    Value,
)

# The `struct` module's letter for the items of each dtype; a complex number is two.
LETTERS = {
    **{"b1": "?", "i1": "b", "i2": "h", "i4": "i", "i8": "q", "u1": "B", "u2": "H", "u4": "I", "u8": "Q"},
    **{"f2": "e", "f4": "f", "f8": "d", "c8": "f", "c16": "d"},
}
LARGE = 5_000  # items; a value beyond this is not taken apart where numpy or a summary will do


def cells(array: AnyArray, start: int = 0, stop: int | None = None) -> list[Value]:
    """A run of an array's cells, row by row; by default all of them."""
    if isinstance(array, ObjectArray):
        return array.cells[start:stop]
    dtype, width = array.dtype, ITEM_BYTES[array.dtype]
    data = array.data[start * width : None if stop is None else stop * width]
    if dtype[0] == "c":
        return [model.Complex(*pair) for pair in struct.iter_unpack(f"<2{LETTERS[dtype]}", data)]
    found = struct.unpack(f"<{len(data) // width}{LETTERS.get(dtype, 'q')}", data)
    return [times.from_ticks(ticks, dtype) for ticks in found] if dtype[0] in "Mm" else list(found)


def _rows(flat: list[Value], shape: Sequence[int]) -> list[Value]:
    if len(shape) == 1:
        return flat
    step = math.prod(shape[1:])
    return [List(_rows(flat[row * step : (row + 1) * step], shape[1:])) for row in range(shape[0])]


def items(value: Value, sets: bool = False) -> list[Value] | None:
    """The items of a list, tuple, array or Series. The rows of an array are lists."""
    if isinstance(value, (List, Tuple)) or (sets and isinstance(value, Set)):
        return value.items
    if isinstance(value, (Array, ObjectArray)):
        return _rows(cells(value), value.shape) if value.shape else None
    return cells(value.column.cells) if isinstance(value, Series) else None


def length(value: Value) -> int | None:
    """How many `items` there are, without making them."""
    if isinstance(value, (List, Tuple)):
        return len(value.items)
    if isinstance(value, (Array, ObjectArray)):
        return value.shape[0] if value.shape else None
    return value.column.length if isinstance(value, Series) else None


def labels(index: Index, stop: int | None = None) -> list[Value]:
    """Those of a MultiIndex are tuples."""
    levels = [cells(level.cells, 0, stop) for level in index.levels]
    return levels[0] if len(levels) == 1 else [Tuple(list(label)) for label in zip(*levels, strict=True)]


def scalar(value: Value) -> Value:
    """The one element of an array or Series that has just one; anything else as it is."""
    array = value.column.cells if isinstance(value, Series) else value
    if isinstance(array, (Array, ObjectArray)) and math.prod(array.shape) == 1:
        return cells(array)[0]
    return value


def number(value: Value) -> int | float | complex | None:
    """The number that `value` is, if it is one."""
    if isinstance(value, (float, int)):
        return value
    match single := scalar(value):
        case float() | int():
            return single
        case model.BigInt():
            return int(single)
        case model.Complex(real, imaginary):
            return complex(real, imaginary)
        case model.Decimal(text):
            return float(text)
        case model.Fraction(numerator, denominator):
            try:
                return int(numerator) / int(denominator)
            except OverflowError:
                return None
    return None


def real_numbers(value: Value) -> list[float]:
    """Those in a number or in sequences of them, in order. A large value gives none."""

    def within(part: Value) -> list[float]:
        if (inner := items(part)) is not None:
            return [each for item in inner for each in within(item)]
        found = None if isinstance(scalar(part), (bool, model.BigInt)) else number(part)
        return [float(found)] if isinstance(found, (int, float)) else []

    return within(value) if size(value) <= LARGE else []


def is_missing(value: Value) -> bool:
    return value is None or isinstance(value, model.Missing) or (isinstance(value, float) and math.isnan(value))


def _inner(value: Value) -> Sequence[Value]:
    """The values that lie directly in this one. A buffer's cells are not among them."""
    if isinstance(value, (List, Tuple, Set)):
        return value.items
    match value:
        case Array():
            return ()
        case Dict(pairs):
            return [part for pair in pairs for part in pair]
        case ObjectArray():
            return value.cells
        case Series(index, column, name):
            return [name, *index.names, *_arrays([*index.levels, column])]
        case Frame(index, header, columns):
            return [*index.names, *header.names, *_arrays([*index.levels, *header.levels, *columns])]
        case model.Checked(answer):
            return (answer,)
        case model.Interval(left, right):
            return left, right
        case model.Fraction(numerator, denominator):
            return numerator, denominator
    return ()


def _arrays(columns: Iterable[model.Column | None]) -> Iterator[AnyArray]:
    for column in columns:
        while column:
            yield column.cells
            column = column.categories


def walk(value: Value) -> Iterator[Value]:
    """The value and all that lies in it, but for the cells of buffers."""
    waiting = [value]
    while waiting:
        yield (part := waiting.pop())
        waiting += reversed(_inner(part)) if isinstance(part, Record) else ()


def size(value: Value) -> int:
    """About how many items and characters it holds."""
    if not isinstance(value, Record):
        return 1 + len(value) if isinstance(value, str) else 1
    if isinstance(value, (Array, ObjectArray)) and (isinstance(value, Array) or not value.cells):
        return 1 + math.prod(extent or 1 for extent in value.shape)  # empty rows are items too
    if isinstance(value, (List, Tuple, Set, Dict, ObjectArray, Series, Frame, model.Checked)):
        return 1 + sum(map(size, _inner(value)))
    return 1 + len(model.encode(value)) // 4


def is_finite(value: Value) -> bool:
    """Whether it holds neither NaN nor an infinity."""
    for part in walk(value):
        if isinstance(part, float) and not math.isfinite(part):
            return False
        if isinstance(part, Array) and part.dtype[0] in "fc":
            import numpy

            if not numpy.isfinite(numpy.frombuffer(part.data, f"<{part.dtype}")).all():
                return False
    return True


def may_be_sent(value: Value, room: int) -> bool:
    """Whether converting could have given it. Decoding has checked each record; this checks the whole."""
    return _is_sound(value, MAX_DEPTH + 3) and size(value) <= room


def _is_sound(value: Value, depth: int) -> bool:
    if not isinstance(value, Record):
        return True
    if depth < 0 or isinstance(value, (model.Function, model.Checked, model.Crash, model.NoAnswer)):
        return False
    depth -= max(1, len(value.shape)) if isinstance(value, ObjectArray) else 1
    return all(_is_sound(part, depth) for part in _inner(value) if isinstance(part, Record))
