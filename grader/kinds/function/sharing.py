"""Finds from the student's own code which earlier faults an exercise may carry."""

from collections.abc import Mapping
from itertools import takewhile

from msgspec.structs import replace

from grader.diagnosis.student_code import definitions_reached
from grader.key.model import Key
from grader.kinds.function.key import FunctionKey
from grader.results.model import ExerciseResult
from grader.submission.model import Submission


def with_inferred_uses(
    exercise: FunctionKey, submission: Submission, earlier: Mapping[str, ExerciseResult]
) -> FunctionKey:
    """It also uses the earlier functions that the student's code calls.

    Where the reference does not call one, a call of it may be the whole of this exercise. Lending it
    would then give points for nothing, so the student's own version must be mostly right.
    """
    called = definitions_reached(submission, exercise.routine.names)
    inferred = {
        name: owner
        for name, owner in exercise.may_use.items()
        if name in called and owner in earlier and (name in exercise.reference_calls or _is_close(earlier[owner]))
    }
    return replace(exercise, uses=inferred | exercise.uses)


def without_shared_mistake(
    key: Key, exercise: FunctionKey, submission: Submission, own: ExerciseResult, earlier: Mapping[str, ExerciseResult]
) -> ExerciseResult:
    """Its named mistakes are not charged again if an exercise that runs the same code was charged for them."""
    before = takewhile(lambda other: other.id != exercise.id, key.exercises)
    results = [(other, earlier[other.id]) for other in before if isinstance(other, FunctionKey) and other.id in earlier]
    right = {name for other, result in results if result.status == "passed" for name in other.functions}
    suspects = definitions_reached(submission, exercise.routine.names) - right.difference(exercise.functions)
    for other, result in results:
        if other.file != exercise.file or not set(own.mistakes) <= set(result.mistakes):
            continue
        if suspects & definitions_reached(submission, other.routine.names):
            return ExerciseResult(
                id=own.id,
                status="passed",
                score=own.max_score,
                max_score=own.max_score,
                carried=[other.id],
                message=f"This shares code with “{other.title}”, whose mistake is not charged again here.",
                groups=[replace(group, passed=True) for group in own.groups],
                printed=own.printed,
            )
    return own


def _is_close(result: ExerciseResult) -> bool:
    return bool(result.mistakes) or (not result.carried and 2 * (result.score or 0) >= result.max_score)
