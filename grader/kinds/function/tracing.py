"""Runs the case that a report shows once more, to tell which of the student's lines ran and what each changed."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.diagnosis.student_code import may_vary
from grader.kinds.function.choice import case_to_show
from grader.kinds.function.helpers import helpers_of
from grader.kinds.function.judge import wrong_outputs
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer, Step
from grader.kinds.function.replaying import as_given, may_be_tidied, with_calls_before
from grader.results import excerpts
from grader.results.model import ExerciseResult
from grader.sandbox.wire import Outcome
from grader.submission.model import Submission
from grader.values.model import Checked, encode

_TRACED = ("exception", "shape", "changed", "timeout")


def likely_shown(
    submission: Submission, exercises: Sequence[FunctionKey], outcomes: dict[str, list[Outcome]]
) -> list[Step]:
    """Going by the practice cases. To trace these before a child has had hidden inputs spares a new one."""
    failing: set[str] = set()
    steps = []
    for exercise in exercises:
        if exercise.routine.check or exercise.has_one_answer:  # the first outcome is not yet the one that is judged
            continue
        own = outcomes[exercise.id]
        wrong = [index for index in wrong_outputs(exercise, own) if not exercise.cases[index].hidden]
        if (index := case_to_show(exercise, own, wrong, named=None)) is None:
            continue
        may_carry = not failing.isdisjoint(exercise.builds_on)
        failing.add(exercise.id)
        if not may_carry and _can_be_traced(exercise, own[index]) and not may_vary(submission, exercise.routine.names):
            steps.append((_stepping_over(exercise, exercises), index))
    return steps


def traced(
    exercises: Sequence[FunctionKey],
    results: Sequence[ExerciseResult],
    submission: Submission,
    observer: Observer,
    seen: Observation,
) -> list[ExerciseResult]:
    """With the search off there is no trace, and only code that may vary is run again."""
    is_traced = observer.attempt.key.search
    asked = {name for exercise in exercises for name in exercise.functions}
    shown = {}
    for exercise, result in zip(exercises, results, strict=True):
        if result.example and not result.example.hidden and result.status != "passed":
            index = result.example.case
            if _can_be_traced(exercise, seen.outcomes[exercise.id][index]):
                shown[exercise.id] = _stepping_over(exercise, exercises), index
    again = _run_again(shown, observer, seen) if shown else {}
    told = []
    for exercise, result in zip(exercises, results, strict=True):
        if result.source and result.status not in ("passed", "missing"):
            others = asked.difference(exercise.functions)
            result = replace(result, helpers=helpers_of(submission, exercise.functions, others, result.source))
        if result.example and exercise.id in again:
            first = seen.outcomes[exercise.id][result.example.case]
            if _tells_of(again[exercise.id], first):
                if is_traced:
                    result = replace(result, steps=excerpts.steps(submission, again[exercise.id].steps))
                if may_be_tidied(exercise, first):
                    result = as_given(exercise, result, observer)
            elif _can_be_compared(exercise, first):
                result = with_calls_before(exercise, result, observer)
        told.append(result)
    return told


def _can_be_traced(exercise: FunctionKey, outcome: Outcome) -> bool:
    return not exercise.routine.plot and (outcome.failure is None or outcome.failure.cause in _TRACED)


def _stepping_over(exercise: FunctionKey, every: Sequence[FunctionKey]) -> FunctionKey:
    others = {name for each in every for name in each.functions}.difference(exercise.functions)
    return replace(exercise, routine=replace(exercise.routine, stepped_over=sorted(others)))


def _run_again(shown: dict[str, Step], observer: Observer, seen: Observation) -> dict[str, Outcome]:
    """What the case shown gives when it is run again, by exercise."""
    if all((name, index) in seen.traces for name, (_, index) in shown.items()):
        return {name: seen.traces[name, index] for name, (_, index) in shown.items()}
    attempt = observer.attempt
    names = [name for exercise, _ in shown.values() for name in exercise.routine.names]
    if attempt.key.search or may_vary(attempt.submission, names):
        return dict(zip(shown, observer.replay(list(shown.values()), traced=True), strict=False))
    return {name: seen.outcomes[name][index] for name, (_, index) in shown.items()}


def _can_be_compared(exercise: FunctionKey, first: Outcome) -> bool:
    """Whether a second run that gives something else shows that the code keeps state."""
    ran_out = first.failure is not None and first.failure.cause == "timeout"
    return not (ran_out or exercise.has_one_answer or exercise.routine.check or exercise.routine.plot)


def _tells_of(again: Outcome, first: Outcome) -> bool:
    """Code that keeps state between calls may do something else this time."""
    was_cut = bool(again.steps) and again.steps[-1].place is None
    given = first.value.answer if isinstance(first.value, Checked) else first.output
    return was_cut or again.output == given or encode(again.output) == encode(given)  # as with nan
