"""Starts a sandbox interpreter. This imports little, so that a command can call it before anything else."""

import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import PathFinder

# Threads of numpy's linear algebra would count against a child's time. The last is Apple's Accelerate.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def wants_plain_subprocess() -> bool:
    return os.environ.get("GRADER_RUNNER") == "subprocess"


def can_fork() -> bool:
    return sys.platform == "linux" and not wants_plain_subprocess()


def base_python() -> str:
    """The interpreter behind a virtual environment's."""
    python: str = vars(sys)["_base_executable"]
    # The Microsoft Store's Python can be started only by its alias.
    return python if sys.platform == "win32" else os.path.realpath(python)


def libraries() -> list[str]:
    """The standard library and the installed packages; never the working folder or a checkout."""
    known = ("site-packages", "dist-packages", "lib-dynload", "DLLs")
    folders = [
        path
        for path in sys.path
        if path == os.path.dirname(os.__file__)
        or os.path.basename(path) in known
        or (path in os.environ.get("PYTHONPATH", "").split(os.pathsep) and PathFinder.find_spec("msgspec", [path]))
    ]
    return [os.path.abspath(path) for path in dict.fromkeys(folders)]


def spawn(mode: str, channel: str, keep: tuple[int, ...] = (), wrapper: Sequence[str] = ()) -> subprocess.Popen[bytes]:
    """The interpreter loads the sandbox's own code, then waits for its `Setup` on standard input."""
    # On Windows a virtual environment's python.exe only starts the real one, which we could not watch.
    python = base_python() if sys.platform == "win32" or wrapper else sys.executable
    boot = os.path.join(os.path.dirname(__file__), "boot.py")
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
    return subprocess.Popen(
        [*wrapper, python, "-S", "-X", "utf8", boot, mode, channel, *libraries()],
        cwd=os.path.dirname(python),  # not the grader's: Windows cannot remove a folder that a process is in
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if keep else subprocess.DEVNULL,
        pass_fds=keep,
        env={
            **{name: os.environ[name] for name in needed if name in os.environ},
            **ONE_THREAD,
            "MALLOC_ARENA_MAX": "1",
            "LD_BIND_NOW": "1",
            "PYTHONHASHSEED": "0",  # the order of a set is the same in every run
            "JOBLIB_MULTIPROCESSING": "0",
            "MPLBACKEND": "Agg",
        },
        # Either one keeps Ctrl-C from it.
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def tell(process: subprocess.Popen[bytes], data: bytes) -> None:
    assert process.stdin
    with suppress(OSError):  # its death is noticed when it does not answer
        process.stdin.write(data)


class Server:
    """A fork server's process. It ends by itself once `channel` is closed, as when the grader dies."""

    def __init__(self) -> None:
        self.channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = spawn("fork", str(theirs.fileno()), (theirs.fileno(),))

    def close(self) -> None:
        """Returns when the server has ended its child and cleared up."""
        with suppress(OSError):
            self.channel.shutdown(socket.SHUT_RDWR)
        with self.channel, self.process:
            pass
