"""Puts a child under the Linux back end's rules. All is made ready before the fork, to spare each child."""

import ctypes
import os
import resource
import signal
import struct

from grader.sandbox.wire import Setup

OPEN_FILES = 64

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_LANDLOCK_RESTRICT_SELF = 446  # the same on every architecture

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_syscall.argtypes = [ctypes.c_long] * 3


class _Filter:
    def __init__(self, program: bytes) -> None:
        self._program = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(self._program))
        self._header = ctypes.create_string_buffer(header)  # a `struct sock_fprog`

    def put_on(self) -> None:
        _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._header), 0, 0))


class Restraints:
    """Made in the server, which from then on is under the part that children inherit."""

    def __init__(self, setup: Setup, ruleset: int | None, filters: list[bytes]) -> None:
        self._user, self._ruleset, self._server = setup.user, ruleset, os.getpid()
        with open("/proc/self/statm", "rb") as sizes:
            mapped = int(sizes.read().split()[0]) * resource.getpagesize()
        wanted = {
            resource.RLIMIT_AS: mapped + setup.memory_mb * 2**20,
            resource.RLIMIT_FSIZE: setup.file_size,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 1,  # unlike 0, this also keeps a crash from the system's crash reporter
        }
        # Children inherit all this, and the server needs no more than they do.
        for kind, limit in wanted.items():
            ceiling = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling),) * 2)
        _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        self._filter = None
        if filters:
            inherited, self._filter = map(_Filter, filters)
            inherited.put_on()
        if setup.extras and ruleset is not None:  # students chose them, so the server reads no more than a child
            _check(_syscall(_LANDLOCK_RESTRICT_SELF, ruleset, 0))

    def enforce(self) -> None:
        """Raises OSError unless every layer is on."""
        if self._user is not None:
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
            if not self._filter:
                resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
        _check(_prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))  # after the change of user, which would undo it
        if os.getppid() != self._server:
            raise ProcessLookupError
        if self._ruleset is not None:
            _check(_syscall(_LANDLOCK_RESTRICT_SELF, self._ruleset, 0))
            os.close(self._ruleset)  # with it, a child could widen the rules of the next
        if self._filter:
            self._filter.put_on()


def _check(status: int) -> None:
    if status:
        raise OSError(ctypes.get_errno(), "could not confine the child")
