"""Confinement on Linux. The rules are built once, in the fork server; each child puts them on."""

import errno
import os
import resource
import stat
from contextlib import suppress

import landlockpy
import seccompy
from landlockpy import AccessFS, Scope
from seccompy import CmpOp

from grader.sandbox.wire import FILE_SIZE, Setup

OPEN_FILES = 64

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_SCRATCH = (
    _READ
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)

# Every call that is not named here or in `_filter` fails, the x32 numbers and calls yet to be invented too.
_HARMLESS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate getdents64
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd chdir fchdir
    unlink unlinkat rmdir rename renameat renameat2
    mmap munmap mremap mprotect brk futex set_robust_list rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer pause
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname recvfrom sendto
    getpid gettid getuid geteuid getgid getegid getppid uname sysinfo getrandom exit exit_group
"""
_CLONE_THREAD = 0x10000
_FCNTL = (0, 1, 2, 3, 1030)  # duplicate and read flags; F_SETOWN, for one, would signal another process
_IOCTL = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX
_MADVISE = (4, 8)  # MADV_DONTNEED, MADV_FREE


class Confinement:
    def __init__(self, setup: Setup) -> None:
        self._user = setup.user
        self._rules = _ruleset(setup)
        self._filter = _filter() if seccompy.supported() else None
        layers = {"landlock": self._rules, "user": setup.user, "seccomp": self._filter}
        self.name = "+".join(name for name, layer in layers.items() if layer is not None) or "none"
        with open("/proc/self/statm", "rb") as sizes:
            mapped = int(sizes.read().split()[0]) * resource.getpagesize()
        wanted = {
            resource.RLIMIT_AS: mapped + setup.memory_mb * 2**20,
            resource.RLIMIT_FSIZE: FILE_SIZE,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 1,  # unlike 0, this also keeps a crash from the system's crash reporter
        }
        if self._filter is None and setup.user is not None:
            wanted[resource.RLIMIT_NPROC] = 0
        ceilings = {kind: resource.getrlimit(kind)[1] for kind in wanted}
        self._limits = {
            kind: limit if ceilings[kind] == resource.RLIM_INFINITY else min(limit, ceilings[kind])
            for kind, limit in wanted.items()
        }

    def drop_user(self) -> None:
        if self._user is not None:
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)

    def enforce(self) -> None:
        for kind, limit in self._limits.items():
            resource.setrlimit(kind, (limit, limit))
        if self._rules:
            self._rules.restrict()
            self._rules.close()
        if self._filter:
            self._filter.load()


def _ruleset(setup: Setup) -> landlockpy.Ruleset | None:
    abi = landlockpy.abi_version()
    if setup.landlock_abi is not None:
        abi = min(abi, setup.landlock_abi)
    if abi < 1:
        return None
    rules = landlockpy.Ruleset(
        handled_fs=landlockpy.fs_for_abi(abi),
        handled_net=landlockpy.net_for_abi(abi),
        scoped=(Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) & landlockpy.scope_for_abi(abi),
    )
    for path in setup.readable:
        with suppress(FileNotFoundError, PermissionError):
            rules.allow_path(path, _READ if stat.S_ISDIR(os.stat(path).st_mode) else AccessFS.READ_FILE)
    for folder in filter(os.path.isdir, setup.libraries):
        rules.allow_path(folder, AccessFS.READ_DIR)  # an import lists it, even where a secret lies inside
    rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    rules.allow_path(setup.scratch, _SCRATCH)
    return rules


def _filter() -> seccompy.Filter:
    calls = seccompy.Filter(default=seccompy.Action.ERRNO | errno.EPERM)

    def allow(name: str, *conditions: tuple[int, int, int]) -> None:
        """Each condition is an argument's index, a mask, and the value under the mask."""
        with suppress(ValueError):  # this architecture has no such call
            calls.allow(name, args=[(i, CmpOp.MASKED_EQ, value, mask) for i, mask, value in conditions])

    whole = 0xFFFFFFFF
    for name in _HARMLESS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its version 3, Landlock lets a file that is opened for reading be truncated.
        allow(name, (flags, os.O_TRUNC, 0))
        allow(name, (flags, os.O_ACCMODE, os.O_WRONLY))
        allow(name, (flags, os.O_ACCMODE, os.O_RDWR))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, (mode, stat.S_IRWXU, stat.S_IRWXU))  # no folder that the grader could not look into
    for name, argument, values in (("fcntl", 1, _FCNTL), ("ioctl", 1, _IOCTL), ("madvise", 2, _MADVISE)):
        for value in values:
            allow(name, (argument, whole, value))
    allow("clone", (0, _CLONE_THREAD, _CLONE_THREAD))
    allow("prlimit64", (0, whole, 0), (2, 2**64 - 1, 0))  # read its own limits
    allow("socketpair", (0, whole, 1), (1, 0xF, 1))  # asyncio's; a stream pair can reach nothing else
    calls.errno("ioctl", errno.ENOTTY)
    calls.errno("clone3", errno.ENOSYS)  # its flags cannot be seen; libc then falls back on `clone`
    calls.errno("fsync", 0)
    _ = calls.program  # compiled here, once
    return calls
