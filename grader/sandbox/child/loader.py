"""Loads a submission statement by statement, noting what fails and going on."""

import __future__

import ast
import builtins
import inspect
import marshal
import re
import sys
from _sitebuiltins import _Helper
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any, NoReturn

from grader.sandbox.child.calls import Capture, NoKeyboard, describe
from grader.sandbox.child.drawings import GALLERY, Gallery, watching
from grader.sandbox.child.history import VariableHistory
from grader.sandbox.child.imports import Absent, Importer
from grader.sandbox.child.lending import Lender
from grader.sandbox.child.notebooks import ZMQInteractiveShell
from grader.sandbox.child.recovery import Broken
from grader.sandbox.child.statements import Statement, label_of, offer_source, split
from grader.sandbox.wire import Cell, Definition, Failure, Load, Loaded, Place, Routine, Running, Skipped, heading_in
from grader.values.convert import clean

MAX_NOTED = 200
MANY_STOPS = 8  # after these, any call outside a definition is taken for a trial run


def _input(*_: object) -> NoReturn:
    raise NoKeyboard


# Made before the fork, as copying them would touch a hundred of a child's shared pages.
_BUILTINS = {**vars(builtins), "input": _input, "display": print, "exit": sys.exit, "quit": sys.exit, "help": _Helper()}


