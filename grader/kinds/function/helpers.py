"""Finds the rest of the student's code that an exercise runs, since the fault may lie there."""

import ast
from collections.abc import Collection

from grader.diagnosis.repair import pieces
from grader.diagnosis.student_code import reached
from grader.results import excerpts
from grader.results.model import Excerpt
from grader.sandbox.wire import Place
from grader.submission import outline
from grader.submission.model import Submission

MAX_HELPERS = 8


def helpers_of(submission: Submission, names: list[str], others: Collection[str], shown: Excerpt) -> list[Excerpt]:
    """What `names` need beside the lines `shown`. The `others` are shown with their own exercises."""
    waiting = [piece for piece in reached(submission, names) if _is_own_code(piece, others)]
    wanted = set(names)
    found: list[Excerpt] = []
    while len(found) < MAX_HELPERS:
        needed = [piece for piece in waiting if wanted & piece.names.scope.bound]
        if not needed:
            break
        for piece in needed:
            waiting.remove(piece)
            wanted |= outline.words(piece.text)
            start = Place(piece.source.file, piece.lines[0], piece.source.cell)
            last = piece.lines[-1]
            if not _is_within(start, last, shown) and (excerpt := excerpts.lines_from(submission, start, last)):
                found.append(excerpt)
    return found[:MAX_HELPERS]


def _is_own_code(piece: pieces.CodePiece, others: Collection[str]) -> bool:
    is_import = isinstance(piece.statements[0], ast.Import | ast.ImportFrom)
    return not is_import and piece.names.scope.bound.isdisjoint(others)


def _is_within(start: Place, last: int, shown: Excerpt) -> bool:
    """Also if only a part of it is shown, as the rest is then too long."""
    same_cell = (start.file, start.cell) == (shown.start.file, shown.start.cell)
    return same_cell and shown.start.line <= last and start.line < shown.start.line + len(shown.lines)
