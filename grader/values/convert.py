"""Python values as plain data, and back.

What has no plain form of its own is a dict with one key:
`{"tuple": items}`, `{"set": items}`, `{"dict": [[key, value], ...]}`, `{"array": [items, dtype, shape]}`,
`{"int": hex}`, `{"complex": [real, imaginary]}`, `{"bytes": hex}`, `{"function": source}`,
`{"object": type name}` and `{"raises": exception name}`.
"""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence, Set
from numbers import Number
from typing import Any

from grader.values.model import Value

MAX_DEPTH = 100
MAX_ROOM = 1_000_000
_WORD = 2**63
_ATOMS = frozenset({type(None), bool, int, float, str})
_kept: dict[str, Any] = {}


class TooBig(Exception):
    """A value is too large or too deep, or contains itself."""


def numpy_array() -> Callable[..., Any]:
    """`numpy.array` as it was when first asked for, so that a student's patch cannot change the inputs."""
    if "array" not in _kept:
        import numpy

        _kept["array"] = numpy.array
    return _kept["array"]  # type: ignore[no-any-return]


def toolbox() -> dict[str, Any]:
    """The modules at hand in an author's expressions."""
    return {"math": math, "np": sys.modules["numpy"]} if "numpy" in sys.modules else {"math": math}


def clean(text: str, limit: int | None = None) -> str:
    """An exact `str` with no lone surrogate."""
    return str.encode(text[:limit], "utf-8", "replace").decode()


def plain(value: object, room: int = MAX_ROOM) -> Value:
    """What `value` holds. A subclass counts for its content, so its own `==` is never asked."""
    numpy = sys.modules.get("numpy")

    def spend(amount: int) -> None:
        nonlocal room
        room -= amount
        if room < 0:
            raise TooBig

    def convert(item: Any, depth: int) -> Value:
        spend(1)
        kind = type(item)
        if item is None or kind is bool or kind is float:
            return item
        if numpy and kind is numpy.int64:  # the commonest item of a list, and its `item()` is slow
            return int(item)
        if issubclass(kind, float):
            return float.__float__(item)
        if issubclass(kind, int):
            whole = int.__int__(item)
            spend(whole.bit_length() // 64)
            return whole if -_WORD <= whole < _WORD else {"int": hex(whole)}
        if issubclass(kind, str):
            spend(len(item))
            return clean(item)
        if depth > MAX_DEPTH:
            raise TooBig
        if numpy and issubclass(kind, numpy.generic):
            return float(item) if issubclass(kind, numpy.floating) else convert(item.item(), depth + 1)
        if numpy and issubclass(kind, numpy.ndarray):
            spend(math.prod(size or 1 for size in item.shape))
            items = item.tolist()
            if kind is not numpy.ndarray or item.dtype.char not in "?bhilqfd":
                items = convert(items, depth + 1)
            return {"array": [items, item.dtype.str[1:], list(item.shape)]}
        if issubclass(kind, tuple):
            return {"tuple": [convert(each, depth + 1) for each in item]}
        if issubclass(kind, (bytes, bytearray)):
            spend(len(item))
            return {"bytes": bytes(item).hex()}
        if issubclass(kind, (list, Sequence, Iterator, MappingView)):
            return [convert(each, depth + 1) for each in item]
        if issubclass(kind, Mapping):
            return {"dict": [[convert(k, depth + 1), convert(v, depth + 1)] for k, v in item.items()]}
        if issubclass(kind, Set):
            return {"set": sorted((convert(each, depth + 1) for each in item), key=repr)}
        if issubclass(kind, complex):
            return {"complex": [float(item.real), float(item.imag)]}
        if issubclass(kind, Number):
            return float(item)
        if kind.__module__.startswith("pandas") and hasattr(item, "to_numpy"):
            return convert(item.to_dict("list") if item.ndim == 2 else item.to_numpy(), depth + 1)
        return {"object": clean(kind.__name__, 60)}

    return convert(value, 0)


def revive(value: Value) -> Any:
    """A fresh Python value. Only for the key's own data: a function's source is run."""
    if type(value) is list:
        return [revive(item) if type(item) in (list, dict) else item for item in value]
    if type(value) is not dict:
        return value
    ((tag, content),) = value.items()
    if tag == "array":
        items, dtype, shape = content
        return numpy_array()(revive(items) if dtype[0] in "Oucf" and dtype != "f8" else items, dtype).reshape(shape)
    return _REVIVERS[tag](content)


_REVIVERS: dict[str, Callable[[Any], Any]] = {
    "tuple": lambda items: tuple(revive(items)),
    "set": lambda items: set(revive(items)),
    "dict": lambda pairs: dict(revive(pairs)),
    "int": lambda digits: int(digits, 16),
    "complex": lambda parts: complex(*parts),
    "bytes": bytes.fromhex,
    "function": lambda source: eval(source, toolbox()),
}


def is_plain(value: object, depth: int = 0) -> bool:
    """Whether `value` has a form that `plain` gives. Anything that a child sends must pass this."""
    if type(value) in _ATOMS:
        return True
    if depth > MAX_DEPTH + 3:
        return False
    match value:
        case list(items):
            return _ATOMS.issuperset(map(type, items)) or all(is_plain(item, depth + 1) for item in items)
        case dict() if len(value) != 1:
            return False
        case {"tuple": list(items)} | {"set": list(items)}:
            return is_plain(items, depth)
        case {"dict": list(pairs)}:
            return all(type(pair) is list and len(pair) == 2 and is_plain(pair, depth) for pair in pairs)
        case {"array": [items, str(), list(shape)]}:
            return all(type(size) is int for size in shape) and is_plain(items, depth + 1)
        case {"int": str(digits)}:
            figures = digits.removeprefix("-")
            return figures[:2] == "0x" and len(figures) > 2 and not figures[2:].strip("0123456789abcdef")
        case {"bytes": str(digits)}:
            return len(digits) % 2 == 0 and not digits.strip("0123456789abcdef")
        case {"complex": [float(), float()]} | {"object": str()} | {"raises": str()}:
            return True
    return False
