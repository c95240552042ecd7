"""Spares pytest a run that it has made already.

Tests learn of a student's code only through its answers. So a child that gives, byte for byte, the answers that
another gave has the same verdicts. The child is still asked every question, within the same time limits.
"""

import os
import re
from collections import deque
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from grader.kinds.suite.pipe import Note, Pipe, Relay, RunSuite

MAX_BYTES = 8 * 2**20  # of one transcript's questions and answers, and of all the failing ones together
MOST_FAILING = 32  # transcripts that are kept of one suite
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


class Transcripts:
    """Of one suite: the latest run in which no test failed, and some in which one did."""

    def __init__(self) -> None:
        self._passing: list[Turn] = []
        self._failing: deque[tuple[list[Turn], int]] = deque(maxlen=MOST_FAILING)  # each with its bytes

    @property
    def known(self) -> list[list[Turn]]:
        """The passing one first, so that a test which failed by a fault of the machine costs no right answer."""
        return [self._passing, *(turns for turns, _ in self._failing)] if self._passing else []

    def keep(self, conversation: "Conversation", has_passed: bool) -> None:
        if not conversation.is_worth_keeping:
            return
        if has_passed:
            self._passing = conversation.turns
        elif self._passing:
            self._failing.append((conversation.turns, conversation.size))
            while sum(size for _, size in self._failing) > MAX_BYTES:
                self._failing.popleft()


class Unrepeatable(Exception):
    """With the same answers, the tests did something else."""


class Conversation:
    """One run, as the worker has it with the host. It is read from a `known` one for as long as the answers agree."""

    def __init__(self, pipe: Pipe, run: RunSuite, known: list[list[Turn]]) -> None:
        self._pipe, self._known = pipe, known
        self._folder = os.fsencode(os.path.basename(run.workplace.folder)) if run.workplace else None
        self._unread: deque[Note] = deque()
        self._is_replayed = True
        self._names_folder = False
        self.turns: list[Turn] = []
        self.size = 0  # bytes

    @property
    def is_worth_keeping(self) -> bool:
        return self._can_stand_for_another and not self._is_replayed

    def send(self, note: Note) -> None:
        self._count(note)
        number, plain = len(self.turns), _without_folder(note)
        self._known = [each for each in self._known if _without_folder(each[number].told) == plain]
        if self._known:
            heard = self._known[0][number].heard
            self._known = [each for each in self._known if each[number].heard == heard]
            self.turns.append(Turn(note, heard))
            self._unread += heard
            return
        if self._is_replayed:
            self._is_replayed = False
            self._catch_up()
        if self._can_stand_for_another:
            self.turns.append(Turn(note, []))
        self._pipe.send(note)

    def receive(self) -> Note:
        note: Note = self._unread.popleft() if self._is_replayed else self._pipe.receive()
        self._count(note)
        if self.is_worth_keeping:
            self.turns[-1].heard.append(note)
        return note

    @property
    def _can_stand_for_another(self) -> bool:
        """A test that is told the child's folder may go on to read what the child wrote there."""
        return self.size <= MAX_BYTES and not self._names_folder

    def _catch_up(self) -> None:
        """Takes the host through the turns that it was spared."""
        for turn in self.turns:
            self._pipe.send(turn.told)
            if any(self._pipe.receive() != note for note in turn.heard):
                raise Unrepeatable

    def _count(self, note: Note) -> None:
        if isinstance(note, Relay):
            self.size += len(note.data)
            self._names_folder |= self._folder is not None and self._folder in note.data


def _without_folder(note: Note) -> Note:
    return replace(note, workplace=None) if isinstance(note, RunSuite) else note
