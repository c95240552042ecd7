"""The kind `suite`: code that is judged by an instructor's own pytest, unittest or doctest files."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from grader.key.model import Key
from grader.kinds.attempts import Attempt
from grader.kinds.base import Judged, Kind, Verifying, by_file
from grader.kinds.suite.grade import grade_suites
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.runner import SuiteRunner

if TYPE_CHECKING:
    from grader.key.build import Building
    from grader.kinds.suite.spec import SuiteExercise
    from grader.results.findings import Review
    from grader.spec.checks import Checking
    from grader.spec.model import Assignment


class SuiteKind(Kind["SuiteExercise", SuiteKey]):
    key_record = SuiteKey

    def __init__(self) -> None:
        self._runner = SuiteRunner()

    @property
    def spec_record(self) -> type[SuiteExercise]:
        from grader.kinds.suite.spec import SuiteExercise

        return SuiteExercise

    def check(self, spec: SuiteExercise, checking: Checking) -> None:
        from grader.kinds.suite.spec import check_suite

        check_suite(spec, checking)

    def build(self, spec: SuiteExercise, building: Building) -> SuiteKey:
        from grader.kinds.suite.build import build_suite

        return build_suite(spec, building, self._runner)

    def public(self, exercise: SuiteKey, key: Key) -> SuiteKey:
        from grader.kinds.suite.hiding import public_suite

        return public_suite(exercise)

    def starter(self, exercises: list[SuiteKey], assignment: Assignment) -> dict[str, str]:
        from grader.kinds.suite.starter import blank_file, blank_package

        files = {file: blank_file(assignment, own) for file, own in by_file(exercises).items()}
        return blank_package(assignment, exercises) | files

    def grade(self, exercises: list[SuiteKey], attempt: Attempt) -> Judged:
        return grade_suites(exercises, attempt, self._runner)

    def verify(self, exercises: list[SuiteKey], verifying: Verifying) -> Review:
        from grader.kinds.suite.verify.review import review

        with closing(self._runner):
            return review(exercises, verifying, self._runner)

    def close(self) -> None:
        self._runner.close()
