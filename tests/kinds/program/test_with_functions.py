"""A program that uses a function which an earlier exercise asks for, in its own file or in another."""

import pytest

from grader.assignments import load_assignment
from grader.authoring.verify import verify

UNITS = "def grams(kilos):\n    return kilos * 1000\n\n\nif __name__ == '__main__':\n    print(grams(int(input())))\n"
SCALE = "from units import grams\n\nprint(grams(int(input())) + 5, 'g')\n"
CASES = "groups: [{name: all, points: 2, cases: [{stdin: [2]}, {stdin: [7]}]}]\n"
SPECS = {
    "assignment.yaml": "id: mixed\ntitle: Mixed\nreference: reference\nsupport: support.py\n"
    "mistakes: [{id: hundred, instead: {grams: by_hundred}, credit: 0.5, hint: A thousand.}]\n",
    "1.yaml": "id: grams\ntitle: G\nkind: function\nfile: units.py\nprompt: Do.\ncall: grams(x)\ninputs: {x: plain}\n"
    "groups: [{name: all, points: 2, cases: [{x: 1}, {x: 3}]}]\n",
    "2.yaml": f"id: units\ntitle: U\nkind: program\nfile: units.py\nprompt: Do.\n{CASES}",
    "3.yaml": f"id: scale\ntitle: S\nkind: program\nfile: scale.py\nprompt: Do.\nforbid: [eval]\n{CASES}",
    "support.py": "FACTOR = 100\n\n\ndef by_hundred(kilos):\n    return kilos * FACTOR\n",
    "reference/units.py": UNITS,
    "reference/scale.py": SCALE,
}


@pytest.fixture(scope="module")
def mixed(write, tmp_path_factory):
    return write(tmp_path_factory.mktemp("mixed"), SPECS)


@pytest.mark.parametrize(
    ("units", "scale", "scores"),
    [
        (UNITS, SCALE, [2, 2, 2]),
        (UNITS.replace("1000", "100"), SCALE, [1, 2, 2]),
        (UNITS.replace("*", "+"), SCALE, [0, 2, 2]),
        (UNITS, SCALE.replace("int(", "eval("), [2, 2, 0]),
    ],
    ids=["right", "a known mistake", "a slip", "a broken rule"],
)
def test_a_fault_costs_one_exercise(grade, mixed, units, scale, scores):
    result = grade({"units.py": units, "scale.py": scale}, mixed, search=True)
    assert [exercise["score"] for exercise in result["exercises"].values()] == scores


def test_it_verifies(mixed):
    assert [finding for finding in verify(load_assignment(mixed)).findings if finding.weight == "finding"] == []
