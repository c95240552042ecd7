"""The student's modules as tests import them: stand-ins that forward every name to the child."""

from collections.abc import Collection
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.bridge.handles import is_special
from grader.kinds.suite.trusted import TrustedEnd


class Finder:
    """An import finder. With no `exports` it serves the reference, and records them."""

    def __init__(self, end: TrustedEnd, packages: Collection[str], exports: dict[str, list[str]] | None) -> None:
        self._end, self._packages = end, packages
        self._is_reference = exports is None
        self.exports = exports or {}

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        if name.partition(".")[0] in self._packages:
            return ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        end, finder = self._end, self
        module = end.ask("import", spec.name)

        class StandIn(ModuleType):
            def __getattribute__(self, name: str) -> Any:
                if name == "__all__":
                    return finder._star_names(spec.name, module)
                if name != "__name__" and end.forwards(name):
                    return end.attribute(module, name)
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

    def exec_module(self, _: ModuleType) -> None:
        """It has run in the child."""

    def _star_names(self, name: str, module: Any) -> list[str]:
        """Only the reference's, or a student could replace the test's `pytest`, `len` or helpers."""
        if self._is_reference:
            self.exports[name] = self._end.ask("exports", module)
        return [each for each in self.exports.get(name, []) if hasattr(module, each)]
