"""The control run: before anyone is graded, the reference must earn every point in the students' sandbox."""

import os
from collections.abc import Callable

from grader.disk import keep
from grader.errors import ControlFailed
from grader.key.model import Key
from grader.results.model import ExerciseResult, Result
from grader.sandbox.environment import memo_path
from grader.submission.model import Submission


def run_control(key: Key, grade: Callable[[Submission], Result], sandbox: object) -> None:
    """Raises ControlFailed. A pass is remembered for the same key, environment and `repr(sandbox)`."""
    if key.reference is None:
        return
    passed = memo_path("controls", key.id, key.version, key.secret, sandbox)
    if os.path.exists(passed):
        return
    result = grade(key.reference)
    lost = [each for each in result.exercises if each.score is None or each.score + each.pending < each.max_score]
    if lost:
        raise ControlFailed(_explain(result, lost))
    keep(passed, b"")


def _explain(result: Result, lost: list[ExerciseResult]) -> str:
    from grader.report.terminal import printable

    lines = [
        "the reference loses points in the sandbox that students get, so no one is graded.",
        *(f"  {each.id}: {each.score or 0:g} of {each.max_score:g}. {each.message}" for each in lost),
        *(f"  {note.message}" for note in result.notes),
        f"The fault is this machine's or the assignment's (confinement: {result.confinement}). "
        "Check its `packages`, `files` and `limits`; `grader verify` says more.",
    ]
    return "\n".join(map(printable, lines))
