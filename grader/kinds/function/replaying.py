"""Makes the case that a report shows give, when it is pasted, what the report says."""

from msgspec.structs import replace

from grader.kinds.function.example import code_of, example_of
from grader.kinds.function.explain import subject
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observe import Observer
from grader.results.model import ExerciseResult
from grader.sandbox.wire import Outcome
from grader.values.compare import among
from grader.values.model import Dict
from grader.values.show import kind_of

LONGEST_CALLS = 2_000  # characters
_KEEPS_STATE = (
    "It keeps something from one call to the next, such as a list or dict that is a default argument, "
    "or a variable outside the function."
)


def with_calls_before(exercise: FunctionKey, result: ExerciseResult, observer: Observer) -> ExerciseResult:
    """For code that gave something else on the case shown when that was run again."""
    assert result.example
    index = result.example.case
    alone = _last_outcome(exercise, [index], observer)
    if alone is None:
        return result
    if not _is_right(exercise, index, alone):
        example = example_of(exercise, index, alone)
        if example.got == result.example.got:
            return result
        message = f"{subject(exercise)} is wrong on the case below, and gives another answer to it at other times."
        return replace(result, example=example, message=result.message if result.mistakes else message)
    before = [other for other in range(index) if not exercise.cases[other].hidden]
    for calls in ([index, index], [*before[-1:], index], [*before, index]):
        code = _code_of_calls(exercise, calls)
        outcome = _last_outcome(exercise, calls, observer) if len(calls) > 1 and len(code) < LONGEST_CALLS else None
        if outcome and not _is_right(exercise, index, outcome):
            message = (
                f"{subject(exercise)} is right on the last call below when it comes first, but not after the rest."
            )
            example = replace(example_of(exercise, index, outcome), code=code)
            return replace(result, example=example, message=f"{message} {_KEEPS_STATE}")
    message = (
        f"{subject(exercise)} is right on the case below if that is its first call, but was wrong on it after "
        "other calls. Its answer must depend on its arguments alone."
    )
    return replace(result, message=message)


def may_be_tidied(exercise: FunctionKey, outcome: Outcome) -> bool:
    """To ask again takes a new child, so a flat answer is believed if `read` leaves the reference's alone."""
    if exercise.routine.read is None or exercise.routine.check or exercise.answer_kind or outcome.failure:
        return False
    return exercise.is_read or isinstance(outcome.value, Dict)


def as_given(exercise: FunctionKey, result: ExerciseResult, observer: Observer) -> ExerciseResult:
    """Where `read` tidies an answer, the student is shown theirs as their code gave it."""
    assert result.example
    index = result.example.case
    unread = replace(exercise, routine=replace(exercise.routine, read=None))
    outcome = _last_outcome(unread, [index], observer)
    if outcome is None or outcome.failure or kind_of(outcome.value) != kind_of(exercise.cases[index].accepted[0]):
        return result
    own = example_of(exercise, index, outcome)
    return replace(result, example=replace(result.example, got=own.got, value=own.value, note=""))


def _last_outcome(exercise: FunctionKey, calls: list[int], observer: Observer) -> Outcome | None:
    outcomes = observer.replay([(exercise, index) for index in calls])
    return outcomes[-1] if len(outcomes) == len(calls) else None


def _is_right(exercise: FunctionKey, index: int, outcome: Outcome) -> bool:
    return among(outcome.output, exercise.cases[index].accepted, exercise.comparison)


def _code_of_calls(exercise: FunctionKey, calls: list[int]) -> str:
    lines = [line for index in calls for line in code_of(exercise, exercise.cases[index]).split("\n")]
    imports = dict.fromkeys(line for line in lines if line.startswith(("import ", "from ")))
    return "\n".join([*imports, *(line for line in lines if line not in imports)])
