"""The kind `program`: a file that is run as `__main__` on cases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.key.model import Key
from grader.kinds.attempts import Attempt
from grader.kinds.base import Judged, Kind, Verifying, by_file
from grader.kinds.groups import with_hidden_groups_pending
from grader.kinds.program.grade import grade_program
from grader.kinds.program.key import ProgramKey
from grader.kinds.starters import comment

if TYPE_CHECKING:
    from grader.key.build import Building
    from grader.kinds.program.build import Builder
    from grader.kinds.program.spec import ProgramExercise
    from grader.results.findings import Review
    from grader.spec.checks import Checking
    from grader.spec.model import Assignment


class ProgramKind(Kind["ProgramExercise", ProgramKey]):
    key_record = ProgramKey

    def __init__(self) -> None:
        self._builder: Builder | None = None

    @property
    def spec_record(self) -> type[ProgramExercise]:
        from grader.kinds.program.spec import ProgramExercise

        return ProgramExercise

    def check(self, spec: ProgramExercise, checking: Checking) -> None:
        from grader.kinds.program.checks import check_program

        check_program(spec, checking)

    def build(self, spec: ProgramExercise, building: Building) -> ProgramKey:
        from grader.kinds.program.build import Builder

        self._builder = self._builder or Builder(building)
        return self._builder.build(spec)

    def public(self, exercise: ProgramKey, key: Key) -> ProgramKey:
        practice = exercise.without_hidden()
        if exercise.has_one_answer and not key.share_written_answers:
            withheld = [replace(case, right=None, accepted=[], matches=None) for case in practice.cases]
            return replace(exercise, cases=withheld, variants=[])
        return practice

    def starter(self, exercises: list[ProgramKey], assignment: Assignment) -> dict[str, str]:
        return {file: "".join(f"{comment(each.title)}\n" for each in own) for file, own in by_file(exercises).items()}

    def grade(self, exercises: list[ProgramKey], attempt: Attempt) -> Judged:
        results, leads = dict(attempt.earlier), []
        for exercise in exercises:
            results[exercise.id], lead = grade_program(exercise, replace(attempt, earlier=results))
            if lead:
                leads.append(lead)
        final = [with_hidden_groups_pending(each.cases, each.groups, results[each.id]) for each in exercises]
        return Judged(final, leads=leads)

    def verify(self, exercises: list[ProgramKey], verifying: Verifying) -> Review:
        from grader.kinds.program.verify import review

        return review([exercise for exercise in exercises if not exercise.void], verifying)

    def close(self) -> None:
        if self._builder:
            self._builder.close()
            self._builder = None
