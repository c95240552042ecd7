"""index.html: how the class did, what to teach again, and who needs attention."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from grader.classroom.attention import KINDS, Item, in_brief
from grader.classroom.exports.gradebooks import max_score
from grader.classroom.grades import FINAL, Grade
from grader.key.model import ExerciseKey, Key
from grader.report.html import page
from grader.results.model import points

TEMPLATE = Path(__file__).with_name("templates") / "index.html"
BINS = 10
ITEMS_SHOWN = 300  # of one kind; attention.csv has them all
GROUPS_SHOWN = 30


class Bin(Struct, frozen=True):
    low: float
    high: float
    students: int


class Success(Struct, frozen=True):
    exercise: ExerciseKey
    mean: float
    full: int
    waiting: int
    some: int
    none: int


class SharedFault(Struct, frozen=True):
    """Students who went wrong in the same way."""

    exercises: list[str]  # their titles
    grades: list[Grade]
    anchor: str = ""  # the exercise to open in their reports
    mistake: str = ""
    message: str = ""


def render_overview(key: Key, grades: Sequence[Grade], items: Sequence[Item], files: Sequence[str]) -> str:
    scores = [grade.scores.total for grade in grades if grade.scores.total is not None]
    return page(
        TEMPLATE,
        key=key,
        grades=grades,
        max_score=max_score(key),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        final=sum(grade.state == FINAL for grade in grades),
        waiting=sum(bool(grade.scores.pending) for grade in grades),
        bins=distribution(scores, max_score(key)),
        successes=[_success(exercise, index, grades) for index, exercise in enumerate(key.exercises)],
        mistakes=common_mistakes(key, grades),
        alike=failing_alike(key, grades)[:GROUPS_SHOWN],
        attention=in_brief(items),
        headings=KINDS,
        shown=ITEMS_SHOWN,
        links={grade.student.id: f"students/{quote(grade.student.id)}/report.html" for grade in grades},
        files=files,
    )


def distribution(scores: Sequence[float], most: float) -> list[Bin]:
    counts = Counter(min(BINS - 1, int(score * BINS / most + 1e-9)) if most else 0 for score in scores)
    return [Bin(points(i * most / BINS), points((i + 1) * most / BINS), counts[i]) for i in range(BINS)]


def _success(exercise: ExerciseKey, index: int, grades: Sequence[Grade]) -> Success:
    lines = [grade.scores.exercises[index] for grade in grades if grade.scores.total is not None]
    kinds = Counter(line.status for line in lines)
    mean = statistics.fmean(line.score or 0 for line in lines) if lines else 0
    full, waiting, some = kinds["passed"], kinds["pending"], kinds["partial"]
    return Success(exercise, mean, full, waiting, some, len(lines) - full - waiting - some)


def common_mistakes(key: Key, grades: Sequence[Grade]) -> list[SharedFault]:
    """A student counts once for a mistake, however many exercises it shows in."""
    who: dict[str, dict[str, Grade]] = {}
    where: dict[str, set[str]] = {}
    for grade in grades:
        for line in grade.scores.exercises:
            for mistake in line.mistakes:
                who.setdefault(mistake, {})[grade.student.id] = grade
                where.setdefault(mistake, set()).add(line.id)
    groups = []
    for mistake, found in who.items():
        exercises = [exercise for exercise in key.exercises if exercise.id in where[mistake]]
        groups.append(SharedFault([exercise.title for exercise in exercises], list(found.values()), mistake=mistake))
    return sorted(groups, key=lambda group: (-len(group.grades), group.mistake))


def failing_alike(key: Key, grades: Sequence[Grade]) -> list[SharedFault]:
    """Where the outputs are the same and no mistake is named: a new mistake, or a flaw in the exercise."""
    groups = []
    for index, exercise in enumerate(key.exercises):
        alike: dict[str, list[Grade]] = {}
        for grade in grades:
            line = grade.scores.exercises[index]
            if line.fingerprint and not line.mistakes and line.status not in ("passed", "missing"):
                alike.setdefault(line.fingerprint, []).append(grade)
        groups += [
            SharedFault([exercise.title], found, exercise.id, message=found[0].scores.exercises[index].message)
            for found in alike.values()
            if len(found) > 1
        ]
    return sorted(groups, key=lambda group: -len(group.grades))
