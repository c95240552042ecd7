"""One child under the grader's watch: requests go in, checked replies come out, and floods are stopped."""

import os
import signal
import time
from collections.abc import Iterator, Mapping

import msgspec

from grader.sandbox.backends.base import START_SECONDS, Runner, SandboxBroke
from grader.sandbox.clock import TICK, Clock
from grader.sandbox.space import Space, blames_disk
from grader.sandbox.wire import MEMORY_EXIT, Cause, Failure, Loaded, Outcome, Reply, Request
from grader.values.parts import may_be_sent

MAX_THREADS = 100
LARGE_REPLY = 2**20
BASE_MB = 256  # for the interpreter and the packages, where only the watch limits memory
FLOOD_SECONDS = 0.1  # by then, a classmate's child that fills the disk has been stopped

_decode = msgspec.msgpack.Decoder(Reply).decode


class Stopped(Exception):
    """The student's code ended the child, or must be ended."""

    def __init__(self, cause: Cause, text: str = "") -> None:
        self.failure = Failure(cause, text=text)


class TryAgain(Exception):
    """The machine may be to blame for what just happened, so a new child should repeat the step."""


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
            reply = _decode(memoryview(data)[start + 4 : end])
        except (msgspec.MsgspecError, ValueError, RecursionError, TypeError, OverflowError):
            raise Stopped("garbled") from None
        if isinstance(reply, Outcome) and not may_be_sent(reply.value, largest):
            raise Stopped("garbled")
        yield reply, end
        start = end


class Child:
    """Raises `Stopped` for the student's fault, and `SandboxBroke` for one that is seen to be the machine's.

    With `may_retry`, whatever might be the machine's raises `TryAgain`.
    """

    def __init__(self, runner: Runner, files: Mapping[str, bytes], may_retry: bool = False) -> None:
        self.runner, self._may_retry = runner, may_retry
        runner.start(files)
        self._clock, self._space = Clock(runner.pid), Space(runner)
        self._status: int | None = None
        self._offset = 0  # of the next reply
        self._step_began: float | None = None  # `spent` at the first look since the last reply

    @property
    def spent(self) -> float:
        """Seconds of CPU or of sleep, but not of waiting for a core."""
        return self._clock.spent

    @property
    def on_step(self) -> float:
        """How many of those seconds are surely since the last reply."""
        return 0.0 if self._step_began is None else self.spent - self._step_began

    @property
    def threads(self) -> int:
        return self._clock.threads

    def ask(self, request: Request, largest: int) -> Iterator[Reply | None]:
        """The replies as they come, and None whenever `spent` has been brought up to date."""
        self._send(request)
        yield from self._new_replies(largest)  # they may have come with the child's first word
        while True:
            listening = self.runner.wait(TICK)
            yield from self._new_replies(largest)  # most requests end here, with no need of a look
            if not listening or self._clock.is_due():
                alive = self._clock.look()
                yield from self._new_replies(largest)
                self._check_disk(complained=False)
                if not alive:
                    raise self._death()
                if self._step_began is None:
                    self._step_began = self.spent
                self._check_floods()
                yield None
            if not listening:
                time.sleep(TICK / 8)

    def catch_up(self) -> None:
        """Bring `spent` up to date between requests, as quick answers leave no time for a look."""
        self._clock.resume()
        self._clock.look()
        self._check_floods()

    def overrun(self) -> Stopped:
        """Why the time ran out."""
        clock = self._clock
        # Where fresh pages come slowly, a flood of memory spends its time in the kernel before it is large.
        share = 1 / 64 if clock.is_in_kernel and not clock.is_idle else 1 / 4
        if clock.memory_gained > self.runner.setup.memory_mb * 2**20 * share:
            return Stopped("memory")
        return Stopped("waiting" if clock.is_idle else "timeout")

    def has_written(self) -> bool:
        return self._space.has_written()

    def close(self) -> int:
        if self._status is None:
            self._status = 0  # so that a runner that breaks here is not asked twice
            self._status = self.runner.end()
        return self._status

    def _send(self, request: Request) -> None:
        exchange = self.runner.exchange
        data = msgspec.msgpack.encode(request)
        exchange.seek(0)
        if exchange.write(data) != len(data):
            raise SandboxBroke(self._disk_is_full())
        exchange.truncate()
        self.runner.wake()
        self._wait_for_start()
        self._clock.resume()
        self._offset, self._step_began = len(data), None

    def _wait_for_start(self) -> None:
        """Whatever goes wrong before the child has begun is our failure, as no student's code has run."""
        deadline = time.monotonic() + START_SECONDS
        while not self.runner.has_begun:
            listening = self.runner.wait(TICK) and time.monotonic() < deadline
            if not (listening or self.runner.has_begun):
                raise SandboxBroke(f"the child did not start (status {self.close()}).")

    def _new_replies(self, largest: int) -> Iterator[Reply]:
        exchange = self.runner.exchange
        start = exchange.seek(self._offset)
        unread = min(os.fstat(exchange.fileno()).st_size, self.runner.setup.file_size) - start
        if unread <= 0 or (unread > LARGE_REPLY and self._is_half_written(unread, largest)):
            return
        data = exchange.read(unread)
        self._check_disk(complained=False)
        for reply, end in read_replies(data, largest):
            if any(map(blames_disk, _failures(reply))):
                self._check_disk(complained=True)
            self._offset, self._step_began = start + end, None
            yield reply

    def _is_half_written(self, unread: int, largest: int) -> bool:
        """A large reply takes many looks to arrive, and is read only once."""
        exchange = self.runner.exchange
        length = 4 + int.from_bytes(exchange.read(4), "big")
        exchange.seek(self._offset)
        return unread < length <= largest

    def _check_disk(self, complained: bool) -> None:
        cut_short = self._space.is_cut_short(complained)
        if self._may_retry and (cut_short or complained):
            time.sleep(FLOOD_SECONDS)
            raise TryAgain
        if cut_short:
            raise SandboxBroke(self._disk_is_full())

    def _disk_is_full(self) -> str:
        return f"the disk of {self._space.disk} is full. Free some space, or set TMPDIR to another folder."

    def _check_floods(self) -> None:
        if self._space.is_flooding():
            raise Stopped("disk")
        if self.threads > MAX_THREADS:
            raise Stopped("threads")
        if self._clock.resident > (self.runner.setup.memory_mb + BASE_MB) * 2**20:
            raise Stopped("memory")

    def _death(self) -> Exception:
        status = self.close()
        if status == MEMORY_EXIT:
            return Stopped("memory")
        if self._may_retry:  # on Windows, a kill leaves the same status as an exit
            return TryAgain()
        if not self.runner.confinement.lets_a_child_signal_itself and -status in (signal.SIGKILL, signal.SIGTERM):
            return SandboxBroke("something outside killed the child.")
        return Stopped("exit" if 0 <= status < 256 else "crash")


def _failures(reply: Reply) -> list[Failure]:
    if isinstance(reply, Loaded):
        return [skipped.failure for skipped in reply.skipped]
    if isinstance(reply, Outcome) and reply.failure:
        return [reply.failure]
    return []
