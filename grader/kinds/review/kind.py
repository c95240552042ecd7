"""The kind `review`: work that waits for a person."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import UNSET
from msgspec.structs import replace

from grader.key.model import Key
from grader.kinds.attempts import Attempt
from grader.kinds.base import Judged, Kind, Verifying, by_file
from grader.kinds.review.found import WAITS, FoundAnswer, stand_in
from grader.kinds.review.in_code import find_code
from grader.kinds.review.in_notebooks import CellSearch, notebooks_among
from grader.kinds.review.key import PART, ReviewKey
from grader.kinds.starters import comment
from grader.results.model import ExerciseResult, PartResult, Status, points
from grader.submission.saved_cells import SavedCell

if TYPE_CHECKING:
    from grader.key.build import Building
    from grader.kinds.review.spec import ReviewExercise
    from grader.results.findings import Review
    from grader.spec.checks import Checking
    from grader.spec.model import Assignment


class ReviewKind(Kind["ReviewExercise", ReviewKey]):
    key_record = ReviewKey

    def __init__(self) -> None:
        self._starters: list[list[SavedCell]] | None = None  # the notebooks that students were given

    @property
    def spec_record(self) -> type[ReviewExercise]:
        from grader.kinds.review.spec import ReviewExercise

        return ReviewExercise

    def check(self, spec: ReviewExercise, checking: Checking) -> None:
        from grader.kinds.review.build import check_review

        check_review(spec, checking)

    def build(self, spec: ReviewExercise, building: Building) -> ReviewKey:
        from grader.kinds.review.build import build_review

        return build_review(spec, building)

    def public(self, exercise: ReviewKey, key: Key) -> ReviewKey:
        return replace(exercise, rubric="")

    def starter(self, exercises: list[ReviewKey], assignment: Assignment) -> dict[str, str]:
        """Comments alone: another exercise may have a stub of the same name, and a second would replace the work."""
        of_code = by_file(exercise for exercise in exercises if exercise.is_in_code_file)
        return {file: "".join(map(_reminder, own)) for file, own in of_code.items()}

    def grade(self, exercises: list[ReviewKey], attempt: Attempt) -> Judged:
        key = attempt.key
        if self._starters is None:
            files = key.starter | dict([key.notebook] if key.notebook else [])
            self._starters = list(notebooks_among({path: text.encode() for path, text in files.items()}).values())
        given_code = "\n".join(text for path, text in key.starter.items() if path.endswith(".py"))
        search = CellSearch(attempt.submission, key, self._starters)

        def find(exercise: ReviewKey) -> FoundAnswer:
            if attempt.submission.problem:
                return FoundAnswer(attempt.submission.problem)
            if exercise.slot:
                return search.find(exercise, exercise.slot)
            return find_code(list(exercise.signatures), attempt.submission, given_code)

        return Judged([_result(each, _with_drawing(each, find(each), attempt)) for each in exercises])

    def verify(self, exercises: list[ReviewKey], verifying: Verifying) -> Review:
        from grader.kinds.review.drawing import drawn_by_call
        from grader.results.findings import Finding, Review

        assert verifying.key.reference
        findings = []
        for exercise in filter(attrgetter("call"), exercises):
            attempt = verifying.sandbox.attempt(verifying.key.reference.about(exercise.file))
            if not drawn_by_call(attempt, exercise.call, list(exercise.signatures)):
                where = verifying.reference.assignment.origins[exercise.id].at("call")
                findings.append(Finding(where, f"With the reference, the `call` of `{exercise.id}` draws no figure."))
        return Review(findings)

    def voided(self, result: ExerciseResult) -> ExerciseResult:
        """It keeps its part, so that markers' comments still reach the student."""
        parts = [replace(part, status="passed", score=part.max_score, message="") for part in result.parts]
        return replace(super().voided(result), parts=parts)


def _reminder(exercise: ReviewKey) -> str:
    what = ", ".join(exercise.signatures.values()) or "the code in this file"
    return comment(f"{exercise.id}: {exercise.title}. A person will read {what}.") + "\n"


def _with_drawing(exercise: ReviewKey, found: FoundAnswer, attempt: Attempt) -> FoundAnswer:
    if not found.work or not (exercise.call or found.lacks_picture):
        return found
    from grader.kinds.review.drawing import drawn_by_call, drawn_by_cells

    if exercise.call:
        picture = drawn_by_call(attempt, exercise.call, list(exercise.signatures))
        why_none = f"`{exercise.call}` drew no figure, so they will see only your code."
    else:
        picture = drawn_by_cells(attempt, found.work.spots)
        why_none = "Your notebook holds no picture here: run the cell before you save."
    if not picture:
        return replace(found, message=f"{WAITS} {why_none}")
    return FoundAnswer(WAITS, replace(found.work, picture=picture), stand_in("figure", [found.answer, picture]))


def _result(exercise: ReviewKey, found: FoundAnswer) -> ExerciseResult:
    most = points(exercise.points)
    status: Status = "pending" if found.work else "missing"
    part = PartResult(
        name=PART,
        status=status,
        score=0,
        max_score=most,
        answer=found.answer,
        message=found.message,
        to_judge=found.work or UNSET,
    )
    pending = most if found.work else 0
    return ExerciseResult(
        id=exercise.id, status=status, score=0, max_score=most, pending=pending, message=found.message, parts=[part]
    )
