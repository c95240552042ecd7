"""The output folder, and what a run leaves in it for the next."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from grader.classroom.locks import lock
from grader.disk import drafted, remove_drafts, replace_file
from grader.errors import UsageError

STATE = ".batch"

T = TypeVar("T")


class Memory(Struct):
    """Of the last run that finished."""

    assignment: str
    scores: dict[str, float] = {}  # of release 0.1, which kept no history
    signatures: dict[str, str] = {}  # by file name: what it was made from
    earlier: list[str] = []  # folders of earlier years' work, to compare with
    similar: int = 0  # the pairs in similarity.csv


class StudentFiles(Struct, frozen=True):
    """Where one student's files lie."""

    output: str
    student: str

    @property
    def folder(self) -> str:
        return os.path.join(self.output, "students", self.student)

    @property
    def record(self) -> str:
        return os.path.join(self.output, STATE, "students", self.student)

    @property
    def handed_in(self) -> str:
        return os.path.join(self.output, STATE, "handed-in", self.student)

    def load(self, kind: type[T]) -> T | None:
        """The record, unless it is missing or damaged: then the student is simply graded again."""
        try:
            with open(self.record, "rb") as file:
                return msgspec.msgpack.decode(file.read(), type=kind)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def has_report(self) -> bool:
        return all(os.path.exists(os.path.join(self.folder, name)) for name in ("report.html", "result.json"))


class Output:
    def __init__(self, folder: Path, assignment: str) -> None:
        self.folder, self.state = folder, folder / STATE
        self.absolute = str(folder.absolute())
        self.memory = Memory(assignment)
        self.locked: list[str] = []  # files that could not be replaced

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Hold the folder for one run."""
        try:
            for name in ("students", "handed-in"):
                (self.state / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot write in {self.folder}: {error.strerror}.") from None
        with open(self.state / "lock", "wb") as lock_file:
            if not lock(lock_file.fileno(), wait=False):
                raise UsageError(f"another run is writing to {self.folder}. Wait for it to end.")
            memory = self.load("run.json", Memory) or self.memory
            if memory.assignment != self.memory.assignment:
                raise UsageError(
                    f"{self.folder} holds the grades of {memory.assignment}. "
                    f"Give {self.memory.assignment} a folder of its own."
                )
            self.memory = memory
            for folder in (self.folder, self.state, self.state / "students"):
                remove_drafts(folder)
            yield

    def student(self, student: str) -> StudentFiles:
        return StudentFiles(self.absolute, student)

    def save_memory(self) -> None:
        self.save("run.json", self.memory)

    def save(self, name: str, record: Struct) -> None:
        """Keep a record for `load` in a later run."""
        replace_file(self.state / name, msgspec.json.encode(record))

    def signature(self, name: str) -> str | None:
        return self.memory.signatures.get(name)

    def sign(self, name: str, signature: str) -> None:
        self.memory.signatures[name] = signature

    def write(self, name: str, data: bytes) -> None:
        """Replace a file if it differs. One that a spreadsheet holds open is noted, and the run goes on."""
        path = self.folder / name
        with self._noting_lock(name):
            if not path.exists() or path.read_bytes() != data:
                replace_file(path, data)

    def make(self, name: str, signature: str, make: Callable[[Path], object]) -> None:
        """Have a costly file written, unless it stands as made from the same `signature`."""
        path = self.folder / name
        if not path.exists() or self.signature(name) != f"{signature} {path.stat().st_mtime_ns}":
            with self._noting_lock(name):
                with drafted(path) as draft:
                    make(Path(draft))
                self.sign(name, f"{signature} {path.stat().st_mtime_ns}")

    def remove(self, name: str) -> None:
        with self._noting_lock(name):
            (self.folder / name).unlink(missing_ok=True)

    @contextmanager
    def _noting_lock(self, name: str) -> Iterator[None]:
        try:
            yield
        except PermissionError:
            self.locked.append(name)

    def load(self, name: str, kind: type[T]) -> T | None:
        path = self.state / name
        try:
            return msgspec.json.decode(path.read_bytes(), type=kind) if path.exists() else None
        except msgspec.DecodeError:
            raise UsageError(f"{path} is damaged. Move it away and run again.") from None
