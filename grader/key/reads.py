"""Notes what the author's code reads as it runs, since the key depends on each such file."""

import os
import site
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from grader.disk import PACKAGE, cache_folder
from grader.sandbox.launch import libraries

_SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share", "/var/cache")
_LISTING = ("os.listdir", "os.scandir")
_listening: list["Reads"] = []  # an audit hook cannot be removed, so the one hook serves these


class Reads:
    """`folders` are the author's own. `work` is the temporary folder in which their code runs."""

    def __init__(self, folders: list[Path], work: Path) -> None:
        installed = [sys.prefix, sys.base_prefix, site.getusersitepackages(), *libraries(), str(PACKAGE)]
        libraries_own = [Path.home() / ".cache", Path.home() / ".matplotlib"]
        foreign: list[str | Path] = [*installed, *libraries_own, *_SYSTEM, cache_folder(), work]
        self._is_authors = {Path(folder).resolve(): False for folder in foreign} | dict.fromkeys(folders, True)
        self._written: set[Path] = set()
        self.readers: dict[Path, set[str]] = {}  # each file or folder: the source files that led to its reading

    @contextmanager
    def listening(self) -> Iterator[None]:
        _install_hook()
        _listening.append(self)
        try:
            yield
        finally:
            _listening.pop()

    def note(self, event: str, arguments: tuple[Any, ...]) -> None:
        path = Path(os.path.abspath(os.fsdecode(arguments[0])))
        if path.parent.name == "__pycache__":
            path = Path(source_from_cache(str(path)))
        if event in _LISTING and str(path) in sys.path:
            return  # each import looks there
        if event == "open" and arguments[2] & os.O_CREAT:
            self._written.add(path)
        if path not in self._written and self._counts(path.parent.resolve() / path.name):
            stack = traceback.walk_stack(sys._getframe())
            self.readers.setdefault(path, set()).update(frame.f_code.co_filename for frame, _ in stack)

    def _counts(self, path: Path) -> bool:
        """The nearest known folder decides: an assignment may lie in an environment, or hold one."""
        known = (self._is_authors[folder] for folder in (path, *path.parents) if folder in self._is_authors)
        return next(known, True)


@cache
def _install_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if _listening and event in ("open", "sqlite3.connect", *_LISTING):
        with suppress(TypeError, ValueError, OSError):  # a descriptor, or no path at all
            _listening[-1].note(event, arguments)
