"""Packages that an assignment does not allow: harmless to import, impossible to use."""

import sys
from collections.abc import Callable, Collection
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any, NoReturn


class NotAllowed(ImportError):
    """Its text is the package's name."""


class Absent:
    """Stands in for such a package and for everything in it."""

    def __init__(self, package: str) -> None:
        self.__package = package

    def __getattr__(self, name: str) -> object:
        if name == "__all__":
            return []
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __instancecheck__(self, _: object) -> bool:
        return False

    def __or__(self, _: object) -> "Absent":
        return self

    __ror__ = __or__

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise NotAllowed(self.__package)

    __call__ = __getitem__ = __setitem__ = __mro_entries__ = __float__ = __iter__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse


def is_standard(name: str) -> bool:
    return name in sys.stdlib_module_names or name == "__main__" or name.startswith("_sysconfigdata")


class Guard:
    """An import finder that closes the ways around `import`, such as `importlib.import_module`.

    An allowed package may still import whatever it depends on. The student's `own` modules come from `load`.
    """

    def __init__(
        self,
        allowed: Collection[str],
        student_files: Collection[str],
        own: Collection[str],
        load: Callable[[str], ModuleType],
    ) -> None:
        self._allowed, self._student_files = allowed, student_files
        self._own, self._load = own, load

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._load(spec.name)

    def exec_module(self, _: ModuleType) -> None:
        """It has run already."""

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package in self._allowed or is_standard(package):
            return None
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename not in self._student_files:
            if str(frame.f_globals.get("__name__")).partition(".")[0] in self._allowed:
                return None
            frame = frame.f_back
        if name in self._own:
            return ModuleSpec(name, self, is_package=True)
        if frame:
            raise NotAllowed(package)
        return None
