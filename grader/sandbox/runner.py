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
from contextlib import suppress
from io import FileIO

import msgspec

from grader.sandbox import paths, scratch
from grader.sandbox.wire import Setup

START_SECONDS = 300


class SandboxBroke(Exception):
    """The machinery failed, through no fault of the student's code."""


class Runner(ABC):
    """Runs one child at a time."""

    pid: int
    exchange: FileIO

    def __init__(self, preload: list[str], memory_mb: int, readable: list[str], user: int | None) -> None:
        abi = os.environ.get("GRADER_LANDLOCK_ABI")
        folder = os.path.realpath(tempfile.mkdtemp(prefix="grader-"))
        self.setup = Setup(
            folder, preload, paths.libraries(), readable, memory_mb, int(abi) if abi else None, user
        )

    @property
    @abstractmethod
    def confinement(self) -> str: ...

    def start(self, files: Mapping[str, bytes]) -> None:
        scratch.empty(self.setup.scratch)
        scratch.fill(self.setup.scratch, files, self.setup.user)
        self._start()

    @abstractmethod
    def _start(self) -> None: ...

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

    def _spawn(self, mode: str, channel: str, keep: tuple[int, ...] = ()) -> subprocess.Popen[bytes]:
        # On Windows a virtual environment's python.exe only starts the real one, which we could not watch.
        python = vars(sys)["_base_executable"] if sys.platform == "win32" else sys.executable
        boot = os.path.join(os.path.dirname(__file__), "boot.py")
        process = subprocess.Popen(
            [python, "-S", "-X", "utf8", boot, mode, channel, *self.setup.libraries],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if keep else subprocess.DEVNULL,
            pass_fds=keep,
            cwd=self.setup.scratch,
            env=_environment(self.setup.scratch),
            start_new_session=True,
        )
        data = msgspec.msgpack.encode(self.setup)
        _tell(process, len(data).to_bytes(4, "big") + data)
        return process


class ForkRunner(Runner):
    def __init__(self, preload: list[str], memory_mb: int, secrets: Iterable[str], user: int | None) -> None:
        assert sys.platform == "linux"
        super().__init__(preload, memory_mb, paths.readable(secrets), user)
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._channel.settimeout(START_SECONDS)
        with theirs:
            self._server = self._spawn("fork", str(theirs.fileno()), (theirs.fileno(),))
        self._confinement = ""

    @property
    def confinement(self) -> str:
        self._confinement = self._confinement or self._hear()
        return self._confinement

    def _hear(self) -> str:
        with suppress(OSError):
            if word := self._channel.recv(64):
                return word.decode()
        self._server.kill()
        assert self._server.stdout
        last_words = self._server.stdout.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise SandboxBroke(f"the fork server stopped. {last_words}".strip())

    def _start(self) -> None:
        assert sys.platform == "linux"
        _ = self.confinement  # the server's first word
        self.exchange = FileIO(os.memfd_create("exchange"), "r+")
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

    def ring(self) -> None:
        with suppress(OSError):
            self._bell.send(b".")

    def wait(self, seconds: float) -> bool:
        try:
            return not self._poll.poll(seconds * 1000) or bool(self._bell.recv(2**16))
        except ConnectionError:
            return False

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
        self._channel.close()
        with self._server:
            self._server.kill()
        scratch.remove(self.setup.scratch)


class PlainRunner(Runner):
    """A new interpreter for each child, with nothing but the grader's watch over it."""

    confinement = "none"

    def __init__(self, preload: list[str], memory_mb: int) -> None:
        super().__init__(preload, memory_mb, [], None)

    def _start(self) -> None:
        descriptor, self._path = tempfile.mkstemp(prefix="grader-")
        self.exchange = FileIO(descriptor, "r+")
        self._child = self._spawn("plain", self._path)
        self.pid = self._child.pid
        self._rung = threading.Event()
        self._listener = threading.Thread(target=self._listen, args=(self._child, self._rung), daemon=True)
        self._listener.start()

    @staticmethod
    def _listen(child: subprocess.Popen[bytes], rung: threading.Event) -> None:
        """Windows cannot wait on a pipe with a time limit."""
        assert child.stdout
        with child.stdout:
            while child.stdout.read(2**16):
                rung.set()
        rung.set()

    def ring(self) -> None:
        _tell(self._child, b".")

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


def can_fork() -> bool:
    return sys.platform == "linux" and os.environ.get("GRADER_RUNNER") != "subprocess"


def _tell(process: subprocess.Popen[bytes], data: bytes) -> None:
    assert process.stdin
    with suppress(OSError):  # its death is noticed when it does not answer
        process.stdin.write(data)


def _environment(folder: str) -> dict[str, str]:
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
    one_each = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys(one_each, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), folder),
        "PYTHONHASHSEED": "0",  # the order of a set is the same in every run
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "Agg",
    }
