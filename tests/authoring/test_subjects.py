"""Assignments on other subjects, taken through each command."""

import csv
import json
from pathlib import Path

import pytest

ASSIGNMENTS = Path(__file__).parent / "assignments" / "exercises"

NEIGHBOURS = """
import numpy as np
table = np.loadtxt("fruit.csv", delimiter=",", skiprows=1, dtype=str)

def classify(point, k):
    order = np.linalg.norm(table[:, :2].astype(float) - point, axis=1).argsort()
    votes = list(table[order[:k], 2])
    return max(votes, key=votes.count)
"""
STACK = """
from collections import deque

class Stack(deque):
    def push(self, item):
        self.append(item)
"""
DESCENT = "def descend(g, x, eta, n):\n    return descend(g, x - eta * g(x), eta, n - 1) if n else x\n"
VARIANCE = "import numpy as np\n\ndef variance(x):\n    return np.var(x, ddof=1)\n"
ANSWERS = "spread-by-hand:\n  variance: 7\n  deviation: 2.646\n"

# A right solution and its score; then an edit that makes a known mistake, its id, and the score with it.
SUBJECTS = {
    "statistics": (VARIANCE, 7, (", ddof=1", ""), "divides-by-n", 5),
    "neighbours": (NEIGHBOURS, 6, ("[:k]", "[:1]"), "only-the-nearest", 1.5),
    "stack": (STACK, 4, ("self.append(", "self.appendleft("), "first-in-first-out", 1),
    "descent": (DESCENT, 8, ("x - eta", "x + eta"), "uphill", 4),
}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SUBJECTS)
def test_it_is_graded_alike_by_check_batch_and_its_handout(cli, write, tmp_path, name):
    source, full, edit, mistake, partial = SUBJECTS[name]
    assignment = ASSIGNMENTS / name
    answers = {"answers.yaml": ANSWERS} if name == "statistics" else {}
    right = write(tmp_path / "class" / "right", {"solution.py": source, **answers})
    wrong = {"solution.py": source.replace(*edit), **answers}
    write(tmp_path / "class" / "wrong", wrong)

    assert cli("check", right, "-a", assignment, "-o", tmp_path / "checked").returncode == 0
    assert read(tmp_path / "checked" / "result.json")["score"] == full

    assert cli("batch", tmp_path / "class", "-a", assignment, "-o", tmp_path / "graded", "--unconfined").returncode == 0
    with (tmp_path / "graded" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["student"]: float(row["score"]) for row in csv.DictReader(file)} == {
            "right": full,
            "wrong": partial,
        }

    assert cli("handout", "-a", assignment, "-o", tmp_path / "handout").returncode == 0
    assert cli("check", cwd=write(tmp_path / "handout", wrong)).returncode == 1
    result = read(tmp_path / "handout" / "feedback" / "result.json")
    assert (result["cases"], result["score"]) == ("practice", partial)
    assert [named for exercise in result["exercises"] for named in exercise["mistakes"]] == [mistake]


@pytest.mark.parametrize("name", SUBJECTS)
def test_it_is_sound(command, name):
    status, output = command("verify", "-a", ASSIGNMENTS / name)
    assert status == 0, output
