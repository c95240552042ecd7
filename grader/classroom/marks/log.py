"""The marks log: a file of JSON lines that only grows, and that several processes may add to."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.classroom.locks import lock
from grader.classroom.marks.model import TOTAL, Graded, ItemEdit, Layout, LogLine, Mark, Revision, Subject
from grader.disk import replace_file
from grader.errors import UsageError

_DECODER = msgspec.json.Decoder(LogLine)
_THREADS = threading.Lock()  # a lock on a file keeps out other processes alone


class LogFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "marks.jsonl"

    def read(self) -> "Log":
        return Log(self.read_from(0)[0])

    def read_from(self, offset: int) -> tuple[list[LogLine], int]:
        """The lines that have come since an earlier reading ended at `offset`, and where this one ends."""
        with self._locked(), open(self.path, "rb") as file:
            file.seek(offset)
            data = file.read()
        lines, length = [], _whole_length(data)
        for number, text in enumerate(data[:length].splitlines(), 1):
            try:
                lines.append(_DECODER.decode(text))
            except (msgspec.DecodeError, UnicodeDecodeError):
                if offset:  # no line starts there now, so the file was edited or restored
                    raise LookupError(offset) from None
                raise UsageError(
                    f"{self.path}, line {number}, is damaged. Remove that line, or restore the file."
                ) from None
        return lines, offset + length

    def append(self, lines: Sequence[LogLine]) -> None:
        """When this returns, the lines are on the disk, together."""
        with self._locked(), open(self.path, "a+b") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            if file.read(1) not in (b"", b"\n"):
                file.seek(0)
                data = file.read()
                length = file.truncate(_whole_length(data))
                if length == len(data):
                    file.write(b"\n")
            file.write(encode(lines))
            file.flush()
            os.fsync(file.fileno())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Whoever comes first begins the log, with any marks that release 0.1 left in the folder."""
        with _THREADS, open(self.path.with_suffix(".lock"), "wb") as file:
            if not lock(file.fileno(), wait=True):
                raise UsageError(f"another program is holding {self.path}. Try again.")
            if not self.path.exists():
                from grader.classroom.marks.migrate import released_lines

                replace_file(self.path, encode(released_lines(self.path.parent)), durable=True)
            yield


def encode(lines: Sequence[LogLine]) -> bytes:
    return msgspec.json.Encoder().encode_lines(lines)


def _whole_length(data: bytes) -> int:
    """Without a last line that a crash cut short. Its writer was never told that it was saved."""
    start = data.rfind(b"\n") + 1
    try:
        _DECODER.decode(data[start:])
    except (msgspec.DecodeError, UnicodeDecodeError):
        return start
    return len(data)


class Log:
    """What the log held when it was read."""

    def __init__(self, lines: Iterable[LogLine]) -> None:
        lines = list(lines)
        self._graded: dict[str, list[Graded]] = {}
        for line in lines:
            if isinstance(line, Graded):
                self._graded.setdefault(line.student, []).append(line)
        self.lines = [self._with_work(line) if isinstance(line, Mark) else line for line in lines]
        self.marks = [line for line in self.lines if isinstance(line, Mark)]
        self.item_edits = [line for line in lines if isinstance(line, ItemEdit)]
        self.revisions = {line.number: line for line in lines if isinstance(line, Revision)}
        self.revision = max(self.revisions, default=0)
        self.layout = next((line for line in reversed(lines) if isinstance(line, Layout)), Layout())
        self.graded = {student: theirs[-1] for student, theirs in self._graded.items()}

    def at(self, revision: int) -> "Log":
        """The log as that revision of marks.csv showed it."""
        return Log(self.lines[: self.lines.index(self.revisions[revision]) + 1])

    def by_student(self) -> dict[str, list[Mark]]:
        """The marks that stand."""
        students: dict[str, list[Mark]] = {}
        for mark in in_force(self.marks):
            students.setdefault(mark.subject.student, []).append(mark)
        return students

    def history(self, mark_id: str) -> list[Mark]:
        """A mark with all that it replaced and all that replaced those, the oldest first."""
        related = {mark_id}
        while True:
            links = ({mark.id, *mark.replaces} for mark in self.marks)
            more = related.union(*(link for link in links if link & related))
            if more == related:
                return [mark for mark in self.marks if mark.id in related]
            related = more

    def last_work(self, student: str, question: str) -> str:
        hashes = (graded.hashes.get(question) for graded in reversed(self._graded.get(student, [])))
        return next(filter(None, hashes), "")

    def identify(self, subject: Subject) -> Subject:
        """With its work's own hash, if it has none (the first work graded) or the files' hash."""
        if not subject.exercise:
            return subject
        return replace(subject, work=self._work(subject.student, subject.question, subject.work))

    def _with_work(self, mark: Mark) -> Mark:
        if mark.subject.exercise:
            return replace(mark, subject=self.identify(mark.subject))
        return replace(mark, upload=self._work(mark.subject.student, TOTAL, mark.upload))

    def _work(self, student: str, question: str, work: str) -> str:
        for graded in self._graded.get(student, []):
            if work in ("", graded.files) and question in graded.hashes:
                work = graded.hashes[question]
        return work


def unreplaced(marks: Sequence[Mark]) -> list[Mark]:
    ended = {earlier for mark in marks for earlier in mark.replaces}
    return [mark for mark in marks if mark.id not in ended]


def in_force(marks: Sequence[Mark]) -> list[Mark]:
    """Taking a mark back leaves nothing, unless someone else changed that mark: then both lines stand."""
    last = unreplaced(marks)
    changed = {earlier for mark in last if not mark.takes_back for earlier in mark.replaces}
    return [mark for mark in last if not mark.takes_back or changed.intersection(mark.replaces)]
