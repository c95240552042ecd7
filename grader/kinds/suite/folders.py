"""The files that tests and the student's code make for each other.

Temporary files, such as `tmp_path`, lie in the child's working folder, where both can reach them. The tests' own
working folder holds the suite, which a child must not change, so new files are copied to and from it.
"""

import os
import shutil
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from grader.kinds.suite.model import Suite
from grader.kinds.suite.pipe import Workplace

Stamps = dict[str, tuple[int, int]]  # by relative path: a file's time of change, and its size

_CODE = (".py", ".pyc", ".pyd", ".so")  # which the tests' side could come to import


class Folders:
    def __init__(self, own: str, suite: Suite, workplace: Workplace | None) -> None:
        self._own, self._fixed, self._workplace = own, suite.files, workplace
        self._copies = suite.shares_folder and workplace is not None
        self.temporary = os.path.join(workplace.folder if workplace else own, ".temporary")
        with suppress(OSError):  # a file of the student's has taken the name
            os.mkdir(self.temporary)
        self._stamps = {folder: self._look(folder) for folder in (own, workplace.folder)} if workplace else {}
        if workplace and workplace.may_hold_links:
            sys.addaudithook(partial(_follow_no_link, os.path.join(workplace.folder, "")))

    def before_child(self) -> None:
        if self._workplace is None:
            return
        if self._copies:
            self._copy(self._own, self._workplace.folder)
        if sys.platform != "win32" and (owner := self._workplace.owner) is not None:
            for parent, _, names in os.walk(self._workplace.folder):
                for path in (parent, *(os.path.join(parent, name) for name in names)):
                    with suppress(OSError):
                        os.chown(path, owner, owner, follow_symlinks=False)

    def after_child(self) -> None:
        if self._copies and self._workplace:
            self._copy(self._workplace.folder, self._own)

    def _copy(self, source: str, target: str) -> None:
        """Do in `target` what has been done in `source` since the last time."""
        before, now = self._stamps[source], self._look(source)
        if now == before:
            return
        for name in before.keys() - now.keys():
            with suppress(OSError):
                os.unlink(os.path.join(target, name))
        for name in now:
            if now[name] != before.get(name):
                with suppress(OSError):
                    os.makedirs(os.path.dirname(os.path.join(target, name)), exist_ok=True)
                    shutil.copyfile(os.path.join(source, name), os.path.join(target, name))
        self._stamps = {source: now, target: self._look(target)}

    def _look(self, folder: str) -> Stamps:
        stamps: Stamps = {}
        for parent, inner, names in os.walk(folder) if self._copies else ():
            inner[:] = [name for name in inner if not name.startswith((".", "__pycache__"))]
            for path in (os.path.join(parent, name) for name in names):
                name = os.path.relpath(path, folder).replace(os.sep, "/")
                if name not in self._fixed and not name.lower().endswith(_CODE) and not os.path.islink(path):
                    with suppress(OSError):
                        status = os.stat(path)
                        stamps[name] = status.st_mtime_ns, status.st_size
        return stamps


def _follow_no_link(folder: str, event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if path.startswith(folder) and not os.path.realpath(path).startswith(folder):
            raise PermissionError(f"{os.path.basename(path)} is a link")
