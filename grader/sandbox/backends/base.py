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

from grader.errors import GraderError
from grader.sandbox.launch import Server, tell
from grader.sandbox.wire import ACTS, Act, Setup

START_SECONDS = 300

Layers = Mapping[str, tuple[Act, ...]]  # a system's means, such as "landlock", with what each must refuse


class SandboxBroke(GraderError):
    """The machinery failed, through no fault of the student's code."""


class Confinement(Struct, frozen=True):
    """What the probe saw in a runner's child."""

    layers: tuple[str, ...] = ()  # those that refused all that they must
    refused: tuple[Act, ...] = ()

    @property
    def allowed(self) -> list[Act]:
        return [act for act in ACTS if act not in self.refused]

    @property
    def is_full(self) -> bool:
        return not self.allowed

    @property
    def lets_a_child_signal_itself(self) -> bool:
        return "seccomp" not in self.layers

    def __str__(self) -> str:
        return "+".join(self.layers) or "none"


class Runner(ABC):
    """Runs one child at a time. Each back end is a subclass."""

    setup: Setup  # after `start`, its `scratch` is that child's working folder
    pid: int
    exchange: FileIO  # holds a request, and after it the replies
    has_begun: bool  # whether the child has said that the student's code is about to run

    layers: Layers  # what it puts its children under
    confinement = Confinement()  # what the probe then saw
    shares_imports = False  # whether what it imports once serves all of its children
    gives_way = False  # whether the next back end takes over if Python does not work in this one

    @staticmethod
    @abstractmethod
    def is_available() -> bool:
        """Whether this system has what the back end needs."""

    @abstractmethod
    def __init__(self, setup: Setup, secrets: Iterable[str], server: Server | None = None) -> None:
        """`secrets` are paths that no child may read. `server` is a fork server that a command started early."""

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


def with_new_scratch(setup: Setup) -> Setup:
    return replace(setup, scratch=os.path.realpath(tempfile.mkdtemp(prefix="grader-")))


def send_setup(setup: Setup, process: subprocess.Popen[bytes]) -> None:
    data = msgspec.msgpack.encode(setup)
    tell(process, len(data).to_bytes(4, "big") + data)
