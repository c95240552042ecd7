"""What `import` does in a student's code: their own modules, the allowed packages, and nothing else."""

import importlib.util
import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import FrameType, ModuleType
from typing import Any, NoReturn

from grader.sandbox.child.statements import expects_failed_import
from grader.sandbox.child.surroundings import keep_to_threads

_find_spec = importlib.util.find_spec
_MAIN = sys.modules["__main__"]


class NotAllowed(ModuleNotFoundError):
    """To the student's code, a package that the assignment does not allow is one that is not installed."""

    def __init__(self, package: str) -> None:
        super().__init__(f"No module named {package!r}", name=package)


class Absent:
    """Stands in for such a package and for everything in it: harmless to import, impossible to use."""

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

    def _in_annotation(self, _: object) -> "Absent":
        return self

    __or__ = __ror__ = __getitem__ = _in_annotation

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise NotAllowed(self.__package)

    __call__ = __setitem__ = __mro_entries__ = __float__ = __iter__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse


def is_standard(name: str) -> bool:
    return name in sys.stdlib_module_names or name == "__main__" or name.startswith("_sysconfigdata")


class Importer:
    """Serves as the student's `__import__`, and as a finder for the ways around it, such as `import_module`.

    An allowed package may still import whatever it depends on.
    """

    def __init__(
        self,
        paths: Iterable[str],
        allowed: Collection[str],
        sources: Mapping[str, str],
        run_file: Callable[[str, dict[str, Any]], None],
        stand_in: Callable[[str], object | None],
    ) -> None:
        """`sources` holds the student's code that is loaded so far, by the file name of its code objects."""
        self._allowed, self._sources = allowed, sources
        self._run_file, self._stand_in = run_file, stand_in
        self._paths = {_module_name(path): path for path in paths}
        self._paths |= {name.removesuffix(".__init__"): path for name, path in self._paths.items()}
        self._folders = {name[:i] for name in self._paths for i, letter in enumerate(name) if letter == "."}
        for name, path in list(self._paths.items()):  # after `sys.path.append("lib")`, lib/tools.py is `tools`
            last = name.rpartition(".")[2]
            if not is_standard(last) and last not in self._folders:
                self._paths.setdefault(last, path)
        self._modules: dict[str, ModuleType] = {}
        self._main: str | None = None

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        vars(importlib.util)["find_spec"] = self._spec_if_allowed

    def uninstall(self) -> None:
        sys.meta_path.remove(self)
        vars(importlib.util)["find_spec"] = _find_spec
        sys.modules["__main__"] = _MAIN
        for name, module in self._modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]

    def main_module(self, path: str) -> ModuleType:
        name = _module_name(path)
        if is_standard(name):  # a solution saved as statistics.py still means the real one by that import
            self._paths["solution"] = self._paths.pop(name)
            name = "solution"
        self._main = name
        return self.own_module(name)

    def not_loaded(self) -> list[str]:
        return [name for name in self._paths if name not in self._modules and self.is_own(name)]

    def own_module(self, name: str) -> ModuleType:
        above, _, last = name.rpartition(".")
        if above:
            self.own_module(above)  # first, as its __init__.py may import this very module
        if name in self._modules:
            return self._modules[name]
        path = self._paths.get(name)
        if name and path is None and name not in self._folders:
            raise ModuleNotFoundError(f"No module named {name!r}")
        module = self._modules[name] = ModuleType(name)
        module.__spec__ = ModuleSpec(name, None)
        if name in self._folders:  # `importlib.resources` and `pkgutil` ask a package's loader for its data
            loader = SourceFileLoader(name, f"{os.curdir}/{name.replace('.', '/')}/__init__.py")
            module.__spec__ = ModuleSpec(name, loader, is_package=True)
        module.__package__ = name if name in self._folders else above
        module.__file__ = path and f"{os.curdir}/{path}"  # with a folder, so that code can find its data beside it
        if not is_standard(name) and name not in self._allowed:
            sys.modules.setdefault(name, module)  # dataclasses and pickle look there
        if name == self._main:
            sys.modules["__main__"] = module  # `doctest` and `timeit` look there
        if above:
            setattr(self._modules[above], last, module)
        if path:
            self._run_file(path, vars(module))
        return module

    def __call__(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] | None = (), level: int = 0
    ) -> object:
        return self.import_for(sys._getframe(1), name, scope, fromlist, level)

    def import_for(self, asker: FrameType, name: str, scope: Any, fromlist: Sequence[str] | None, level: int) -> object:
        if level:
            above = (scope or {}).get("__package__", "").split(".")
            name = ".".join(filter(None, [*above[: len(above) - level + 1], name]))
        package = name.partition(".")[0]
        if not name or self.is_own(package):
            return self._import_own(name, fromlist)
        from_c = fromlist == []  # an extension module's own import, made while the student's frame is on top
        if package in self._allowed or is_standard(package) or from_c:
            module = __import__(name, fromlist=fromlist or ())
            if package in ("multiprocessing", "concurrent"):
                keep_to_threads()
            return module
        if stand_in := self._stand_in(name):
            return stand_in
        if self._failure_is_expected(asker):
            raise NotAllowed(package)
        return Absent(package)

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if self._is_refused(package):
            raise NotAllowed(package)
        if self.is_own(name) and not is_standard(package) and not self._is_asked_by_package():
            return ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self.own_module(spec.name)

    def exec_module(self, _: ModuleType) -> None:
        """It has run already."""

    def _spec_if_allowed(self, name: str, package: str | None = None) -> ModuleSpec | None:
        return None if name.isidentifier() and self._is_refused(name) else _find_spec(name, package)

    def _import_own(self, name: str, fromlist: Sequence[str] | None) -> ModuleType:
        module = self.own_module(name)
        for member in fromlist or ():
            inner = f"{name}.{member}".lstrip(".")
            if inner in self._paths:
                setattr(module, member, self.own_module(inner))
        return module if fromlist else self.own_module(name.partition(".")[0])

    def is_own(self, name: str) -> bool:
        if name in self._allowed or name in sys.builtin_module_names:
            return False
        return name in self._paths or (name in self._folders and not is_standard(name))

    def _is_refused(self, package: str) -> bool:
        if package in self._allowed or is_standard(package) or self.is_own(package):
            return False
        asker = self._asker()
        return asker is not None and asker.f_code.co_filename in self._sources

    def _is_asked_by_package(self) -> bool:
        asker = self._asker()
        return asker is not None and asker.f_code.co_filename not in self._sources

    def _asker(self) -> FrameType | None:
        """The innermost frame that is the student's or an allowed package's."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename not in self._sources:
            if str(frame.f_globals.get("__name__")).partition(".")[0] in self._allowed:
                break
            frame = frame.f_back
        return frame

    def _failure_is_expected(self, frame: FrameType | None) -> bool:
        """Whether the student's code, here or in a function that led here, is ready for an ImportError."""
        while frame and frame.f_code.co_filename in self._sources:
            if expects_failed_import(self._sources[frame.f_code.co_filename], frame.f_lineno):
                return True
            frame = frame.f_back
        return False


def _module_name(path: str) -> str:
    return path.rpartition(".")[0].replace("/", ".")
