"""Holds back a grade that a guess at a file's encoding may have lowered."""

from grader.results.model import Result
from grader.submission.model import Submission


def misread_work(submission: Submission, result: Result) -> str | None:
    """The note, if points were lost where a wrong guess could be the cause."""
    for exercise in result.exercises:
        if submission.code_guess and not exercise.parts and exercise.status != "passed":
            return submission.code_guess
        for part in exercise.parts:
            # A misread name or colon makes an answer look missing.
            is_unsure = not part.answer.isascii() or part.status == "missing"
            if submission.answers_guess and is_unsure and part.status not in ("passed", "pending"):
                return submission.answers_guess
    return None
