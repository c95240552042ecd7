"""Tells a student's own slip from a fault that the author put in the starter, for them to find."""

from collections.abc import Sequence

from grader.diagnosis.repair import pieces
from grader.diagnosis.repair.sources import Change, Module, Source
from grader.diagnosis.repair.stubs import does_work


def is_in_starter(piece: pieces.CodePiece, change: Change, starters: Sequence[str]) -> bool:
    """Whether the change is to a line of working code that the author gave."""
    if not piece.holds(change):
        return False
    line = piece.source.text.split("\n")[change.lines[0] - 1]
    names = piece.names.scope.bound
    given_code = Module(tuple(Source("", text) for text in starters), {}, piece.module.script)
    return any(
        _bare(line) in map(_bare, other.text.split("\n"))
        for other in pieces.split(given_code)
        if does_work(other.statements) and (piece.module.script or names & other.names.scope.bound)
    )


def _bare(line: str) -> str:
    return "".join(line.partition("#")[0].split())
