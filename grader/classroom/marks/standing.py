"""Which of a student's marks count for their work as it is now, and what they do to a result."""

from collections.abc import Iterable, Mapping

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from grader.classroom.marks.model import TOTAL, Mark, by_subject, most_points
from grader.key.model import Key
from grader.results.model import (
    Adjustment,
    ExerciseResult,
    PartResult,
    Remarks,
    Result,
    points,
    status_of,
    with_exercises,
)


class Standing(Struct, frozen=True):
    applied: list[Mark] = []  # one for each subject
    set_aside: list[Mark] = []  # given for other work
    conflicts: list[list[Mark]] = []
    to_confirm: list[Mark] = []  # given when the question was worth other points


def standing(key: Key, marks: list[Mark], hashes: Mapping[str, str]) -> Standing:
    """`marks` are one student's that are in force, and `hashes` are of that student's work."""
    found = Standing()
    if not marks:
        return found
    most = most_points(key)
    void = {exercise.id for exercise in key.exercises if exercise.void}
    for subject, group in sorted(by_subject(marks).items()):
        if not hashes or (subject.exercise and hashes.get(subject.question) != subject.work):
            found.set_aside.extend(group)
        elif subject.exercise in void:
            found.applied.append(replace(as_one(group), points=None))
        elif disagree(group):
            found.conflicts.append(group)
        elif is_out_of_date(mark := as_one(group), most.get(subject.question)):
            found.to_confirm.append(mark)
        else:
            found.applied.append(mark)
    return found


def disagree(marks: list[Mark]) -> bool:
    amounts = {mark.points for mark in marks if mark.points is not None}
    tickings = {frozenset(item.id for item in mark.items) for mark in marks if mark.items}
    if len(amounts) > 1 or len(tickings) > 1 or any(mark.takes_back for mark in marks):
        return True
    # Comments are otherwise joined, but two rewordings of one mark are a choice to make.
    rewordings: dict[str, set[tuple[float | None, str]]] = {}
    for mark in marks:
        for earlier in mark.replaces:
            rewordings.setdefault(earlier, set()).add((mark.points, mark.comment))
    return any(len(wordings) > 1 for wordings in rewordings.values())


def as_one(marks: list[Mark]) -> Mark:
    """Of marks that agree: their points and items, with every comment."""
    scored = [mark for mark in marks if mark.points is not None] or marks
    comments = dict.fromkeys(mark.comment for mark in marks if mark.comment)
    lines = dict.fromkeys(line for mark in marks for line in mark.lines)
    # Points that were only typed do not drop the reasons that another marker ticked for them.
    chosen = next((mark for mark in reversed(scored) if mark.items), scored[-1])
    return replace(chosen, comment="\n".join(comments), lines=tuple(lines))


def is_out_of_date(mark: Mark, most: float | None) -> bool:
    """Nothing is still nothing, whatever it is out of."""
    if not mark.subject.exercise or not mark.points or most is None:
        return False
    return mark.points > points(most) or points(mark.out_of or most) != points(most)


def accepts_upload(mark: Mark, hashes: Mapping[str, str]) -> bool:
    """Whether an applied mark shows that a person has looked at work that could not be read."""
    if mark.subject.exercise:
        return not mark.subject.part and mark.points is not None
    return mark.points == 0 and mark.upload == hashes[TOTAL]


def apply_marks(result: Result, marks: Iterable[Mark]) -> Result:
    """`result` with the marks that `standing` applies."""
    marks = list(marks)
    placed = {(mark.subject.exercise, mark.subject.part): mark for mark in marks}
    adjustments = [Adjustment(points(mark.points or 0), mark.comment) for mark in marks if not mark.subject.exercise]
    exercises = (_mark_exercise(_tidy(exercise), placed) for exercise in result.exercises)
    return with_exercises(replace(result, adjustments=adjustments), exercises)


def _tidy(exercise: ExerciseResult) -> ExerciseResult:
    """A result read back from disk has 6.0 where a fresh one has 6, and both must give the same files."""
    return replace(
        exercise,
        score=None if exercise.score is None else points(exercise.score),
        max_score=points(exercise.max_score),
        pending=points(exercise.pending),
        groups=[replace(group, points=points(group.points), earned=points(group.earned)) for group in exercise.groups],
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
    score = min(score, exercise.max_score)  # the parts of a void exercise add nothing
    marked = replace(exercise, parts=parts, score=points(score), pending=points(pending), comment=comment)
    marked = replace(marked, remarks=_remarks(override))
    if (marked.score, marked.pending) == (exercise.score, exercise.pending):
        return marked
    # The message of a written exercise sums up its parts as they were before.
    message = "" if parts else exercise.message
    return replace(marked, status=status_of(points(score), exercise.max_score, pending), message=message)


def _remarks(mark: Mark | None) -> Remarks | UnsetType:
    if mark is None or not (mark.items or mark.lines):
        return UNSET
    return Remarks(tuple(replace(item, points=points(item.points)) for item in mark.items), mark.lines)


def _mark_part(part: PartResult, mark: Mark | None) -> PartResult:
    if mark is None:
        return part
    part = replace(part, remarks=_remarks(mark))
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
