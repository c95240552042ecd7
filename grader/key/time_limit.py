"""Stops an author's code that hangs. It runs in the grader's own process, so a signal interrupts it."""

import _thread
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

PATIENCE = 10  # seconds of CPU, or this many times the exercise's limit, before the author's code counts as hung
NEVER = 0  # as `setitimer` has it


class Overrun(BaseException):
    def __str__(self) -> str:
        return "it did not finish"


@contextmanager
def time_limit(seconds: float = PATIENCE) -> Iterator[Callable[[], None]]:
    """Raises Overrun after that much CPU time, and gives the function that starts the count again.

    Only the main thread can be interrupted.
    """
    if threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return

    def ring(*_: object) -> None:
        raise Overrun

    before = signal.signal(_SIGNAL, ring)
    try:
        _signal_after(seconds)
        yield partial(_signal_after, seconds)
    finally:
        _signal_after(NEVER)
        signal.signal(_SIGNAL, before)


if sys.platform == "win32":
    _SIGNAL = signal.SIGTERM  # nothing else sends it there

    class _Timer:
        """Windows has no timer for CPU time. One thread serves every call, as a key takes thousands."""

        def __init__(self) -> None:
            self.deadline = math.inf
            threading.Thread(target=self._watch, daemon=True).start()

        def _watch(self) -> None:
            while True:
                time.sleep(0.05)
                if time.process_time() > self.deadline:
                    self.deadline = math.inf
                    _thread.interrupt_main(_SIGNAL)

    _timer = cache(_Timer)

    def _signal_after(seconds: float) -> None:
        _timer().deadline = math.inf if seconds == NEVER else time.process_time() + seconds

else:
    _SIGNAL = signal.SIGPROF

    def _signal_after(seconds: float) -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)
