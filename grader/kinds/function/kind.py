"""The kind `function`: code that is called on cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from grader.key.cases import Case
from grader.key.model import Key
from grader.kinds.base import Judged, Kind, Verifying, by_file
from grader.kinds.function.key import FunctionKey
from grader.results.model import ExerciseResult
from grader.values.model import Checked, NoAnswer, Value

if TYPE_CHECKING:
    from grader.key.build import Building
    from grader.kinds.attempts import Attempt
    from grader.kinds.function.build import Owners
    from grader.kinds.function.spec import FunctionExercise
    from grader.results.findings import Review
    from grader.spec.checks import Checking
    from grader.spec.model import Assignment


class FunctionKind(Kind["FunctionExercise", FunctionKey]):
    key_record = FunctionKey

    def __init__(self) -> None:
        self._owners: dict[str, Owners] = {}  # by file

    @property
    def spec_record(self) -> type[FunctionExercise]:
        from grader.kinds.function.spec import FunctionExercise

        return FunctionExercise

    def check(self, spec: FunctionExercise, checking: Checking) -> None:
        from grader.kinds.function.checks import check_function

        check_function(spec, checking)

    def build(self, spec: FunctionExercise, building: Building) -> FunctionKey:
        from grader.kinds.function.build import build_function

        return build_function(spec, building, self._owners)

    def public(self, exercise: FunctionKey, key: Key) -> FunctionKey:
        cases = [case for case in exercise.cases if not case.hidden]
        check, is_secret = exercise.routine.check, exercise.has_one_answer and not key.share_written_answers
        can_judge = check is not None and (check.function is None or exercise.share_check)
        if is_secret and can_judge:  # the verdict needs no answer of the reference's
            passed: list[Value] = [Checked(NoAnswer("withheld"), True)]
            return replace(exercise, cases=[Case(case.group, False, {}, passed) for case in cases], variants=[])
        if is_secret or (check and not can_judge):
            cases = [Case(case.group, False, exercise.routine.passed_on(case.inputs), accepted=[]) for case in cases]
            return replace(exercise, cases=cases, variants=[], check_source="", check_imports=[])
        variants = []
        for variant in exercise.variants:
            # Practice cases come first, so they keep their indexes.
            wrong = {index: output for index, output in variant.wrong.items() if index < len(cases)}
            if wrong:
                variants.append(replace(variant, wrong=wrong))
        return replace(exercise, cases=cases, variants=variants)

    def starter(self, exercises: list[FunctionKey], assignment: Assignment) -> dict[str, str]:
        from grader.kinds.function.starter import blank_solution

        return {file: blank_solution(assignment, own) for file, own in by_file(exercises).items()}

    def upgrade(self, stored: dict[str, Any]) -> dict[str, Any]:
        from grader.kinds.function.migrate import from_format_1

        return from_format_1(stored)

    def grade(self, exercises: list[FunctionKey], attempt: Attempt) -> Judged:
        from grader.kinds.function.grade import grade_functions

        return grade_functions(exercises, attempt)

    def show(self, exercise: FunctionKey, result: ExerciseResult, key: Key) -> str | None:
        if not exercise.figure or not result.example:
            return None
        from grader.kinds.function.figures import draw

        svg = draw(key, exercise.figure, exercise.cases[result.example.case], result.example)
        return svg and f'<div class="figure">{svg}</div>'

    def verify(self, exercises: list[FunctionKey], verifying: Verifying) -> Review:
        from grader.kinds.function.verify.review import review

        return review([exercise for exercise in exercises if not exercise.void], verifying)
