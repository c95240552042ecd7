"""Finds the code that a person is to read. Comments and layout are part of it, as they may be what is judged."""

from grader.kinds.review.cells import lines_of
from grader.kinds.review.found import WAITS, FoundAnswer, stand_in
from grader.results.excerpts import code_behind
from grader.results.model import ToJudge
from grader.submission import outline
from grader.submission.model import Submission


def find_code(names: list[str], submission: Submission, starter: str) -> FoundAnswer:
    """`starter` is all the code that the student was given."""
    excerpts = code_behind(names, submission.modules)
    lines = [line.rstrip() for excerpt in excerpts for line in excerpt.lines]
    statements = _statements(names, "\n".join(lines))
    is_begun = not set(statements) <= set(outline.blocks(starter))
    # Where the starter's code works, the exercise may be to document it.
    is_annotated = bool(statements) and not set(lines_of("\n".join(lines))) <= set(lines_of(starter))
    if not is_begun and not is_annotated:
        return FoundAnswer(submission.no_code or "No code of your own yet.")
    return FoundAnswer(WAITS, ToJudge(code=excerpts), stand_in("code", lines))


def _statements(names: list[str], code: str) -> list[str]:
    """Those that do something and define `names`; all, if one is absent and so may have another name."""
    blocks = outline.blocks(code)
    if names and {name for block in blocks for name in outline.defined(block)}.issuperset(names):
        blocks = [block for block in blocks if not set(names).isdisjoint(outline.defined(block))]
    return [block for block in blocks if block and not _is_scaffolding(block)]


def _is_scaffolding(block: str) -> bool:
    return block.startswith(("import ", "from ")) or outline.is_stub(block) or outline.is_placeholder(block)
