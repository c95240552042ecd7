"""Grades one program exercise: runs it in the sandbox, then has what was seen judged."""

from grader.kinds.attempts import Attempt
from grader.kinds.groups import group_results, with_hidden_groups_pending
from grader.kinds.program.judge import judge, judge_unshared
from grader.kinds.program.key import ProgramKey
from grader.kinds.program.observe import observe
from grader.results.model import ExerciseResult, points
from grader.submission.locate import is_begun


def grade_program(exercise: ProgramKey, attempt: Attempt) -> ExerciseResult:
    submission = attempt.submission
    if submission.main is None:
        return _not_run(exercise, submission.problem or submission.no_code, is_error=bool(submission.problem))
    cells = submission.modules[submission.main]
    if not is_begun(cells, ""):
        return _not_run(exercise, f"`{exercise.file}` has no code yet.")
    seen = observe(exercise, attempt)
    attempt.pool.learn(attempt.load.preload, attempt.load.preload)
    if any(case.right is None for case in exercise.cases):
        return judge_unshared(exercise, attempt, seen[0])
    return with_hidden_groups_pending(exercise.cases, exercise.groups, judge(exercise, attempt, seen))


def _not_run(exercise: ProgramKey, message: str, is_error: bool = False) -> ExerciseResult:
    return ExerciseResult(
        id=exercise.id,
        status="error" if is_error else "missing",
        score=0,
        max_score=points(exercise.points),
        message=message,
        groups=group_results(exercise.cases, exercise.groups, range(len(exercise.cases))),
    )
