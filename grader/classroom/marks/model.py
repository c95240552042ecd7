"""A marker's points and comments, and what they do to a result."""

import unicodedata
from collections.abc import Iterable, Mapping
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from grader.judge.result import (
    Adjustment,
    ExerciseResult,
    PartResult,
    Result,
    points,
    status_of,
    with_exercises,
)


class Slot(Struct, frozen=True, order=True, array_like=True):
    """What a mark is for. With no part it overrides the exercise; with no exercise it adjusts the total."""

    student: str
    exercise: str
    part: str
    basis: str  # a hash of the answer; of the submission, for an override; an adjustment's own tag

    @property
    def target(self) -> str:
        """The name under which `bases` holds what the basis must be for the mark to apply."""
        return f"{self.exercise}/{self.part}" if self.part else ""

    @property
    def what(self) -> str:
        return self.target or self.exercise or "the total"


class Mark(Struct, frozen=True, array_like=True):
    slot: Slot
    points: float | None
    comment: str

    def __str__(self) -> str:
        amount = [] if self.points is None else [f"{self.points:g}"]
        return " ".join([*amount, *([f'"{self.comment}"'] if self.comment else [])])


def short_hash(text: str, length: int = 10) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:length]


def answer_basis(answer: str) -> str:
    """An answer's spacing does not count."""
    return short_hash(" ".join(unicodedata.normalize("NFC", answer).split()))


def bases_of(result: Result, digest: str) -> dict[str, str]:
    """What marks on this work are bound to, by `Slot.target`."""
    answers = {
        f"{exercise.id}/{part.name}": answer_basis(part.answer)
        for exercise in result.exercises
        for part in exercise.parts
    }
    return {"": digest[:10], **answers}


def is_current(slot: Slot, bases: Mapping[str, str]) -> bool:
    """Whether the work is still what the marker saw."""
    return not slot.exercise or bases.get(slot.target) == slot.basis


def by_slot(marks: Iterable[Mark]) -> dict[Slot, list[Mark]]:
    slots: dict[Slot, list[Mark]] = {}
    for mark in marks:
        slots.setdefault(mark.slot, []).append(mark)
    return slots


def agreed(marks: list[Mark]) -> Mark | None:
    """One slot's marks as one, or None if they conflict. Markers who give the same points agree."""
    amounts = {mark.points for mark in marks if mark.points is not None}
    comments = list(dict.fromkeys(mark.comment for mark in marks if mark.comment))
    if len(amounts) > 1 or (len(comments) > 1 and not marks[0].slot.exercise):
        return None
    return Mark(marks[0].slot, next(iter(amounts), None), "\n".join(comments))


class Standing(Struct, frozen=True):
    """One student's marks, against their work as it is now."""

    applied: list[Mark] = []
    set_aside: list[Mark] = []
    conflicts: list[list[Mark]] = []


def standing(marks: Iterable[Mark], bases: Mapping[str, str]) -> Standing:
    found = Standing()
    for slot, group in sorted(by_slot(marks).items(), key=lambda item: item[0]):
        if not bases or not is_current(slot, bases):
            found.set_aside.extend(group)
        elif mark := agreed(group):
            found.applied.append(mark)
        else:
            found.conflicts.append(group)
    return found


def apply_marks(result: Result, marks: Iterable[Mark]) -> Result:
    """`result` with these marks, which are current and agreed."""
    marks = list(marks)
    placed = {(mark.slot.exercise, mark.slot.part): mark for mark in marks}
    adjustments = [Adjustment(points(mark.points or 0), mark.comment) for mark in marks if not mark.slot.exercise]
    exercises = (_mark_exercise(_tidy(exercise), placed) for exercise in result.exercises)
    return with_exercises(replace(result, adjustments=adjustments), exercises)


def _tidy(exercise: ExerciseResult) -> ExerciseResult:
    """A result read back from disk has 6.0 where a fresh one has 6, and both must give the same files."""
    return replace(
        exercise,
        score=None if exercise.score is None else points(exercise.score),
        max_score=points(exercise.max_score),
        pending=points(exercise.pending),
        groups=[replace(group, points=points(group.points)) for group in exercise.groups],
        parts=[replace(p, score=points(p.score), max_score=points(p.max_score)) for p in exercise.parts],
    )


def _mark_exercise(exercise: ExerciseResult, placed: Mapping[tuple[str, str], Mark]) -> ExerciseResult:
    override = placed.get((exercise.id, ""))
    parts = [_mark_part(part, placed.get((exercise.id, part.name))) for part in exercise.parts]
    if exercise.score is None or (override is None and parts == exercise.parts):
        return exercise
    score = exercise.score + sum(new.score - old.score for new, old in zip(parts, exercise.parts, strict=True))
    pending = sum(part.max_score for part in parts if part.status == "pending") if exercise.pending else 0
    comment = override.comment if override else ""
    if override and override.points is not None:
        score, pending, comment = override.points, 0, comment or "A marker set this score."
    score = min(score, exercise.max_score)  # a void exercise has its points already
    marked = replace(exercise, parts=parts, score=points(score), pending=points(pending), comment=comment)
    if (marked.score, marked.pending) == (exercise.score, exercise.pending):
        return marked
    # The message of a written exercise sums up its parts as they were before.
    message = "" if parts else exercise.message
    return replace(marked, status=status_of(points(score), exercise.max_score, pending), message=message)


def _mark_part(part: PartResult, mark: Mark | None) -> PartResult:
    if mark is None:
        return part
    if mark.points is None:
        return replace(part, comment=mark.comment)
    status = status_of(mark.points, part.max_score)
    return replace(
        part,
        score=points(mark.points),
        status=status,
        comment=mark.comment,
        message="A marker gave these points.",
    )
