"""Mirrors of the other end's classes. Their instances are the handles."""

from collections.abc import Callable
from functools import partial
from types import FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any, Protocol

from grader.bridge.messages import Class

_ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "divmod", "pow")
_BITWISE = ("and", "or", "xor", "lshift", "rshift")
EQUALITY = {"__eq__", "__ne__"}
# Operators that are shown a second value, which in a test may be the wanted answer.
BINARY = {
    *EQUALITY,
    *("__lt__", "__le__", "__gt__", "__ge__", "__contains__"),
    *(f"__{side}{name}__" for name in _ARITHMETIC + _BITWISE for side in ("", "r", "i")),
}
OPERATORS = {
    *BINARY,
    *("__neg__", "__pos__", "__abs__", "__invert__", "__round__", "__trunc__", "__floor__", "__ceil__"),
    *("__bool__", "__int__", "__float__", "__complex__", "__index__", "__hash__"),
    *("__str__", "__repr__", "__format__", "__bytes__", "__fspath__"),
    *("__len__", "__iter__", "__next__", "__reversed__", "__getitem__", "__setitem__", "__delitem__"),
    *("__call__", "__enter__", "__exit__"),
}
_OWN_OF_ERRORS = {"with_traceback", "add_note"}
# What `isinstance` takes a handle for, so that `inspect.isgenerator` and the like are right.
_PASSES_FOR = {("builtins", kind.__name__): kind for kind in (FunctionType, GeneratorType, ModuleType)}


class Forwarder(Protocol):
    """What a mirror needs of its end of the bridge."""

    def ask(self, action: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any: ...

    def forwards(self, attribute: str) -> bool: ...

    def attribute(self, target: Any, name: str) -> Any: ...

    def binary(self, operator: str, handle: Any, other: Any) -> Any: ...


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_handle(thing: object) -> bool:
    return isinstance(type(thing), Mirror)


def _end(mirror: type) -> Forwarder:
    end: Forwarder = type.__getattribute__(mirror, "__end__")
    return end


class Mirror(type):
    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        """A `class` statement with a mirror for a base: the class is made at the other end, with these methods."""
        mirrors = [base for base in bases if isinstance(base, Mirror)]
        end = _end(mirrors[0])
        for base in mirrors:
            for member in end.ask("dir", base):
                if member == "__init__" or not is_special(member):
                    type.__setattr__(base, member, _Inherited(base, member))
        cell = members.pop("__classcell__", None)
        members.pop("__classdictcell__", None)
        made = end.ask("subclass", name, bases, members)
        if cell is not None:
            cell.cell_contents = made
        return made

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        return _end(cls).ask("__call__", cls, *arguments, **keywords)

    def __getattribute__(cls, name: str) -> Any:
        if name not in ("__name__", "__qualname__", "__module__") and _end(cls).forwards(name):
            return _end(cls).attribute(cls, name)
        return type.__getattribute__(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        _end(cls).ask("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        _end(cls).ask("delete", cls, name)

    def __dir__(cls) -> Any:
        return _end(cls).ask("dir", cls)


class _EnumMirror(Mirror):
    def __iter__(cls) -> Any:
        return _end(cls).ask("__iter__", cls)

    def __len__(cls) -> Any:
        return _end(cls).ask("__len__", cls)

    def __getitem__(cls, name: str) -> Any:
        return _end(cls).ask("__getitem__", cls, name)

    def __bool__(cls) -> bool:
        return True


class _Inherited:
    """A method as `super()` finds it, which looks nowhere but in the class itself."""

    def __init__(self, mirror: Mirror, name: str) -> None:
        self._mirror, self._name = mirror, name

    def __get__(self, handle: object, _: object = None) -> Any:
        return partial(_end(self._mirror).ask("get", self._mirror, self._name), handle)


def make_mirror(end: Forwarder, described: Class, bases: tuple[type, ...]) -> type:
    passes_for = _PASSES_FOR.get((described.module, described.name))
    members = _attribute_methods(end, passes_for)
    for operator in OPERATORS.intersection(described.operators):
        members[operator] = _operator_method(end, operator)
    if passes_for is FunctionType:
        members["__get__"] = lambda self, owner, _=None: self if owner is None else MethodType(self, owner)
    members.update(__end__=end, __module__=described.module)
    return type.__new__(_EnumMirror if described.is_enum else Mirror, described.name, bases, members)


def _operator_method(end: Forwarder, operator: str) -> Callable[..., Any]:
    if operator in BINARY:
        return lambda self, other: end.binary(operator, self, other)
    return lambda self, /, *arguments, **keywords: end.ask(operator, self, *arguments, **keywords)


def _attribute_methods(end: Forwarder, passes_for: type | None) -> dict[str, Any]:
    def get(self: object, name: str) -> Any:
        if name == "__class__":
            return passes_for or type(self)
        if end.forwards(name) and name not in _OWN_OF_ERRORS:
            return end.attribute(self, name)
        return object.__getattribute__(self, name)

    def assign(self: object, name: str, value: Any) -> None:
        if is_special(name):  # such as an exception's traceback
            object.__setattr__(self, name, value)
        else:
            end.ask("set", self, name, value)

    return {
        "__getattribute__": get,
        "__setattr__": assign,
        "__delattr__": lambda self, name: end.ask("delete", self, name),
        "__dir__": lambda self: end.ask("dir", self),
        "__copy__": lambda self: end.ask("copy", self),
        "__deepcopy__": lambda self, _: end.ask("deepcopy", self),
    }
