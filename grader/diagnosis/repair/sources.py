"""A student's code, and a change to it. Grading needs these with the search off too, so they import none of it."""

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

    def meets(self, other: "Change") -> bool:
        return (self.file, self.cell) == (other.file, other.cell) and not set(self.lines).isdisjoint(other.lines)
