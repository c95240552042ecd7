"""The child's working folder: filled before it starts, measured while it runs, emptied after."""

import errno
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress

ENTRY_COST = 2**16  # what a file or folder counts for beside its content, so that many small ones add up
LONGEST_PATH = 1000  # from the folder

# A name clashes with another, is too long, or holds a character that this file system forbids.
_BAD_NAME = {errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ}
_BAD_NAME_ON_WINDOWS = {errno.ENOENT, errno.EACCES}
# Windows would take these for a drive or a device, and write there.
_NO_FILE_ON_WINDOWS = r"(?i):|(^|/)(con|prn|aux|nul|com\d|lpt\d) *([./]|$)"


def fill(folder: str, files: Mapping[str, bytes], owner: int | None) -> None:
    """A file that cannot have its name here is left out, which only code that opens it will notice."""
    for name, content in files.items():
        if _may_name_a_file(name):
            _write(os.path.join(folder, name), content)
    if owner is not None:
        for parent, _, names in os.walk(folder):
            for path in (parent, *(os.path.join(parent, name) for name in names)):
                os.chown(path, owner, owner)


def _may_name_a_file(name: str) -> bool:
    if sys.platform == "win32" and re.search(_NO_FILE_ON_WINDOWS, name):
        return False
    return len(name) < LONGEST_PATH


def _write(path: str, content: bytes) -> None:
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
    except ValueError:  # a null character, or one that the system's encoding lacks
        pass
    except OSError as error:
        on_windows = sys.platform == "win32" and error.errno in _BAD_NAME_ON_WINDOWS
        if not (error.errno in _BAD_NAME or on_windows):
            raise


def weight(folder: str) -> int:
    """Roughly the bytes in use. A folder too deep to be named counts as a flood."""
    total, folders = 0, [folder]
    while folders:
        path = folders.pop()
        if len(path) > len(folder) + LONGEST_PATH:
            return 2**62
        with suppress(OSError), os.scandir(path) as entries:  # the child may be changing it
            for entry in entries:
                total += ENTRY_COST + entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return total


def empty(folder: str) -> None:
    """Unlike `shutil.rmtree` this copes with any depth, by lifting each inner folder to the top."""
    lifted = 0
    while names := os.listdir(folder):
        taken = set(names)
        for path in (os.path.join(folder, name) for name in names):
            if os.path.islink(path) or not os.path.isdir(path):
                os.unlink(path)
                continue
            os.chmod(path, 0o700)
            for inner in os.listdir(path):
                while str(lifted := lifted + 1) in taken:
                    pass
                os.rename(os.path.join(path, inner), os.path.join(folder, str(lifted)))
            os.rmdir(path)


def remove(folder: str) -> None:
    with suppress(OSError):
        empty(folder)
        os.rmdir(folder)
