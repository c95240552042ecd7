"""An exercise with no inputs has one answer, which is kept from students as a written one is."""

from msgspec.structs import replace

from grader.key.model import Key
from grader.kinds.function import explain, remarks
from grader.kinds.function.diagnose import about_plot, nearest_difference
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.results import excerpts
from grader.results.model import ExerciseResult, ShownTable, points
from grader.sandbox.wire import PRINT_LIMIT, heading_in
from grader.submission.model import Submission
from grader.values.compare import plot_mismatch
from grader.values.difference import Difference, PathStep, describe, describe_given
from grader.values.model import Frame, Plot, Series, Table, Value
from grader.values.parts import walk
from grader.values.show import kind_of


def judge_unshared(key: Key, exercise: FunctionKey, submission: Submission, seen: Observation) -> ExerciseResult:
    """In a handout that lacks the answer: code that gives any value is pending."""
    nothing = ExerciseResult(id=exercise.id, status="error", score=0, max_score=points(exercise.points))
    if absence := explain.absence(key, exercise, submission, seen):
        status, message, place = absence
        return replace(nothing, status=status, message=message, source=place and excerpts.around(submission, place))
    outcomes = seen.outcomes[exercise.id]
    for index, outcome in enumerate(outcomes):
        failure = outcome.failure
        if failure is None or (failure.cause == "exception" and outcome.value):  # the exercise lists it in `raises`
            continue
        if failure.cause == "shape":
            message = _wrong_shape(exercise)
        else:
            message = explain.failure(key, exercise, submission, seen, index)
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
    failure, answers = outcome.failure, exercise.cases[result.example.case].accepted
    if result.mistakes or result.carried:
        message = result.message
    elif said := remarks.remark_on(exercise, result.example.case, outcome):
        message = said.verdict
    elif failure and failure.cause != "shape":
        message = result.message
    elif failure:
        message = _wrong_shape(exercise)
    elif isinstance(outcome.value, Plot) and isinstance(answers[0], Plot):
        message = _about_figure(exercise, outcome.value, answers[0], seen)
    elif remark := _about_table(exercise, outcome.value, answers, result.your_table):
        message = f"{explain.subject(exercise)} {remark}."
    else:
        got = result.example.got[:200].replace("`", "'")
        message = f"{explain.subject(exercise)} gives `{got}`, which is not the right answer."
    return replace(result, example=None, expected_table=None, message=message)


def _about_table(exercise: FunctionKey, got: Value, answers: list[Value], shown: ShownTable | None) -> str | None:
    """What is wrong with a table. It names only labels and values that are the student's own."""
    found = nearest_difference(exercise, got, answers)
    if found is None or not any(isinstance(part, Table) for value in (got, *answers) for part in walk(value)):
        return None
    match found:
        case Difference("order"):
            return "gives the right values, and only their order differs"
        case Difference("unlabelled"):
            return "gives values without their labels"
        case Difference("unmatched") if shown and shown.column and shown.header[shown.column]:
            return f"gives wrong values in the column `{shown.header[shown.column]}`"
        case Difference("extra"):
            return describe(found)
        case Difference("missing", path=(*_, PathStep(part))):
            return f"lacks a {'row' if part == 'label' else part} that it should have, or has it under another name"
        case Difference("value", path=(_, *_)):
            return f"{describe_given(found)}, which is not the right value"
        case Difference("shape", Series() | Frame() as given, Series() | Frame() as wanted) if type(given) is type(
            wanted
        ):
            spare = given.index.length - wanted.index.length
            return f"has too {'many' if spare > 0 else 'few'} rows" if spare else "has the wrong number of columns"
    return f"gives {kind_of(got)}, which is not the right answer" if isinstance(got, Table) else None


def _about_figure(exercise: FunctionKey, got: Plot, want: Plot, seen: Observation) -> str:
    heading = heading_in(exercise.functions[0])
    definition = seen.loaded.definitions.get(exercise.functions[0])
    if heading and definition and definition.place is None:
        return f"None of your plots is the one asked for. Put it under `{heading}`, to be told what differs."
    found = plot_mismatch(got, want, exercise.comparison)
    return about_plot(exercise, got, found.discreet if found else "is not right")


def _wrong_shape(exercise: FunctionKey) -> str:
    return f"{explain.subject(exercise)} gives the wrong shape of answer. Read again what the exercise asks for."
