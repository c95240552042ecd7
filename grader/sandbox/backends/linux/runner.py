"""Forks each child from a server, under Landlock and seccomp as far as the kernel has them."""

import os
import select
import signal
import socket
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from io import FileIO

import msgspec

from grader.disk import cache_folder, installation_stamp, keep
from grader.sandbox import scratch
from grader.sandbox.backends.base import START_SECONDS, Layers, Runner, SandboxBroke, send_setup, with_new_scratch
from grader.sandbox.launch import Server, can_fork
from grader.sandbox.wire import Setup

_DUTIES: Layers = {"landlock": ("read", "write"), "user": ("signal",), "seccomp": ("network", "process", "signal")}


class ForkRunner(Runner):
    shares_imports = True

    is_available = staticmethod(can_fork)

    def __init__(self, setup: Setup, secrets: Iterable[str], server: Server | None = None) -> None:
        self.setup = with_new_scratch(setup)
        self._server = server or Server()
        self._channel = self._server.channel
        self._held = ExitStack()  # what the file rules need open
        self._channel.settimeout(START_SECONDS)
        send_setup(self.setup, self._server.process)
        self._confine(secrets)

    def _confine(self, secrets: Iterable[str]) -> None:
        """The server imports its packages meanwhile, and forks no child before it has these rules."""
        assert sys.platform == "linux"
        from grader.sandbox.backends.linux.rules import file_rules

        rules, filters = file_rules(self.setup.scratch, secrets, self._held), _call_filters()
        with suppress(OSError):
            socket.send_fds(self._channel, [msgspec.msgpack.encode(filters)], [rules.fileno()] if rules else [])
        layers = {"landlock": rules, "user": self.setup.user is not None, "seccomp": filters}
        self.layers = {name: _DUTIES[name] for name, layer in layers.items() if layer}

    def _hear(self) -> str:
        with suppress(OSError):
            if word := self._channel.recv(64):
                return word.decode()
        with suppress(ProcessLookupError):  # not `Popen.kill`, which does nothing in a worker that was handed it
            os.kill(self._server.process.pid, signal.SIGKILL)
        assert self._server.process.stdout
        last_words = self._server.process.stdout.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise SandboxBroke(f"the fork server stopped. {last_words}".strip())

    def start(self, files: Mapping[str, bytes]) -> None:
        assert sys.platform == "linux"
        self.has_begun = False
        self.exchange = _nameless_file()
        self._wakes, theirs = socket.socketpair()
        self._poll = select.poll()
        self._poll.register(self._wakes, select.POLLIN)
        # Opened anew, so that the child has a position of its own in the file.
        with theirs, FileIO(f"/proc/self/fd/{self.exchange.fileno()}", "r+") as exchange, suppress(OSError):
            socket.send_fds(self._channel, [b"f"], [exchange.fileno(), theirs.fileno()])
        try:
            self.pid = int(self._hear())
        except BaseException:
            self._hang_up()
            raise
        try:
            scratch.empty(self.setup.scratch)
            # Only now: a package that the server imports may read settings there.
            scratch.fill(self.setup.scratch, files, self.setup.user)
        except BaseException:
            self.end()
            raise

    def wake(self) -> None:
        with suppress(OSError):
            self._wakes.send(b".")

    def wait(self, seconds: float) -> bool:
        try:
            if self._poll.poll(seconds * 1000):
                if not self._wakes.recv(2**16):
                    return False
                self.has_begun = True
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
        self._wakes.close()
        self.exchange.close()

    def close(self) -> None:
        self._server.close()
        self._held.close()
        scratch.remove(self.setup.scratch)


def _nameless_file() -> FileIO:
    """In memory where Python can make one; conda's builds cannot."""
    if hasattr(os, "memfd_create"):
        return FileIO(os.memfd_create("exchange"), "r+")
    return tempfile.TemporaryFile(buffering=0)


def _call_filters() -> list[bytes]:
    """They are kept, as importing their compiler takes a twentieth of a cold check."""
    system = os.uname()
    path = cache_folder() / "filters" / f"{system.machine}-{system.release}-{installation_stamp()}"
    with suppress(OSError, msgspec.DecodeError):
        if filters := msgspec.msgpack.decode(path.read_bytes(), type=list[bytes]):
            return filters
    from grader.sandbox.backends.linux.system_calls import call_filters

    filters = call_filters()
    keep(path, msgspec.msgpack.encode(filters))
    return filters
