"""Takes an exercise's points away where its code breaks a rule, whatever else gave it credit."""

from grader.key.model import ExerciseKey
from grader.results import excerpts
from grader.results.model import ExerciseResult
from grader.submission.model import Submission


def under_rules(exercise: ExerciseKey, result: ExerciseResult, submission: Submission) -> ExerciseResult:
    if result.status in ("missing", "grader_error"):
        return result
    broken = exercise.broken_rule(submission)
    # Code that stops with an error may not even have been read whole, so nothing is said of what it lacks.
    if broken is None or (broken.is_required and result.status == "error"):
        return result
    return ExerciseResult(
        id=result.id,
        status="failed",
        score=0,
        max_score=result.max_score,
        message=f"{broken.message} A broken rule loses the whole exercise.",
        fingerprint=f"rule {broken.rule}",
        source=excerpts.around(submission.about(exercise.file), broken.place) if broken.place else None,
        printed=result.printed,
    )
