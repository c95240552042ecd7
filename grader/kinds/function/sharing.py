"""Finds from the student's own code which earlier faults an exercise may carry."""

import math
from collections.abc import Mapping
from itertools import takewhile

from msgspec.structs import replace

from grader.diagnosis.mistakes import alike, matching
from grader.diagnosis.student_code import definitions_reached, names_mentioned
from grader.key.model import Key
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.results.model import ExerciseResult, points, status_of
from grader.submission.model import Submission
from grader.values.model import Value

UNLIKE_SHARE = 1 / 4


def inferred_uses(
    exercise: FunctionKey, submission: Submission, seen: Observation, earlier: Mapping[str, ExerciseResult]
) -> dict[str, str]:
    """The earlier functions that the student's code calls, beyond those that the exercise declares.

    Where the reference does not call one, a call of it may be the whole of this exercise. Lending it
    would then give points for nothing, so the student's own version must be mostly right.
    """
    called = definitions_reached(submission, exercise.routine.names)
    if unloaded := {name for skipped in seen.loaded.skipped for name in skipped.names}:
        called |= unloaded & names_mentioned(submission, exercise.routine.names)
    return {
        name: owner
        for name, owner in exercise.may_use.items()
        if name in called and owner in earlier and (name in exercise.reference_calls or _is_close(earlier[owner]))
    }


def without_shared_mistake(
    key: Key,
    exercise: FunctionKey,
    submission: Submission,
    own: ExerciseResult,
    wrong: dict[int, Value],
    earlier: Mapping[str, ExerciseResult],
) -> ExerciseResult:
    """A mistake is not charged again if an exercise that runs the same code was charged for it."""
    before = takewhile(lambda other: other.id != exercise.id, key.exercises)
    results = [(other, earlier[other.id]) for other in before if isinstance(other, FunctionKey) and other.id in earlier]
    right = {name for other, result in results if result.status == "passed" for name in other.functions}
    suspects = definitions_reached(submission, exercise.routine.names) - right.difference(exercise.functions)
    paid: dict[str, FunctionKey] = {}  # by mistake
    for other, result in results:
        if other.file != exercise.file or not result.mistakes:
            continue
        shared = [mistake for mistake in own.mistakes if mistake in result.mistakes]
        # Where it calls the faulty function itself, lending has given a surer verdict.
        if not own.mistakes and suspects.isdisjoint(other.functions):
            shared = result.mistakes if _mostly_shows(exercise, wrong, result.mistakes) else []
        if shared and suspects & definitions_reached(submission, other.routine.names):
            paid = dict.fromkeys(shared, other) | paid
            if paid.keys() >= set(own.mistakes):
                break
    return _less(key, exercise, own, wrong, paid) if paid else own


def _less(
    key: Key, exercise: FunctionKey, own: ExerciseResult, wrong: dict[int, Value], paid: dict[str, FunctionKey]
) -> ExerciseResult:
    """`own`, with no charge for the mistakes that are `paid` for in those exercises."""
    titles = {other.id: f"“{other.title}”" for other in paid.values()}
    message = f"This shares code with {' and '.join(titles.values())}, whose mistake is not charged again here."
    left = [mistake for mistake in own.mistakes if mistake not in paid]
    if not left:
        return ExerciseResult(
            id=own.id,
            status="passed",
            score=own.max_score,
            max_score=own.max_score,
            carried=list(titles),
            message=message,
            groups=[replace(group, passed=True) for group in own.groups],
            printed=own.printed,
        )
    fitting = [each for each in matching(exercise, wrong) if set(own.mistakes) <= set(each.mistakes)]
    share = min((math.prod(each.shares[mistake] for mistake in left) for each in fitting), default=0)
    score = max(own.score or 0, points(share * own.max_score))
    return replace(
        own,
        status=status_of(score, own.max_score, otherwise=own.status),
        score=score,
        mistakes=left,
        carried=list(dict.fromkeys([*own.carried, *titles])),
        fix_first=[each for each in own.fix_first if each not in titles],
        message=f"{key.titles_of(left)} {message}",
    )


def _mostly_shows(exercise: FunctionKey, wrong: dict[int, Value], charged: list[str]) -> bool:
    """Whether it fails only where those mistakes do, and nearly always as they do.

    A mistake makes ties of its own, which the key does not list and a student may break either way.
    """
    variants = [variant for variant in exercise.variants if set(variant.mistakes) <= set(charged)]
    known = {index: [variant.wrong[index] for variant in variants if index in variant.wrong] for index in wrong}
    unlike = [index for index in wrong if not any(alike(exercise, wrong[index], each) for each in known[index])]
    return all(known.values()) and len(unlike) <= UNLIKE_SHARE * len(wrong)


def _is_close(result: ExerciseResult) -> bool:
    return bool(result.mistakes) or (not result.carried and 2 * (result.score or 0) >= result.max_score)
