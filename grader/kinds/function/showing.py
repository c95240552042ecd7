"""What a report shows of a wrong answer beside words: its table or its picture, and a variable's cell."""

from msgspec.structs import replace

from grader.kinds.function.diagnose import nearest_difference
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.results import excerpts
from grader.results.model import Excerpt, ExerciseResult
from grader.sandbox.wire import Place
from grader.submission import outline
from grader.submission.model import Submission
from grader.values.model import Plot, Table
from grader.values.parts import walk


def with_exhibits(
    exercise: FunctionKey, result: ExerciseResult, seen: Observation, observer: Observer
) -> ExerciseResult:
    """They are of the example's case, so a result without one costs nothing."""
    example = result.example
    if example is None:
        return result
    result = replace(result, source=result.source or _where_set(exercise, observer.attempt.submission))
    case = exercise.cases[example.case]
    got = seen.outcomes[exercise.id][example.case].output
    if isinstance(got, Plot) and got.panels:
        from grader.kinds.pictures import picture_of

        return replace(result, picture=picture_of(observer.set_aside(), exercise.routine, case.inputs))
    has_table = any(isinstance(part, Table) for value in (got, *case.accepted[:1]) for part in walk(value))
    if has_table and (found := nearest_difference(exercise, got, case.accepted[:1])):
        from grader.results.tables import shown_tables

        yours, expected = shown_tables(got, case.accepted[0], found)
        return replace(result, your_table=yours, expected_table=expected)
    return result


def _where_set(exercise: FunctionKey, submission: Submission) -> Excerpt | None:
    """The cell of a notebook that sets the variable, if just one does."""
    main = submission.main or ""
    cells = [cell for cell in submission.modules[main] if outline.assigns(cell.text, exercise.functions[0])]
    if len(cells) != 1 or cells[0].number is None:
        return None
    return excerpts.of_cell(submission, Place(main, 1, cells[0].number))
