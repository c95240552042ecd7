"""Every score that a later run moved, and why: changes.csv."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from grader.classroom.grades import Grade
from grader.classroom.marks.model import short_hash
from grader.classroom.output import Output
from grader.classroom.sheets import to_csv
from grader.key.model import Key

CHANGES = "changes.csv"
REMEMBERED = "history.json"


class ScoreChange(Struct, frozen=True, array_like=True, gc=False):
    student: str
    before: float
    after: float
    why: str
    when: str


class Snapshot(Struct, frozen=True, array_like=True):
    """A score and all that it rested on. Release 0.1 kept the score alone."""

    total: float
    version: str = ""  # of the assignment
    digest: str = ""  # of the student's files
    exercises: dict[str, float] = {}
    marks: dict[str, str] = {}  # by exercise: a hash of the points that people gave in it
    adjustment: float = 0
    late_penalty: float = 0


class History(Struct, frozen=True):
    scores: dict[str, Snapshot]  # of the last run that finished
    changes: list[ScoreChange] = []  # the oldest first


def load_history(output: Output) -> History:
    scores_alone = {student: Snapshot(total) for student, total in output.memory.scores.items()}
    return output.load(REMEMBERED, History) or History(scores_alone)


def save_history(output: Output, history: History) -> None:
    output.save(REMEMBERED, history)
    output.memory.scores = {}
    output.save_memory()


def continued(history: History, key: Key, grades: Sequence[Grade]) -> History:
    """`history` with this run's scores and changes. A grader error leaves the earlier score in place."""
    when = datetime.now().astimezone().isoformat(" ", "seconds")
    scores, changes = {}, list(history.changes)
    for grade in grades:
        student = grade.student.id
        before = history.scores.get(student)
        now = _snapshot(key, grade) or before
        if now:
            scores[student] = now
        if now and before and before.total != now.total:
            changes.append(ScoreChange(student, before.total, now.total, _why(key, before, now), when))
    return History(scores, changes)


def changes_csv(changes: Sequence[ScoreChange]) -> bytes:
    rows = [(each.student, each.before, each.after, each.why, each.when) for each in changes]
    return to_csv([("student", "before", "after", "why", "when"), *rows])


def _snapshot(key: Key, grade: Grade) -> Snapshot | None:
    if grade.scores.total is None or grade.work is None:
        return None
    marks: dict[str, str] = {}
    for mark in grade.marks.applied:
        if mark.subject.exercise and mark.points is not None:
            so_far = marks.get(mark.subject.exercise, "")
            marks[mark.subject.exercise] = short_hash(f"{so_far} {mark.subject.part} {mark.points:g}")
    return Snapshot(
        total=grade.scores.total,
        version=key.version[:16],
        digest=grade.work.digest,
        exercises={each.id: each.score or 0 for each in grade.scores.exercises},
        marks=marks,
        adjustment=grade.adjustment,
        late_penalty=grade.scores.late_penalty,
    )


def _why(key: Key, before: Snapshot, now: Snapshot) -> str:
    """Such as `new work: entropy 4 to 10; late penalty 0 to 5`."""
    if not before.version:
        return "first run with this version of the grader"
    void = {exercise.id for exercise in key.exercises if exercise.void}
    by_cause: dict[str, list[str]] = {}
    for exercise in {**before.exercises, **now.exercises}:
        old, new = before.exercises.get(exercise, 0), now.exercises.get(exercise, 0)
        if old != new:
            cause = "made void" if exercise in void else _cause(exercise, before, now)
            by_cause.setdefault(cause, []).append(f"{exercise} {old:g} to {new:g}")
    reasons = [f"{cause}: {', '.join(moves)}" for cause, moves in by_cause.items()]
    if before.adjustment != now.adjustment:
        reasons.append(f"adjustment {before.adjustment:g} to {now.adjustment:g}")
    if before.late_penalty != now.late_penalty:
        reasons.append(f"late penalty {before.late_penalty:g} to {now.late_penalty:g}")
    return "; ".join(reasons) or "the assignment changed"


def _cause(exercise: str, before: Snapshot, now: Snapshot) -> str:
    """Where the work and the assignment both changed, either may have moved the score."""
    changed = {
        "new work": before.digest != now.digest,
        "the assignment changed": before.version != now.version,
        "marks changed": before.marks.get(exercise) != now.marks.get(exercise),
    }
    return " and ".join(cause for cause, happened in changed.items() if happened) or "graded again"
