"""grades.csv: every student's score, final or not."""

from collections.abc import Sequence

from grader.classroom.seats import Seat
from grader.classroom.sheets import Cell, to_csv
from grader.judge.result import points
from grader.key.model import Key


def max_score(key: Key) -> float:
    return points(sum(exercise.points for exercise in key.exercises))


def grades_csv(key: Key, seats: Sequence[Seat]) -> bytes:
    ids = [exercise.id for exercise in key.exercises]
    about = [f"student {name}" if name in ids else name for name in ("name", "username", "late", "status")]
    rows: list[Sequence[Cell]] = [["student", "score", "max_score", "pending", *ids, *about]]
    most = max_score(key)
    for seat in seats:
        scores = {line.id: line.score for line in seat.grade.lines}
        totals = [seat.student.id, seat.grade.score, most, seat.grade.pending]
        rows.append([*totals, *map(scores.get, ids), seat.name, seat.username, "yes" if seat.late else "", seat.state])
    return to_csv(rows)
