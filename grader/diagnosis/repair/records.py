"""What the repair search is given, and what it gives back."""

from typing import Any

from msgspec import Struct

from grader.diagnosis.repair.edits.scope import Surroundings
from grader.diagnosis.repair.splices import Splice

MOST_EDITS = 3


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


class Step(Struct, frozen=True):
    """One edit of one piece. Its offsets are in the text that the steps before it left."""

    piece: int
    splices: tuple[Splice, ...]
    shown: tuple[int, int]  # an offset in the first line that the student is shown, and one in the last
    phrase: str
    rule: str
    surroundings: Surroundings  # with these, the rule gives this edit again


class Proposal(Struct, frozen=True):
    steps: tuple[Step, ...]
    changes: tuple[Change, ...]
    sources: tuple[Source, ...]  # each source that changed, whole and mended
    complete: bool  # every practice case passes; if not, none that passed is broken
