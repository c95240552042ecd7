"""From values to fresh Python objects. A function's source is run, which is why no child may send one."""

import datetime
import decimal
from collections.abc import Iterable
from functools import cache
from types import SimpleNamespace
from typing import Any

from grader.values import model, times
from grader.values.convert import toolbox
from grader.values.model import Column, Duration, Index, Moment, Value
from grader.values.parts import walk


@cache
def numpy_array() -> Any:
    """`numpy.ndarray` as it was when first asked for, so that a student's patch cannot change the inputs."""
    import numpy

    return numpy.ndarray


def _pandas() -> Any:
    return __import__("pandas")  # it is the assignment's package, and the grader does not depend on it


def packages_to_rebuild(values: Iterable[Value]) -> set[str]:
    """What `rebuild` will import for these, beyond the standard library."""
    packages = set()
    for value in values:
        for part in walk(value):
            match part:
                case model.Series() | model.Frame() | model.Period() | model.Interval() | model.Missing():
                    packages |= {"numpy", "pandas"}
                case Moment("Timestamp") | Duration("Timedelta"):
                    packages |= {"numpy", "pandas"}
                case model.Array() | model.ObjectArray() | Moment("datetime64") | Duration("timedelta64"):
                    packages.add("numpy")
                case model.Function(source) if "np." in source:
                    packages.add("numpy")
    return packages


def rebuild(value: Value) -> Any:
    match value:
        case None | int() | float() | str():
            return value
        case model.Array(dtype, shape, data):
            return numpy_array()(shape, f"<{dtype}", data).copy()
        case model.List(items):
            return [rebuild(item) for item in items]
        case model.Tuple(items):
            return tuple(map(rebuild, items))
        case model.Set(items):
            return set(map(rebuild, items))
        case model.Fields(pairs):
            return SimpleNamespace(**{str(name): rebuild(item) for name, item in pairs})
        case model.Dict(pairs):
            return {rebuild(key): rebuild(item) for key, item in pairs}
        case model.ObjectArray(dtype, shape, cells):
            array = numpy_array()(len(cells), dtype)
            for position, cell in enumerate(cells):  # one by one, as a cell may itself be a list
                array[position] = rebuild(cell)
            return array.reshape(shape)
        case model.Series(index, column, name):
            return _series(column).set_axis(_index(index)).rename(rebuild(name))
        case model.Frame(index, header, columns):
            frame = _pandas().DataFrame(dict(enumerate(map(_series, columns))), index=range(index.length))
            return frame.set_axis(_index(index)).set_axis(_index(header), axis="columns")
    return _single(value)


def _single(value: Value) -> Any:
    match value:
        case model.Function(source):
            return eval(source, toolbox())
        case model.Bytes(data):
            return data
        case model.BigInt():
            return int(value)
        case model.Complex(real, imaginary):
            return complex(real, imaginary)
        case model.Decimal(text):
            return decimal.Decimal(text)
        case model.Fraction(numerator, denominator):
            from fractions import Fraction

            return Fraction(int(numerator), int(denominator))
        case Moment("datetime64") | Duration("timedelta64"):
            ticks, unit = times.in_ticks(value)
            data = ticks.to_bytes(8, "little", signed=True)
            return numpy_array()((), f"<{'M' if isinstance(value, Moment) else 'm'}8[{unit}]", data)[()]
        case Moment():
            return _moment(value)
        case Duration(kind, seconds, nanoseconds):
            span = datetime.timedelta(seconds=seconds, microseconds=nanoseconds // 1000)
            if kind == "timedelta":
                return span
            return _pandas().Timedelta(times.in_nanoseconds(value) if nanoseconds % 1000 else span)
        case model.TimeOfDay(text):
            return datetime.time.fromisoformat(text)
        case model.Period(text, frequency):
            return _pandas().Period(text, frequency)
        case model.Interval(left, right, closed):
            return _pandas().Interval(rebuild(left), rebuild(right), closed)
        case model.Missing(kind):
            return getattr(_pandas(), kind)
    raise ValueError(f"{value} cannot be an input")


def _moment(moment: Moment) -> Any:
    if moment.kind == "date":
        return times.as_datetime(moment).date()
    when = _pandas().Timestamp(times.as_iso(moment)) if moment.kind == "Timestamp" else times.as_datetime(moment)
    if moment.zone is None:
        return when
    from zoneinfo import ZoneInfo

    return when.astimezone(ZoneInfo(moment.zone))


def _series(column: Column) -> Any:
    pandas, cells = _pandas(), rebuild(column.cells)
    if column.categories is None:
        return pandas.Series(cells, dtype=column.dtype)
    return pandas.Series(pandas.Categorical(cells, _level(column.categories), column.ordered))


def _level(column: Column) -> Any:
    cells = _series(column)
    return _pandas().Index(cells, dtype=cells.dtype, tupleize_cols=False)


def _index(index: Index) -> Any:
    pandas, levels = _pandas(), [_level(level) for level in index.levels]
    names = [rebuild(name) for name in index.names]
    if len(levels) > 1:
        return pandas.MultiIndex.from_arrays(levels, names=names)
    (level,) = levels
    if index.levels[0].dtype == "int64" and level.equals(pandas.RangeIndex(index.length)):
        level = pandas.RangeIndex(index.length)
    elif index.frequency:
        level = type(level)(level, freq=index.frequency)
    return level.set_names(names)
