"""Makes a child's surroundings the same on every system, so that a laptop gives the score that a server does.

None of this confines anything: it only settles what honest code sees.
"""

import errno
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

NO_PROCESSES = "graded code cannot start another program or process"
NO_NETWORK = "graded code cannot use the network"

# By the name of Python's audit event.
_REFUSED = {
    **dict.fromkeys(("subprocess.Popen", "_winapi.CreateProcess", "os.startfile"), NO_PROCESSES),
    **dict.fromkeys(("os.fork", "os.forkpty", "os.exec", "os.spawn", "os.posix_spawn"), NO_PROCESSES),
    **dict.fromkeys(("socket.connect", "socket.bind", "socket.sendto"), NO_NETWORK),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), NO_NETWORK),
}


def settle() -> None:
    """Call it once, in the working folder that the student's code will have. A fork server does so for all."""
    os.environ.update(dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student"))
    folder = os.getcwd()
    for name in {"chmod", "utime", "chflags"}.intersection(vars(os)):  # only macOS has the last
        setattr(os, name, _optional_within(folder, getattr(os, name)))
    vars(os)["system"] = _no_such_command


def move_in() -> None:
    """The rest, which would hinder a server."""
    folder = os.getcwd()
    sys.path.insert(0, folder)  # where code looks for the script's folder
    sys.path_importer_cache[folder] = None  # its modules come from the loader
    sys.addaudithook(_refuse_what_confinement_refuses)


def keep_to_threads() -> None:
    """Once `multiprocessing` is imported, give it a thread's locks: its own need shared memory, which is closed."""
    if contexts := sys.modules.get("multiprocessing.context"):
        import threading

        for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore", "Event", "Condition"):
            setattr(contexts.BaseContext, name, staticmethod(getattr(threading, name)))
            setattr(sys.modules["multiprocessing"], name, getattr(threading, name))
        contexts.process.BaseProcess.start = _refuse_process


def _no_such_command(_: object) -> int:
    """It fails by its status, as the real one does, so that `os.system("clear")` costs nothing."""
    print(f"os.system: {NO_PROCESSES}", file=sys.stderr)
    return 127 << 8


def _refuse_process(_: object) -> NoReturn:
    raise PermissionError(errno.EPERM, NO_PROCESSES)


def _refuse_what_confinement_refuses(event: str, _: tuple[object, ...]) -> None:
    # On Windows asyncio makes its pair of sockets by connecting one to the other.
    if event in _REFUSED and not sys._getframe(1).f_code.co_name.endswith("socketpair"):
        raise PermissionError(errno.EPERM, _REFUSED[event])


def _optional_within(folder: str, set_metadata: Callable[..., None]) -> Callable[..., None]:
    """Confined code can set no file's mode or times. `shutil.copy` and `shelve` try to, and do well without."""

    @wraps(set_metadata)
    def optional(path: Any, *args: object, **kwargs: object) -> None:
        try:
            set_metadata(path, *args, **kwargs)
        except PermissionError:
            inside = isinstance(path, int) or (os.fsdecode(os.path.realpath(path)) + os.sep).startswith(folder + os.sep)
            if not inside:
                raise
            os.stat(path)  # raises for a missing file, as `Path.touch` expects

    return optional
