"""One end of the bridge: it asks the other end, and while it waits it does what the other end asks."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NoReturn

from grader.bridge.handles import OPERATORS
from grader.bridge.messages import MAX_BYTES, Garbled, Message, decode, encode
from grader.bridge.packing import Packer
from grader.sandbox.wire import Cause

ACTIONS: dict[str, Callable[..., Any]] = {
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "dir": dir,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}


def operate(operator: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """Apply an operator as Python does, which looks for it in the class."""
    if operator == "__call__":
        return target(*arguments, **keywords)
    for kind in type(target).__mro__:
        if operator in OPERATORS and operator in vars(kind):
            method = vars(kind)[operator]
            if hasattr(type(method), "__get__"):
                method = method.__get__(target, type(target))
            return method(*arguments, **keywords)
    raise TypeError(f"{type(target).__name__!r} object has no {operator}")


class End(ABC):
    """The end that `leads` asks the first question."""

    def __init__(self, leads: bool) -> None:
        self._leads = leads
        self.packer = Packer(self, 1 if leads else -1)
        self._asides = 0  # messages that are half read, at either end
        self._depth = 0  # questions that wait for their answers

    @abstractmethod
    def exchange(self, data: bytes) -> bytes:
        """Send a message and wait for the next."""

    @abstractmethod
    def halt(self, cause: Cause) -> NoReturn:
        """The ends can no longer understand each other."""

    @abstractmethod
    def perform(self, action: str, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Do what the other end asks."""

    @abstractmethod
    def forwards(self, attribute: str) -> bool:
        """Whether a handle leaves this attribute to the object that it stands for."""

    def attribute(self, target: Any, name: str) -> Any:
        return self.ask("get", target, name)

    def binary(self, operator: str, handle: Any, other: Any) -> Any:
        return self.ask(operator, handle, other)

    def sending(self, message: Message, body: Any) -> None:  # noqa: B027
        """A last chance to add to a message."""

    def received(self, message: Message, body: Any) -> None:  # noqa: B027
        """A first look at a message."""

    def ask(self, action: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any:
        question = (target, arguments, *keywords.items())
        self._depth += 1
        try:
            message, body = self.read(self.exchange(self._write(Message("ask", action), question)))
            while message.kind == "ask":
                message, body = self.read(self.exchange(self.answer(message, body)))
        finally:
            self._depth -= 1
        if message.kind == "raise":
            raise body
        return body

    def answer(self, message: Message, question: Any) -> bytes:
        self._asides += message.is_aside
        try:
            try:
                target, arguments, *keywords = question
                result = self.perform(message.action, target, tuple(arguments), dict(keywords))
            except BaseException as error:
                return self._write(Message("raise"), error)
            return self._write(Message("return"), result)
        finally:
            self._asides -= message.is_aside

    def read(self, data: bytes) -> tuple[Message, Any]:
        self._asides += 1  # to put a handle in a set, its hash must be asked for
        try:
            message = decode(data)
            body = self._unpack(message)
        except Exception:
            self.halt("garbled")
        finally:
            self._asides -= 1
        if message.kind == "huge":
            self.halt("huge")
        self.received(message, body)
        return message, body

    def _unpack(self, message: Message) -> Any:
        packer = self.packer
        for described in message.classes:
            packer.add_mirror(described)
        for number, nodes in message.changes:
            packer.fill(packer.shared.containers[number], nodes)
        body = packer.unpack(message.body)
        for number in message.forgotten:
            packer.shared.forget(number)
        if message.kind == "raise" and not issubclass(type(body), BaseException):
            raise Garbled
        return body

    def _write(self, message: Message, body: Any) -> bytes:
        self.sending(message, body)
        try:
            self._pack(message, body)
            data = encode(message)
        except Exception:  # too deep, as a rule
            self.halt("huge")
        if len(data) > MAX_BYTES:
            self.halt("huge")
        return data

    def _pack(self, message: Message, body: Any) -> None:
        packer, shared = self.packer, self.packer.shared
        message.is_aside = self._asides > 0
        if shared.containers and not message.is_aside:
            message.changes = [(number, packer.pack_each(parts)) for number, parts in shared.changed()]
            message.forgotten = shared.forget_unused()
            if self._leads and self._depth == 1 and message.kind == "ask":  # no call is under way
                message.forgotten += shared.forget_oldest()
        message.body = packer.pack(body)
        message.classes, packer.new_classes = packer.new_classes, []
