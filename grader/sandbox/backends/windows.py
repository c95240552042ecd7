"""Windows: each child is in a job object, which caps its memory, allows it no process and ends it with the grader.

A job does not keep a child from files or the network.
"""

import ctypes
import sys
from collections.abc import Mapping
from contextlib import suppress
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from types import MappingProxyType
from typing import Any

from grader.sandbox.backends.plain import Interpreter, PlainRunner

_EXTENDED_LIMITS = 9  # JobObjectExtendedLimitInformation
_ACTIVE_PROCESS, _PROCESS_MEMORY = 0x8, 0x100
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # with no dialog about the crash
_KILL_ON_JOB_CLOSE = 0x2000


class _BasicLimits(ctypes.Structure):
    """JOBOBJECT_BASIC_LIMIT_INFORMATION"""

    _fields_ = (
        ("user_times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("scheduling", c_uint32 * 2),
    )


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("basic", _BasicLimits),
        ("io_counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("job_memory_and_peaks", c_size_t * 3),
    )


class JobObject:
    """Only the grader has a handle on it, so Windows closes it however the grader ends."""

    def __init__(self, process_handle: int) -> None:
        self._handle = c_void_p(_call("CreateJobObjectW", None, None, returns=c_void_p))
        self._set(_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        with suppress(OSError):  # another job may not let the process go, which the probe will show
            _call("AssignProcessToJobObject", self._handle, c_void_p(process_handle))

    def cap(self, memory: int) -> None:
        self._set(_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION | _ACTIVE_PROCESS | _PROCESS_MEMORY, memory)

    def close(self) -> None:
        _call("CloseHandle", self._handle)

    def _set(self, flags: int, memory: int = 0) -> None:
        limits = _Limits(_BasicLimits(flags=flags, processes=1), process_memory=memory)
        _call("SetInformationJobObject", self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))


def _call(name: str, *arguments: object, returns: Any = ctypes.c_int) -> int:
    if sys.platform != "win32":
        raise OSError("only Windows has job objects")
    function = ctypes.WinDLL("kernel32", use_last_error=True)[name]
    function.restype = returns
    result: int = function(*arguments)
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class _InterpreterInJob(Interpreter):
    def _tie_to_grader(self) -> None:
        self._job = JobObject(vars(self.process)["_handle"])
        self._exits.callback(self._job.close)

    def hand_over(self, files: Mapping[str, bytes]) -> None:
        """As on Linux, the student's memory comes on top of what the packages have taken."""
        import psutil

        super().hand_over(files)
        with suppress(psutil.NoSuchProcess):  # the watch will say that it did not start
            committed = psutil.Process(self.process.pid).memory_info().vms
            self._job.cap(committed + self.setup.memory_mb * 2**20)


class JobRunner(PlainRunner):
    interpreter = _InterpreterInJob
    layers = MappingProxyType({"job": ("process",)})

    @staticmethod
    def is_available() -> bool:
        return sys.platform == "win32"
