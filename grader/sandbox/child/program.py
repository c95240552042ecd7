"""Runs a student's file as `python file.py` would, afresh for each case."""

import atexit
import builtins
import gc
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.sandbox import scratch
from grader.sandbox.child.calls import NoKeyboard, describe, seed_generators
from grader.sandbox.child.imports import Importer
from grader.sandbox.child.leftovers import Leftovers
from grader.sandbox.child.notebooks import ZMQInteractiveShell
from grader.sandbox.child.statements import label_of, offer_source
from grader.sandbox.child.terminal import Terminal
from grader.sandbox.wire import Cause, Cell, Failure, Place, Ran, Run, Runs
from grader.values.convert import clean


class ProgramRunner:
    """Serves one child. `last_word` sends a reply and ends the process."""

    def __init__(self, last_word: Callable[[Ran], NoReturn]) -> None:
        self._last_word = last_word
        self._compiled: dict[tuple[str, str], CodeType] = {}
        self._origins: dict[str, tuple[str, int | None]] = {}
        self._sources: dict[str, str] = {}  # by the same labels
        self._folder = os.getcwd()
        atexit._clear()
        skip_pauses()
        vars(os)["_exit"] = lambda status: self._last_word(self._ran(status & 255, None, is_last=True))
        if generator := sys.modules.get("random"):
            seed = generator.seed
            vars(generator)["seed"] = lambda a=None, version=2: seed(self._run.seed if a is None else a, version)
        self._leftovers = Leftovers()

    def run(self, request: Runs, run: Run) -> Ran:
        self._begin(request, run)
        with self._terminal:
            status, failure = self._run_main()
            self._shut_down()
        self._importer.uninstall()
        ran = self._ran(status, failure, is_last=False)
        if not self._leftovers.clear():
            self._last_word(Ran(ran.pieces, status, failure, ran.files, is_last=True))
        return ran

    def _begin(self, request: Runs, run: Run) -> None:
        self._request, self._run = request, run
        self._terminal = terminal = Terminal(run.stdin, request.room, self._stop)
        self._shell = ZMQInteractiveShell()
        self._importer = Importer(request.modules, request.allowed, self._sources, self._run_file, self._shell.stand_in)
        self._importer.install()
        self._fakes = Fakes(request.fakes)
        self._namespaces: list[dict[str, Any]] = []
        set_scene(run, request.main, terminal, self._folder)
        self._builtins = vars(builtins) | {"open": terminal.open, "exit": sys.exit, "quit": sys.exit}
        self._builtins |= {"display": print, "__import__": self._import}

    def _run_main(self) -> tuple[int, Failure | None]:
        try:
            self._importer.main_module(self._request.main)
        except SystemExit as ending:
            return exit_status(ending, self._terminal), None
        except BaseException as error:
            return 1, self._describe(error)
        return 0, None

    def _describe(self, error: BaseException) -> Failure:
        if isinstance(error, SyntaxError) and error.filename in self._origins:
            file, cell = self._origins[error.filename]
            return Failure("syntax", "SyntaxError", clean(error.msg, 400), [Place(file, error.lineno or 1, cell)])
        failure = describe(error, self._origins)
        if isinstance(error, NoKeyboard):
            return Failure("exception", "EOFError", failure.text, failure.frames)
        return failure

    def _shut_down(self) -> None:
        """As Python does, so that a file that was never closed is written all the same."""
        with suppress(Exception):
            if threading := sys.modules.get("threading"):
                for thread in threading.enumerate():
                    if not thread.daemon and thread is not threading.current_thread():
                        thread.join()
            atexit._run_exitfuncs()
            sys.stdout.flush()
        self._leftovers.check_modules()
        for names in self._namespaces:
            names.clear()
        if self._request.writes:
            gc.collect()

    def _run_file(self, path: str, names: dict[str, Any]) -> None:
        names["__builtins__"] = self._builtins
        if path == self._request.main:
            names["__name__"] = "__main__"
        self._namespaces.append(names)
        file = names["__file__"]
        for cell in self._shell.each_cell(self._request.modules[path], names):
            self._shell.run(self._compile(path, cell, file), names)

    def _compile(self, path: str, cell: Cell, file: str) -> CodeType:
        label = label_of(path, cell)
        if (label, cell.text) not in self._compiled:
            self._origins[label] = path, cell.number
            self._sources[label] = cell.text
            offer_source(cell.text, label, file)
            self._compiled[label, cell.text] = compile(cell.text, label, "exec", dont_inherit=True)
        return self._compiled[label, cell.text]

    def _import(self, name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> Any:
        if fake := self._fakes.find(name, fromlist, level):
            return fake
        module = self._importer.import_for(sys._getframe(1), name, scope, fromlist, level)
        if not (level or self._importer.is_own(name.partition(".")[0])):
            self._leftovers.note_import(name)
        return module

    def _stop(self, cause: Cause) -> NoReturn:
        frames = []
        frame: Any = sys._getframe()
        while frame:
            if origin := self._origins.get(frame.f_code.co_filename):
                frames.append(Place(origin[0], frame.f_lineno, origin[1]))
            frame = frame.f_back
        self._last_word(self._ran(1, Failure(cause, frames=frames[:1]), is_last=True))

    def _ran(self, status: int, failure: Failure | None, is_last: bool) -> Ran:
        files = written_files(self._folder, self._request.writes, self._request.room)
        return Ran(self._terminal.pieces, status, failure, files, is_last)


class Fakes:
    """None is in `sys.modules`, so a fake can itself import the module that it stands for."""

    def __init__(self, sources: dict[str, str]) -> None:
        self._sources = sources
        self._modules: dict[str, ModuleType] = {}

    def find(self, name: str, fromlist: Sequence[str] | None, level: int) -> object:
        """What `__import__` gives for these arguments, or None if no fake takes that module's place."""
        package, *inner = name.split(".")
        if level or package not in self._sources:
            return None
        if package not in self._modules:
            module = self._modules[package] = ModuleType(package)
            exec(compile(self._sources[package], f"<{package}>", "exec", dont_inherit=True), vars(module))
        return reduce(getattr, inner if fromlist else [], self._modules[package])

    def forget(self) -> None:
        self._modules.clear()


def skip_pauses() -> None:
    """A pause for effect is no fault, and no one is watching."""
    vars(time)["sleep"] = lambda _: None


def set_scene(run: Run, file: str, terminal: Terminal, folder: str) -> None:
    scratch.fill(folder, {name: text.encode() for name, text in run.files.items()}, None)
    vars(builtins)["input"] = terminal.input  # a package may ask on the student's behalf
    vars(sys).update(stdin=terminal.stdin, __stdin__=terminal.stdin, argv=[file, *run.argv])
    seed_generators(run.seed)


def exit_status(ending: SystemExit, terminal: Terminal) -> int:
    """As Python does, it shows a message that was given in place of a status."""
    if ending.code is None or isinstance(ending.code, int):
        return int(ending.code or 0) & 255
    terminal.keep(f"{ending.code}\n", is_error=True)
    return 1


def written_files(folder: str, names: list[str], room: int) -> dict[str, str]:
    files = {}
    for name in names:
        with suppress(OSError), open(os.path.join(folder, name), "rb") as file:
            files[name] = _as_text(file.read(), room)
    return files


def _as_text(content: bytes, room: int) -> str:
    """A file that is not text is known by its hash."""
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")[:room]
    except UnicodeDecodeError:
        from hashlib import sha256  # a large library, which would slow every fork

        return f"[{len(content):,} bytes that are not UTF-8 text: #{sha256(content).hexdigest()[:32]}]"
