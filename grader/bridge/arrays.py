"""numpy's and pandas' plain values. Neither package is imported until one of its values crosses."""

import re
import sys
from importlib import import_module
from typing import Any

import msgspec

from grader.bridge.copies import Form, Parts
from grader.bridge.messages import MAX_BYTES, Garbled
from grader.values.convert import to_value
from grader.values.model import Opaque, Value, encode
from grader.values.parts import may_be_sent, walk
from grader.values.rebuild import rebuild

_DTYPE = re.compile(r"[<>|][biufcmMSU]\d{1,6}(\[\w+\])?")  # none that holds a pointer
_PANDAS_SCALARS = {"Timestamp", "Timedelta", "Period", "Interval", "NAType", "NaTType"}


def _dtype(name: str) -> Any:
    if not _DTYPE.fullmatch(name):
        raise Garbled
    return import_module("numpy").dtype(name)


def _array_parts(array: Any) -> Parts:
    return [array.dtype.str, array.shape, array.tobytes()]


def _array(parts: Parts) -> Any:
    dtype, shape, data = parts
    return import_module("numpy").frombuffer(data, _dtype(dtype)).reshape(shape).copy()


def _object_array(parts: Parts) -> Any:
    shape, *cells = parts
    array = import_module("numpy").empty(len(cells), object)
    for position, cell in enumerate(cells):  # one by one, as a cell may itself be a list
        array[position] = cell
    return array.reshape(shape)


def _overwrite(array: Any, new: Any) -> None:
    if array.shape != new.shape:
        array.resize(new.shape, refcheck=array.size != new.size)
    if array.flags.writeable:
        array[...] = new


def _pandas_parts(thing: Any) -> Parts:
    return [encode(to_value(thing))]


def _pandas(parts: Parts) -> Any:
    value = msgspec.msgpack.decode(parts[0], type=Value)
    if not may_be_sent(value, MAX_BYTES):  # above all a function, whose source would be run
        raise Garbled
    return rebuild(value)


def _in_series(**arguments: Any) -> Parts:
    return _pandas_parts(import_module("pandas").Series(**arguments))


ARRAY = Form("array", _array_parts, _array, lambda old, parts: _overwrite(old, _array(parts)), is_flat=True)
OBJECTS = Form(
    "objects",
    lambda array: [array.shape, *array.flat],
    _object_array,
    lambda old, parts: _overwrite(old, _object_array(parts)),
)
SCALAR = Form("scalar", lambda thing: _array_parts(sys.modules["numpy"].array(thing)), lambda parts: _array(parts)[()])
DTYPE = Form("dtype", lambda dtype: [dtype.str], lambda parts: _dtype(parts[0]))
TABLE = Form("table", _pandas_parts, _pandas, lambda old, parts: old.__init__(_pandas(parts)), is_flat=True)
CELL = Form("cell", _pandas_parts, _pandas)
INDEX = Form("index", lambda index: _in_series(data=0, index=index), lambda parts: _pandas(parts).index)
COLUMN = Form("column", lambda cells: _in_series(data=cells), lambda parts: _pandas(parts).array)
FORMS = ARRAY, OBJECTS, SCALAR, DTYPE, TABLE, CELL, INDEX, COLUMN


def form_of(thing: Any) -> Form | None:
    """None if it is not of these packages, or if no copy would be faithful."""
    package = str(type(thing).__module__).partition(".")[0]
    if package == "numpy":
        return _numpy_form(thing, sys.modules["numpy"])
    if package == "pandas":
        return _pandas_form(thing, sys.modules["pandas"])
    return None


def _numpy_form(thing: Any, numpy: Any) -> Form | None:
    if isinstance(thing, numpy.dtype):
        return DTYPE if _DTYPE.fullmatch(thing.str) else None
    if isinstance(thing, numpy.generic):
        return SCALAR if _DTYPE.fullmatch(thing.dtype.str) else None
    if type(thing) is not numpy.ndarray:
        return None
    if thing.dtype.kind == "O":
        return OBJECTS
    return ARRAY if _DTYPE.fullmatch(thing.dtype.str) else None


def _pandas_form(thing: Any, pandas: Any) -> Form | None:
    if type(thing).__name__ in _PANDAS_SCALARS:
        return CELL
    kinds = {
        (pandas.DataFrame, pandas.Series): TABLE,
        pandas.Index: INDEX,
        pandas.api.extensions.ExtensionArray: COLUMN,
    }
    for kind, form in kinds.items():
        if isinstance(thing, kind):
            return None if any(isinstance(part, Opaque) for part in walk(to_value(thing))) else form
    return None
