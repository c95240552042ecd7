"""Loads a submission statement by statement, noting what fails and going on."""

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from grader.sandbox.calls import Capture, NoKeyboard, describe
from grader.sandbox.imports import Absent, Guard, is_standard
from grader.sandbox.lending import Lender
from grader.sandbox.notebooks import ZMQInteractiveShell
from grader.sandbox.recovery import Broken
from grader.sandbox.statements import Statement, optional_imports, split
from grader.sandbox.wire import Definition, Failure, Load, Loaded, Place, Running, Skipped
from grader.values.convert import clean

MAX_NOTED = 200
MANY_STOPS = 8  # after these, any call outside a definition is taken for a trial run


def _input(*_: object) -> NoReturn:
    raise NoKeyboard


# Made before the fork, as copying them would touch a hundred of a child's shared pages.
_BUILTINS = {**vars(builtins), "input": _input, "display": print, "exit": sys.exit, "quit": sys.exit}


class Loader:
    """The latest one made handles all of the student's imports."""

    def __init__(self, request: Load, announce: Callable[[Running], object]) -> None:
        self._request = request
        self._announce = announce
        self.origins: dict[str, tuple[str, int | None]] = {}
        self._paths = {path.rpartition(".")[0].replace("/", "."): path for path in request.modules}
        self._paths |= {name.removesuffix(".__init__"): path for name, path in self._paths.items()}
        self._folders = {name[:i] for name in self._paths for i, letter in enumerate(name) if letter == "."}
        for name, path in list(self._paths.items()):  # after `sys.path.append("lib")`, lib/tools.py is `tools`
            if not is_standard(last := name.rpartition(".")[2]) and last not in self._folders:
                self._paths.setdefault(last, path)
        self._modules: dict[str, ModuleType] = {}
        self._optional: dict[str, set[int]] = {}
        self._definitions: dict[str, tuple[Place, Statement]] = {}
        self._skipped: list[Skipped] = []
        self._lender = Lender(request.lent)
        _BUILTINS["__import__"] = self._import
        self._guard = Guard(request.allowed, self.origins, {*self._paths, *self._folders}, self._module)
        self._capture = Capture()
        self._shell = ZMQInteractiveShell()
        self.names: dict[str, Any] = {}

    def load(self) -> Loaded:
        sys.meta_path.insert(0, self._guard)
        main = next(name for name, path in self._paths.items() if path == self._request.main)
        if is_standard(main):  # a solution saved as statistics.py still means the real one by that import
            self._paths["solution"] = self._paths.pop(main)
            main = "solution"
        self.names = vars(self._module(main))
        self._load_late_siblings()
        self._lender.finish(self.names)
        definitions = {name: self._describe(name) for name in self._request.names if name in self.names}
        return Loaded(definitions, self._others(), self._skipped[:MAX_NOTED], self._capture.text)

    def unload(self) -> None:
        sys.meta_path.remove(self._guard)
        for name, module in self._modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]

    def _load_late_siblings(self) -> None:
        """One that a function imports is loaded now, while a statement that hangs can still be skipped."""
        unloaded = [name for name in self._paths if name not in self._modules and self._is_own(name)]
        if unloaded:
            text = "\n".join(cell.text for cell in self._request.modules[self._request.main])
            imported = set(re.findall(r"^[ \t]+(?:import|from) +([\w.]+)", text, re.MULTILINE))
            for name in sorted(imported.intersection(unloaded)):
                self._module(name)

    def _is_own(self, name: str) -> bool:
        if name in self._request.allowed or name in sys.builtin_module_names:
            return False
        return name in self._paths or (name in self._folders and not is_standard(name))

    def _import(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] | None = (), level: int = 0
    ) -> object:
        if level:
            above = (scope or {}).get("__package__", "").split(".")
            name = ".".join(filter(None, [*above[: len(above) - level + 1], name]))
        package = name.partition(".")[0]
        if not name or self._is_own(package):
            module = self._module(name)
            for member in fromlist or ():
                if (inner := f"{name}.{member}".lstrip(".")) in self._paths:
                    setattr(module, member, self._module(inner))
            return module if fromlist else self._module(package)
        from_c = fromlist == []  # an extension module's own import, made while the student's frame is on top
        if package in self._request.allowed or is_standard(package) or from_c:
            return __import__(name, fromlist=fromlist or ())
        caller = sys._getframe(1)
        if caller.f_lineno in self._optional.get(caller.f_code.co_filename, ()):
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        return self._shell.stand_in(name) or Absent(package)

    def _module(self, name: str) -> ModuleType:
        if name in self._modules:
            return self._modules[name]
        path = self._paths.get(name)
        if name and path is None and name not in self._folders:
            raise ModuleNotFoundError(f"No module named {name!r}")
        module = self._modules[name] = ModuleType(name)
        above, _, last = name.rpartition(".")
        vars(module).update(__builtins__=_BUILTINS, __file__=path, __package__=name if name in self._folders else above)
        if not is_standard(name) and name not in self._request.allowed:
            sys.modules.setdefault(name, module)  # dataclasses and pickle look there
        if above:
            setattr(self._module(above), last, module)
        if path:
            self._run_file(path, vars(module))
        return module

    def _run_file(self, path: str, names: dict[str, Any]) -> None:
        early = []
        for cell in self._shell.each_cell(self._request.modules[path], names):
            label = path if cell.number is None else f"{path}, cell {cell.number}"
            self.origins[label] = path, cell.number
            statements = split(cell.text, label)
            self._optional[label] = optional_imports(cell.text, statements)
            for statement in statements:
                if isinstance(statement, Broken):
                    place = Place(path, statement.line, cell.number)
                    failure = Failure("syntax", statement.error, clean(statement.text, 400), [place])
                    self._skipped.append(Skipped(place, failure, statement.names))
                elif skipped := self._run(statement, label, names):
                    if cell.number is not None and skipped.failure.type == "NameError":
                        early.append((statement, label, skipped))
                    else:
                        self._skipped.append(skipped)
        # A notebook's cell may need one that stands below it.
        for statement, label, skipped in early:
            superseded = any(name in names for name in skipped.names)
            if again := skipped if superseded else self._run(statement, label, names):
                self._skipped.append(again)

    def _run(self, statement: Statement, label: str, names: dict[str, Any]) -> Skipped | None:
        file, cell = self.origins[label]
        place, bound = Place(file, statement.line, cell), statement.names
        if place in self._request.skip:
            return None
        if self._request.definitions_only and _is_trial(statement, names, len(self._request.skip)):
            return Skipped(place, Failure("skipped"), bound)
        self._announce(Running(place, bound))
        before = {name: names[name] for name in self._request.names if _is_usable(names.get(name))}
        try:
            code = statement.compiled(label, may_await=cell is not None)
        except (SyntaxError, RecursionError) as error:
            place = Place(file, getattr(error, "lineno", None) or place.line, cell)
            return Skipped(place, Failure("syntax", "SyntaxError", getattr(error, "msg", ""), [place]), bound)
        try:
            with self._capture:
                self._shell.run(code, names)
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
            return Definition(place, statement.last_line, signature[:200], statement.is_empty())
        return Definition(None, 0, "", empty=value is None or value is ...)

    def _others(self) -> list[str]:
        statements = [statement for _, statement in self._definitions.values()]
        methods = [
            f"{statement.names[0]}.{member.name}"
            for statement in statements
            if isinstance(statement.source, ast.ClassDef)
            for member in statement.source.body
            if isinstance(member, ast.FunctionDef)
        ]
        others = [each.names[0] for each in statements if each.names[0] not in self._request.names]
        return [name[:80] for name in (others + methods)[:MAX_NOTED]]


def _is_usable(value: object) -> bool:
    return type(value) is not Absent and callable(value)


def _is_trial(statement: Statement, names: dict[str, Any], stops: int) -> bool:
    """Whether a statement tries the student's code out, and is not needed to define it."""
    if statement.is_definition:
        return False
    return isinstance(tree := statement.tree, ast.Expr) or any(
        isinstance(node, ast.While | ast.For)
        or (isinstance(node, ast.Call) and stops >= MANY_STOPS)
        or (isinstance(node, ast.Name) and isinstance(names.get(node.id), FunctionType))
        for node in ast.walk(tree)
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
