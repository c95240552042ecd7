"""File plumbing that every stage shares."""

import hashlib
import marshal
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from operator import attrgetter
from pathlib import Path


@contextmanager
def drafted(path: str | Path) -> Iterator[str]:
    """A file to write, which then takes the place of `path`: a kill leaves the old content or the new."""
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.getpid()}.tmp")
    try:
        yield draft
        os.replace(draft, path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise


def replace_file(path: str | Path, data: bytes, *, durable: bool = False) -> None:
    """`durable` is for what cannot be made again, and must outlast a power cut too."""
    with drafted(path) as draft, open(draft, "wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def remove_drafts(folder: Path) -> None:
    """Clear up after a run that was killed."""
    for name in os.listdir(folder):
        if name.startswith(".") and name.endswith(".tmp") and name.split(".")[-2].isdigit():
            (folder / name).unlink(missing_ok=True)


def cache_folder() -> Path:
    """Where keys and compiled templates are kept. It may not exist yet."""
    if chosen := os.environ.get("GRADER_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("exercise-grader", appauthor=False)


def keep(path: Path, data: bytes) -> None:
    """Save a file in a subfolder of the cache. With nowhere to keep it, it is made again next time."""
    with suppress(OSError):
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        replace_file(path, data)


PACKAGE = Path(__file__).parent


@cache
def engine_version() -> str:
    """A hash of the grader's code, the same wherever that is installed."""
    digest = hashlib.sha256()
    for entry in _engine_files(PACKAGE):
        with open(entry, "rb", buffering=0) as file:
            digest.update(file.read())
    return digest.hexdigest()[:16]


@cache
def installation_stamp() -> str:
    """For names in this machine's cache. It goes by sizes and times, as reading the files takes thrice as long."""
    marks = [(status.st_size, status.st_mtime) for status in map(os.DirEntry.stat, _engine_files(PACKAGE))]
    return hashlib.sha256(marshal.dumps(marks, 2)).hexdigest()[:16]


def _engine_files(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if not entry.is_dir():
            yield entry
        elif entry.name not in ("bundled", "__pycache__"):
            yield from _engine_files(entry.path)
