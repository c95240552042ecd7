"""An exercise with no inputs has one answer, which is kept from students as a written one is."""

from msgspec.structs import replace

from grader.key.model import Key
from grader.kinds.function import explain
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.results import excerpts
from grader.results.model import ExerciseResult, points
from grader.sandbox.wire import PRINT_LIMIT
from grader.submission.model import Submission
from grader.values.compare import difference
from grader.values.difference import Difference
from grader.values.model import Frame, Series, Value


def judge_unshared(key: Key, exercise: FunctionKey, submission: Submission, seen: Observation) -> ExerciseResult:
    """In a handout that lacks the answer: code that gives any value is pending."""
    nothing = ExerciseResult(id=exercise.id, status="error", score=0, max_score=points(exercise.points))
    if absence := explain.absence(key, exercise, submission, seen):
        status, message, place = absence
        return replace(nothing, status=status, message=message, source=place and excerpts.around(submission, place))
    outcomes = seen.outcomes[exercise.id]
    for outcome in outcomes:
        failure = outcome.failure
        if failure is None or (failure.cause == "exception" and outcome.value):  # the exercise lists it in `raises`
            continue
        message = _wrong_shape(exercise) if failure.cause == "shape" else explain.failure(key, exercise, failure, seen)
        where = excerpts.of_definition(submission, seen.loaded, exercise.functions, failure)
        return replace(nothing, message=message, source=where, printed=outcome.printed)
    so_far = "It gives an answer" if outcomes else "It is written"
    message = f"{so_far}. Whether that is right is checked when you hand it in."
    printed = "".join(outcome.printed for outcome in outcomes)[:PRINT_LIMIT]
    return replace(nothing, status="pending", pending=nothing.max_score, message=message, printed=printed)


def without_answer(exercise: FunctionKey, result: ExerciseResult, seen: Observation) -> ExerciseResult:
    """No example, and so no figure, and no message that was made by comparing with the answer."""
    if result.example is None:
        return result
    outcome = seen.outcomes[exercise.id][result.example.case]
    failure = outcome.failure
    if result.mistakes or result.carried or (failure and failure.cause != "shape"):
        message = result.message
    elif failure:
        message = _wrong_shape(exercise)
    elif remark := _about_labels(exercise, outcome.value, exercise.cases[result.example.case].accepted):
        message = f"{explain.subject(exercise)} {remark}."
    else:
        got = result.example.got[:200].replace("`", "'")
        message = f"{explain.subject(exercise)} gives `{got}`, which is not the right answer."
    return replace(result, example=None, message=message)


def _about_labels(exercise: FunctionKey, got: Value, answers: list[Value]) -> str | None:
    """What is wrong with a table, where that gives away none of its labels or values."""
    for answer in answers:
        match difference(got, answer, exercise.comparison):
            case Difference("order", want=Series() | Frame()):
                return "gives the right values, and only their order differs"
            case Difference("unlabelled"):
                return "gives values without their labels"
    return None


def _wrong_shape(exercise: FunctionKey) -> str:
    return f"{explain.subject(exercise)} gives the wrong shape of answer. Read again what the exercise asks for."
