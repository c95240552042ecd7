"""What the page and the terminal both say about a result."""

from functools import lru_cache

from grader.key.model import Key
from grader.results.model import ExerciseResult, Result, Status, TestDetail, points

WORDS: dict[Status, str] = {
    "passed": "Correct",
    "partial": "Partly right",
    "pending": "Not fully marked yet",
    "missing": "Not done yet",
    "timeout": "Ran out of time",
    "error": "Stopped with an error",
    "failed": "Not right yet",
    "grader_error": "Not graded",
}
SIGNS: dict[Status, str] = {
    "passed": "✓",
    "partial": "◐",
    "pending": "…",
    "missing": "○",
    "timeout": "✗",
    "error": "✗",
    "failed": "✗",
    "grader_error": "!",
}


@lru_cache(maxsize=1024)
def amount(score: float | None) -> str:
    return "–" if score is None else str(points(score))


def lost(exercise: ExerciseResult) -> float:
    return 0 if exercise.score is None else points(exercise.max_score - exercise.score - exercise.pending)


def needs_work(exercise: ExerciseResult) -> bool:
    return lost(exercise) > 0 or exercise.status not in ("passed", "pending", "grader_error")


def told_by_part(exercise: ExerciseResult) -> bool:
    """Whether its parts have messages to show. The exercise's own is then only a summary of them."""
    return exercise.status != "missing" and any(part.message for part in exercise.parts)


def failed_tests(exercise: ExerciseResult) -> list[tuple[str, TestDetail]]:
    """Each that has something to say, with its name."""
    if exercise.status == "missing":
        return []
    return [(group.name, group.test) for group in exercise.groups if group.test and group.test.message]


def first_to_fix(result: Result) -> ExerciseResult | None:
    """A fault that others depend on; else the attempt that lost most; else the earliest blank."""
    causes = {cause for exercise in result.exercises for cause in exercise.fix_first + exercise.carried}
    to_fix = {exercise.id for exercise in result.exercises if needs_work(exercise)}

    def urgency(exercise: ExerciseResult) -> tuple[bool, bool, float]:
        # With no points at all, what looks like an attempt is mostly the starter's own code.
        attempted = exercise.status != "missing" and result.score != 0
        return to_fix.isdisjoint(exercise.fix_first), exercise.id in causes, lost(exercise) if attempted else 0

    required = [exercise for exercise in result.exercises if not exercise.bonus]
    return max(filter(needs_work, required), key=urgency, default=None)


def hint_ids(key: Key, exercise: ExerciseResult) -> list[str]:
    named = [*exercise.mistakes, *(part.mistake for part in exercise.parts if part.mistake)]
    return [mistake for mistake in dict.fromkeys(named) if mistake in key.hints]
