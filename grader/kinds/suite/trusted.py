"""The tests' end of the bridge, which believes nothing that it is told."""

import inspect
import logging
import reprlib
import sys
import threading
import warnings
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, NoReturn

from grader.bridge.copies import content_type
from grader.bridge.end import End
from grader.bridge.handles import EQUALITY, Mirror, is_handle, is_special
from grader.bridge.messages import Message
from grader.kinds.suite import reach
from grader.kinds.suite.model import Call
from grader.kinds.suite.recording import Recorder
from grader.kinds.suite.surroundings import Surroundings
from grader.sandbox.wire import PRINT_LIMIT, Cause, Failure
from grader.values.convert import clean

_READABLE = {
    *("__name__", "__qualname__", "__doc__", "__dict__", "__signature__", "__annotations__", "__defaults__"),
    *("__members__", "__slots__", "__abstractmethods__", "__version__", "__author__"),
}
_PROBED = ("pytestmark", "_pytest", "_mock_name")  # pytest looks for these in all that it collects
_SHOWN_MODULES = ("builtins", "collections", "decimal", "fractions", "datetime", "pathlib", "numpy", "_pytest.")


class _Brief(reprlib.Repr):
    """Shows a value in a line or so, and asks the student's code nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 3, 120, 120
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = 12

    def repr1(self, x: Any, level: int) -> str:
        if is_handle(x):
            return f"<{type(x).__name__} object>"
        if isinstance(x, Mirror):
            return x.__name__
        if type(x) is int and x.bit_length() > 4000:
            return "<a very large int>"
        if isinstance(x, dict) and type(x).__module__ == "collections":
            return f"{type(x).__name__}({self.repr_dict(x, level)})"
        if type(x).__module__.startswith(_SHOWN_MODULES) and not callable(x):
            return super().repr1(x, level)
        return f"<{type(x).__name__}>"


_brief = _Brief().repr


def show(value: Any) -> str:
    return clean(_brief(value), 400)


class TrustedEnd(End):
    def __init__(self, exchange: Callable[[bytes], bytes], halt: Callable[[Cause], NoReturn], shared: str) -> None:
        """`shared` is the folder that both ends can use."""
        super().__init__(leads=True)
        self._exchange, self._halt = exchange, halt
        self._surroundings = Surroundings(shared)
        self._turn = threading.RLock()  # a test may call from several threads
        self._labels: dict[int, str] = {}  # by a handle's `id`, the attribute that it was read as
        self.recorder: Recorder | None = None
        self.begin(None)

    def begin(self, operators: Collection[str] | None) -> None:
        """A test begins. It may show its own values only to these operators of a handle; None allows any."""
        self._allowed = operators
        if self.recorder:
            self.recorder.begin()
        self.operators: set[str] = set()  # those that it has so used
        self.last_call: Call | None = None
        self.last_result: Any = None
        self.printed = ""
        self._raised: tuple[BaseException, Failure] | None = None

    def failure_behind(self, error: BaseException) -> Failure | None:
        """The student's account of `error`, if it came from there."""
        return self._raised[1] if self._raised and self._raised[0] is error else None

    def exchange(self, data: bytes) -> bytes:
        return self._exchange(data)

    def halt(self, cause: Cause) -> NoReturn:
        self._halt(cause)

    def ask(self, action: str, target: Any, /, *arguments: Any, **keywords: Any) -> Any:
        with self._turn:
            if self._depth:  # on behalf of the student's code
                return super().ask(action, target, *arguments, **keywords)
            for question in self._surroundings.news():
                if self.recorder:
                    self.recorder.give_up()
                super().ask(*question)
            if action != "__call__":
                return self._recorded(action, target, arguments, keywords)
            shown = [*map(show, arguments), *(f"{name}={show(value)}" for name, value in keywords.items())]
            text = f"{self._labels.get(id(target)) or show(target)}({', '.join(shown)})"
            result = self._call(text, action, target, arguments, keywords)
            is_coroutine = is_handle(result) and type(result).__name__ == "coroutine"
            return self._await(text, result) if is_coroutine else result

    def _call(self, text: str, action: str, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        self.last_call = Call(text)
        result = self._recorded(action, target, arguments, keywords)
        self.last_call, self.last_result = Call(text, show(result)), result
        return result

    async def _await(self, text: str, coroutine: Any) -> Any:
        """It runs to its end on the child's own event loop."""
        with self._turn:
            return self._call(text, "await", coroutine, (), {})

    def _recorded(self, action: str, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if self.recorder is None:
            return super().ask(action, target, *arguments, **keywords)
        question, passed = (action, target, arguments, keywords), self.recorder.before(arguments, keywords)
        try:
            result = super().ask(action, target, *arguments, **keywords)
        except BaseException as error:
            self.recorder.after(question, passed, None, type(error).__name__)
            raise
        self.recorder.after(question, passed, result)
        return result

    def forwards(self, attribute: str) -> bool:
        if is_special(attribute):
            return attribute in _READABLE
        return not attribute.startswith(_PROBED)

    def attribute(self, target: Any, name: str) -> Any:
        if name == "__dict__":
            return self.ask("members", target)
        if name == "__signature__":
            return inspect.Signature([_parameter(*each) for each in self.ask("parameters", target)])
        value = self.ask("get", target, name)
        if is_handle(value):
            self._labels[id(value)] = name
        return value

    def binary(self, operator: str, handle: Any, other: Any) -> Any:
        """A value of the test's may be the wanted answer, so a handle is not simply asked what it thinks of it.

        `abs(got - 2.5) < 0.01` and `"Ann" in got` are comparisons too, unless the reference also gives an object there.
        """
        if is_handle(other):
            return self.ask(operator, handle, other)
        if operator not in EQUALITY and (self._allowed is None or operator in self._allowed):
            self.operators.add(operator)
            return self.ask(operator, handle, other)
        base = content_type(type(handle))
        if base and hasattr(base, operator):
            return getattr(base, operator)(handle, other)
        if operator == "__contains__":
            return other in iter(handle)
        return NotImplemented

    def perform(self, action: str, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if action == "warn" and isinstance(target, Warning):
            return warnings.warn(target, stacklevel=1)
        if action == "log":
            name, level, text = target
            return logging.getLogger(str.__str__(name)).log(int.__int__(level), "%s", str.__str__(text))
        if not self.packer.was_handed_over(target):
            raise TypeError("the test did not hand this object over")
        return reach.perform(action, target, arguments, keywords)

    def received(self, message: Message, body: Any) -> None:
        for is_error, text in message.printed:
            with suppress(ValueError):  # the test has closed it
                (sys.stderr if is_error else sys.stdout).write(text)
            self.printed += text[: PRINT_LIMIT - len(self.printed)]
        if message.kind == "raise" and message.failure:
            told = message.failure
            cause = told.cause if told.cause in ("package", "input", "exit") else "exception"
            self._raised = body, Failure(cause, told.type[:60], told.text[:400], told.frames[-5:])


def _parameter(name: str, kind: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, kind, default=default)
