"""Grades one path."""

from functools import partial
from importlib import import_module
from pathlib import Path

from grader.assignments import read_submission
from grader.errors import UsageError
from grader.harness.jobs import Done, Grade
from grader.harness.options import Options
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


def grade_path(path: Path, key: Key, grade: Grade) -> Done:
    return Done(grade(read_submission(student_at(path), collect(path), key)))


class Feedback:
    """Writes one submission's report and result.json, if there is a folder for them."""

    result: Result | None = None

    def __init__(self, key: Key, folder: Path | None) -> None:
        self._key, self._folder = key, folder
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot write to {folder}: {error.strerror}") from None

    def __call__(self, result: Result) -> None:
        self.result = result
        if self._folder:
            from grader.report.html import write_report

            write_report(self._key, result, self._folder)


def check(
    key: Key, path: Path, options: Options, output: Path, select: str | None = None, server: Server | None = None
) -> Result:
    """Grade, and write the report into `output`."""
    jobs = {student_at(path): partial(grade_path, path)}
    feedback = Feedback(key, output)
    load_jinja = partial(import_module, "grader.report.html")
    grade_all(key, jobs, options, feedback, select=select, server=server, meanwhile=load_jinja)
    assert feedback.result
    return feedback.result
