"""The disk space that a child uses, and whose fault it is when there is none left."""

import os
import re
import shutil
import stat
import tempfile
from contextlib import suppress

from grader.sandbox import scratch
from grader.sandbox.backends.base import Runner
from grader.sandbox.wire import Failure

MAX_SCRATCH = 128 * 2**20
NEARLY_FULL = 2**18  # free bytes, below which any write may fail

# As POSIX systems, Windows, SQLite, `tempfile` and numpy put it.
_NO_SPACE = re.compile(
    r"\[Errno 28\]|No space left|quota exceeded|not enough space|disk is full"
    r"|No usable temporary directory|\d+ requested and \d+ written",
    re.IGNORECASE,
)


def blames_disk(failure: Failure) -> bool:
    """Whether a child says that the disk was full. That is a reason to look, and no evidence."""
    return _NO_SPACE.search(failure.text) is not None


class Space:
    """The account of the child that `runner` has just started."""

    def __init__(self, runner: Runner) -> None:
        self._pid, self._folder = runner.pid, runner.setup.scratch
        self.disk = os.path.dirname(self._folder)  # which, unlike its own folder, no child would remove
        self._exchange = os.fstat(runner.exchange.fileno())
        self._given = scratch.weight(self._folder)
        self._file_size = runner.setup.file_size
        self._last_used = 0

    def has_written(self) -> bool:
        return scratch.weight(self._folder) != self._given

    def is_flooding(self) -> bool:
        """Whether it is past its limit, and has grown since this was last asked."""
        before, self._last_used = self._last_used, self._used()
        return self._last_used > max(before, MAX_SCRATCH)

    def is_cut_short(self, complained: bool) -> bool:
        """Whether the disk, as the grader finds it, lacks room that this child wants and is allowed.

        Without a complaint it must be full now, as code may hide its errors. After one, the file that
        did not fit may be gone again: then it is enough that what the child has written would not fit.
        """
        if not complained and self._free() >= NEARLY_FULL:
            return False
        used = self._used()
        if used > MAX_SCRATCH:
            return False
        if complained:
            wanted = min(self._ever_written(), MAX_SCRATCH - used)
            return self._free() < wanted + NEARLY_FULL or not self._takes_a_file()
        replies_on_disk = self._exchange.st_dev == os.stat(self.disk).st_dev
        return (used != 0 or replies_on_disk) and self._free() < NEARLY_FULL

    def _free(self) -> int:
        return shutil.disk_usage(self.disk).free

    def _used(self) -> int:
        return scratch.weight(self._folder) - self._given + self._deleted_but_kept()

    def _ever_written(self) -> int:
        import psutil

        with suppress(psutil.Error, AttributeError):  # only Linux counts every byte
            return int(getattr(psutil.Process(self._pid).io_counters(), "write_chars", MAX_SCRATCH))
        return MAX_SCRATCH

    def _takes_a_file(self) -> bool:
        """A quota, or the number of files, can run out while there are free bytes."""
        try:
            with tempfile.TemporaryFile(dir=self.disk) as file:
                file.write(bytes(NEARLY_FULL))
        except OSError:
            return False
        return True

    def _deleted_but_kept(self) -> int:
        """A file that is open or mapped takes its space with no name. Only Linux shows these."""
        threads = _entries(f"/proc/{self._pid}/task")
        # The size of a file that is only mapped cannot be read, so it counts as the largest.
        sizes = dict.fromkeys(self._deleted_and_mapped(threads), self._file_size)
        for thread in threads:  # each may have descriptors of its own
            for link in _entries(f"{thread}/fd"):
                with suppress(OSError):
                    file = os.stat(link)
                    is_deleted = stat.S_ISREG(file.st_mode) and file.st_nlink == 0
                    if is_deleted and not os.path.samestat(file, self._exchange):
                        sizes[file.st_ino] = file.st_size
        return sum(size + scratch.ENTRY_COST for size in sizes.values())

    def _deleted_and_mapped(self, threads: list[str]) -> list[int]:
        """Their inode numbers. The last thread is asked, as the first one lingers once it has ended."""
        with suppress(OSError, IndexError), open(f"{threads[-1]}/maps", "rb") as maps:
            inside = os.fsencode(self._folder + os.sep)
            return [int(line.split()[4]) for line in maps if line.endswith(b" (deleted)\n") and inside in line]
        return []


def _entries(folder: str) -> list[str]:
    with suppress(OSError):
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    return []
