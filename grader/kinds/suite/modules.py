"""The student's modules as tests import them: stand-ins that forward every name to the child."""

import dis
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from grader.bridge.handles import OPERATORS, is_special
from grader.kinds.suite.model import Suite, SuiteImports
from grader.kinds.suite.pipe import RunSuite
from grader.kinds.suite.trusted import TrustedEnd

Lack = Callable[[str], NoReturn]  # fails the test that is under way, for want of this name
_STAR_OPERATIONS = {dis.opmap.get("IMPORT_STAR"), dis.opmap.get("CALL_INTRINSIC_1")}  # before and from Python 3.12


class ModuleFinder:
    """An import finder. In a run with no plan it serves the reference, and records what is taken from it."""

    def __init__(self, end: TrustedEnd, suite: Suite, run: RunSuite, lack: Lack) -> None:
        self._end, self._suite, self._run, self._lack = end, suite, run, lack
        self.imports = run.plan.imports if run.plan else {}
        self.is_collecting = False
        self._imported: set[str] = set()
        self._logs_are_read = suite.reads_logs

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        if name.partition(".")[0] in self._suite.modules:
            return ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        end, finder = self._end, self
        module = self._module(spec.name)
        imports = self.imports.setdefault(spec.name, SuiteImports())

        class StandIn(ModuleType):
            def __getattribute__(self, name: str) -> Any:
                if name == "__all__":
                    return finder._star_names(module, imports)
                if name != "__name__" and end.forwards(name):
                    return finder._take(module, name, imports)
                return super().__getattribute__(name)

            def __setattr__(self, name: str, value: Any) -> None:
                if is_special(name):
                    super().__setattr__(name, value)
                elif not (isinstance(value, ModuleType) and value.__name__ == f"{spec.name}.{name}"):
                    end.ask("set", module, name, value)  # a package in the child has its own submodules already

            def __delattr__(self, name: str) -> None:
                end.ask("delete", module, name)

            def __dir__(self) -> Any:
                return end.ask("dir", module)

        return StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has run in the child already. A test that imports it anew has it run again."""
        name = module.__spec__.name if module.__spec__ else ""
        if name in self._imported:
            self._end.ask("reload", self._module(name))
        elif name in self._suite.main:
            sys.stdout.write(self._run.printed)
        self._imported.add(name)

    def _module(self, name: str) -> Any:
        if self._logs_are_read:
            self._logs_are_read = False
            self._end.ask("logs", None)
        return self._end.ask("main" if name in self._suite.main else "import", name)

    def _star_names(self, module: Any, imports: SuiteImports) -> list[str]:
        """Only the reference's, or a student could replace the test's `pytest`, `len` or helpers."""
        if self._run.plan is None:
            homes = self._end.ask("exports", module)
            imports.starred = [name for name, home in homes.items() if home is None]
            imports.libraries = {name: home for name, home in homes.items() if home}
        return [*imports.starred, *imports.libraries]

    def _take(self, module: Any, name: str, imports: SuiteImports) -> Any:
        is_starring = _is_star_import()
        if is_starring and name in imports.libraries:
            library, inner = imports.libraries[name]
            return getattr(import_module(library), inner) if inner else import_module(library)
        try:
            value = self._end.attribute(module, name)
        except AttributeError:
            is_spared = self.is_collecting and self._run.spares_missing and name in imports.named
            if is_starring or is_spared:
                return _placeholder(name, self._lack)
            raise
        if self._run.plan is None and not is_starring and name not in imports.named:
            imports.named.append(name)
        return value


def _is_star_import() -> bool:
    """Whether `_take` was reached from `import *`, and not from the use of one name."""
    frame = sys._getframe(3)
    if frame.f_code.co_name == "_handle_fromlist":  # importlib first looks whether a package has each name
        return bool(frame.f_locals["recursive"])
    return frame.f_code.co_code[frame.f_lasti] in _STAR_OPERATIONS


def _placeholder(name: str, lack: Lack) -> object:
    """Takes the place of a missing name, so that only the tests that use it fail."""

    def use(*_: object, **__: object) -> NoReturn:
        lack(name)

    def attribute(_: object, wanted: str) -> NoReturn:
        if wanted.startswith(("_", "pytest")):  # pytest looks for these in all that it collects
            raise AttributeError(wanted)
        lack(name)

    members = {**dict.fromkeys((*OPERATORS, "__instancecheck__"), use), "__getattr__": attribute}
    return type("Missing", (), members)()
