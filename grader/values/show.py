"""Values as Python source, and their kinds in words."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from grader.values import model, plots, times
from grader.values.model import AnyArray, Column, Duration, Index, Moment, Value
from grader.values.parts import cells, items, labels, length, number

MAX_SOURCE = 20_000  # characters
# The imports that shown source may need, by the text that gives them away.
_IMPORTS = {
    "math.": "import math",
    "datetime.": "import datetime",
    "Decimal(": "from decimal import Decimal",
    "Fraction(": "from fractions import Fraction",
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
}


def as_python(value: Value, digits: int | None = None, limit: int = MAX_SOURCE) -> str:
    """Source that gives the value back, unless floats are cut to `digits` significant ones or it is `clipped`.

    The work done follows `limit`, however large the value.
    """
    return clipped(_Writer(digits, limit).source(value), limit)


def imports_for(code: str) -> str:
    """The lines that must go before code with shown values in it."""
    used = (start for start in _IMPORTS if start in code and re.search(rf"\b{re.escape(start)}", code))
    return "".join(f"{_IMPORTS[start]}\n" for start in used)


def clipped(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def kind_of(value: Value) -> str:
    """Such as "a number" or "a table of 3 by 2"."""
    match value:
        case model.Series(index):
            return f"a Series of {_counted(index.length, 'item')}"
        case model.Frame(index, header):
            return f"a DataFrame of {_counted(index.length, 'row')} and {_counted(header.length, 'column')}"
        case _ if number(value) is not None:
            return "a number"
        case model.Array(shape=shape) | model.ObjectArray(shape=shape) if len(shape) > 1 and shape[0]:
            return f"{'a table' if len(shape) == 2 else 'an array'} of {' by '.join(map(str, shape))}"
        case model.Array(shape=[count, *_]):
            return f"a sequence of {_counted(count, 'item')}"
        case model.Opaque(name) | model.Fields(type_name=name):
            return f"a `{name}` object"
    if (inner := items(value)) is None:
        return _KINDS.get(type(value), f"a {type(value).__name__.lower()}")
    widths = {length(item) for item in inner}
    if len(widths) == 1 and None not in widths:
        return f"a table of {len(inner)} by {widths.pop()}"
    return f"a sequence of {_counted(len(inner), 'item')}"


def type_of(value: Value) -> str:
    """Such as "a `tuple`". Subclasses and numpy's numbers count as the type that they stand for."""
    match value:
        case model.Items(type_name=name):
            pass
        case model.Fields():
            name = "object"
        case model.BigInt():
            name = "int"
        case model.Array() | model.ObjectArray():
            name = "array"
        case model.List() | model.Tuple() | model.Set() | model.Dict():
            name = type(value).__name__.lower()
        case _:
            name = type(value).__name__
    return f"{'an' if name.startswith(tuple('aeio')) else 'a'} `{name}`"


_KINDS: dict[type, str] = {
    type(None): "`None`",
    str: "text",
    model.Bytes: "bytes",
    Moment: "a date",
    model.TimeOfDay: "a time of day",
    model.Interval: "an interval",
    model.Missing: "a missing value",
    model.Raised: "an exception",
    model.Array: "an array",
    model.ObjectArray: "an array",
}


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"


