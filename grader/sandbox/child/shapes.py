"""The shape in which a function gives its answer, so that a lent function can give its own alike."""

import sys
from collections import namedtuple
from typing import Any

from grader.sandbox.wire import Shape

MAX_ITEMS = 6
SEQUENCES = ("list", "tuple", "array")
NUMBERS = ("number", "numpy number")


def kind_of(value: object) -> str:
    """Asks the type alone, so that none of the student's code runs."""
    kind = type(value)
    numpy = sys.modules.get("numpy")
    if numpy and kind is numpy.ndarray:
        return "array"
    if numpy and issubclass(kind, numpy.number):
        return "numpy number"
    if kind is int or kind is float:
        return "number"
    for base in (list, tuple, dict):
        if issubclass(kind, base):
            return base.__name__
    if kind.__module__ in ("builtins", "itertools") and hasattr(kind, "__next__"):
        return "iterator"
    return kind.__name__[:60] if kind.__module__ == "builtins" else "object"


def shape_of(value: Any) -> Shape:
    kind = kind_of(value)
    if kind in ("list", "tuple"):
        fields = getattr(type(value), "_fields", ())
        blanks = tuple(item is None for item in value[:MAX_ITEMS])
        return Shape(kind, blanks, tuple(str(name)[:60] for name in fields[:MAX_ITEMS]))
    if kind == "array" and value.ndim:
        return Shape(kind, (False,) * min(len(value), MAX_ITEMS))
    if kind == "dict":
        names = sorted(name[:60] for name in value if type(name) is str and name.isidentifier())
        return Shape(kind, names=tuple(names[:MAX_ITEMS]))
    return Shape(kind)


def is_akin(kind: str, other: str) -> bool:
    """Whether a value of one kind can be made one of the other, and still be the same answer."""
    if kind in SEQUENCES and other == "iterator":
        return True
    return kind == other or any(kind in family and other in family for family in (SEQUENCES, NUMBERS))


def fits(own: Shape, wanted: Shape) -> bool:
    """Whether `recast` can turn a value of the first shape into one of the second."""
    if own.kind == "dict":
        return own == wanted
    return is_akin(own.kind, wanted.kind) and own.blanks == wanted.blanks


def recast(value: Any, wanted: Shape) -> Any:
    """The same answer in the wanted type, which must be akin to its own."""
    kind = kind_of(value)
    if wanted.kind == "tuple" and wanted.names and len(wanted.names) == len(value):
        return namedtuple("Answer", wanted.names, rename=True)(*value)
    if kind == wanted.kind:
        return value
    if wanted.kind == "iterator":
        return iter(value)
    if wanted.kind in ("array", "numpy number"):
        return sys.modules["numpy"].asarray(value)[()] if "numpy" in sys.modules else value
    plain = value.tolist() if kind in ("array", "numpy number") else value
    if wanted.kind == "number":
        return plain
    return list(plain) if wanted.kind == "list" else tuple(plain)
