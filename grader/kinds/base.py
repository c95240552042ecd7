"""What a kind of exercise is. Code outside `kinds/` uses one only through these methods."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct

from grader.key.model import ExerciseKey, Key
from grader.results.model import ExerciseResult, Note, points

if TYPE_CHECKING:
    from grader.key.build import Building
    from grader.key.reference import Reference
    from grader.kinds.attempts import Attempt, Sandbox
    from grader.kinds.leads import Lead
    from grader.results.findings import Review
    from grader.spec.checks import Checking
    from grader.spec.model import Assignment, Exercise

VOID = "This exercise is not marked: everyone gets its points."

SpecRecord = TypeVar("SpecRecord", bound="Exercise")
KeyRecord = TypeVar("KeyRecord", bound=ExerciseKey)


class Judged(Struct, frozen=True):
    """What a kind makes of one submission."""

    results: list[ExerciseResult]  # one for each exercise that it was given
    notes: list[Note] = []  # about the submission as a whole
    printed: str = ""  # while the student's file was loading
    leads: list[Lead] = []  # for the repair search


class Verifying(Struct, frozen=True, kw_only=True):
    """What `grader verify` gives a kind to work with."""

    key: Key
    rebuilt: Key  # the code exercises built a second time, without mistakes; no case should differ
    reference: Reference  # loaded; it holds the assignment
    sandbox: Sandbox
    failed: set[str]  # the exercises in which the reference itself loses points


def by_file(exercises: Iterable[KeyRecord]) -> dict[str, list[KeyRecord]]:
    """The exercises about each of the student's files, in their order."""
    found: dict[str, list[KeyRecord]] = {}
    for exercise in exercises:
        found.setdefault(exercise.file, []).append(exercise)
    return found


class Kind(ABC, Generic[SpecRecord, KeyRecord]):
    """One kind of exercise. It needs two records and three methods, and a line in `KINDS`:

        class ConstantKind(Kind):
            spec_record, key_record = ConstantExercise, ConstantKey  # both with tag="constant"

            def build(self, spec, building):
                right = repr(building.reference.names[spec.name])
                return ConstantKey(**building.basics(spec), name=spec.name, right=right)

            def public(self, exercise, key):
                return replace(exercise, right=None)

            def grade(self, exercises, attempt):
                return Judged([judge(exercise, attempt.submission) for exercise in exercises])

    docs/development.md walks through it. A cold check is nearly all imports, so a kind's module imports
    only what grading needs, and its other methods import the rest.
    """

    @property
    @abstractmethod
    def spec_record(self) -> type[SpecRecord]:
        """What an author writes."""

    @property
    @abstractmethod
    def key_record(self) -> type[KeyRecord]:
        """What the key holds: plain data, so that grading needs no reference."""

    def check(self, spec: SpecRecord, checking: Checking) -> None:
        """Add to `checking.problems` what shows without running anything."""

    @abstractmethod
    def build(self, spec: SpecRecord, building: Building) -> KeyRecord:
        """Work out the right answers from the reference, or raise SpecError."""

    @abstractmethod
    def public(self, exercise: KeyRecord, key: Key) -> KeyRecord:
        """What a handout may hold of it. There is no default, so that nothing leaks by oversight."""

    def starter(self, exercises: list[KeyRecord], assignment: Assignment) -> dict[str, str]:
        """Files to start from, by path, for exercises whose file the author has not supplied."""
        return {exercise.file: "" for exercise in exercises}

    def upgrade(self, stored: dict[str, Any]) -> dict[str, Any]:
        """An exercise from a key of format 1, in today's format."""
        return stored

    def answers_in(self, text: str, key: Key) -> dict[str, str]:
        """The answers that a text gives, by question. This is how a misnamed answers.yaml is recognised."""
        return {}

    def model_answers(self, exercises: list[KeyRecord]) -> str:
        """The lines of answers.yaml that `verify` hands in beside the reference."""
        return ""

    @abstractmethod
    def grade(self, exercises: list[KeyRecord], attempt: Attempt) -> Judged:
        """Run the student's code, then compare. It is called for each file, with the exercises about that file.

        Void exercises are among these, as others may build on them.
        """

    def voided(self, result: ExerciseResult) -> ExerciseResult:
        """What takes the place of a void exercise's result."""
        full = points(result.max_score)
        return ExerciseResult(id=result.id, status="passed", score=full, max_score=full, message=VOID)

    def show(self, exercise: KeyRecord, result: ExerciseResult, key: Key) -> str | None:
        """HTML for the card of an exercise that needs work, such as a figure. It must escape a student's text."""
        return None

    def verify(self, exercises: list[KeyRecord], verifying: Verifying) -> Review:
        """The ways in which these exercises would mark unfairly, beyond those that any kind can have."""
        from grader.results.findings import Review

        return Review([])

    def close(self) -> None:
        """End whatever it has kept running between submissions."""
