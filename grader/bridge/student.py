"""The student's end of the bridge. It runs in the child, so nothing here is a defence."""

import inspect
import linecache
import os
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from types import ModuleType, new_class
from typing import Any, NoReturn

from grader.bridge.end import ACTIONS, End, operate
from grader.bridge.handles import is_handle, is_special
from grader.bridge.messages import Message, encode
from grader.sandbox.child.calls import Capture, Origins, describe
from grader.sandbox.wire import Cause

MAX_PRINTED = 2**20  # characters with one message
MAX_WARNINGS = 20  # in one call


class _Printed(Capture):
    def __init__(self) -> None:
        self._kept: list[tuple[bool, str]] = []
        self._left = MAX_PRINTED

    def keep(self, text: str, is_error: bool) -> None:
        if self._left > 0 and text:
            self._kept.append((is_error, text[: self._left].encode("utf-8", "replace").decode()))
            self._left -= len(text)

    def take(self) -> list[tuple[bool, str]]:
        kept, self._kept, self._left = self._kept, [], MAX_PRINTED
        return kept


class StudentEnd(End):
    """`builtins` are those that the student's modules see; their `__import__` finds those modules."""

    def __init__(self, exchange: Callable[[bytes], bytes], builtins: dict[str, Any], origins: Origins) -> None:
        super().__init__(leads=False)
        self._exchange, self._builtins, self._origins = exchange, builtins, origins
        self._printed = _Printed()
        self._originals: dict[tuple[str, str], Any] = {}  # of what is patched
        self._warnings = 0
        self._loop: Any = None
        self._main, self._home = sys.modules["__main__"], os.getcwd()
        self._actions: dict[str, Callable[..., Any]] = {
            **ACTIONS,
            "import": lambda name: builtins["__import__"](name, None, None, ("__name__",)),
            "main": lambda _: self._main,
            "reload": self._reload,
            "logs": self._pass_logs_on,
            "await": self._await,
            "exports": _exports,
            "chdir": lambda folder: os.chdir(folder or self._home),
            "setenv": _set_variable,
            "members": _members,
            "parameters": _parameters,
            "subclass": _subclass,
            "patch": self._patch,
            "restore": self._restore,
            "seed": _set_state,
        }

    def serve(self, first: bytes) -> NoReturn:
        warnings.simplefilter("always")
        warnings.showwarning = self._pass_warning_on
        data = first
        while True:
            self._warnings = 0
            with self._printed:
                data = self.answer(*self.read(data))
            data = self.exchange(data)

    def exchange(self, data: bytes) -> bytes:
        return self._exchange(data)

    def halt(self, cause: Cause) -> NoReturn:
        while True:  # the child is ended at the first
            self.exchange(encode(Message("huge")))

    def perform(self, action: str, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if action in self._actions:
            return self._actions[action](target, *arguments)
        return operate(action, target, *arguments, **keywords)

    def forwards(self, attribute: str) -> bool:
        return not is_special(attribute) or attribute in ("__name__", "__qualname__", "__doc__")

    def sending(self, message: Message, body: Any) -> None:
        message.printed = self._printed.take()
        if message.kind == "raise":
            message.failure = describe(body, self._origins)

    def _pass_warning_on(self, message: Any, *_: Any, **__: Any) -> None:
        self._warnings += 1
        if self._warnings <= MAX_WARNINGS and not self._asides and not isinstance(message, ResourceWarning):
            self.ask("warn", message)

    def _pass_logs_on(self, _: None) -> None:
        """All of them: the tests' own loggers choose by level."""
        import logging

        handler = logging.Handler()
        vars(handler)["emit"] = lambda record: self.ask("log", (record.name, record.levelno, record.getMessage()))
        logging.root.addHandler(handler)
        logging.root.setLevel(logging.NOTSET)

    def _await(self, coroutine: Any) -> Any:
        self._loop = self._loop or import_module("asyncio").new_event_loop()
        return self._loop.run_until_complete(coroutine)

    def _reload(self, module: ModuleType) -> None:
        """A notebook stays as it is, as its cells need not be plain Python."""
        path = str(module.__file__).removeprefix(f"{os.curdir}/")
        if path in self._origins:
            exec(compile("".join(linecache.getlines(path)), path, "exec"), vars(module))

    def _names_in(self, module: str) -> dict[str, Any]:
        return self._builtins if module == "builtins" else vars(import_module(module))

    def _patch(self, module: str, name: str, value: Any) -> None:
        names = self._names_in(module)
        self._originals.setdefault((module, name), names[name])
        names[name] = value

    def _restore(self, module: str, name: str) -> None:
        self._names_in(module)[name] = self._originals.pop((module, name))


def _exports(module: ModuleType) -> dict[str, tuple[str, str] | None]:
    """What `import *` gives, each name with its home if that is a library."""
    names = vars(module)
    public = names["__all__"] if "__all__" in names else [name for name in names if not name.startswith("_")]
    return {name: _home_in_library(names.get(name)) for name in public}


def _home_in_library(thing: Any) -> tuple[str, str] | None:
    """A module's name, and the thing's own name there unless it is the module."""
    if inspect.ismodule(thing):
        home, name = thing, ""
    elif inspect.isclass(thing) or inspect.isroutine(thing):
        home, name = sys.modules.get(thing.__module__, sys), thing.__name__
        if getattr(home, name, None) is not thing:
            return None
    else:
        return None
    is_library = getattr(home.__spec__, "origin", None) is not None  # the student's own modules have none
    return (home.__name__, name) if is_library else None


def _set_variable(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def _members(thing: Any) -> Any:
    """Its `__dict__`: the very one if it is an instance's."""
    members = vars(thing)
    if isinstance(thing, type | ModuleType):
        return {name: member for name, member in members.items() if name != "__builtins__"}
    return members


def _parameters(function: Any) -> list[tuple[Any, ...]]:
    """Each as its name, its kind, and its default if it has one."""
    return [
        (each.name, int(each.kind)) if each.default is each.empty else (each.name, int(each.kind), each.default)
        for each in inspect.signature(function).parameters.values()
    ]


def _subclass(name: str, bases: tuple[type, ...], members: dict[str, Any]) -> type:
    own = {key: _as_member(member) for key, member in members.items()}
    return new_class(name, bases, exec_body=lambda body: body.update(own))


def _as_member(member: Any) -> Any:
    if is_handle(member) and type(member).__name__ == "property":
        return property(member.fget, member.fset, member.fdel)
    return member


def _set_state(module: str, state: Any) -> None:
    generators = import_module(module)
    (generators.setstate if module == "random" else generators.set_state)(state)
