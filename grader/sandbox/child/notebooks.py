"""What IPython does for a notebook as its cells run. `submission/magics.py` has already made them plain Python."""

import inspect
import io
import os
import re
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from types import CodeType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from grader.sandbox.wire import Cell

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

# Packages that only show something, or that run another grader's tests.
_SILENT_PACKAGES = r"(?:IPython|otter|client\.api|gofer|okgrade|gradememaybe)(?:\.|$)"
_SHOWN = ("HTML", "Markdown", "Latex", "Math", "Image", "SVG", "Audio", "Video", "IFrame", "YouTubeVideo", "JSON")
_NEEDS_A_LOOP = {"create_task", "gather", "ensure_future", "get_running_loop"}
_STARTS_A_LOOP = {"run", "run_until_complete"}
_UNDERSCORES = ("_", "__", "___")


class Silent:
    """Stands in for such a package and for everything in it. Any use of it does nothing."""

    def __getattr__(self, name: str) -> "Silent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Silent()

    def __call__(self, *_: object, **__: object) -> "Silent":
        return Silent()

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __contains__(self, _: object) -> bool:
        return False

    def __setitem__(self, *_: object) -> None:
        pass

    __getitem__ = __call__


class Captured(Silent):
    """What `%%capture NAME` binds."""

    def __init__(self) -> None:
        self.streams = io.StringIO(), io.StringIO()

    @property
    def stdout(self) -> str:
        return self.streams[0].getvalue()

    @property
    def stderr(self) -> str:
        return self.streams[1].getvalue()


class CommandOutput(list[str]):
    """What `files = !ls` binds. No program may be started, so there are no lines."""

    s = n = ""


