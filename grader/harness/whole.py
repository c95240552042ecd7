"""Judges a whole submission."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from grader.key.model import FunctionKey, Key, WrittenKey
from grader.kinds.function import explain
from grader.kinds.function.judge import voided
from grader.kinds.function.lending import Lend, judge_with_lending
from grader.kinds.function.observation import Observation
from grader.kinds.function.one_answer import judge_form, without_answer
from grader.results import excerpts as source
from grader.results.model import FORMAT, ExerciseResult, Note, Result, points, with_exercises
from grader.sandbox.wire import PRINT_LIMIT
from grader.submission.model import Submission

MAX_NOTES = 20


def needed(key: Key, only: Collection[str] | None) -> list[FunctionKey | WrittenKey]:
    """The chosen exercises, and those whose faults they may carry."""
    if only is None:
        return key.exercises
    used = {
        u
        for exercise in key.exercises
        if exercise.id in only and isinstance(exercise, FunctionKey)
        for u in exercise.uses.values()
    }
    return [exercise for exercise in key.exercises if exercise.id in only or exercise.id in used]


def judge(
    key: Key,
    submission: Submission,
    seen: Observation,
    lend: Lend,
    confinement: str,
    only: Collection[str] | None = None,
    reveal: bool = False,
) -> Result:
    written, remarks = _written(key, submission, reveal)
    results: dict[str, ExerciseResult] = {}
    for exercise in needed(key, only):
        if isinstance(exercise, WrittenKey):
            result = written[exercise.id]
        elif exercise.lacks_answer:
            result = judge_form(key, exercise, submission, seen)
        else:
            result = judge_with_lending(key, exercise, submission, seen, results, lend, reveal)
            if exercise.has_one_answer and not reveal:
                result = without_answer(exercise, result, seen)
        results[exercise.id] = result
    notes = [Note(text) for text in (*filter(None, [submission.unread]), *submission.notes, *remarks)]
    # Only now, as a void exercise's faults are carried like any other's.
    results |= {
        exercise.id: voided(exercise)
        for exercise in key.exercises
        if exercise.void and isinstance(exercise, FunctionKey)
    }
    whole = _result(key, submission.student, confinement, (r for r in results.values() if only is None or r.id in only))
    return replace(whole, notes=notes + _skipped(key, submission, seen), printed=seen.loaded.printed[:PRINT_LIMIT])


def _written(key: Key, submission: Submission, reveal: bool) -> tuple[dict[str, ExerciseResult], list[str]]:
    """The written exercises' results, and the notes on answers.yaml."""
    exercises = [exercise for exercise in key.exercises if isinstance(exercise, WrittenKey)]
    if not exercises:
        return {}, []
    from grader.kinds.written.answers.read import read_answers
    from grader.kinds.written.judge import judge_written

    answers = read_answers(submission.answers or "", key)
    results = judge_written(exercises, answers, key.hints, reveal)
    if submission.answers is None and (why := submission.problem or submission.no_answers):
        results |= {each.id: replace(each, message=why) for each in results.values() if each.status == "missing"}
    return results, answers.notes


def grader_error(key: Key, student: str, cause: str, only: Collection[str] | None = None) -> Result:
    message = f"The grader failed, so this is not graded. It is not the student's fault. Cause: {cause[:1000]}"
    exercises = (
        ExerciseResult(
            id=exercise.id, status="grader_error", score=None, max_score=points(exercise.points), message=message
        )
        for exercise in key.exercises
        if only is None or exercise.id in only
    )
    return _result(key, student, "none", exercises)


def _result(key: Key, student: str, confinement: str, exercises: Iterable[ExerciseResult]) -> Result:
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
    return with_exercises(blank, exercises)


def _skipped(key: Key, submission: Submission, seen: Observation) -> list[Note]:
    notes = []
    for skipped in seen.loaded.skipped[:MAX_NOTES]:
        what, advice = explain.what_happened(key, skipped.failure)
        message = f"Skipped the statement at {str(skipped.place)[:200]}: it {what}. {advice}".strip()
        notes.append(Note(message, source.around(submission, skipped.place, 1)))
    if (more := len(seen.loaded.skipped) - MAX_NOTES) > 0:
        notes.append(Note(f"At least {more} more statements were skipped."))
    return notes
