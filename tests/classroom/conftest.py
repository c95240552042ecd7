"""A small assignment, and a class on it that a test can change and grade again."""

import csv
import io
import json
import shutil
import zipfile
from types import SimpleNamespace

import pytest

from grader.assignments import load_key
from grader.classroom.run import BatchOptions, run_batch

ASSIGNMENT = {
    "assignment.yaml": """\
id: tiny
title: Tiny lab
reference: private/solution.py
support: private/support.py
seed: 7
mistakes:
  - id: squares
    instead: {double: square}
    hint: Doubling is not squaring.
""",
    "1-double.yaml": """\
id: double
title: Double
kind: function
prompt: Write `double(x)`.
call: double(x)
inputs: {x: plain}
groups:
  - name: numbers
    points: 6
    cases: [{x: 1}, {x: 3}, {x: 10}]
""",
    "2-explain.yaml": """\
id: explain
title: Explain
kind: written
prompt: Why?
parts:
  why: {type: text, points: 4, rubric: Mentions addition.}
""",
    "private/solution.py": "def double(x):\n    return 2 * x\n",
    "private/support.py": "def square(x):\n    return x * x\n",
}


@pytest.fixture(scope="session")
def code():
    return SimpleNamespace(
        right="def double(x):\n    return x + x\n",
        squares="def double(x):\n    return x ** 2\n",
        odd="def double(x):\n    return x + 17\n",
    )


@pytest.fixture(scope="session")
def assignment(write, tmp_path_factory):
    return write(tmp_path_factory.mktemp("tiny"), ASSIGNMENT)


@pytest.fixture(scope="session")
def key(private_cache, assignment):
    return load_key(str(assignment))


@pytest.fixture(scope="session")
def zipped():
    def make(files):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    return make


class Course:
    """`class/` and `out/` in one folder."""

    def __init__(self, folder, assignment, key, cli):
        self.folder, self.assignment, self.key, self.cli = folder, assignment, key, cli
        self.source, self.out = folder / "class", folder / "out"

    def batch(self, *options, status=0):
        """Run the command."""
        done = self.cli("batch", self.source, "-a", self.assignment, "-o", self.out, "--unconfined", *options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def again(self, **settings):
        """The same in this process, which is quicker, where nothing needs grading."""
        outcome = run_batch(
            self.key, BatchOptions(submissions=self.source, output=self.out, confined=False, **settings)
        )
        assert outcome.graded == 0
        return outcome

    def rows(self, name, delimiter=","):
        with open(self.out / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter=delimiter))

    def grades(self, column="score"):
        return {row["student"]: row[column] for row in self.rows("grades.csv")}

    def result(self, student):
        return json.loads((self.out / "students" / student / "result.json").read_bytes())

    def report(self, student):
        return (self.out / "students" / student / "report.html").read_text(encoding="utf-8")

    def marked(self, marks=(), add=(), rows=None):
        """The rows of marks.csv, with `{student: (points, comment)}` for their answers, and typed rows."""
        rows = [dict(row) for row in rows or self.rows("marks.csv")]
        for row in rows:
            if row["student"] in marks and row["part"]:
                row["points"], row["comment"] = dict(marks)[row["student"]]
        columns = ("student", "exercise", "points", "comment")
        return rows + [dict.fromkeys(rows[0], "") | dict(zip(columns, row, strict=True)) for row in add]

    def save(self, rows, name="out/marks.csv", delimiter=",", encoding="utf-8"):
        with open(self.folder / name, "w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)
        return self.folder / name


@pytest.fixture
def course(tmp_path, assignment, key, cli):
    """With no submissions yet."""
    return Course(tmp_path, assignment, key, cli)


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory, assignment, key, cli, write, code):
    course = Course(tmp_path_factory.mktemp("graded"), assignment, key, cli)
    solutions = {"ada": code.right, "bob": code.squares, "007": code.right, "王伟": code.right}
    for student, solution in solutions.items():
        write(course.source / student, {"solution.py": solution, "answers.yaml": f"explain: says {student}\n"})
    course.batch()
    return course.folder


@pytest.fixture
def graded(course, graded_once):
    """ada, 007 and 王伟 have 6 and bob has 0, and each has 4 pending."""
    shutil.copytree(graded_once, course.folder, dirs_exist_ok=True)
    return course
