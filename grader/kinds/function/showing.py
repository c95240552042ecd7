"""What a report shows of a wrong answer beside words: its table, or its picture."""

from msgspec.structs import replace

from grader.kinds.function.diagnose import nearest_difference
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.results.model import ExerciseResult
from grader.values.model import Plot, Table
from grader.values.parts import walk


def with_exhibits(
    exercise: FunctionKey, result: ExerciseResult, seen: Observation, observer: Observer
) -> ExerciseResult:
    """They are of the example's case, so a result without one costs nothing."""
    if result.example is None:
        return result
    case = exercise.cases[result.example.case]
    got = seen.outcomes[exercise.id][result.example.case].output
    if isinstance(got, Plot) and got.panels:
        from grader.kinds.pictures import picture_of

        return replace(result, picture=picture_of(observer.set_aside(), exercise.routine, case.inputs))
    has_table = any(isinstance(part, Table) for value in (got, *case.accepted[:1]) for part in walk(value))
    if has_table and (found := nearest_difference(exercise, got, case.accepted[:1])):
        from grader.results.tables import shown_tables

        yours, expected = shown_tables(got, case.accepted[0], found)
        return replace(result, your_table=yours, expected_table=expected)
    return result
