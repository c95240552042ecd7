import pytest

from grader.assignments import load_key, public, unpack
from grader.key import loading
from grader.key.store import pack

EXERCISE = """{id: best, title: Best, kind: function, prompt: Find it., call: best, limits: {seconds: %s},
    groups: [{name: all, points: 1, cases: [{}]}]}"""
WORK = """
import time
def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


@pytest.fixture
def assignment(write, tmp_path):
    def make(settings="", reference="best = 3", call_seconds=1):
        files = {
            "assignment.yaml": f"id: slow\ntitle: Slow\nreference: solution.py\n{settings}",
            "solution.py": reference,
            "best.yaml": EXERCISE % call_seconds,
        }
        return write(tmp_path / "assignment", files)

    return make


def test_one_statement_may_take_most_of_the_time_for_loading(grade, assignment):
    code = f"{WORK}\nbest = 0\nfor k in [3]:\n    work(1.3)\n    best = k"
    result = grade({"solution.py": code}, assignment())
    assert (result["score"], result["notes"]) == (1, [])


@pytest.mark.parametrize(
    "code",
    [
        "best = None\nfor k in [3]:\n    work(9)\n    best = k",
        "def train():\n    global best\n    work(9)\n    best = 3\ntrain()",
        "best = work(9)",
    ],
)
def test_a_definition_that_was_stopped_for_time_is_said_to_be(grade, assignment, code):
    exercise = grade({"solution.py": WORK + code}, assignment("load_seconds: 1"))["exercises"]["best"]
    assert exercise["status"] == "timeout"
    assert "ran out of time" in exercise["message"]
    assert "may take 1 s to load" in exercise["message"]


def test_a_slow_statement_is_not_blamed_for_what_was_never_written(grade, assignment):
    result = grade({"solution.py": f"{WORK}best = ...\nwork(9)\nprint(best)"}, assignment("load_seconds: 1"))
    assert "not written yet" in result["exercises"]["best"]["message"]


@pytest.mark.parametrize(
    ("settings", "call_seconds", "limit"), [("", 1, 5), ("", 0.1, 5), ("", 3, 15), ("load_seconds: 90", 1, 90)]
)
def test_a_handout_has_the_limit_of_its_assignment(assignment, settings, call_seconds, limit):
    key = load_key(str(assignment(settings, call_seconds=call_seconds)))
    assert key.load_limit == unpack(pack(public(key))).load_limit == limit


@pytest.mark.parametrize(("seconds", "limit"), [(0.06, 20), (0.12, 20), (0.3, 60)])
def test_the_default_follows_the_reference_in_coarse_steps(assignment, monkeypatch, seconds, limit):
    monkeypatch.setattr(loading, "LOAD_MARGIN", 100)  # so that a quick reference stands for a slow one
    folder = assignment(reference=f"{WORK}work({seconds})\nbest = 3", call_seconds=0.01)
    assert load_key(str(folder)).load_limit == limit
