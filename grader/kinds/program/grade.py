"""Grades one program exercise: runs it in the sandbox, then has what was seen judged."""

from collections.abc import Collection
from functools import partial

import msgspec
from msgspec.structs import replace

from grader.diagnosis.headway import Headway
from grader.kinds.attempts import Attempt
from grader.kinds.groups import group_results, with_hidden_groups_pending
from grader.kinds.leads import Lead, Search
from grader.kinds.program.judge import faults_in, judge, judge_unshared, wrong_outputs
from grader.kinds.program.key import ProgramKey
from grader.kinds.program.observe import observe
from grader.kinds.program.outputs import known_output
from grader.results.model import ExerciseResult, points
from grader.sandbox.wire import Ran
from grader.submission.locate import is_begun

EFFORT = 1 / 6  # a week has many programs, and setting up each run takes time that no step counts


def grade_program(exercise: ProgramKey, attempt: Attempt) -> tuple[ExerciseResult, Lead | None]:
    """The result on the cases that the key has, and a lead for the repair search."""
    submission = attempt.submission
    if submission.main is None:
        return _not_run(exercise, submission.problem or submission.no_code, is_error=bool(submission.problem)), None
    if not is_begun(submission.modules[submission.main], ""):
        return _not_run(exercise, f"`{exercise.file}` has no code yet."), None
    seen = observe(exercise, attempt)
    attempt.pool.learn(attempt.load.preload, attempt.load.preload)
    if exercise.cases and exercise.cases[0].right is None:
        return judge_unshared(exercise, attempt, seen[0]), None
    faults = faults_in(exercise, seen)
    result = judge(exercise, attempt, seen, faults)
    if not attempt.key.search:
        return result, None
    return result, Lead(
        exercise=exercise,
        result=result,
        wrong=wrong_outputs(exercise, seen, faults),
        finish=partial(with_hidden_groups_pending, exercise.cases, exercise.groups),
        names=[],
        script=True,
        regrade=partial(grade_program, exercise),
        search=None if result.status == "passed" or result.mistakes else _search(exercise, seen, faults),
    )


def _search(exercise: ProgramKey, seen: list[Ran], failed: Collection[int]) -> Search | None:
    """A child that is told an exercise's one answer could make it the edit."""
    practice = exercise.without_hidden()
    wrong = [index for index in failed if not exercise.cases[index].hidden]
    if exercise.has_one_answer or not wrong:
        return None
    resembling = [
        variant
        for variant in practice.variants
        if any(known_output(replace(practice, variants=[variant]), i, seen[i]) for i in wrong if not seen[i].failure)
    ]
    # Failing a whole repair, one that leaves a known mistake counts. Code that only raises may hide any.
    variants = practice.variants if all(seen[index].failure for index in wrong) else resembling
    aims = [replace(practice, variants=each) for each in ([[], variants] if variants else [[]])]
    # A program that makes a mistake fails wherever the mistake does. Any other, an edit would have written.
    evident = [variant for variant in resembling if all(index in wrong for index in variant.wrong)]
    return Search(
        service="grader.kinds.program.search",
        aims=[msgspec.msgpack.encode(aim) for aim in aims],
        effort=EFFORT,
        resembles={mistake for variant in evident for mistake in variant.mistakes},
        headway=Headway(exercise, failed),
    )


def _not_run(exercise: ProgramKey, message: str, is_error: bool = False) -> ExerciseResult:
    return ExerciseResult(
        id=exercise.id,
        status="error" if is_error else "missing",
        score=0,
        max_score=points(exercise.points),
        message=message,
        groups=group_results(exercise.cases, exercise.groups, range(len(exercise.cases))),
    )
