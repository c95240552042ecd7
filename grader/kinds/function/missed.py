"""Finds a fault that an earlier function's own cases missed, by lending the reference's in its place."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.diagnosis.student_code import names_mentioned
from grader.key.model import Key
from grader.kinds.attempts import Attempt
from grader.kinds.function import explain
from grader.kinds.function.judge import faulty_among, wrong_outputs
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.lending import lent_of, lent_run
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.results.model import ExerciseResult


def with_missed_fault(
    exercise: FunctionKey,
    own: ExerciseResult,
    observer: Observer,
    seen: Observation,
    earlier: Mapping[str, ExerciseResult],
) -> ExerciseResult:
    """This exercise is charged for it. It has the function under `fix_first`, so later ones are lent that.

    A notebook is not run again for the sake of one variable.
    """
    key = observer.attempt.key
    if exercise.has_one_answer or not key.lendable:
        return own

    faulty = faulty_among(earlier, exercise)

    def passes_with(exercise_ids: list[str]) -> bool:
        again = lent_run(observer, exercise, lent_of(key, exercise, seen, faulty + exercise_ids))
        return not wrong_outputs(exercise, again.outcomes[exercise.id])

    builds_on = [each for each in earlier.values() if each.id in exercise.uses.values()]
    passed = [each.id for each in builds_on if each.status == "passed" and each.id not in faulty]
    if not passed or not (key.search or _may_move_a_score(exercise, observer.attempt, passed)):
        return own
    if not passes_with(passed):
        return own
    enough_alone = ([each] for each in passed if len(passed) > 1 and passes_with([each]))
    at_fault = next(enough_alone, passed)
    message = f"{own.message} {explain.missed(exercise, faulty + at_fault)}"
    return replace(own, fix_first=own.fix_first + at_fault, message=message)


def _may_move_a_score(exercise: FunctionKey, attempt: Attempt, passed: list[str]) -> bool:
    """Whether one of them is void, or a later exercise runs its code other than through this one."""
    exercises = attempt.key.exercises
    if any(each.void for each in exercises if each.id in passed):
        return True
    place = [each.id for each in exercises].index(exercise.id)
    later = {name for each in exercises[place + 1 :] if isinstance(each, FunctionKey) for name in each.routine.names}
    mentioned = later | names_mentioned(attempt.submission, later, apart_from=exercise.functions)
    return any(name in mentioned for name, owner in exercise.uses.items() if owner in passed)


def void_as_failed(key: Key, at_fault: list[str], earlier: Mapping[str, ExerciseResult]) -> dict[str, ExerciseResult]:
    """A void exercise's fault costs nothing later, whether or not its own cases showed it."""
    void = [earlier[each.id] for each in key.exercises if each.void and each.id in at_fault]
    return {each.id: replace(each, status="failed") for each in void if each.status == "passed"}
