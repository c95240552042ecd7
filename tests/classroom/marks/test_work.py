"""Which changes to a submission leave an override standing."""

import pytest

from grader.assignments import read_submission
from grader.classroom.marks.work import work_hashes
from grader.results.model import ExerciseResult, PartResult, Result
from grader.submission.model import Files

CODE = """\
import math
from helper import twice
FACTOR = 2
TABLE = {}
TABLE['a'] = 1

@staticmethod
def scale(x):
    return twice(x) * FACTOR * TABLE['a']

def double(x):
    if x:
        x = math.floor(x)
    return scale(x)

def other(x):
    return double(x) + 1

print(double(3))
"""


def hashes(key, code=CODE, answer="because", helper="def twice(x): return x\n", upload="upload", unread=False):
    files = Files({"solution.py": code.encode(), "helper.py": helper.encode()})
    part = PartResult(name="why", status="pending", score=0, max_score=4, answer=answer)
    exercises = [
        ExerciseResult(id="double", status="failed", score=0, max_score=6),
        ExerciseResult(id="explain", status="pending", score=0, max_score=4, parts=[part]),
    ]
    about = {"assignment": "tiny", "student": "ada", "version": "", "cases": "all", "confinement": ""}
    result = Result(format=1, score=0, max_score=10, pending=4, exercises=exercises, **about)
    return work_hashes(key, read_submission("ada", files, key), result, upload, unread)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "  \r\n\r\n"),
        ("    ", "\t"),
        ("scale(x)\n", "scale(\n  x  # it's x\n)\n"),
        ("'a'", '"a"'),
        ("def double(x):\n", 'def double( x ):\n    """Twice x."""\n'),
        ("+ 1", "+ 2 +"),
        ("print(double(3))", "print(double(4), other(1))"),
    ],
)
def test_layout_and_other_exercises_do_not_count(key, old, new):
    assert hashes(key, CODE.replace(old, new), "other words", upload="next")["double/"] == hashes(key)["double/"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("floor", "ceil"),
        ("    return scale", "        return scale"),
        ("FACTOR = 2", "FACTOR = 3"),
        ("] = 1", "] = 2"),
        ("@staticmethod\n", ""),
        ("'a'", "'a '"),
        ("import math", "import numpy as math"),
        ("print(double(3))", "double = other"),
    ],
)
def test_all_code_that_the_exercise_reaches_counts(key, old, new):
    changed = hashes(key, CODE.replace(old, new), upload="next")
    assert changed["double/"] != hashes(key)["double/"]
    assert changed["explain/"] == hashes(key)["explain/"]


def test_a_helper_module_counts(key):
    assert hashes(key, helper="def twice(x): return -x\n")["double/"] != hashes(key)["double/"]


def test_a_written_exercise_follows_its_answers(key):
    assert hashes(key, answer=" because\n") == hashes(key)
    assert hashes(key, answer="so")["explain/"] != hashes(key)["explain/"]


def test_work_that_was_not_found_is_known_by_the_whole_upload(key):
    assert hashes(key, answer="")["explain/"] != hashes(key, answer="", upload="next")["explain/"]
    assert hashes(key, unread=True)["double/"] != hashes(key, unread=True, upload="next")["double/"]
    misnamed = CODE.replace("double", "duble")
    assert hashes(key, misnamed)["double/"] != hashes(key, misnamed.replace("floor", "ceil"))["double/"]
