"""Makes a child's surroundings the same on every system, so that a laptop gives the score that a server does.

None of this confines anything: it only settles what honest code sees.
"""

import errno
import os
import sys
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, NoReturn

NO_PROCESSES = "graded code cannot start another program or process"
NO_NETWORK = "graded code cannot use the network"
NO_LINKS = "graded code cannot make a link"
NOT_OUTSIDE = "graded code cannot write outside its own folder"

# By the name of Python's audit event.
_REFUSED = {
    **dict.fromkeys(("subprocess.Popen", "_winapi.CreateProcess", "os.startfile"), NO_PROCESSES),
    **dict.fromkeys(("os.fork", "os.forkpty", "os.exec", "os.spawn", "os.posix_spawn"), NO_PROCESSES),
    **dict.fromkeys(("socket.connect", "socket.bind", "socket.sendto"), NO_NETWORK),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), NO_NETWORK),
    **dict.fromkeys(("os.link", "os.symlink"), NO_LINKS),
}
# The events that change files, each with the places of its arguments that name those files.
_CHANGES = {
    **dict.fromkeys(("open", "os.mkdir", "os.remove", "os.rmdir", "os.truncate", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "os.chflags", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("tempfile.mkstemp", "tempfile.mkdtemp"), (0,)),  # on Windows they retry a refusal at length
    "os.rename": (0, 1),
    "_winapi.CopyFile2": (1,),
}
_MAKES = (
    "open",
    "os.mkdir",
    "os.rename",
    "sqlite3.connect",
    "tempfile.mkstemp",
    "tempfile.mkdtemp",
    "_winapi.CopyFile2",
)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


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
    sys.addaudithook(partial(_refuse_what_confinement_refuses, folder))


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


def _refuse_what_confinement_refuses(folder: str, event: str, args: tuple[Any, ...]) -> None:
    # On Windows asyncio makes its pair of sockets by connecting one to the other.
    if event in _REFUSED and not sys._getframe(1).f_code.co_name.endswith("socketpair"):
        raise PermissionError(errno.EPERM, _REFUSED[event])
    if event in _CHANGES and not _is_harmless(event, args):
        for path in (args[place] for place in _CHANGES[event]):
            if not _is_within(folder, path) and not _is_not_found(event, path):
                raise PermissionError(errno.EACCES, NOT_OUTSIDE, os.fspath(path))


def _is_harmless(event: str, args: tuple[Any, ...]) -> bool:
    if event == "open":
        return not args[2] & _WRITING or _is_within(_real(os.devnull), args[0])
    if event == "sqlite3.connect":
        return os.fsdecode(args[0]) in ("", ":memory:")
    # `shutil.rmtree` names each entry from its folder's descriptor, and has had its own event.
    return event in ("os.remove", "os.rmdir") and args[1] != -1 and not os.path.isabs(args[0])


def _is_not_found(event: str, path: Any) -> bool:
    """Then the system's own error stands, which code may well expect."""
    return not os.path.exists(os.path.dirname(_real(path)) if event in _MAKES else path)


def _is_within(folder: str, path: Any) -> bool:
    """A descriptor was judged when it was opened."""
    return isinstance(path, int) or (_real(path) + os.sep).startswith(os.path.normcase(folder) + os.sep)


def _real(path: Any) -> str:
    return os.path.normcase(os.path.realpath(os.fsdecode(path)))


def _optional_within(folder: str, set_metadata: Callable[..., None]) -> Callable[..., None]:
    """Confined code can set no file's mode or times. `shutil.copy` and `shelve` try to, and do well without."""

    @wraps(set_metadata)
    def optional(path: Any, *args: object, **kwargs: object) -> None:
        try:
            set_metadata(path, *args, **kwargs)
        except PermissionError:
            if not _is_within(folder, path):
                raise
            os.stat(path)  # raises for a missing file, as `Path.touch` expects

    return optional
