"""What a worker and its host say to each other. The host is the process in which pytest runs the suite."""

from typing import IO, Any

import msgspec
from msgspec import Struct

from grader.kinds.suite.model import Plan, Problem, Suite, SuiteImports, SuiteOutcome, Test
from grader.sandbox.wire import Failure


class Start(Struct, tag=True):
    folder: str  # an empty one, for the host's own use
    may_fork: bool


class Offer(Struct, tag=True):
    """A suite for later runs. The host numbers them from 0."""

    suite: Suite


class Workplace(Struct, frozen=True):
    """A child's working folder."""

    folder: str
    owner: int | None = None  # the child's user, if that is not the grader's
    may_hold_links: bool = False  # whether nothing stops the child from making one


class RunSuite(Struct, tag=True):
    """Run these files against a fresh child."""

    suite: int
    files: list[str]
    plan: Plan | None
    finished: list[str]  # tests that an earlier child has been through
    workplace: Workplace | None  # None where tests could not safely open what a child leaves there
    spares_missing: bool  # whether to go on importing a test file when a name that it imports is missing
    stops_at_failure: bool
    printed: str  # as the student's file was loading


class Relay(Struct, tag=True):
    """A message of the bridge, to or from the child."""

    data: bytes


class Halt(Struct, tag=True):
    """Comes in the place of the child's message."""

    failure: Failure | None  # None if the machine may be to blame, so that the step is to be tried again


class Began(Struct, tag=True):
    file: str
    test: Test | None = None  # None while the file is imported

    @property
    def id(self) -> str:
        return self.test.id if self.test else self.file


class Took(Struct, tag=True):
    """The tests' own CPU time for the step that is under way."""

    seconds: float


class Finished(Struct, tag=True):
    outcome: SuiteOutcome


class Unread(Struct, tag=True):
    file: str
    problem: Problem


class Ended(Struct, tag=True):
    is_complete: bool
    imports: dict[str, SuiteImports]


# The statuses of a host that has ended in the middle of a run, beside that of a signal.
OVERDUE = 1  # as `faulthandler` ends a process
OUT_OF_MEMORY = 86
BROKEN = 87

Note = Start | Offer | RunSuite | Relay | Halt | Began | Took | Finished | Unread | Ended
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


def seconds_for(step: Began, suite: Suite, plan: Plan | None) -> float:
    return plan.seconds.get(step.id, suite.seconds) if plan else suite.seconds
