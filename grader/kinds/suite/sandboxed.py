"""The transport to a student's code in the sandbox."""

from collections.abc import Mapping

from grader.bridge.messages import MAX_BYTES
from grader.sandbox.runner import Runner
from grader.sandbox.watch import Child, Stopped
from grader.sandbox.wire import Bridged, Load, Loaded

PRELOAD = "grader.bridge.student"  # the runner's setup must name it


class Sandboxed:
    def __init__(self, runner: Runner, load: Load, files: Mapping[str, bytes], load_seconds: float) -> None:
        self._runner, self._load, self._files, self._load_seconds = runner, load, files, load_seconds
        self._child: Child | None = None
        self._not_loaded: Stopped | None = None
        self._deadline = 0.0

    def restart(self) -> None:
        self.close()
        if self._not_loaded is None:
            self._child = Child(self._runner, self._files)
            try:
                self._wait_for_load(self._child)
            except Stopped as stopped:
                self._not_loaded = stopped

    def allow(self, seconds: float) -> None:
        self._deadline = seconds + (self._child.spent if self._child else 0)

    def exchange(self, data: bytes) -> bytes:
        if self._not_loaded:
            raise self._not_loaded
        assert self._child
        for reply in self._child.ask(Bridged(data), MAX_BYTES + 100):
            if isinstance(reply, Bridged):
                return reply.data
            if reply is not None:
                break
            if self._child.spent > self._deadline:
                raise self._child.overrun()
        raise Stopped("garbled")

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _wait_for_load(self, child: Child) -> None:
        for reply in child.ask(self._load, MAX_BYTES):
            if isinstance(reply, Loaded):
                return
            if child.spent > self._load_seconds:
                raise child.overrun()
