"""The job of grading one path."""

from pathlib import Path

from grader.errors import UsageError
from grader.harness.workers import Grade
from grader.judge.result import Result
from grader.key.model import Key
from grader.submission.files import collect
from grader.submission.read import read_submission


def student_at(path: Path) -> str:
    """The id of the student whose work is at `path`."""
    if not path.exists():
        raise UsageError(f"there is no submission at {path}: no such file or folder")
    return path.resolve().name if path.is_dir() else path.stem


def grade_path(path: Path, key: Key, grade: Grade) -> Result:
    return grade(read_submission(student_at(path), collect(path), key.function_names, key.starter))
