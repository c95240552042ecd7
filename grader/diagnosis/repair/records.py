"""What the repair search gives back."""

from msgspec import Struct

from grader.diagnosis.repair.edits.scope import EditContext
from grader.diagnosis.repair.sources import Change, Source
from grader.diagnosis.repair.splices import Splice

MOST_EDITS = 3


class EditStep(Struct, frozen=True):
    """One edit of one piece. Its offsets are in the text that the steps before it left."""

    piece: int
    splices: tuple[Splice, ...]
    shown: tuple[int, int]  # an offset in the first line that the student is shown, and one in the last
    phrase: str
    rule: str
    surroundings: EditContext  # with these, the rule gives this edit again


class Proposal(Struct, frozen=True):
    steps: tuple[EditStep, ...]
    changes: tuple[Change, ...]
    sources: tuple[Source, ...]  # each source that changed, whole and mended
    complete: bool  # every practice case passes; if not, none that passed is broken
