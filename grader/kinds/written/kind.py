"""The kind `written`: questions that are answered in answers.yaml."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.key.model import Key
from grader.kinds.base import Judged, Kind
from grader.kinds.written.answers.read import read_answers
from grader.kinds.written.judge import judge_written
from grader.kinds.written.key import TextKey, WrittenKey
from grader.results.model import ExerciseResult, Note
from grader.submission.names import ANSWERS

if TYPE_CHECKING:
    from grader.key.build import Building
    from grader.kinds.attempts import Attempt
    from grader.kinds.written.spec import WrittenExercise
    from grader.spec.checks import Checking
    from grader.spec.model import Assignment


class WrittenKind(Kind["WrittenExercise", WrittenKey]):
    key_record = WrittenKey

    @property
    def spec_record(self) -> type[WrittenExercise]:
        from grader.kinds.written.spec import WrittenExercise

        return WrittenExercise

    def check(self, spec: WrittenExercise, checking: Checking) -> None:
        from grader.spec.checks import check_ids

        if not spec.parts:
            checking.problems.add(("parts",), "`parts` is empty. Add a part.")
        check_ids([(name, ("parts", name), checking.problems) for name in spec.parts])

    def build(self, spec: WrittenExercise, building: Building) -> WrittenKey:
        from grader.kinds.written.build import build_parts
        from grader.kinds.written.rules import right_answers

        elsewhere = right_answers(each for each in building.earlier if isinstance(each, WrittenKey))
        parts = build_parts(spec, building.reference, building.origin(spec), elsewhere)
        return WrittenKey(**building.basics(spec), parts=parts)

    def public(self, exercise: WrittenKey, key: Key) -> WrittenKey:
        from grader.kinds.written.build import without_answers

        parts = [replace(part, rubric="") if isinstance(part, TextKey) else part for part in exercise.parts]
        return replace(exercise, parts=parts if key.share_written_answers else without_answers(parts))

    def starter(self, exercises: list[WrittenKey], assignment: Assignment) -> dict[str, str]:
        from grader.kinds.written.starter import blank_answers

        return {ANSWERS: blank_answers(exercises)}

    def answers_in(self, text: str, key: Key) -> dict[str, str]:
        return {"/".join(place): answer.text for place, answer in read_answers(text, key).given.items()}

    def model_answers(self, exercises: list[WrittenKey]) -> str:
        from grader.kinds.written.starter import model_answers

        return model_answers(exercises)

    def grade(self, exercises: list[WrittenKey], attempt: Attempt) -> Judged:
        submission = attempt.submission
        answers = read_answers(submission.answers or "", attempt.key)
        results = list(judge_written(exercises, answers, attempt.key.hints, attempt.reveal).values())
        why_none = submission.problem or submission.no_answers
        if submission.answers is None and why_none:
            results = [replace(each, message=why_none) if each.status == "missing" else each for each in results]
        return Judged(results, [Note(text) for text in answers.notes])

    def voided(self, result: ExerciseResult) -> ExerciseResult:
        """The judge has filled it part by part, as what is void bears on where a mistake is charged."""
        return result
