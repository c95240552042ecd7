"""Starts and ends children, from the grader's side."""

import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from io import FileIO

import msgspec
from msgspec.structs import replace

from grader.sandbox import scratch
from grader.sandbox.launch import Server, spawn, tell
from grader.sandbox.wire import Setup

START_SECONDS = 300


class SandboxBroke(Exception):
    """The machinery failed, through no fault of the student's code."""


class Runner(ABC):
    """Runs one child at a time."""

    pid: int
    exchange: FileIO
    has_rung: bool

    confinement = "none"

    def __init__(self, setup: Setup) -> None:
        self.setup = replace(setup, scratch=os.path.realpath(tempfile.mkdtemp(prefix="grader-")))

    @abstractmethod
    def start(self, files: Mapping[str, bytes]) -> None:
        """Start a child, with just these files in its working folder."""

    @abstractmethod
    def ring(self) -> None:
        """Tell the child that a request is there."""

    @abstractmethod
    def wait(self, seconds: float) -> bool:
        """Wait for the child's bell. False once it has hung up."""

    @abstractmethod
    def end(self) -> int:
        """Kill the child if it lives, and give its exit status."""

    @abstractmethod
    def close(self) -> None: ...

    def _make_ready(self, files: Mapping[str, bytes]) -> None:
        scratch.empty(self.setup.scratch)
        scratch.fill(self.setup.scratch, files, self.setup.user)
        self.has_rung = False

    def _send_setup(self, process: subprocess.Popen[bytes]) -> None:
        data = msgspec.msgpack.encode(self.setup)
        tell(process, len(data).to_bytes(4, "big") + data)


class ForkRunner(Runner):
    def __init__(self, setup: Setup, server: Server) -> None:
        super().__init__(setup)
        self._server, self._channel = server, server.channel
        self._held = ExitStack()  # what the file rules need open
        self._channel.settimeout(START_SECONDS)
        self._send_setup(server.process)

    def confine(self, secrets: Iterable[str], filters: list[bytes]) -> None:
        """The server forks no child before this. `filters` are the seccomp programs, if there are any."""
        assert sys.platform == "linux"
        from grader.sandbox.rules import file_rules

        rules = file_rules(self.setup.scratch, secrets, self._held)
        with suppress(OSError):
            socket.send_fds(self._channel, [msgspec.msgpack.encode(filters)], [rules.fileno()] if rules else [])
        layers = {"landlock": rules, "user": self.setup.user is not None, "seccomp": filters}
        self.confinement = "+".join(name for name, layer in layers.items() if layer) or "none"

    def _hear(self) -> str:
        with suppress(OSError):
            if word := self._channel.recv(64):
                return word.decode()
        self._server.process.kill()
        assert self._server.process.stdout
        last_words = self._server.process.stdout.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise SandboxBroke(f"the fork server stopped. {last_words}".strip())

    def start(self, files: Mapping[str, bytes]) -> None:
        assert sys.platform == "linux"
        self.exchange = _nameless_file()
        self._bell, theirs = socket.socketpair()
        self._poll = select.poll()
        self._poll.register(self._bell, select.POLLIN)
        # Opened anew, so that the child has a position of its own in the file.
        with theirs, FileIO(f"/proc/self/fd/{self.exchange.fileno()}", "r+") as exchange, suppress(OSError):
            socket.send_fds(self._channel, [b"f"], [exchange.fileno(), theirs.fileno()])
        try:
            self.pid = int(self._hear())
        except BaseException:
            self._hang_up()
            raise
        try:
            self._make_ready(files)  # only now: a package that the server imports may read settings there
        except BaseException:
            self.end()
            raise

    def ring(self) -> None:
        with suppress(OSError):
            self._bell.send(b".")

    def wait(self, seconds: float) -> bool:
        try:
            if self._poll.poll(seconds * 1000):
                if not self._bell.recv(2**16):
                    return False
                self.has_rung = True
        except ConnectionError:
            return False
        return True

    def end(self) -> int:
        try:
            with suppress(OSError):
                self._channel.send(b"e")
            return int(self._hear())
        finally:
            self._hang_up()

    def _hang_up(self) -> None:
        self._bell.close()
        self.exchange.close()

    def close(self) -> None:
        self._server.close()
        self._held.close()
        scratch.remove(self.setup.scratch)


class PlainRunner(Runner):
    """A new interpreter for each child, with nothing but the grader's watch over it."""

    def start(self, files: Mapping[str, bytes]) -> None:
        self._make_ready(files)
        descriptor, self._path = tempfile.mkstemp(prefix="grader-")
        self.exchange = FileIO(descriptor, "r+")
        self._child = spawn("plain", self._path)
        self._send_setup(self._child)
        self.pid = self._child.pid
        self._rung = threading.Event()
        self._listener = threading.Thread(target=self._listen, args=(self._child, self._rung), daemon=True)
        self._listener.start()

    def _listen(self, child: subprocess.Popen[bytes], rung: threading.Event) -> None:
        """Windows cannot wait on a pipe with a time limit."""
        assert child.stdout
        with child.stdout:
            while child.stdout.read(2**16):
                self.has_rung = True
                rung.set()
        rung.set()

    def ring(self) -> None:
        tell(self._child, b".")

    def wait(self, seconds: float) -> bool:
        if self._listener.is_alive() and self._rung.wait(seconds):
            self._rung.clear()
        return self._listener.is_alive()

    def end(self) -> int:
        import psutil

        with suppress(psutil.Error):
            for offspring in psutil.Process(self.pid).children(recursive=True):
                offspring.kill()
        self._child.kill()
        status = self._child.wait()
        assert self._child.stdin
        self._child.stdin.close()
        self._listener.join(1)
        self.exchange.close()
        os.unlink(self._path)
        return status

    def close(self) -> None:
        scratch.remove(self.setup.scratch)


def _nameless_file() -> FileIO:
    """In memory where Python can make one; conda's builds cannot."""
    if hasattr(os, "memfd_create"):
        return FileIO(os.memfd_create("exchange"), "r+")
    return tempfile.TemporaryFile(buffering=0)
