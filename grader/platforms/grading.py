"""The step that every platform's runner begins with: one folder, one key, one result."""

from functools import partial
from pathlib import Path

from grader.errors import GraderError
from grader.harness.grading import Options
from grader.harness.run import grade_all
from grader.harness.single import grade_path, student_at
from grader.judge.result import Result
from grader.key.model import Key
from grader.report.html import write_report
from grader.report.terminal import printable


def grade_folder(key: Key, folder: Path, options: Options, feedback: Path) -> Result:
    """Grade, and write the report to `feedback`.

    Raises GraderError if the grader failed: a platform records whatever number it gets, so it gets none.
    """
    student = student_at(folder)
    result = grade_all(key, {student: partial(grade_path, folder)}, options)[student]
    write_report(key, result, feedback)
    if result.score is None:
        cause = next(exercise.message for exercise in result.exercises if exercise.score is None)
        raise GraderError(f"there is no score, through no fault of this work. {printable(cause)}")
    return result
