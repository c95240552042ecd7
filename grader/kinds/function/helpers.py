"""Finds the rest of the student's code that an exercise runs, since the fault may lie there."""

import ast
from collections.abc import Collection

from grader.diagnosis.repair import pieces
from grader.diagnosis.student_code import all_pieces, reached
from grader.results import excerpts
from grader.results.model import Excerpt
from grader.sandbox.wire import Place
from grader.submission import outline
from grader.submission.model import Submission

MAX_HELPERS = 8
# With these, code can keep something where no assignment shows it.
_WAYS_IN = {"vars", "setattr", "getattr", "__dict__", "__import__", "exec", "eval", "open", "os", "sys"}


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


def may_vary(submission: Submission, names: list[str]) -> bool:
    """Whether `names` may answer one call in two ways, as code does that draws lots or keeps something."""
    needed = reached(submission, names)
    return not needed or any("random" in piece.text for piece in needed) or _may_keep_state(needed)


def may_leave_state(submission: Submission) -> bool:
    """Whether running any of it may change what outlasts a new load, such as a package."""
    every = all_pieces(submission)
    return not every or _may_keep_state(every)


def _may_keep_state(code: list[pieces.CodePiece]) -> bool:
    return any(
        pieces.may_keep_state(piece, code) or piece.names.mentioned & _WAYS_IN or "global" in piece.text
        for piece in code
    )


def _is_own_code(piece: pieces.CodePiece, others: Collection[str]) -> bool:
    is_import = isinstance(piece.statements[0], ast.Import | ast.ImportFrom)
    return not is_import and piece.names.scope.bound.isdisjoint(others)


def _is_within(start: Place, last: int, shown: Excerpt) -> bool:
    """Also if only a part of it is shown, as the rest is then too long."""
    same_cell = (start.file, start.cell) == (shown.start.file, shown.start.cell)
    return same_cell and shown.start.line <= last and start.line < shown.start.line + len(shown.lines)
