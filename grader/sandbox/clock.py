"""A child's own time: what its threads compute and how long they all sleep, but not their wait for a core."""

import os
import sys
import time
from contextlib import suppress

TICK = 0.03  # seconds between two looks at a child
BACKSTOP = 30  # a second on the wall counts for at least 1/30, however busy the machine
_AWAKE = (b"R", b"D", b"T", b"t")  # running or in line for a core, waiting for the disk, or suspended
SEES_THREADS = sys.platform == "linux"  # elsewhere psutil calls a sleeping process "running"


class Clock:
    """Each `look` brings its fields up to date."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._looked = time.monotonic()
        self._cpu: float | None = None  # what it used before the first look is not the student's
        self._first_resident = 0
        self._idle: float | None = None  # seconds for which the machine's cores have had nothing to do
        self.spent = 0.0  # seconds
        self.threads = 1
        self.resident = 0  # bytes of memory
        self.is_idle = False  # it mostly slept since the look before
        self.is_in_kernel = False  # most of its CPU time is the system's

    @property
    def memory_gained(self) -> int:
        return self.resident - self._first_resident

    def resume(self) -> None:
        """The time since the last look was the grader's, as the child had nothing to do."""
        self._looked = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self._looked >= TICK

    def look(self) -> bool:
        """False once the child has ended."""
        import psutil

        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                is_zombie = process.status() == psutil.STATUS_ZOMBIE
                user, system, *_ = process.cpu_times()
                self.threads = process.num_threads()
                self.resident = process.memory_info().rss or self.resident  # one that is ending shows none
        except psutil.Error:  # macOS may deny access to a process that is ending
            return False
        self._first_resident = self._first_resident or self.resident
        self.is_in_kernel = system > user
        self._count(user + system)
        return not is_zombie or self.threads > 1  # that state is only the first thread's

    def _count(self, cpu: float) -> None:
        now = time.monotonic()
        # A laptop that slept, or a grader that was suspended, has not kept anyone waiting.
        passed = min(now - self._looked, 4 * TICK)
        worked = 0.0 if self._cpu is None else cpu - self._cpu
        self._looked, self._cpu = now, cpu
        if SEES_THREADS:
            asleep = _all_threads_sleep(self._pid)
        else:  # a child that took no CPU from a free core did not want any
            asleep = self._idle_since_last_look() > passed / 2 and worked == 0
        self.is_idle = asleep and worked < passed / 2
        self.spent += max(worked, passed if asleep else passed / BACKSTOP)

    def _idle_since_last_look(self) -> float:
        import psutil

        before, self._idle = self._idle, psutil.cpu_times().idle
        return 0.0 if before is None else self._idle - before


def _all_threads_sleep(pid: int) -> bool:
    """Asked twice, as one thread may wake another and fall asleep while they are read in turn."""
    return not any(_has_waking_thread(pid) for _ in range(2))


def _has_waking_thread(pid: int) -> bool:
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            try:
                with open(f"/proc/{pid}/task/{thread}/stat", "rb") as file:
                    state = file.read().rpartition(b") ")[2][:1]
            except OSError:  # it has just ended, so it was running
                return True
            if state in _AWAKE:
                return True
    return False
