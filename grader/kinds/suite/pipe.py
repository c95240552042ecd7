"""What a worker and its host say to each other. The host is the process in which pytest runs the suite."""

from typing import IO, Any

import msgspec
from msgspec import Struct

from grader.kinds.suite.model import Outcome, Plan, Problem, Suite, Test
from grader.sandbox.wire import Failure


class Start(Struct, tag=True):
    suite: Suite
    folder: str  # an empty one, for the host's own use
    may_fork: bool


class Run(Struct, tag=True):
    """Run these files against a fresh child."""

    files: list[str]
    plan: Plan | None
    finished: list[str]  # tests that an earlier child has been through


class Relay(Struct, tag=True):
    """A message of the bridge, to or from the child."""

    data: bytes


class Halt(Struct, tag=True):
    """Comes in the place of the child's message."""

    failure: Failure


class Began(Struct, tag=True):
    file: str
    test: Test | None = None  # None while the file is imported


class Finished(Struct, tag=True):
    outcome: Outcome


class Unread(Struct, tag=True):
    file: str
    problem: Problem


class Ended(Struct, tag=True):
    is_complete: bool
    exports: dict[str, list[str]]


Note = Start | Run | Relay | Halt | Began | Finished | Unread | Ended
_decode = msgspec.msgpack.Decoder(Note).decode


class Pipe:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, note: Note, at_once: bool = True) -> None:
        data = msgspec.msgpack.encode(note)
        self._outgoing.write(len(data).to_bytes(4, "big") + data)
        if at_once:
            self._outgoing.flush()

    def receive(self) -> Any:
        """Raises `EOFError` once the other process is gone."""
        size = int.from_bytes(self._incoming.read(4), "big")
        data = self._incoming.read(size)
        if not data or len(data) < size:
            raise EOFError
        return _decode(data)
