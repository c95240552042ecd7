"""Finds a fault that an earlier function's own cases missed, by lending the reference's in its place."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from grader.kinds.function import explain
from grader.kinds.function.key import FunctionKey
from grader.results.model import ExerciseResult


def with_missed_fault(
    exercise: FunctionKey,
    own: ExerciseResult,
    earlier: Mapping[str, ExerciseResult],
    passes_with: Callable[[list[str]], bool],
) -> ExerciseResult:
    """This exercise is charged for it. It has the function under `fix_first`, so later ones are lent that.

    `passes_with` runs every case with the functions of those exercises lent.
    """
    passed = [each.id for each in earlier.values() if each.id in exercise.uses.values() and each.status == "passed"]
    if not passed or not passes_with(passed):
        return own
    enough = ([each] for each in passed if [each] == passed or passes_with([each]))
    at_fault = next(enough, passed)
    return replace(own, fix_first=at_fault, message=f"{own.message} {explain.missed(exercise, at_fault)}")