class ZMQInteractiveShell(Silent):
    """What `get_ipython()` gives. Code tells that it is in a notebook by this class's name."""

    def __init__(self) -> None:
        self.user_ns: dict[str, Any] = {}
        self._is_in_use = False
        self._is_in_cell = False
        self._folder = ""
        self._captured: Captured | None = None
        self._loop: AbstractEventLoop | None = None
        self._latest: dict[str, object] = {}  # `_`, `__` and `___`, as this shell set them

    # For the loader.

    def each_cell(self, cells: Sequence[Cell], names: dict[str, Any]) -> Iterator[Cell]:
        """A file's cells. The caller runs each one before it asks for the next."""
        if not any(cell.needs_ipython for cell in cells):
            yield from cells
            return
        self._start(names)
        was_in_cell, self._is_in_cell = self._is_in_cell, True  # `%run` starts one notebook inside another
        for cell in cells:
            self.user_ns = names
            yield cell
            self._captured = None
            _close_figures()
        self._is_in_cell = was_in_cell

    def run(self, code: CodeType, names: dict[str, Any]) -> None:
        """Run one top-level statement, of a notebook or of any other file."""
        if self._captured is None:
            self._run(code, names)
        else:
            with redirect_stdout(self._captured.streams[0]), redirect_stderr(self._captured.streams[1]):
                self._run(code, names)

    def stand_in(self, module: str) -> Silent | None:
        """What to import for a package of the notebook's surroundings, if `module` is in one."""
        if not re.match(_SILENT_PACKAGES, module):
            return None
        package = Silent()
        if module.startswith("IPython"):
            # One object serves as `IPython.display`, the module, and as the function of that name in it.
            display = _Display()
            for each in (package, display):
                vars(each).update(display=display, get_ipython=self._if_in_use)
            vars(package)["__all__"] = ["display", "clear_output", *_SHOWN]
        return package

    # For the notebook.

    def run_line_magic(self, name: str, arguments: str = "") -> object:
        if name == "pwd":
            return os.getcwd()
        if name == "cd":
            self._change_folder(arguments.strip("\"' "))
        elif name in ("env", "set_env"):
            return _environment(arguments)
        return Silent()

    def getoutput(self, _: str) -> CommandOutput:
        return CommandOutput()

    def capture(self) -> Captured:
        self._captured = Captured()
        return self._captured

    def timeit(self, code: str, names: dict[str, Any]) -> SimpleNamespace:
        began = time.perf_counter()
        exec(code, names)
        taken = time.perf_counter() - began
        times = dict.fromkeys(("best", "worst", "average"), taken)
        return SimpleNamespace(**times, stdev=0.0, loops=1, repeat=1, timings=[taken], all_runs=[taken])

    def forgive_numpy(self) -> None:
        """`%pylab` puts numpy's functions in place of Python's, but which ones depends on the student's numpy."""
        for own in (sum, max, min):
            if (theirs := self.user_ns.get(own.__name__, own)) is not own:
                self.user_ns[own.__name__] = partial(_first_that_works, theirs, own)

    def remember(self, count: int, value: object) -> None:
        """Keep the value that a cell ends on. Once the student has a `_` of their own, it is left alone."""
        if value is None:
            return
        names = self.user_ns
        names[f"_{count}"] = names["Out"][count] = value
        if all(names.get(name) is self._latest.get(name) for name in _UNDERSCORES):
            self._latest = dict(zip(_UNDERSCORES, (value, *self._latest.values()), strict=False))
            names.update(self._latest)

    def _start(self, names: dict[str, Any]) -> None:
        self._is_in_use = True
        self._folder = self._folder or os.getcwd()
        names.update(get_ipython=self._if_in_use, Out={}, __IPYTHON__=True)
        for name in ("matplotlib.pyplot", "matplotlib.pylab", "pylab"):
            if module := sys.modules.get(name):
                vars(module)["show"] = self._show_function()

    def _show_function(self) -> object:
        def show(*_: object, **__: object) -> None:
            """In a cell, a figure that is shown is done with. In an exercise's call it stays, as a script's does."""
            if self._is_in_cell:
                _close_figures()

        return show  # not a method, as matplotlib sets attributes on it

    def _if_in_use(self) -> "ZMQInteractiveShell | None":
        return self if self._is_in_use else None

    def _run(self, code: CodeType, names: dict[str, Any]) -> None:
        awaits = code.co_flags & inspect.CO_COROUTINE
        starts_work = self._is_in_cell and "asyncio" in sys.modules and _NEEDS_A_LOOP.intersection(code.co_names)
        if awaits or (starts_work and _STARTS_A_LOOP.isdisjoint(code.co_names)):
            self._wait_for(_evaluate(code, names))
        else:
            exec(code, names)

    def _wait_for(self, work: Awaitable[None]) -> None:
        import asyncio

        self._loop = self._loop or asyncio.new_event_loop()
        self._loop.run_until_complete(work)

    def _change_folder(self, path: str) -> None:
        """Only within the working folder: any other path is one of the student's own machine."""
        target = os.path.abspath(path)
        if os.path.isdir(target) and (target + os.sep).startswith(self._folder + os.sep):
            os.chdir(target)


class _Display(Silent):
    def __call__(self, *values: object, **_: object) -> Any:
        for value in values:
            if not isinstance(value, Silent):
                print(value)


async def _evaluate(code: CodeType, names: dict[str, Any]) -> None:
    if coroutine := eval(code, names):
        await coroutine


def _first_that_works(first: Callable[..., object], second: Callable[..., object], /, *args: Any, **kwargs: Any) -> Any:
    if args and not isinstance(args[0], Iterator):  # numpy takes a generator for one item
        with suppress(TypeError, ValueError):
            return first(*args, **kwargs)
    return second(*args, **kwargs)


def _environment(arguments: str) -> object:
    """`%env`, `%env NAME` and `%env NAME=value`."""
    match re.split(r"\s*[= ]\s*", arguments, maxsplit=1):
        case [name, value]:
            os.environ[name] = value
        case [name]:
            return os.environ.get(name) if name else dict(os.environ)
    return None


def _close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
