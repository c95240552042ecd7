"""File plumbing that every stage shares."""

import os
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    """Write `path` so that a kill at any moment leaves the old content or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        os.replace(draft, path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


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
