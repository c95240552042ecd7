"""Spares pytest a run that it has made already.

Tests learn of a student's code only through its answers. So a child that gives, byte for byte, the answers with which
another passed every test has passed them too. The child is still asked every question, within the same time limits.
"""

import os
import re
from collections import deque
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from grader.kinds.suite.pipe import Note, Pipe, Relay, RunSuite

MAX_BYTES = 8 * 2**20  # of one transcript's questions and answers
# Tests have no use of these for looking at a clock. With any other library, they might time the student's code.
_TIMELESS = {
    *("__future__", "abc", "collections", "contextlib", "copy", "csv", "dataclasses", "decimal", "doctest", "enum"),
    *("fractions", "functools", "gradescope_utils", "inspect", "io", "itertools", "json", "math", "numpy", "operator"),
    *("os", "pandas", "pathlib", "pytest", "random", "re", "statistics", "string", "sys", "textwrap", "typing"),
    "unittest",
}
_IMPORT = re.compile(r"\bfrom\s+([\w.]+)\s+import\b|\bimport\s+([\w., ]+)")


def sees_only_answers(code: str, own: Collection[str], libraries: Iterable[str]) -> bool:
    """`own` are the modules of the student and of the suite. The tests get `libraries` by a star import."""
    imported = list(libraries)
    for parent, listed in _IMPORT.findall(code):
        imported += [parent] if parent else listed.split(",")
    packages = {re.split(r"[. ]", name.strip())[0] for name in imported if not name.startswith(".")}
    return packages <= {*_TIMELESS, *own} and not re.search(r"__import__|importorskip", code)


class Turn(Struct, frozen=True):
    told: Note  # to the host
    heard: list[Note]  # from it, up to its next question or the end of the run


class Unrepeatable(Exception):
    """With the same answers, the tests did something else."""


class Conversation:
    """One run, as the worker has it with the host. It is read from `known` for as long as the answers agree."""

    def __init__(self, pipe: Pipe, run: RunSuite, known: list[Turn]) -> None:
        self._pipe, self._known = pipe, known
        self._folder = os.fsencode(os.path.basename(run.workplace.folder)) if run.workplace else None
        self._turns: list[Turn] = []
        self._unread: deque[Note] = deque()
        self._room = MAX_BYTES

    @property
    def transcript(self) -> list[Turn]:
        """Empty if it cannot stand for another run."""
        return self._turns if self._room >= 0 else []

    def send(self, note: Note) -> None:
        number = len(self._turns)
        if number < len(self._known) and _without_folder(note) == _without_folder(self._known[number].told):
            self._turns.append(Turn(note, self._known[number].heard))
            self._unread += self._known[number].heard
            return
        if self._known:
            self._known = []
            self._catch_up()
        if self._may_keep(note):
            self._turns.append(Turn(note, []))
        self._pipe.send(note)

    def receive(self) -> Note:
        if self._unread:
            return self._unread.popleft()
        note: Note = self._pipe.receive()
        if self._may_keep(note):
            self._turns[-1].heard.append(note)
        return note

    def _catch_up(self) -> None:
        """Takes the host through the turns that it was spared."""
        for turn in self._turns:
            self._pipe.send(turn.told)
            if any(self._pipe.receive() != note for note in turn.heard):
                raise Unrepeatable

    def _may_keep(self, note: Note) -> bool:
        if isinstance(note, Relay):
            self._room -= len(note.data)
            if self._folder and self._folder in note.data:  # a test may go on to read what the child wrote there
                self._room = -1
        return self._room >= 0


def _without_folder(note: Note) -> Note:
    return replace(note, workplace=None) if isinstance(note, RunSuite) else note