class Loader:
    """The latest one made handles all of the student's imports."""

    def __init__(self, request: Load, announce: Callable[[Running], object]) -> None:
        self._request = request
        self._announce = announce
        self.origins: dict[str, tuple[str, int | None]] = {}
        self._sources: dict[str, str] = {}  # by the same labels
        self._definitions: dict[str, tuple[Place, Statement]] = {}
        self._skipped: list[Skipped] = []
        self._lender = Lender(request.lent)
        self._capture = Capture()
        self._history = VariableHistory(request.names if request.keeps_history else [])
        self._shell = ZMQInteractiveShell()
        self._importer = _BUILTINS["__import__"] = Importer(
            request.modules, request.allowed, self._sources, self._run_file, self._shell.stand_in
        )
        self.names: dict[str, Any] = {}
        self.namespaces: dict[str, dict[str, Any]] = {}  # of each file that has run, by path

    def load(self) -> Loaded:
        self._importer.install()
        headings = {name: heading for name in self._request.names if (heading := heading_in(name))}
        with watching(self.origins, bool(headings)) as drawings:
            self.names = vars(self._importer.main_module(self._request.main))
        self._load_late_siblings()
        self._lender.finish(self.names)
        definitions = {name: self._describe(name) for name in self._request.names if name in self.names}
        if headings:
            gallery = self.names[GALLERY] = Gallery(drawings, self._request.modules[self._request.main])
            definitions |= {name: gallery.definition(heading) for name, heading in headings.items()}
        return Loaded(definitions, self._others(), self._skipped[:MAX_NOTED], self._capture.text)

    def names_for(self, routine: Routine) -> dict[str, Any]:
        if not routine.earlier:
            return self.names
        return self.names | self._history.before_end(routine.names, routine.earlier)

    def unload(self) -> None:
        self._importer.uninstall()

    def _load_late_siblings(self) -> None:
        """One that a function imports is loaded now, while a statement that hangs can still be skipped."""
        if not_loaded := self._importer.not_loaded():
            text = "\n".join(cell.text for cell in self._request.modules[self._request.main])
            imported = set(re.findall(r"^[ \t]+(?:import|from) +([\w.]+)", text, re.MULTILINE))
            for name in sorted(imported.intersection(not_loaded)):
                self._importer.own_module(name)

    def _run_file(self, path: str, names: dict[str, Any]) -> None:
        names["__builtins__"] = _BUILTINS
        self.namespaces[path] = names
        too_early = []
        for cell in self._shell.each_cell(self._request.modules[path], names):
            label = self._label(path, cell, names["__file__"])
            for statement in self._statements(label, cell):
                if isinstance(statement, Broken):
                    place = Place(path, statement.line, cell.number)
                    failure = Failure("syntax", statement.error, clean(statement.text, 400), [place])
                    self._skipped.append(Skipped(place, failure, statement.names))
                elif skipped := self._run(statement, label, names):
                    if cell.number is not None and skipped.failure.type == "NameError":
                        too_early.append((statement, label, skipped))
                    else:
                        self._skipped.append(skipped)
                if self._request.lent:
                    self._lender.make_up_for(statement.names, names)
            if path == self._request.main:
                self._history.note(names)
            if cell.number is not None:
                self._lender.end_cell(names)
        # A notebook's cell may need one that stands below it.
        for statement, label, skipped in too_early:
            superseded = any(name in names for name in skipped.names)
            still_skipped = skipped if superseded else self._run(statement, label, names)
            if still_skipped:
                self._skipped.append(still_skipped)

    def _label(self, path: str, cell: Cell, file: str) -> str:
        """The file name for a cell's code, under which `inspect` and `traceback` then find its source."""
        label = label_of(path, cell)
        self.origins[label] = path, cell.number
        self._sources[label] = cell.text
        offer_source(cell.text, label, file)
        return label

    def _statements(self, label: str, cell: Cell) -> Sequence[Statement | Broken]:
        if made := self._request.statements.get(label):
            return [Statement._make(fields) for fields in marshal.loads(made)]
        return split(cell.text, label, cell.number is not None)

    def _run(self, statement: Statement, label: str, names: dict[str, Any]) -> Skipped | None:
        file, cell = self.origins[label]
        place, bound = Place(file, statement.line, cell), statement.names
        if place in self._request.skip:
            return None
        if self._request.definitions_only and _is_trial(statement, names, len(self._request.skip)):
            return Skipped(place, Failure("skipped"), bound)
        self._announce(Running(place, bound))
        before = {name: names[name] for name in self._request.names if _is_usable(names.get(name))}
        as_text = names.get("annotations") is __future__.annotations  # which that import has bound
        try:
            code = statement.compiled(label, cell is not None, as_text)
        except (SyntaxError, RecursionError) as error:
            place = Place(file, getattr(error, "lineno", None) or place.line, cell)
            return Skipped(place, Failure("syntax", "SyntaxError", getattr(error, "msg", ""), [place]), bound)
        try:
            with self._capture:
                try:
                    self._shell.run(code, names)
                except (NameError, AttributeError, TypeError):
                    # It may be only an annotation that fails, which on the student's newer Python is never evaluated.
                    if not statement.has_annotations():
                        raise
                    self._shell.run(statement.compiled(label, cell is not None, annotations_as_text=True), names)
        except BaseException as error:
            return Skipped(place, describe(error, self.origins), bound)
        finally:
            # `accuracy = accuracy(...)` in a student's trial run is no new definition.
            names.update({name: old for name, old in before.items() if not _is_usable(names.get(name))})
            self._lender.swap(names)
        if statement.is_definition:
            self._definitions[f"{names.get('__name__')}.{bound[0]}"] = place, statement
        return None

    def _describe(self, name: str) -> Definition:
        value = self.names[name]
        if isinstance(value, FunctionType | type):
            name = f"{value.__module__}.{value.__name__}"
        if found := self._definitions.get(name) or self._definitions.get(f"{self.names.get('__name__')}.{name}"):
            place, statement = found
            signature = _signature(statement.names[0], value)
            return Definition(place, statement.last_line, signature[:200], statement.is_empty)
        return Definition(None, 0, "", empty=value is None or value is ...)

    def _others(self) -> list[str]:
        statements = [statement for _, statement in self._definitions.values()]
        methods = [f"{statement.names[0]}.{method}" for statement in statements for method in statement.methods]
        others = [each.names[0] for each in statements if each.names[0] not in self._request.names]
        return [name[:80] for name in (others + methods)[:MAX_NOTED]]


def _is_usable(value: object) -> bool:
    return type(value) is not Absent and callable(value)


def _is_trial(statement: Statement, names: dict[str, Any], stops: int) -> bool:
    """Whether a statement tries the student's code out, and is not needed to define it."""
    if statement.is_definition:
        return False
    return isinstance(statement.tree, ast.Expr) or any(
        isinstance(node, ast.While | ast.For)
        or (isinstance(node, ast.Call) and stops >= MANY_STOPS)
        or (isinstance(node, ast.Name) and isinstance(names.get(node.id), FunctionType))
        for node in ast.walk(statement.tree)
    )


def _signature(name: str, function: Any) -> str:
    """Empty for a class, and where a decorator hides the student's function."""
    with suppress(Exception):
        function = inspect.unwrap(function)
    if type(function) is not FunctionType or function.__code__.co_name != name:
        return ""
    positional = function.__code__.co_varnames[: function.__code__.co_argcount]
    required = len(positional) - len(function.__defaults__ or ())
    return f"{name}({', '.join(each if i < required else f'{each}=...' for i, each in enumerate(positional))})"
