"""Starts a new interpreter for each child, with nothing but the grader's watch over it."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from io import FileIO

from grader.sandbox import scratch
from grader.sandbox.backends.base import Runner
from grader.sandbox.launch import spawn, tell


class PlainRunner(Runner):
    @staticmethod
    def is_available() -> bool:
        return True

    def start(self, files: Mapping[str, bytes]) -> None:
        self._make_ready(files)
        descriptor, self._path = tempfile.mkstemp(prefix="grader-")
        self.exchange = FileIO(descriptor, "r+")
        self._child = spawn("plain", self._path)
        self._send_setup(self._child)
        self.pid = self._child.pid
        self._woken = threading.Event()
        self._listener = threading.Thread(target=self._listen, args=(self._child, self._woken), daemon=True)
        self._listener.start()

    def _listen(self, child: subprocess.Popen[bytes], woken: threading.Event) -> None:
        """Windows cannot wait on a pipe with a time limit."""
        assert child.stdout
        with child.stdout:
            while child.stdout.read(2**16):
                self.has_begun = True
                woken.set()
        woken.set()

    def wake(self) -> None:
        tell(self._child, b".")

    def wait(self, seconds: float) -> bool:
        if self._listener.is_alive() and self._woken.wait(seconds):
            self._woken.clear()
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
