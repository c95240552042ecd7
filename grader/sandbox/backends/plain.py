"""Starts a new interpreter for each child, with nothing but the grader's watch over it.

Most of a child's life goes on importing packages, so the next one is started while this one works.
"""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from io import FileIO
from types import MappingProxyType

from grader.sandbox import scratch
from grader.sandbox.backends.base import START_SECONDS, Layers, Runner, send_setup, with_new_scratch
from grader.sandbox.launch import Server, spawn, tell
from grader.sandbox.wire import Setup


class Interpreter:
    """One child's process, working folder and exchange file. A system's back end adds its own restraints."""

    def __init__(self, setup: Setup, secrets: list[str]) -> None:
        self._secrets = secrets
        self.has_begun = False
        self._ready, self._woken = threading.Event(), threading.Event()
        self.setup = with_new_scratch(setup)
        self._exits = ExitStack()
        try:
            descriptor, path = tempfile.mkstemp(prefix="grader-")
            self._exits.callback(_remove_file, path)
            self.exchange = self._exits.enter_context(FileIO(descriptor, "r+"))
            self.process = self._spawn(os.path.realpath(path))
            self._listener = threading.Thread(target=self._listen, daemon=True)
            self._listener.start()
            self._exits.callback(self._reap)
            self._tie_to_grader()
            send_setup(self.setup, self.process)
        except BaseException:
            self.close()
            raise

    def hand_over(self, files: Mapping[str, bytes]) -> None:
        """The files wait until the packages are imported, as a package may read settings from the folder."""
        self._ready.wait(START_SECONDS)
        scratch.fill(self.setup.scratch, files, self.setup.user)

    def wait(self, seconds: float) -> bool:
        if self._listener.is_alive() and self._woken.wait(seconds):
            self._woken.clear()
        return self._listener.is_alive()

    def end(self) -> int:
        """Kill the process and all that it started. Its working folder stays until `close`."""
        self._exits.close()
        return self.process.returncode

    def close(self) -> None:
        self._exits.close()
        scratch.remove(self.setup.scratch)

    def _spawn(self, exchange_path: str) -> subprocess.Popen[bytes]:
        return spawn("plain", exchange_path)

    def _tie_to_grader(self) -> None:
        """A shell waits on a pipe that closes however the grader ends, and then kills the child's process group.

        A thread in the child could not do that during one long operation, such as `9**9**9`.
        """
        script = f"read line; kill -s KILL -- -{self.process.pid}"
        guard = subprocess.Popen(
            ["/bin/sh", "-c", script], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )
        self._exits.callback(guard.communicate)

    def _listen(self) -> None:
        """Windows cannot wait on a pipe with a time limit."""
        assert self.process.stdout
        with self.process.stdout as pipe:
            pipe.read(1)
            self._ready.set()
            while pipe.read(2**16):
                self.has_begun = True
                self._woken.set()
        self._woken.set()

    def _reap(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        self.process.stdin.close()
        self._listener.join(1)


class PlainRunner(Runner):
    interpreter = Interpreter
    layers: Layers = MappingProxyType({})

    @staticmethod
    def is_available() -> bool:
        return True

    def __init__(self, setup: Setup, secrets: Iterable[str], server: Server | None = None) -> None:
        self.setup, self._secrets = setup, list(secrets)
        self._child: Interpreter | None = None
        self._next = self.interpreter(setup, self._secrets)

    def start(self, files: Mapping[str, bytes]) -> None:
        if self._child:
            self._child.close()
        child = self._next
        try:
            child.hand_over(files)
            self._next = self.interpreter(self.setup, self._secrets)
        except BaseException:
            child.close()
            raise
        self._child, self.has_begun = child, False
        self.setup, self.pid, self.exchange = child.setup, child.process.pid, child.exchange

    def wake(self) -> None:
        assert self._child
        tell(self._child.process, b".")

    def wait(self, seconds: float) -> bool:
        assert self._child
        is_listening = self._child.wait(seconds)
        self.has_begun = self._child.has_begun
        return is_listening

    def end(self) -> int:
        assert self._child
        return self._child.end()

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._next.close()


def _remove_file(path: str) -> None:
    with suppress(OSError):  # on Windows, a virus scanner may have it open
        os.unlink(path)
