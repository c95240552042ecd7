"""From objects to the nodes of a message and back, with the tables that keep each object's identity."""

from enum import EnumMeta
from itertools import count
from types import CodeType, FrameType, TracebackType
from typing import Any

from grader.bridge import arrays
from grader.bridge.copies import CONTENT_TYPES, FORMS, Form, Parts, content_type
from grader.bridge.handles import OPERATORS, Forwarder, Mirror, make_mirror
from grader.bridge.messages import Class, Garbled, Node
from grader.bridge.names import name_of, named
from grader.bridge.shared import Container, Shared

_BY_TAG = {form.tag: form for form in (*FORMS.values(), *arrays.FORMS)}
_ATOMS = {type(None), bool, int, float, str, bytes}
_WITHHELD = {FrameType, TracebackType, CodeType}  # they lead to everything else, and cross as None


def _may_be_extended(kind: type) -> bool:
    """Whether a mirror can have this very class for a base."""
    if kind is object or kind in CONTENT_TYPES:
        return True
    return issubclass(kind, BaseException) and name_of(kind) is not None


class Packer:
    """One end numbers its objects 1, 2, 3 and the other -1, -2, -3, as `sign` says."""

    def __init__(self, end: Forwarder, sign: int) -> None:
        self._end, self._sign = end, sign
        self._next_number = count(sign, sign).__next__
        self._objects: dict[int, Any] = {}  # this end's own, and its handles to the other's
        self._numbers: dict[int, int] = {}  # by `id`
        self._handed: set[int] = set()  # by `id`; a class that was only described is not among them
        self.new_classes: list[Class] = []
        self.shared = Shared()

    def was_handed_over(self, thing: object) -> bool:
        return id(thing) in self._handed

    def pack(self, thing: Any) -> Node:
        kind = type(thing)
        if thing is None or kind is bool or kind is float or kind is bytes:
            return thing
        if (kind is str and thing.isascii()) or (kind is int and -(2**63) <= thing < 2**63):
            return thing
        if (number := self._numbers.get(id(thing))) is not None:
            return self._refer_to(thing, number)
        if (number := self.shared.numbers.get(id(thing))) is not None:
            return ["shared", number]
        if form := FORMS.get(kind) or arrays.form_of(thing):
            return self._pack_copy(thing, form)
        if kind in _WITHHELD:
            return None
        if name := name_of(thing):
            return ["named", *name]
        if issubclass(kind, type):
            return self._refer_to(thing, self._describe(thing))
        return self._pack_object(thing)

    def pack_each(self, parts: Parts) -> list[Node]:
        return [self.pack(part) for part in parts]

    def _refer_to(self, thing: object, number: int) -> Node:
        if number * self._sign > 0:
            self._handed.add(id(thing))
        return ["known", number]

    def _pack_copy(self, thing: Any, form: Form) -> Node:
        parts, number = form.parts(thing), 0
        if form.fill:
            number = self._next_number()
            self.shared.add(number, thing, form, parts)
        return ["copy", form.tag, number, self.pack_each(parts)]

    def _pack_object(self, thing: Any) -> Node:
        kind = type(thing)
        if issubclass(kind, BaseException) and (name := name_of(kind)):
            arguments = self.pack_each(list(thing.__reduce__()[1]))
            return ["error", self._hand_over(thing), *name, arguments, self.pack(thing.__cause__)]
        class_number, base = self._describe(kind), content_type(kind)
        number = self._hand_over(thing)
        parts = FORMS[base].parts(thing) if base else []
        if base and FORMS[base].fill:
            self.shared.add(number, thing, FORMS[base], parts)
        return ["object", number, class_number, self.pack_each(parts)]

    def _hand_over(self, thing: object) -> int:
        self._handed.add(id(thing))
        return self._enter(self._next_number(), thing)

    def _enter(self, number: int, thing: object) -> int:
        self._objects[number], self._numbers[id(thing)] = thing, number
        return number

    def _describe(self, kind: type) -> int:
        if id(kind) in self._numbers:
            return self._numbers[id(kind)]
        bases = [self.pack(base) if _may_be_extended(base) else self._describe(base) for base in kind.__bases__]
        members = vars(kind)
        operators = [name for name in members if name in OPERATORS and members[name] is not None]
        if issubclass(kind, BaseException):  # its arguments stay at this end
            operators += ["__str__", "__repr__"]
        number = self._enter(self._next_number(), kind)
        is_enum = isinstance(kind, EnumMeta)
        self.new_classes.append(Class(number, kind.__name__, str(kind.__module__), bases, operators, is_enum))
        return number

    def add_mirror(self, described: Class) -> None:
        bases = tuple(self._mirror(base) if type(base) is int else self.unpack(base) for base in described.bases)
        if not all(isinstance(base, Mirror) or _may_be_extended(base) for base in bases):
            raise Garbled
        self._enter(self._unused(described.number), make_mirror(self._end, described, bases))

    def unpack(self, node: Node) -> Any:
        """Raises any `Exception` for a node that makes no sense."""
        if type(node) in _ATOMS:
            return node
        match node:
            case ["copy", str(tag), int(number), list(parts)]:
                return self._unpack_copy(_BY_TAG[tag], number, parts)
            case ["known", int(number)]:
                return self._objects[number]
            case ["shared", int(number)]:
                return self.shared.containers[number].thing
            case ["named", str(module), str(name)]:
                return named(module, name)
            case ["object", int(number), int(class_number), list(parts)]:
                return self._unpack_handle(self._unused(number), self._mirror(class_number), parts)
            case ["error", int(number), str(module), str(name), list(arguments), cause]:
                error = _make_error(named(module, name), self._unpack_each(arguments))
                self._enter(self._unused(number), error)
                if cause is not None:
                    error.__cause__ = self.unpack(cause)
                return error
        raise Garbled

    def fill(self, container: Container, nodes: list[Node]) -> None:
        assert container.form.fill
        container.form.fill(container.thing, self._unpack_each(nodes))
        container.catch_up()

    def _unpack_each(self, nodes: list[Node]) -> Parts:
        return [node if type(node) in _ATOMS else self.unpack(node) for node in nodes]

    def _unpack_copy(self, form: Form, number: int, nodes: list[Node]) -> Any:
        if form.blank:
            thing = form.blank()
            self.fill(self.shared.add(self._unused(number), thing, form, []), nodes)
            return thing
        assert form.build
        thing = form.build(self._unpack_each(nodes))
        if form.fill:
            self.shared.add(self._unused(number), thing, form, form.parts(thing))
        return thing

    def _unpack_handle(self, number: int, mirror: Any, nodes: list[Node]) -> Any:
        base = content_type(mirror)
        if base and (build := FORMS[base].build):
            handle = base.__new__(mirror, build(self._unpack_each(nodes)))
        else:
            own_bases = [each for each in mirror.__mro__ if not isinstance(each, Mirror)]
            handle = (base or own_bases[0]).__new__(mirror)
        self._enter(number, handle)
        if base and FORMS[base].fill:
            self.fill(self.shared.add(number, handle, FORMS[base], []), nodes)
        return handle

    def _mirror(self, number: int) -> Mirror:
        mirror = self._objects[number]
        if not isinstance(mirror, Mirror):
            raise Garbled
        return mirror

    def _unused(self, number: int) -> int:
        """A number that the other end may give to something new."""
        if number * self._sign >= 0 or number in self._objects or number in self.shared.containers:
            raise Garbled
        return number


def _make_error(kind: Any, arguments: Parts) -> Any:
    if not issubclass(kind, BaseException):
        raise Garbled
    try:
        error = kind(*arguments)
    except TypeError:  # its arguments are not those that made it
        error = kind.__new__(kind, *arguments)
    return error
