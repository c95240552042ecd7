"""Runs the case that a report shows once more, to tell which of the student's lines ran and what each changed."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.results import excerpts
from grader.results.model import ExerciseResult
from grader.sandbox.wire import Outcome
from grader.submission.model import Submission
from grader.values.model import Checked, encode

_TRACED = ("exception", "shape", "changed", "timeout")


def traced(
    exercises: Sequence[FunctionKey],
    results: Sequence[ExerciseResult],
    submission: Submission,
    observer: Observer,
    seen: Observation,
) -> list[ExerciseResult]:
    asked = {name for exercise in exercises for name in exercise.functions}
    shown = {}
    for exercise, result in zip(exercises, results, strict=True):
        if result.example and not result.example.hidden and result.status != "passed" and not exercise.routine.plot:
            failure = seen.outcomes[exercise.id][result.example.case].failure
            if failure is None or failure.cause in _TRACED:
                routine = replace(exercise.routine, stepped_over=sorted(asked.difference(exercise.functions)))
                shown[exercise.id] = replace(exercise, routine=routine), result.example.case
    outcomes = observer.trace(list(shown.values())) if shown else []
    steps = {
        exercise.id: excerpts.steps(submission, outcome.steps)
        for (exercise, index), outcome in zip(shown.values(), outcomes, strict=False)
        if _tells_of(outcome, seen.outcomes[exercise.id][index])
    }
    return [replace(result, steps=steps[result.id]) if result.id in steps else result for result in results]


def _tells_of(again: Outcome, first: Outcome) -> bool:
    """Code that keeps state between calls may do something else this time."""
    was_cut = bool(again.steps) and again.steps[-1].place is None
    given = first.value.answer if isinstance(first.value, Checked) else first.output
    return was_cut or again.output == given or encode(again.output) == encode(given)  # as with nan
