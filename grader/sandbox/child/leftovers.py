"""Clears up after one run of a program, and says whether the next can have the same process.

A new process costs as much as dozens of runs. One serves again only if the program has kept to modules
that remember nothing, and has changed none of them.
"""

import os
import sys
from types import ModuleType
from typing import Any

from grader.sandbox import scratch

_FORGETFUL = frozenset(
    "__future__ abc argparse bisect cmath collections copy csv dataclasses datetime enum fractions functools heapq "  # noqa: SIM905
    "io itertools json math numbers operator os pathlib random re statistics string sys textwrap time typing "
    "unicodedata _strptime".split()
)


class Leftovers:
    """Made once, in the working folder as the grader filled it."""

    def __init__(self) -> None:
        self._folder = os.getcwd()
        self._supplied = self._paths()
        self._settings = _settings()
        self._imported: dict[ModuleType, dict[str, Any]] = {}  # each with its names as they were
        self._is_spoilt = False
        if self._supplied:
            sys.addaudithook(self._note_write)

    def note_import(self, name: str) -> None:
        package = name.partition(".")[0]
        if package not in _FORGETFUL:
            self._is_spoilt = True
        for module in map(sys.modules.get, (package, name)):
            if module and module not in self._imported:
                self._imported[module] = dict(vars(module))

    def check_modules(self) -> None:
        """Call it as the program ends."""
        for module, before in self._imported.items():
            now = vars(module)
            if now.keys() != before.keys() or any(now[name] is not value for name, value in before.items()):
                self._is_spoilt = True
        self._imported.clear()

    def clear(self) -> bool:
        """Whether all is now as it was at first."""
        try:
            return not self._is_spoilt and _settings() == self._settings and self.remove_new_files()
        except OSError:  # its folder is gone
            return False

    def remove_new_files(self) -> bool:
        """Whether that leaves just those that were supplied."""
        paths = self._paths()
        for path in sorted(paths - self._supplied, reverse=True):
            (os.rmdir if os.path.isdir(path) else os.unlink)(path)
        return self._supplied <= paths

    def _paths(self) -> set[str]:
        if scratch.weight(self._folder) == 0:
            return set()
        walk = os.walk(self._folder)
        return {os.path.join(parent, name) for parent, folders, files in walk for name in folders + files}

    def _note_write(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_write and not isinstance(arguments[0], int):
            self._is_spoilt |= os.path.abspath(os.fsdecode(arguments[0])) in self._supplied
        elif event in ("os.rename", "os.remove", "os.truncate"):
            paths = [os.path.abspath(os.fsdecode(each)) for each in arguments if not isinstance(each, int)]
            self._is_spoilt |= not self._supplied.isdisjoint(paths)


def _settings() -> object:
    """What a program can change through those modules without setting a name in them."""
    own_modules = sys.modules.keys() - sys.stdlib_module_names
    top_level = {name for name in own_modules if "." not in name}
    hooks = sys.gettrace(), sys.getprofile(), sys.getrecursionlimit()
    return os.getcwd(), dict(os.environ), list(sys.path), hooks, top_level
