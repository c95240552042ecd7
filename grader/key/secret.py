"""The private secret that picks the hidden cases of an assignment whose `seed` anyone can know."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from grader.disk import cache_folder, replace_file

# The default, those of the bundled assignments, and that of the manual's example.
PUBLIC_SEEDS = frozenset({0, 480213, 640917, 281406, 5150})
FILE_NAME = "secret"


def secret_for(assignment: str) -> str:
    """Each assignment has its own, so an output folder or an autograder gives away no other's."""
    users = os.environ.get("GRADER_SECRET") or _users_secret()
    return hashlib.sha256(repr((users, assignment)).encode()).hexdigest()


def private_seed(secret: str) -> int:
    return int.from_bytes(hashlib.sha256(secret.encode()).digest(), "big")


def recall_secret(folder: Path) -> str:
    """The one that `folder` remembers, or an empty text."""
    try:
        text = (folder / FILE_NAME).read_text(encoding="utf-8", errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return text.strip().partition("\n")[0]


def remember_secret(folder: Path, secret: str) -> None:
    if secret and secret != recall_secret(folder):
        replace_file(folder / FILE_NAME, secret.encode())


def _users_secret() -> str:
    from platformdirs import user_data_path

    fresh = os.urandom(32).hex()
    # The cache serves a user with no home to write in, as in some containers.
    for folder in (user_data_path("exercise-grader", appauthor=False), cache_folder()):
        with suppress(OSError):
            return recall_secret(folder) or _create(folder, fresh)
    return fresh


def _create(folder: Path, secret: str) -> str:
    """Two first runs may both append a line. Both then take the first."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(os.open(folder / FILE_NAME, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as file:
        file.write(f"{secret}\n".encode())
    return recall_secret(folder)
