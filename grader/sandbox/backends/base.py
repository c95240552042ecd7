"""What a back end is: one system's way to start, confine and end children."""

import os
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from io import FileIO

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.sandbox import scratch
from grader.sandbox.launch import Server, tell
from grader.sandbox.wire import Setup

START_SECONDS = 300


class SandboxBroke(Exception):
    """The machinery failed, through no fault of the student's code."""


class Confinement(Struct, frozen=True):
    """What a runner keeps its children from."""

    layers: tuple[str, ...] = ()  # the system's means, such as "landlock"
    files: bool = False  # no file outside Python and the working folder can be read or changed
    actions: bool = False  # no network, new process or signal

    @property
    def is_full(self) -> bool:
        return self.files and self.actions

    def __str__(self) -> str:
        return "+".join(self.layers) or "none"


class Runner(ABC):
    """Runs one child at a time. Each back end is a subclass."""

    pid: int
    exchange: FileIO  # holds a request, and after it the replies
    has_begun: bool  # whether the child has said that the student's code is about to run

    confinement = Confinement()
    shares_imports = False  # whether what it imports once serves all of its children

    @staticmethod
    @abstractmethod
    def is_available() -> bool:
        """Whether this system has what the back end needs."""

    def __init__(self, setup: Setup, secrets: Iterable[str], server: Server | None = None) -> None:
        """`secrets` are paths that no child may read. `server` is a fork server that a command started early."""
        self.setup = replace(setup, scratch=os.path.realpath(tempfile.mkdtemp(prefix="grader-")))

    @abstractmethod
    def start(self, files: Mapping[str, bytes]) -> None:
        """Start a child, with just these files in its working folder."""

    @abstractmethod
    def wake(self) -> None:
        """Tell the child that a request is there."""

    @abstractmethod
    def wait(self, seconds: float) -> bool:
        """Wait until the child says that there are replies. False once it has hung up."""

    @abstractmethod
    def end(self) -> int:
        """Kill the child if it lives, and give its exit status."""

    @abstractmethod
    def close(self) -> None: ...

    def _make_ready(self, files: Mapping[str, bytes]) -> None:
        scratch.empty(self.setup.scratch)
        scratch.fill(self.setup.scratch, files, self.setup.user)
        self.has_begun = False

    def _send_setup(self, process: subprocess.Popen[bytes]) -> None:
        data = msgspec.msgpack.encode(self.setup)
        tell(process, len(data).to_bytes(4, "big") + data)
