"""File plumbing that every stage shares."""

import os
from pathlib import Path


def to_text(data: bytes) -> str:
    """The text of a file that a person saved, or "" if it is no text. Line ends stay as they are."""
    from charset_normalizer import from_bytes

    return str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best() or "")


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
