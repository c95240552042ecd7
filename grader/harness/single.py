"""Grades one path."""

from functools import partial
from importlib import import_module
from pathlib import Path

from grader.assignments import read_submission
from grader.errors import UsageError
from grader.harness.grading import Options
from grader.harness.jobs import Grade
from grader.harness.run import grade_all
from grader.key.model import Key
from grader.results.model import Result
from grader.sandbox.launch import Server
from grader.submission.files import collect


def student_at(path: Path) -> str:
    """The id of the student whose work is at `path`."""
    if not path.exists():
        raise UsageError(f"there is no submission at {path}: no such file or folder")
    return path.resolve().name if path.is_dir() else path.stem


def grade_path(path: Path, key: Key, grade: Grade) -> Result:
    return grade(read_submission(student_at(path), collect(path), key))


def check(
    key: Key, path: Path, options: Options, output: Path, select: str | None = None, server: Server | None = None
) -> Result:
    """Grade, and write the report into `output`."""
    student = student_at(path)
    jobs = {student: partial(grade_path, path)}
    load_jinja = partial(import_module, "grader.report.html")
    result = grade_all(key, jobs, options, select=select, server=server, meanwhile=load_jinja)[student]

    from grader.report.html import write_report

    write_report(key, result, output)
    return result
