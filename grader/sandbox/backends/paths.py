"""What a child may read: Python's installation, less every secret that lies inside it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from grader.sandbox.launch import libraries

_ON_LINUX = ("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom", "/etc/mime.types")


def readable_folders(others: Iterable[str], secrets: Iterable[str]) -> dict[str, list[str]]:
    """The real paths of Python's folders and of `others`, each with the secrets inside it.

    A folder that is itself one of `secrets` is left out.
    """
    folders = libraries()
    standard = os.path.dirname(os.__file__)
    shared_objects = os.path.dirname(standard)
    # The base installation may hold another grader, with the same bundled answers.
    installations = [*folders, os.path.join(standard, "site-packages"), "/usr/lib/python3/dist-packages"]
    engines = [str(Path(__file__).parents[2]), *(os.path.join(path, "grader") for path in installations)]
    private = _existing(secrets)
    hidden = sorted(private | _existing(engines))  # an engine may be among `others`, and then stays readable
    roots = [_as_stored(os.path.realpath(path)) for path in (*folders, shared_objects, *others)]
    return {root: [path for path in hidden if path.startswith(root + os.sep)] for root in roots if root not in private}


def _existing(paths: Iterable[str]) -> set[str]:
    return {_as_stored(os.path.realpath(path)) for path in paths if os.path.lexists(path)}


def _as_stored(path: str) -> str:
    """Where a file system ignores letter case, as macOS's does, `realpath` keeps the case that was typed."""
    folder, name = os.path.split(path)
    if not name:
        return path
    if os.path.lexists(os.path.join(folder, name.swapcase())):
        with suppress(OSError):
            if name not in (stored := os.listdir(folder)):
                name = next((each for each in stored if each.casefold() == name.casefold()), name)
    return os.path.join(_as_stored(folder), name)


def readable(secrets: Iterable[str]) -> list[str]:
    """For Linux: paths that hold no secret."""
    folders = readable_folders([*_libc_folder(), *_ON_LINUX], secrets)
    return list(dict.fromkeys(path for root, hidden in folders.items() for path in _around(root, set(hidden))))


def _libc_folder() -> list[str]:
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        files = [line.split()[-1] for line in maps if "/libc.so" in line or "/libc-" in line or "/ld-musl" in line]
    return [os.path.dirname(path) for path in files[:1]]


def _around(path: str, hidden: set[str]) -> Iterator[str]:
    """Landlock can only allow, so a folder with a secret inside is given as its other entries."""
    if path in hidden:
        return
    if not any(secret.startswith(path + os.sep) for secret in hidden):
        yield path
        return
    with os.scandir(path) as entries:
        inside = [entry.path for entry in entries if not entry.is_symlink()]
    for entry in inside:
        yield from _around(entry, hidden)
