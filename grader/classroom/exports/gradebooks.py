"""grades.csv: every student's score, final or not."""

from collections.abc import Sequence

from grader.classroom.grades import Grade
from grader.classroom.sheets import Cell, to_csv
from grader.key.model import Key
from grader.results.model import points

ABOUT = ("name", "username", "late", "status", "adjustment", "late_penalty", "handed_in")


def max_score(key: Key) -> float:
    return points(sum(exercise.points for exercise in key.exercises if not exercise.bonus))


def grades_csv(key: Key, grades: Sequence[Grade]) -> bytes:
    ids = [exercise.id for exercise in key.exercises]
    about = [f"student {name}" if name in ids else name for name in ABOUT]
    rows: list[Sequence[Cell]] = [["student", "score", "max_score", "pending", *ids, *about]]
    most = max_score(key)
    for grade in grades:
        scores = {line.id: line.score for line in grade.scores.exercises}
        totals = [grade.student.id, grade.scores.total, most, grade.scores.pending]
        late = "yes" if grade.late else ""
        changes = [grade.adjustment or None, grade.scores.late_penalty or None, grade.lateness.handed_in]
        rows.append([*totals, *map(scores.get, ids), grade.name, grade.username, late, grade.state, *changes])
    return to_csv(rows)
