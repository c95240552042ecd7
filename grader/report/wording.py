"""What the page and the terminal both say about a result."""

from grader.judge.result import ExerciseResult, Result, Status, points
from grader.key.model import Key

WORDS: dict[Status, str] = {
    "passed": "Correct",
    "partial": "Partly right",
    "pending": "Waiting for a marker",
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


def amount(score: float | None) -> str:
    return "–" if score is None else str(points(score))


def lost(exercise: ExerciseResult) -> float:
    return 0 if exercise.score is None else points(exercise.max_score - exercise.score - exercise.pending)


def needs_work(exercise: ExerciseResult) -> bool:
    return lost(exercise) > 0 or exercise.status not in ("passed", "pending", "grader_error")


def first_to_fix(result: Result) -> ExerciseResult | None:
    """A fault that others depend on; else the earliest attempt that went wrong; else the earliest blank."""
    causes = {cause for exercise in result.exercises for cause in exercise.fix_first + exercise.carried}
    return min(
        filter(needs_work, result.exercises),
        key=lambda exercise: (
            bool(exercise.fix_first),
            exercise.id not in causes,
            exercise.status == "missing",
        ),
        default=None,
    )


def hint_ids(key: Key, exercise: ExerciseResult) -> list[str]:
    named = [*exercise.mistakes, *(part.mistake for part in exercise.parts if part.mistake)]
    return [mistake for mistake in dict.fromkeys(named) if mistake in key.hints]
