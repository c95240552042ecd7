"""Checks a child's proposal, running nothing. Only edits that the search's own rules make get through.

So the child cannot choose the new code, the place that the student is shown, or the words said of it.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.diagnosis.repair import splices, versions
from grader.diagnosis.repair.edits import edits_of
from grader.diagnosis.repair.edits.scope import EditScope
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.records import MOST_EDITS, EditStep, Proposal
from grader.diagnosis.repair.versions import Version


def replay(program: Program, steps: Sequence[EditStep], complete: bool = True) -> Proposal | None:
    """The proposal that these steps make, or None unless each is a small edit of the student's own work."""
    version = _version(program, steps)
    return versions.proposal(version, program.pieces, complete) if version else None


def with_one_edit_less(program: Program, proposal: Proposal) -> Iterator[Proposal]:
    version = _version(program, proposal.steps)
    assert version
    for dropped in range(len(version.steps)):
        if lesser := replay(program, versions.without_step(version, dropped) or []):
            yield lesser


def _version(program: Program, steps: Sequence[EditStep]) -> Version | None:
    if not 0 < len(steps) <= MOST_EDITS:
        return None
    version = Version(tuple(piece.text for piece in program.pieces), codes=())
    for claimed in steps:
        step = _made_again(program, version, claimed)
        if step is None:
            return None
        texts = list(version.texts)
        texts[step.piece] = splices.apply(texts[step.piece], step.splices)
        version = Version(tuple(texts), (), (*version.steps, step), version)
    return version


def _made_again(program: Program, version: Version, claimed: EditStep) -> EditStep | None:
    if claimed.piece not in range(len(program.pieces)):
        return None
    piece = program.pieces[claimed.piece]
    if not program.may_edit(piece):
        return None
    # What the variables were seen to hold stays the child's word: it only chooses among the rules' edits.
    surroundings = replace(claimed.surroundings, functions=program.functions(piece), constants=program.constants(piece))
    try:
        code = EditScope(version.texts[claimed.piece], surroundings)
        for rule, edit in edits_of(code, program.given, only=claimed.rule):
            if edit.splices == claimed.splices:
                return versions.step_of(claimed.piece, code, rule, edit)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return None
