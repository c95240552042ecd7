"""A whole kind of exercise in one file. docs/development.md walks through it."""

import csv
import json
import os
import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

from grader.assignments import unpack
from grader.cli import main
from grader.key.model import ExerciseKey
from grader.kinds import KINDS
from grader.kinds.base import Judged, Kind
from grader.results.model import ExerciseResult, status_of
from grader.spec.model import Exercise


class ConstantExercise(Exercise, frozen=True, kw_only=True, tag="constant"):
    """A constant that students must set as the reference does."""

    name: str
    points: float

    @property
    def total_points(self):
        return self.points


class ConstantKey(ExerciseKey, frozen=True, kw_only=True, tag="constant"):
    name: str
    right: str | None  # None in a handout


class ConstantKind(Kind):
    spec_record, key_record = ConstantExercise, ConstantKey

    def build(self, spec, building):
        right = repr(building.reference.names[spec.name])
        return ConstantKey(**building.basics(spec), name=spec.name, right=right)

    def public(self, exercise, key):
        return replace(exercise, right=None)

    def grade(self, exercises, attempt):
        code = "\n".join(cell.text for cells in attempt.submission.modules.values() for cell in cells)
        return Judged([judge(exercise, code) for exercise in exercises])


def judge(exercise, code):
    given = re.search(rf"(?m)^{exercise.name} = (.+)$", code)
    score = exercise.points if given and given[1] == exercise.right else 0
    pending = exercise.points if given and exercise.right is None else 0
    status = status_of(score, exercise.points, pending)
    return ExerciseResult(id=exercise.id, status=status, score=score, max_score=exercise.points, pending=pending)


ASSIGNMENT = {
    "assignment.yaml": "id: toy\ntitle: Toy\nreference: reference.py\n",
    "reference.py": "DAYS = 36524\ndef double(x):\n    return 2 * x\n",
    "1.yaml": "id: days\ntitle: Days\nkind: constant\nprompt: Set `DAYS`.\nname: DAYS\npoints: 3\n",
    "2.yaml": "id: double\ntitle: Double\nkind: function\nprompt: Double it.\ncall: double(x)\ninputs: {x: plain}\n"
    "groups: [{name: all, points: 1, cases: [{x: 1}, {x: 5}, {x: -3}]}]\n",
}
RIGHT = ASSIGNMENT["reference.py"]
WRONG = RIGHT.replace("36524", "36500")


@pytest.fixture(autouse=True)
def course(monkeypatch, tmp_path, write):
    monkeypatch.setitem(KINDS, "constant", f"{__name__}:ConstantKind")
    monkeypatch.chdir(write(tmp_path, {"class/ada/solution.py": RIGHT, "class/bob/solution.py": WRONG}))
    return write(tmp_path / "toy", ASSIGNMENT)


def checked(student, assignment, tmp_path):
    main(["check", f"class/{student}", "-a", assignment, "-o", "feedback"])
    result = json.loads((tmp_path / "feedback" / "result.json").read_bytes())
    return result["score"], result["pending"]


def test_it_is_checked_beside_another_kind(tmp_path):
    assert checked("ada", "toy", tmp_path) == (4, 0)
    assert checked("bob", "toy", tmp_path) == (1, 0)
    assert "Set <code>DAYS</code>" in (tmp_path / "feedback" / "report.html").read_text(encoding="utf-8")


def test_it_can_be_void(course, write, tmp_path):
    write(course, {"1.yaml": ASSIGNMENT["1.yaml"] + "void: true\n"})
    assert checked("bob", "toy", tmp_path) == (4, 0)


COMMAND = """
from grader.cli import main
from grader.kinds import KINDS
KINDS["constant"] = "test_toy_kind:ConstantKind"
if __name__ == "__main__":
    raise SystemExit(main(["batch", "class", "-a", "toy", "-o", "out", "--unconfined"]))
"""


def test_a_class_is_graded(monkeypatch, write, tmp_path):
    """By a script, since workers that are started afresh must find the kind registered too."""
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(__file__))
    subprocess.run([sys.executable, write(tmp_path, {"command.py": COMMAND}) / "command.py"], check=True)
    rows = csv.DictReader((tmp_path / "out" / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["student"]: float(row["days"]) for row in rows} == {"ada": 3, "bob": 0}


def test_its_handout_withholds_the_answer(tmp_path):
    assert main(["handout", "-a", "toy", "-o", "handout"]) == 0
    assert unpack((tmp_path / "handout" / ".grader" / "key").read_bytes()).exercises[0].right is None
    assert checked("bob", "handout", tmp_path) == (1, 3)


def test_it_is_verified(course, write, capsys):
    assert main(["verify", "-a", "toy"]) == 0
    write(course, {"starter/solution.py": "DAYS = 36524\n"})
    assert main(["verify", "-a", "toy"]) == 1
    assert "The untouched starter stands to get 3 of 3 in `days`" in capsys.readouterr().out