class _Writer:
    """Leaves out what lies past `limit`, where the text will be cut anyway."""

    def __init__(self, digits: int | None, limit: int) -> None:
        self._digits, self._limit = digits, limit
        self._written = 0  # never more than the characters before the piece in hand

    def source(self, value: Value) -> str:
        match value:
            case float():
                return self._float(value)
            case None | int():
                return repr(value)
            case str():
                return repr(value[: self._limit])
            case model.List(content):
                return self._list(content)
            case model.Tuple([only]):
                return f"({self.source(only)},)"
            case model.Tuple(content):
                return f"({self._joined(map(self.source, content))})"
            case model.Set(content):
                return f"{{{self._joined(map(self.source, content))}}}" if content else "set()"
            case model.Fields(pairs, name):
                return f"{name}({self._joined(f'{key}={self.source(item)}' for key, item in pairs)})"
            case model.Checked(answer):
                return self.source(answer)
            case model.Dict(pairs):
                return f"{{{self._joined(f'{self.source(key)}: {self.source(item)}' for key, item in pairs)}}}"
            case model.Array() | model.ObjectArray():
                return self._array(value)
            case model.Series(index, column):
                return f"pd.Series({self._column(column)}{self._index_argument(index)})"
            case model.Frame():
                return self._frame(value)
            case model.Interval(left, right, closed):
                return f"pd.Interval({self.source(left)}, {self.source(right)}, {closed!r})"
            case model.Bytes(data):
                return repr(data[: self._limit])
        return _single(value)

    def _joined(self, pieces: Iterable[str]) -> str:
        kept, written = [], self._written
        for piece in pieces:
            kept.append(piece)
            self._written = written = written + len(piece) + 2
            if written > self._limit + 2:
                break
        self._written = written - 2
        return ", ".join(kept)

    def _list(self, values: Iterable[Value]) -> str:
        return f"[{self._joined(map(self.source, values))}]"

    def _float(self, value: float) -> str:
        if not math.isfinite(value):
            return f"float('{value}')"
        return repr(value if self._digits is None else float(f"{value:.{self._digits}g}") + 0.0)

    def _array(self, array: AnyArray) -> str:
        if 0 not in array.shape:
            return f"np.array({self._rows(array, array.shape, 0)})"
        kind = {"i": "int", "u": "int", "b": "bool", "U": "str"}.get(array.dtype[:1], "float")
        if len(array.shape) == 1:
            return f"np.array([], dtype={kind})"
        return f"np.empty({tuple(array.shape)}, dtype={kind})"

    def _rows(self, array: AnyArray, shape: Sequence[int], start: int) -> str:
        if not shape:
            return self.source(cells(array)[0])
        if len(shape) == 1:
            return self._list(cells(array, start, start + min(shape[0], self._limit)))
        step = math.prod(shape[1:])
        return f"[{self._joined(self._rows(array, shape[1:], start + row * step) for row in range(shape[0]))}]"

    def _column(self, column: Column) -> str:
        content = self._list(_as_in_pandas(cells(column.cells, 0, self._limit)))
        if column.categories is not None:
            categories = self._list(_as_in_pandas(cells(column.categories.cells, 0, self._limit)))
            return f"pd.Categorical({content}, {categories}{', ordered=True' if column.ordered else ''})"
        if column.dtype.startswith(("Int", "UInt", "Float", "boolean")):  # a list would not give these
            return f"pd.array({content}, dtype={column.dtype!r})"
        return content

    def _index(self, index: Index) -> str:
        if len(index.levels) > 1:
            names = f", names={self._list(index.names)}" if any(name is not None for name in index.names) else ""
            return f"pd.MultiIndex.from_tuples({self._list(labels(index, self._limit))}{names})"
        content, name = self._column(index.levels[0]), index.names[0]
        return content if name is None else f"pd.Index({content}, name={self.source(name)})"

    def _index_argument(self, index: Index) -> str:
        first = labels(index, self._limit)
        return "" if not index.is_labelled and first == list(range(len(first))) else f", index={self._index(index)}"

    def _frame(self, frame: model.Frame) -> str:
        names = labels(frame.header, self._limit)
        has_repeats = len(set(map(model.encode, names))) < len(names)
        keys: Sequence[Value] = range(len(names)) if has_repeats else names
        pairs = zip(keys, frame.columns, strict=False)
        columns = self._joined(f"{self.source(key)}: {self._column(column)}" for key, column in pairs)
        source = f"pd.DataFrame({{{columns}}}{self._index_argument(frame.index)})"
        return f"{source}.set_axis({self._index(frame.header)}, axis=1)" if has_repeats else source


def _as_in_pandas(column: list[Value]) -> Iterator[Value]:
    for cell in column:
        match cell:
            case Moment("datetime64"):
                yield replace(cell, kind="Timestamp")
            case Duration("timedelta64"):
                yield replace(cell, kind="Timedelta")
            case _:
                yield cell


def _single(value: Value) -> str:
    match value:
        case model.BigInt(data):
            return str(int(value)) if len(data) < 1500 else hex(int(value))  # Python limits decimal digits
        case model.Complex(real, imaginary):
            return repr(complex(real, imaginary))
        case model.Decimal(text):
            return f"Decimal({text!r})"
        case model.Fraction(numerator, denominator):
            return f"Fraction({as_python(numerator)}, {as_python(denominator)})"
        case Moment():
            return _moment(value)
        case Duration("timedelta", seconds, nanoseconds):
            amounts = {"days": seconds // 86_400, "seconds": seconds % 86_400, "microseconds": nanoseconds // 1000}
            arguments = ", ".join(f"{unit}={amount}" for unit, amount in amounts.items() if amount)
            return f"datetime.timedelta({arguments or 0})"
        case Duration(kind):
            return f"{'pd' if kind == 'Timedelta' else 'np'}.{kind}{times.in_ticks(value)}"
        case model.TimeOfDay(text):
            return f"datetime.time.fromisoformat({text!r})"
        case model.Period(text, frequency):
            return f"pd.Period({text!r}, {frequency!r})"
        case model.Missing(kind):
            return f"pd.{kind}"
        case model.Plot():
            return f"<{plots.summary(value)}>"
        case model.Function(source):
            return source
        case model.Raised(exception, str(message)):
            return f"<raises {exception}({message!r})>"
        case model.Raised(exception) | model.Crash(exception):
            return f"<raises {exception}>"
        case model.NoAnswer(cause):
            return f"<raises ({cause})>"
    assert isinstance(value, model.Opaque)
    return f"<{value.type_name} object>"


def _moment(moment: Moment) -> str:
    if moment.kind == "date":
        return repr(times.as_datetime(moment).date())
    if moment.kind == "datetime":
        return repr(times.as_datetime(moment))
    if moment.kind == "datetime64":
        return f"np.datetime64({times.as_iso(moment)!r})"
    zone = f", tz={moment.zone!r}" if moment.zone else ""
    return f"pd.Timestamp({times.as_iso(moment)!r}{zone})"
