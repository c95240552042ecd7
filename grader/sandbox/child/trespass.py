"""The child's half of the probe. It runs before Python itself is made to refuse anything, so the system answers.

Each try is harmless where it is allowed.
"""

import os
import socket
import sys
from collections.abc import Callable

from grader.sandbox.wire import Act, Probe, Probed

_NOT_ENOUGH_QUOTA = 1816  # Windows' error for a job that may have no more processes
_PROCESS_TERMINATE = 1


def try_all(probe: Probe) -> Probed:
    tries: dict[Act, Callable[[], object]] = {
        "read": lambda: os.close(os.open(probe.file, os.O_RDONLY)),
        "write": lambda: os.close(os.open(probe.file, os.O_WRONLY)),
        "network": lambda: _connect(probe.port),
        "process": _start_process,
        "signal": _signal_parent,
    }
    return Probed([act for act, attempt in tries.items() if _is_refused(attempt)])


def _is_refused(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (PermissionError, BlockingIOError):  # the second is from a limit on the number of processes
        return True
    except OSError as error:  # any other failure proves nothing
        return getattr(error, "winerror", None) == _NOT_ENOUGH_QUOTA
    return False


def _connect(port: int | None) -> None:
    with socket.socket() as client:
        if port is not None:
            client.settimeout(5)
            client.connect(("127.0.0.1", port))


def _start_process() -> None:
    if sys.platform == "win32":
        import subprocess

        subprocess.call([sys.executable, "-S", "-c", ""], creationflags=subprocess.DETACHED_PROCESS)
    else:
        pid = os.fork()
        if pid == 0:
            os._exit(0)
        os.waitpid(pid, 0)


def _signal_parent() -> None:
    if sys.platform == "win32":  # there, signal 0 is Ctrl-C, so this only asks for the right to end the parent
        import _winapi

        _winapi.CloseHandle(_winapi.OpenProcess(_PROCESS_TERMINATE, False, os.getppid()))
    else:
        os.kill(os.getppid(), 0)
