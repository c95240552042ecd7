"""index.html: who needs attention, how the class did, what to teach again, and whose score moved."""

import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from grader.classroom.attention import KINDS, in_brief
from grader.classroom.exports.gradebooks import max_score
from grader.classroom.grades import FINAL, NO_TIME, Grade
from grader.classroom.history import ScoreChange
from grader.classroom.pages.facts import ClassFacts
from grader.classroom.pages.faults import shared_faults
from grader.key.model import ExerciseKey, Key
from grader.report.html import page
from grader.results.model import points

TEMPLATE = Path(__file__).with_name("templates") / "index.html"
STATES = {
    FINAL: "final",
    "pending": "pending marks",
    NO_TIME: "held: time unknown",
    "conflict": "held: conflict",
    "unreadable": "held: unreadable",
    "grader_error": "held: grader_error",
}
BINS = 10
ITEMS_SHOWN = 300  # of one kind; attention.csv has them all
CHANGES_SHOWN = 300  # the latest; changes.csv has them all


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


def render_overview(key: Key, facts: ClassFacts, files: Sequence[str]) -> str:
    grades = facts.grades
    counted = [grade for grade in grades if not grade.is_held]
    scores = [grade.scores.total or 0 for grade in counted]
    return page(
        TEMPLATE,
        key=key,
        grades=grades,
        by_id={grade.student.id: grade for grade in grades},
        absent=[item for item in facts.items if item.kind == "nothing handed in"],
        max_score=max_score(key),
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        final=sum(grade.state == FINAL for grade in grades),
        waiting=sum(grade.state == "pending" for grade in grades),
        held=len(grades) - len(counted),
        without_time=sum(grade.state == NO_TIME for grade in grades),
        similar=facts.similar,
        late=sum(grade.late for grade in grades),
        deadline=facts.deadline,
        any_adjusted=any(grade.adjustment for grade in grades),
        any_charged=any(grade.scores.late_penalty for grade in grades),
        any_overridden=any(grade.overridden for grade in grades),
        bins=distribution(scores, max_score(key)),
        successes=[_success(exercise, index, counted) for index, exercise in enumerate(key.exercises)],
        faults=shared_faults(key, counted),
        titles={mistake: hint.title for mistake, hint in key.hints.items()},
        runs=_latest_runs(facts.changes),
        changes_left_out=max(0, len(facts.changes) - CHANGES_SHOWN),
        attention=in_brief(facts.items),
        headings=KINDS,
        states=STATES,
        shown=ITEMS_SHOWN,
        links={grade.student.id: f"students/{quote(grade.student.id)}/report.html" for grade in grades},
        files=files,
    )


def _latest_runs(changes: Sequence[ScoreChange]) -> list[tuple[str, int, list[ScoreChange]]]:
    """The latest first, each with its time, how many scores it moved, and those to show: falls come first."""
    runs = [(when, list(moved)) for when, moved in groupby(changes, key=lambda change: change.when)]
    shown, room = [], CHANGES_SHOWN
    for when, moved in reversed(runs):
        if room > 0:
            moved.sort(key=lambda change: change.after - change.before)
            shown.append((when[:16], len(moved), moved[:room]))
        room -= len(moved)
    return shown


def distribution(scores: Sequence[float], most: float) -> list[Bin]:
    counts = Counter(min(BINS - 1, int(score * BINS / most + 1e-9)) if most else 0 for score in scores)
    return [Bin(points(i * most / BINS), points((i + 1) * most / BINS), counts[i]) for i in range(BINS)]


def _success(exercise: ExerciseKey, index: int, grades: Sequence[Grade]) -> Success:
    lines = [grade.scores.exercises[index] for grade in grades]
    kinds = Counter(line.status for line in lines)
    mean = statistics.fmean(line.score or 0 for line in lines) if lines else 0
    full, waiting, some = kinds["passed"], kinds["pending"], kinds["partial"]
    return Success(exercise, mean, full, waiting, some, len(lines) - full - waiting - some)
