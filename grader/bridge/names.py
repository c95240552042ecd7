"""The types and constants that both ends have, and that therefore cross by name. The lists are closed."""

import builtins
from functools import cache
from importlib import import_module
from typing import Any

from grader.bridge.copies import FORMS

# Those of test runners are left out: a student's `SkipTest` is an error like any other.
_ERROR_MODULES = (
    *("builtins", "csv", "dataclasses", "decimal", "graphlib", "io", "json", "queue", "re", "statistics", "struct"),
    *("numpy.linalg", "numpy.exceptions", "pandas.errors"),
)
_CONSTANTS: dict[str, Any] = {
    **{form.tag: kind for kind, form in FORMS.items() if kind.__module__ != "pathlib"},
    **{name: getattr(builtins, name) for name in ("object", "bool", "Ellipsis", "NotImplemented")},
    "NoneType": type(None),
}
_CONSTANT_NAMES = {id(thing): name for name, thing in _CONSTANTS.items()}


@cache
def _errors(module: str) -> dict[str, type]:
    return {
        name: kind
        for name, kind in vars(import_module(module)).items()
        if type(kind) is type and issubclass(kind, BaseException) and kind is not KeyboardInterrupt
    }


def name_of(thing: Any) -> tuple[str, str] | None:
    if id(thing) in _CONSTANT_NAMES:
        return "", _CONSTANT_NAMES[id(thing)]
    if type(thing) is type and issubclass(thing, BaseException):
        package = str(thing.__module__).partition(".")[0].lstrip("_")
        for module in _ERROR_MODULES:
            if module.partition(".")[0] == package and _errors(module).get(thing.__name__) is thing:
                return module, thing.__name__
    return None


def named(module: str, name: str) -> Any:
    """Raises `KeyError` for whatever is not listed."""
    return _errors(module)[name] if module in _ERROR_MODULES else _CONSTANTS[module + name]
