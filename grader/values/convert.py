"""From Python's objects to values. This runs in the child, and imports neither numpy nor pandas."""

import datetime
import decimal
import math
import numbers
import sys
from collections import abc
from typing import Any

from grader.values import times
from grader.values.model import (
    ITEM_BYTES,
    MAX_DEPTH,
    MAX_ROOM,
    AnyArray,
    Array,
    Bytes,
    Column,
    Complex,
    Decimal,
    Dict,
    Fields,
    Fraction,
    Frame,
    Index,
    Interval,
    Items,
    List,
    Missing,
    ObjectArray,
    Opaque,
    Period,
    Series,
    Set,
    TimeOfDay,
    Tuple,
    Value,
    integer,
)
from grader.values.parts import cells

RECORD_ROOM = 4  # what a date or the like takes of the room, as it is several numbers
_DEFINED_IN_PYTHON = 1 << 9  # among the flags of a type


class TooBig(Exception):
    """A value is too large or too deep, or contains itself."""


def toolbox() -> dict[str, Any]:
    """The modules at hand in an author's expressions."""
    return {"math": math, "np": sys.modules["numpy"]} if "numpy" in sys.modules else {"math": math}


def clean(text: str, limit: int | None = None) -> str:
    """An exact `str` with no lone surrogate."""
    return str.encode(text[:limit], "utf-8", "replace").decode()


def to_value(thing: object, room: int = MAX_ROOM, fields: abc.Sequence[str] = (), exact_type: bool = False) -> Value:
    """What `thing` holds. A subclass counts for its content, so its own `==` is never asked.

    An object that has any of `fields` counts for those. With `exact_type`, only a list is a plain `List`.
    Raises `TooBig`, or what an iterator in it raises. Whatever else cannot be read is `Opaque`.
    """
    return _Converter(room, fields, exact_type).convert(thing, 0)


