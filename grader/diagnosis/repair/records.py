"""What the repair search is given, and what it gives back."""

from typing import Any

from msgspec import Struct


class Source(Struct, frozen=True):
    """One of the student's files, or one cell of a notebook."""

    file: str
    text: str
    cell: int | None = None


class Module(Struct, frozen=True):
    """Sources that run in one namespace: a file, or a notebook's cells in order."""

    sources: tuple[Source, ...]
    namespace: dict[str, Any]  # live: `vars(module)`
    script: bool = False  # it runs only when a case calls `Program.run_script`


class Change(Struct, frozen=True):
    """One edit, as told to the student."""

    file: str
    cell: int | None
    lines: tuple[int, ...]  # counted from 1, in the file or cell as it was handed in
    phrase: str  # what kind of thing is there, never the fix: "look at this comparison"
    rule: str  # for staff: the name of the function that made the edit


class Proposal(Struct, frozen=True):
    changes: tuple[Change, ...]
    sources: tuple[Source, ...]  # each source that changed, whole and mended
    mended: tuple[int, ...]  # the practice cases that failed and now pass
    complete: bool  # every practice case passes; if not, none that passed is broken
