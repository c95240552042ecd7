"""The child's working folder: filled before it starts, measured while it runs, emptied after."""

import os
from collections.abc import Mapping
from contextlib import suppress

ENTRY_COST = 2**16  # what a file or folder counts for beside its content, so that many small ones add up


def fill(folder: str, files: Mapping[str, bytes], owner: int | None) -> None:
    for name, content in files.items():
        path = os.path.join(folder, name)
        # Two of a student's names may clash, or mean nothing on this system; their code then misses the file.
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)
    if owner is not None:
        for parent, _, names in os.walk(folder):
            for path in (parent, *(os.path.join(parent, name) for name in names)):
                os.chown(path, owner, owner)


def weight(folder: str) -> int:
    """Roughly the bytes in use. A folder too deep to be named counts as a flood."""
    total, folders = 0, [folder]
    while folders:
        path = folders.pop()
        if len(path) > len(folder) + 1000:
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
