"""index.html: how the class did, what to teach again, and who needs attention."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from grader.classroom.attention import KINDS, Item, in_brief
from grader.classroom.exports.gradebooks import max_score
from grader.classroom.seats import FINAL, Seat
from grader.judge.result import points
from grader.key.model import Key, Task
from grader.report.html import page

TEMPLATE = Path(__file__).with_name("templates") / "index.html"
BINS = 10
ITEMS_SHOWN = 300  # of one kind; attention.csv has them all
GROUPS_SHOWN = 30


class Bin(Struct, frozen=True):
    low: float
    high: float
    students: int


class Success(Struct, frozen=True):
    task: Task
    mean: float
    full: int
    waiting: int
    some: int
    none: int


class Group(Struct, frozen=True):
    """Students who went wrong in the same way."""

    exercises: list[str]  # their titles
    seats: list[Seat]
    anchor: str = ""  # the exercise to open in their reports
    mistake: str = ""
    message: str = ""


def render_overview(key: Key, seats: Sequence[Seat], items: Sequence[Item], files: Sequence[str]) -> str:
    scores = [seat.grade.score for seat in seats if seat.grade.score is not None]
    return page(
        TEMPLATE,
        key=key,
        seats=seats,
        max_score=max_score(key),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        final=sum(seat.state == FINAL for seat in seats),
        waiting=sum(bool(seat.grade.pending) for seat in seats),
        bins=distribution(scores, max_score(key)),
        successes=[_success(task, index, seats) for index, task in enumerate(key.exercises)],
        mistakes=common_mistakes(key, seats),
        alike=failing_alike(key, seats)[:GROUPS_SHOWN],
        attention=in_brief(items),
        headings=KINDS,
        shown=ITEMS_SHOWN,
        links={seat.student.id: f"students/{quote(seat.student.id)}/report.html" for seat in seats},
        files=files,
    )


def distribution(scores: Sequence[float], most: float) -> list[Bin]:
    counts = Counter(min(BINS - 1, int(score * BINS / most + 1e-9)) if most else 0 for score in scores)
    return [Bin(points(i * most / BINS), points((i + 1) * most / BINS), counts[i]) for i in range(BINS)]


def _success(task: Task, index: int, seats: Sequence[Seat]) -> Success:
    lines = [seat.grade.lines[index] for seat in seats if seat.grade.score is not None]
    kinds = Counter(line.status for line in lines)
    mean = statistics.fmean(line.score or 0 for line in lines) if lines else 0
    full, waiting, some = kinds["passed"], kinds["pending"], kinds["partial"]
    return Success(task, mean, full, waiting, some, len(lines) - full - waiting - some)


def common_mistakes(key: Key, seats: Sequence[Seat]) -> list[Group]:
    """A student counts once for a mistake, however many exercises it shows in."""
    who: dict[str, dict[str, Seat]] = {}
    where: dict[str, set[str]] = {}
    for seat in seats:
        for line in seat.grade.lines:
            for mistake in line.mistakes:
                who.setdefault(mistake, {})[seat.student.id] = seat
                where.setdefault(mistake, set()).add(line.id)
    groups = []
    for mistake, found in who.items():
        tasks = [task for task in key.exercises if task.id in where[mistake]]
        groups.append(Group([task.title for task in tasks], list(found.values()), mistake=mistake))
    return sorted(groups, key=lambda group: (-len(group.seats), group.mistake))


def failing_alike(key: Key, seats: Sequence[Seat]) -> list[Group]:
    """Where the outputs are the same and no mistake is named: a new mistake, or a flaw in the exercise."""
    groups = []
    for index, task in enumerate(key.exercises):
        alike: dict[str, list[Seat]] = {}
        for seat in seats:
            line = seat.grade.lines[index]
            if line.fingerprint and not line.mistakes and line.status not in ("passed", "missing"):
                alike.setdefault(line.fingerprint, []).append(seat)
        groups += [
            Group([task.title], found, task.id, message=found[0].grade.lines[index].message)
            for found in alike.values()
            if len(found) > 1
        ]
    return sorted(groups, key=lambda group: -len(group.seats))
