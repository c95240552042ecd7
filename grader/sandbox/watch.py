"""One child under the grader's watch: requests go in, checked replies come out, and floods are stopped."""

import os
import signal
import sys
import time
from collections.abc import Iterator, Mapping

import msgspec

from grader.sandbox import scratch
from grader.sandbox.runner import START_SECONDS, Runner, SandboxBroke
from grader.sandbox.wire import FILE_SIZE, MEMORY_EXIT, Calls, Cause, Failure, Load, Outcome, Reply
from grader.values.convert import is_plain

TICK = 0.03
MAX_SCRATCH = 128 * 2**20
MAX_THREADS = 100
BASE_MB = 256  # for the interpreter and the packages, where only the watch limits memory
BACKSTOP = 30  # a second on the wall counts for at least 1/30, however busy the machine

_decode = msgspec.msgpack.Decoder(Reply).decode


class Stopped(Exception):
    """The student's code ended the child, or must be ended."""

    def __init__(self, cause: Cause, text: str = "") -> None:
        self.failure = Failure(cause, text=text)


def read_replies(data: bytes, largest: int) -> Iterator[tuple[Reply, int]]:
    """Each whole reply at the start of `data`, with the offset of its end. Any other bytes raise `Stopped`."""
    start = 0
    while start + 4 <= len(data):
        end = start + 4 + int.from_bytes(data[start : start + 4], "big")
        if end - start > largest:
            raise Stopped("garbled")
        if end > len(data):
            return
        try:
            reply = _decode(data[start + 4 : end])
        except (msgspec.MsgspecError, ValueError, RecursionError, TypeError, OverflowError):
            raise Stopped("garbled") from None
        if isinstance(reply, Outcome) and not is_plain(reply.value):
            raise Stopped("garbled")
        yield reply, end
        start = end


class Child:
    def __init__(self, runner: Runner, files: Mapping[str, bytes]) -> None:
        self._runner = runner
        runner.start(files)
        self._status: int | None = None
        self._weight = self._given = scratch.weight(runner.setup.scratch) if files else 0
        self._looked = time.monotonic()
        self._cpu: float | None = None  # what it used before the first look is not the student's
        self._first_resident = self._resident = 0
        self._idle = self._in_kernel = False
        self._offset = 0  # of the next reply
        self._began: float | None = None  # `spent` at the first look since the last reply
        self.threads = 1
        self.spent = 0.0  # seconds of CPU or of waiting, but not of queueing for a core
        self.on_step = 0.0  # how many of them are surely since the last reply

    def ask(self, request: Load | Calls, largest: int) -> Iterator[Reply | None]:
        """The replies as they come, and None whenever `spent` has been brought up to date."""
        exchange = self._runner.exchange
        data = msgspec.msgpack.encode(request)
        exchange.seek(0)
        exchange.write(data)
        exchange.truncate()
        self._runner.ring()
        self._wait_for_start()
        self._looked = time.monotonic()
        self._offset, self._began = len(data), None
        yield from self._new_replies(largest)  # their bell may have come with the first
        while True:
            listening = self._runner.wait(TICK)
            yield from self._new_replies(largest)  # most requests end here, with no need of a look
            if not listening or time.monotonic() - self._looked >= TICK:
                alive = self._measure()
                yield from self._new_replies(largest)
                if not alive:
                    raise self._death()
                self._began = self.spent if self._began is None else self._began
                self.on_step = self.spent - self._began
                self._check_floods()
                yield None
            if not listening:
                time.sleep(TICK / 8)

    def _new_replies(self, largest: int) -> Iterator[Reply]:
        exchange = self._runner.exchange
        start = exchange.seek(self._offset)
        unread = min(os.fstat(exchange.fileno()).st_size, FILE_SIZE) - start
        for reply, end in read_replies(exchange.read(max(unread, 0)), largest):
            self._offset, self._began, self.on_step = start + end, None, 0.0
            yield reply

    def overrun(self) -> Stopped:
        """Why the time ran out."""
        # Where fresh pages come slowly, a flood of memory spends its time in the kernel before it is large.
        share = 1 / 64 if self._in_kernel and not self._idle else 1 / 4
        if self._resident - self._first_resident > self._runner.setup.memory_mb * 2**20 * share:
            return Stopped("memory")
        return Stopped("waiting" if self._idle else "timeout")

    def has_written(self) -> bool:
        return scratch.weight(self._runner.setup.scratch) != self._given

    def close(self) -> int:
        if self._status is None:
            self._status = 0  # so that a runner that breaks here is not asked twice
            self._status = self._runner.end()
        return self._status

    def _wait_for_start(self) -> None:
        """Whatever goes wrong before the first ring is our failure, and whatever does after it the student's."""
        deadline = time.monotonic() + START_SECONDS
        while not self._runner.has_rung:
            listening = self._runner.wait(TICK) and time.monotonic() < deadline
            if not (listening or self._runner.has_rung):
                raise SandboxBroke(f"the child did not start (status {self.close()}).")

    def _measure(self) -> bool:
        import psutil

        try:
            process = psutil.Process(self._runner.pid)
            with process.oneshot():
                state, (user, system, *_) = process.status(), process.cpu_times()
                self.threads, self._resident = process.num_threads(), process.memory_info().rss
        except psutil.Error:  # macOS may deny access to a process that is ending
            return False
        cpu, self._in_kernel = user + system, system > user
        self._first_resident = self._first_resident or self._resident
        now = time.monotonic()
        # A laptop that slept, or a grader that was suspended, has not kept anyone waiting.
        passed, worked = min(now - self._looked, 4 * TICK), 0.0 if self._cpu is None else cpu - self._cpu
        asleep = state not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)
        if sys.platform != "linux":  # elsewhere a process that waits may still be called running
            asleep = worked == 0
        self._idle = asleep and worked < passed / 2
        self.spent += max(worked, passed if asleep else passed / BACKSTOP)
        self._looked, self._cpu = now, cpu
        return state != psutil.STATUS_ZOMBIE or self.threads > 1  # the state is only the first thread's

    def _check_floods(self) -> None:
        before, self._weight = self._weight, scratch.weight(self._runner.setup.scratch)
        if self._weight > max(before, self._given + MAX_SCRATCH):
            raise Stopped("disk")
        if self.threads > MAX_THREADS:
            raise Stopped("threads")
        if self._resident > (self._runner.setup.memory_mb + BASE_MB) * 2**20:
            raise Stopped("memory")

    def _death(self) -> Exception:
        status = self.close()
        if "seccomp" in self._runner.confinement and status in (-signal.SIGKILL, -signal.SIGTERM):
            return SandboxBroke("something outside killed the child.")  # it cannot send a signal itself
        if status == MEMORY_EXIT:
            return Stopped("memory")
        return Stopped("exit" if 0 <= status < 256 else "crash")
