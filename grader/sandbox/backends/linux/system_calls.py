"""The seccomp filters: the system calls that a child may make.

Putting a long filter on takes a millisecond. So the fork server wears it, with its own few calls allowed too, and
each child inherits that and adds a short one which takes those calls away.
"""

import errno
import os
import stat
from contextlib import suppress

import seccompy
from seccompy import CmpOp

# Every call that is not named here or in `_long_filter` fails, the x32 numbers and calls yet to be invented too.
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
_SERVER_ONLY = "clone kill wait4 recvmsg prctl landlock_restrict_self setgroups setgid setuid chmod fchmodat"
_CLONE_THREAD = 0x10000
_FCNTL = (0, 1, 2, 3, 5, 6, 1030)  # duplicate, read flags, SQLite's locks; F_SETOWN would signal another process
_IOCTL = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX
_MADVISE = (4, 8)  # MADV_DONTNEED, MADV_FREE


def call_filters() -> list[bytes]:
    """The BPF programs for the server and for a child; none where there is no seccomp."""
    try:
        supported = seccompy.supported()
    except OSError:  # a container may refuse the question
        supported = False
    return [_long_filter(), _short_filter()] if supported else []


def _short_filter() -> bytes:
    calls = seccompy.Filter(default=seccompy.Action.ALLOW)
    calls.allow("clone", args=[(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    for name in _SERVER_ONLY.split():
        with suppress(ValueError):  # this architecture has no such call
            calls.errno(name, errno.EPERM)
    return calls.program


def _long_filter() -> bytes:
    calls = seccompy.Filter(default=seccompy.Action.ERRNO | errno.EPERM)

    def allow(name: str, *conditions: tuple[int, int, int]) -> None:
        """Each condition is an argument's index, a mask, and the value under the mask."""
        with suppress(ValueError):
            calls.allow(name, args=[(i, CmpOp.MASKED_EQ, value, mask) for i, mask, value in conditions])

    whole = 0xFFFFFFFF
    for name in (*_HARMLESS.split(), *_SERVER_ONLY.split()):
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its version 3, Landlock lets a file that is opened for reading be truncated.
        allow(name, (flags, os.O_TRUNC, 0))
        allow(name, (flags, os.O_ACCMODE, os.O_WRONLY))
        allow(name, (flags, os.O_ACCMODE, os.O_RDWR))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, (mode, stat.S_IRWXU, stat.S_IRWXU))  # no folder that the grader could not look into
    allow("umask", (0, stat.S_IRWXU, 0))  # for the same reason
    for name, argument, values in (("fcntl", 1, _FCNTL), ("ioctl", 1, _IOCTL), ("madvise", 2, _MADVISE)):
        for value in values:
            allow(name, (argument, whole, value))
    allow("prlimit64", (0, whole, 0), (2, 2**64 - 1, 0))  # read its own limits
    allow("socketpair", (0, whole, 1), (1, 0xF, 1))  # asyncio's; a stream pair can reach nothing else
    calls.errno("ioctl", errno.ENOTTY)
    calls.errno("clone3", errno.ENOSYS)  # its flags cannot be seen; libc then falls back on `clone`
    calls.errno("listxattr", errno.ENOTSUP)  # `shutil.copy2` then copies no attributes
    for name in ("fsync", "fdatasync", "flock"):
        calls.errno(name, 0)  # success, with nothing done
    return calls.program
