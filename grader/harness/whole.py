"""Puts the exercises' results together into that of a whole submission."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from grader.key.model import Key
from grader.results.model import FORMAT, ExerciseResult, Result, points, with_exercises


def grader_error(key: Key, student: str, cause: str, only: Collection[str] | None = None) -> Result:
    message = f"The grader failed, so this is not graded. It is not the student's fault. Cause: {cause[:1000]}"
    exercises = (
        ExerciseResult(
            id=exercise.id, status="grader_error", score=None, max_score=points(exercise.points), message=message
        )
        for exercise in key.exercises
        if only is None or exercise.id in only
    )
    return whole_result(key, student, "none", exercises)


def whole_result(key: Key, student: str, confinement: str, exercises: Iterable[ExerciseResult]) -> Result:
    blank = Result(
        format=FORMAT,
        assignment=key.id,
        student=student,
        score=0,
        max_score=0,
        pending=0,
        version=key.version,
        cases="practice" if key.practice else "all",
        confinement=confinement,
        exercises=[],
    )
    bonus = {exercise.id for exercise in key.exercises if exercise.bonus}
    return with_exercises(blank, [replace(each, bonus=True) if each.id in bonus else each for each in exercises])