class _Converter:
    def __init__(self, room: int, fields: abc.Sequence[str], exact_type: bool) -> None:
        self._room, self._fields, self._exact_type = room, fields, exact_type
        self._numpy: Any = sys.modules.get("numpy")

    def _spend(self, amount: int) -> None:
        self._room -= amount
        if self._room < 0:
            raise TooBig

    def convert(self, thing: Any, depth: int) -> Value:
        self._spend(1)
        kind = type(thing)
        if thing is None or kind is bool or kind is float:
            return thing  # type: ignore[no-any-return]
        if self._numpy and kind is self._numpy.int64:  # the commonest item of a list, and its `item()` is slow
            return int(thing)
        if issubclass(kind, float):
            return float.__float__(thing)
        if issubclass(kind, int):
            whole = int.__int__(thing)
            self._spend(whole.bit_length() // 64)
            return integer(whole)
        if issubclass(kind, str):
            self._spend(len(thing))
            return clean(thing)
        if depth > MAX_DEPTH:
            raise TooBig
        if self._fields and (names := self._fields_of(thing)):
            pairs: list[tuple[Value, Value]] = [(name, self.convert(getattr(thing, name), depth + 1)) for name in names]
            return Fields(pairs, clean(kind.__name__, 60))
        if issubclass(kind, tuple):
            return Tuple(self._each(thing, depth))
        if issubclass(kind, (bytes, bytearray)):
            self._spend(len(thing))
            return Bytes(bytes(thing))
        if issubclass(kind, (list, abc.Sequence, abc.Iterator, abc.MappingView)):
            return self._sequence(thing, depth)
        if issubclass(kind, abc.Mapping):
            return Dict([(self.convert(k, depth + 1), self.convert(v, depth + 1)) for k, v in thing.items()])
        if issubclass(kind, abc.Set):
            return Set(sorted(self._each(thing, depth), key=repr))
        try:
            return self._from_library(thing, depth)
        except (TooBig, MemoryError):
            raise
        except Exception:  # ours, so it must not pass for an exception of the student's code
            return _opaque(thing)

    def _fields_of(self, thing: object) -> list[str]:
        """Arrays and tables have attributes such as `size` too, and keep their own records."""
        kind = type(thing)
        is_plain = not kind.__flags__ & _DEFINED_IN_PYTHON or kind.__module__.startswith(("numpy", "pandas"))
        return [] if is_plain else [name for name in self._fields if hasattr(thing, name)]

    def _sequence(self, thing: Any, depth: int) -> List:
        kind, items = type(thing), self._each(thing, depth)
        if not self._exact_type or issubclass(kind, list):
            return List(items)
        return Items(items, "iterator" if issubclass(kind, abc.Iterator) else clean(kind.__name__, 60))

    def _each(self, things: abc.Iterable[Any], depth: int) -> list[Value]:
        return [self.convert(each, depth + 1) for each in things]

    def _from_library(self, thing: Any, depth: int) -> Value:
        kind, numpy = type(thing), self._numpy
        if numpy and issubclass(kind, numpy.ndarray):
            return self._array(thing, depth)
        if numpy and issubclass(kind, (numpy.datetime64, numpy.timedelta64)):
            self._spend(RECORD_ROOM)
            return cells(self._array(numpy.asarray(thing), depth))[0]
        if numpy and issubclass(kind, numpy.floating):
            return float(thing)
        if numpy and issubclass(kind, numpy.generic) and not issubclass(kind, numpy.complexfloating):
            return self.convert(thing.item(), depth + 1)
        self._spend(RECORD_ROOM)
        if pandas_types := {base.__name__ for base in kind.__mro__ if base.__module__.startswith("pandas")}:
            return self._from_pandas(thing, pandas_types, depth)
        return self._from_standard_library(thing, depth)

    def _from_standard_library(self, thing: Any, depth: int) -> Value:
        if isinstance(thing, datetime.date):
            return times.moment_of(thing)
        if isinstance(thing, datetime.timedelta):
            return times.duration_of(thing)
        if isinstance(thing, datetime.time):
            return TimeOfDay(thing.isoformat())
        if isinstance(thing, decimal.Decimal):
            text = "NaN" if thing.is_nan() else str(thing)
            self._spend(len(text))
            return Decimal(text)
        if isinstance(thing, numbers.Rational):
            numerator, denominator = int(thing.numerator), int(thing.denominator)
            self._spend((numerator.bit_length() + denominator.bit_length()) // 64)
            return Fraction(integer(numerator), integer(denominator))
        if isinstance(thing, numbers.Number):
            number: Any = thing
            if isinstance(thing, numbers.Complex) and not isinstance(thing, numbers.Real):
                return Complex(float(number.real), float(number.imag))
            return float(number)
        return _opaque(thing)

    def _array(self, array: Any, depth: int) -> AnyArray:
        shape = list(array.shape)
        if hasattr(array, "mask") and array.mask.any():  # a masked cell is None
            return ObjectArray("O", shape, self._each(array.ravel().tolist(), depth))
        self._spend(math.prod(length or 1 for length in shape) + len(shape))
        if dtype := _buffer_dtype(array.dtype):
            return Array(dtype, shape, array.astype(f"<{dtype}", copy=False).tobytes())
        dtype = array.dtype.str[1:] if array.dtype.kind in "US" else "O"
        return ObjectArray(dtype, shape, self._each(self._numpy.asarray(array).ravel().tolist(), depth))

    def _from_pandas(self, thing: Any, types: set[str], depth: int) -> Value:
        if "DataFrame" in types:
            columns = [self._column(column, depth) for _, column in thing.items()]
            return Frame(self._index(thing.index, depth), self._index(thing.columns, depth), columns)
        if "Series" in types:
            name = self.convert(thing.name, depth + 1)
            return Series(self._index(thing.index, depth), self._column(thing, depth), name)
        if types & {"Index", "ExtensionArray"}:
            return self._column(thing, depth).cells
        if "NaTType" in types:
            return Missing("NaT")
        if "NAType" in types:
            return Missing("NA")
        if "Period" in types:
            return Period(str(thing), thing.freqstr)
        if "Interval" in types:
            return Interval(self.convert(thing.left, depth + 1), self.convert(thing.right, depth + 1), thing.closed)
        return self._from_standard_library(thing, depth)  # a Timestamp is a datetime

    def _index(self, index: Any, depth: int) -> Index:
        unnamed = index.set_names([None] * index.nlevels)  # a level's name may be another's number
        levels = [self._column(unnamed.get_level_values(level), depth) for level in range(index.nlevels)]
        return Index(levels, self._each(index.names, depth), getattr(index, "freqstr", None))

    def _column(self, column: Any, depth: int) -> Column:
        self._spend(RECORD_ROOM)
        dtype = column.dtype
        # Left to itself, pandas would make floats of integers with gaps, and drop the zone of dates.
        is_numpys = isinstance(dtype, self._numpy.dtype)
        content = self._array(self._numpy.asarray(column if is_numpys else column.astype(object)), depth + 1)
        if dtype.name != "category":
            return Column(content, str(dtype))
        return Column(content, "category", self._column(dtype.categories, depth + 1), bool(dtype.ordered))


def _buffer_dtype(dtype: Any) -> str | None:
    """The dtype in which such an array crosses as a buffer, if it can."""
    name: str = dtype.str[1:]
    if name in ITEM_BYTES:
        return name
    if dtype.kind in "Mm":
        return f"{dtype.kind}8[{'ns' if name.endswith('s]') else 's'}]"
    return {"f": "f8", "c": "c16"}.get(dtype.kind)


def _opaque(thing: object) -> Opaque:
    return Opaque(clean(type(thing).__name__, 60))
