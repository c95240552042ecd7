"""The step that every platform's runner begins with: one folder, one key, one result."""

from pathlib import Path

from grader.errors import GraderError
from grader.harness.options import Options
from grader.harness.single import check
from grader.key.model import Key
from grader.report.terminal import printable
from grader.results.model import Result


def grade_folder(key: Key, folder: Path, options: Options, feedback: Path) -> Result:
    """Grade, and write the report to `feedback`.

    Raises GraderError if the grader failed: a platform records whatever number it gets, so it gets none.
    """
    result = check(key, folder, options, feedback)
    if result.score is None:
        cause = next(exercise.message for exercise in result.exercises if exercise.score is None)
        raise GraderError(f"there is no score, through no fault of this work. {printable(cause)}")
    return result
