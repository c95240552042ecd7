"""A lock on an open file, which ends with its process and which no worker inherits."""

import sys


def lock(descriptor: int, *, wait: bool) -> bool:
    """False if another process holds it. Closing the file gives it up."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # some network drives have no locks
        return sys.platform != "win32" and not isinstance(error, BlockingIOError | PermissionError)
    return True
