"""A version of the student's program: their text after some edits, and how to tell them of it."""

from bisect import bisect_right
from collections.abc import Sequence
from types import CodeType

from msgspec import Struct
from msgspec.structs import replace

from grader.diagnosis.repair import splices
from grader.diagnosis.repair.edits.code import Edit
from grader.diagnosis.repair.edits.scope import EditScope
from grader.diagnosis.repair.pieces import CodePiece
from grader.diagnosis.repair.records import EditStep, Proposal
from grader.diagnosis.repair.sources import Change, Source
from grader.diagnosis.repair.splices import Splice, line_starts


class Version(Struct, frozen=True):
    texts: tuple[str, ...]  # of each piece
    codes: tuple[CodeType, ...]
    steps: tuple[EditStep, ...] = ()
    parent: "Version | None" = None


def step_of(piece: int, code: EditScope, rule: str, edit: Edit) -> EditStep:
    start = code.span(edit.place)[0]
    last_line = code.lines(edit.place)[-1]
    shown = (start, max(start, code.starts[last_line - 1]))
    return EditStep(piece, edit.splices, shown, edit.phrase, rule, code.surroundings)


def without_step(version: Version, dropped: int) -> list[EditStep] | None:
    """The other steps, as they would be had that one never been made. None if they build on it."""
    before = ancestor(version, dropped)
    step = version.steps[dropped]
    undoing: Sequence[Splice] | None = splices.inverse(before.texts[step.piece], step.splices)
    kept = list(version.steps[:dropped])
    for later in version.steps[dropped + 1 :]:
        if later.piece != step.piece:
            kept.append(later)
            continue
        moved = splices.rebase(later.splices, undoing) if undoing else None
        if moved is None or undoing is None:
            return None
        first, last = (splices.carry(offset, undoing) for offset in later.shown)
        kept.append(replace(later, splices=moved, shown=(first, last)))
        undoing = splices.rebase(undoing, later.splices)
    return kept


def ancestor(version: Version, steps: int) -> Version:
    while len(version.steps) > steps and version.parent:
        version = version.parent
    return version


def proposal(version: Version, pieces: Sequence[CodePiece], complete: bool = True) -> Proposal:
    return Proposal(version.steps, _changes(version, pieces), _mended_sources(version, pieces), complete)


def _changes(version: Version, pieces: Sequence[CodePiece]) -> tuple[Change, ...]:
    """Each step, placed in the text as it was handed in."""
    found = []
    for number, step in enumerate(version.steps):
        offsets = list(step.shown)
        for earlier in reversed(range(number)):
            other = version.steps[earlier]
            if other.piece == step.piece:
                undoing = splices.inverse(ancestor(version, earlier).texts[step.piece], other.splices)
                offsets = [splices.carry(offset, undoing) for offset in offsets]
        piece = pieces[step.piece]
        starts = line_starts(piece.source.text)
        first, last = (bisect_right(starts, piece.start + min(each, len(piece.text) - 1)) for each in offsets)
        lines = tuple(range(first, last + 1))
        found.append(Change(piece.source.file, piece.source.cell, lines, step.phrase, step.rule))
    return tuple(found)


def _mended_sources(version: Version, pieces: Sequence[CodePiece]) -> tuple[Source, ...]:
    changed: dict[Source, list[Splice]] = {}
    for piece, text in zip(pieces, version.texts, strict=True):
        if text != piece.text:
            changed.setdefault(piece.source, []).append(Splice(piece.start, piece.start + len(piece.text), text))
    return tuple(replace(source, text=splices.apply(source.text, made)) for source, made in changed.items())
