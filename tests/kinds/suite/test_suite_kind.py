"""Points, hidden tests, known mistakes, handouts and refusals."""

import json
import signal
import zlib
from contextlib import closing

import pytest

from grader.assignments import load_key, public, read_submission
from grader.errors import SpecError
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.key.store import pack
from grader.kinds.suite import weights
from grader.kinds.suite.model import Test as Planned
from grader.kinds.suite.sandboxed import Sandboxed
from grader.report.html import render_report
from grader.submission.model import Files

RIGHT = """
def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)

def days(year):
    return 366 if is_leap(year) else 365
"""
TESTS = """
import unittest
from gradescope_utils.autograder_utils.decorators import partial_credit, visibility, weight
from work import days, is_leap

class Leap(unittest.TestCase):
    @weight(2)
    @visibility("after_published")
    def test_a_secret(self):
        self.assertTrue(is_leap(271828))

    @weight(1)
    def test_century(self):
        self.assertEqual(is_leap(1900), False)

    @partial_credit(2)
    def test_days(self, set_score=None):
        set_score((days(2000) == 366) + (days(2001) == 365))
"""
HIDDEN = """
import pytest
from work import is_leap
@pytest.mark.parametrize("year", [314159, 314160])
def test_far(year): assert is_leap(year) == (year == 314160)
"""
MISTAKES = [
    {
        "id": "century",
        "change": {"in": "is_leap", "from": "year % 100 != 0", "to": "True"},
        "hint": "h",
        "credit": 0.95,
    },
    {"id": "never", "instead": {"is_leap": "never"}, "hint": "h"},
]
SPY = """
seen = []
def is_leap(year):
    seen.append(year)
    print(seen)
    raise ValueError(seen)
def days(year): raise ValueError(seen)
"""


@pytest.fixture(scope="module")
def key(make_suite):
    files = {"work_test.py": TESTS, "far.py": HIDDEN, "support.py": "def never(year): return False"}
    settings = {"mistakes": MISTAKES, "support": "support.py"}
    return load_key(str(make_suite(RIGHT, files, settings, hidden_tests=["far.py"], weights={"far.py": 5}, points=20)))


@pytest.fixture(scope="module")
def grader(key):
    with closing(Grader(key, Options())) as grader:
        yield grader


def graded(grader, source, **others):
    files = Files({"work.py": source.encode(), **others})
    return grader(read_submission("student", files, grader.key))


def test_points_follow_the_weights_and_hidden_tests_come_last(grader):
    groups = graded(grader, RIGHT).exercises[0].groups
    assert [group.points for group in groups] == [2, 4, 4, 5, 5]
    assert [group.name for group in groups[2:]] == ["Hidden test 1", "Hidden test 2", "Hidden test 3"]


def test_a_test_may_give_part_of_its_points(grader):
    assert graded(grader, RIGHT + "def days(year): return 365").score == 18


def test_half_the_functions_earn_their_tests(grader):
    assert graded(grader, RIGHT.partition("def days")[0]).score == 16


def test_nothing_that_a_hidden_test_passes_reaches_the_student(grader):
    result = graded(grader, SPY)
    shown = result.to_json().decode() + render_report(grader.key, result)
    assert "1900" in shown
    assert not any(secret in shown for secret in ("271828", "314159", "test_far", "test_a_secret"))


@pytest.mark.parametrize(
    ("body", "mistake", "score"), [("not year % 4", "century", 19), ("False", "never", 9)], ids=["edit", "stand-in"]
)
def test_a_known_mistake_is_named(grader, body, mistake, score):
    result = graded(grader, f"{RIGHT}def is_leap(year): return {body}").exercises[0]
    assert (result.mistakes, result.score) == ([mistake], score)


def test_a_handout_has_no_hidden_test_and_grades_on_the_rest(key):
    practice = public(key)
    content = zlib.decompress(pack(practice))
    assert not any(secret in content for secret in (b"271828", b"314159", b"far.py", b"test_a_secret"))
    assert b"test_century" in practice.given_files["work_test.py"]
    with closing(Grader(practice, Options())) as grader:
        result = graded(grader, RIGHT, **practice.given_files)
    assert (result.score, len(result.exercises[0].groups), result.notes) == (20, 2, [])


def test_a_star_import_asks_only_for_the_names_that_tests_use(make_suite):
    tests = {"work_test.py": "from work import *\ndef test_it(): assert is_leap(4)", "days.txt": ">>> days(1)\n365\n"}
    key = load_key(str(make_suite(RIGHT + "def sly_helper(): pass", tests, tests=list(tests))))
    assert list(key.exercises[0].signatures) == ["is_leap", "days"]
    assert b"sly_helper" not in zlib.decompress(pack(public(key)))
    with closing(Grader(key, Options())) as grader:
        assert [graded(grader, source).score for source in (RIGHT, RIGHT.partition("def days")[0])] == [2, 1]


def test_in_a_handout_a_test_without_weight_stands_in_for_the_hidden_ones(make_suite):
    tests = "from work import *\ndef test_free(): assert is_leap(4)\ndef test_paid(): assert not is_leap(1)"
    files = {"work_test.py": tests, "far.py": HIDDEN}
    folder = make_suite(RIGHT, files, hidden_tests=["far.py"], weights={"test_paid": 1, "far.py": 3})
    with closing(Grader(public(load_key(str(folder))), Options())) as grader:
        assert graded(grader, "def is_leap(year): return False").score == 1


def test_the_starter_of_a_package_has_the_modules_that_tests_import(make_suite):
    files = {
        "reference/years/__init__.py": "from . import rules",
        "reference/years/rules.py": RIGHT,
        "work_test.py": "from years.rules import is_leap\ndef test_it(): assert is_leap(4)",
    }
    starter = load_key(str(make_suite("", files, {"reference": "reference"}, file="years/__init__.py"))).starter
    assert starter["years/rules.py"] == "# Lab\n\n\ndef is_leap(year):\n    raise NotImplementedError\n"


def test_the_starter_has_a_stub_for_each_name_and_earns_nothing(grader):
    starter = grader.key.starter["work.py"]
    assert "def is_leap(year):" in starter
    assert "def days(year):" in starter
    result = json.loads(graded(grader, starter).to_json())["exercises"][0]
    assert (result["status"], result["score"]) == ("missing", 0)


@pytest.mark.needs_posix
def test_the_death_of_the_tests_process_is_not_the_students_zero(grader, monkeypatch):
    import psutil

    graded(grader, RIGHT)
    exchange = Sandboxed.exchange

    def kill_the_run(self, data):
        hosts = [each for each in psutil.Process().children() if "suite.host" in " ".join(each.cmdline())]
        for run in (run for host in hosts for run in host.children()):
            run.send_signal(signal.SIGKILL)
        return exchange(self, data)

    monkeypatch.setattr(Sandboxed, "exchange", kill_the_run)
    result = graded(grader, RIGHT.replace("return year", "return not year"))  # new answers, so pytest must run
    assert (result.score, result.exercises[0].status) == (None, "grader_error")


def test_a_test_that_cannot_work_is_refused_with_the_reason(make_suite):
    tests = "import inspect, work\ndef test_fine(): work.days(1)\ndef test_source(): inspect.getsource(work.days)"
    with pytest.raises(SpecError) as refusal:
        load_key(str(make_suite(RIGHT, {"work_test.py": tests})))
    (problem,) = refusal.value.problems
    assert "`work_test.py::test_source` fails with the reference" in problem
    assert "cannot inspect a student's source" in problem


@pytest.mark.parametrize(
    ("files", "spec", "reason"),
    [
        ({}, {}, "a suite needs `tests`"),
        ({}, {"tests": ["reference/work.py"]}, "holds answers"),
        ({"work_test.py": "", "conftest.py": ""}, {}, "pytest would use `conftest.py`"),
        ({"work_test.py": ""}, {"hidden_tests": ["work_test.py"]}, "listed twice"),
    ],
)
def test_a_slip_in_the_spec_is_refused(make_suite, files, spec, reason):
    with pytest.raises(SpecError) as refusal:
        load_key(str(make_suite(RIGHT, files, **spec)))
    assert reason in "".join(refusal.value.problems)


def test_tests_that_are_named_together_share_a_weight_and_the_narrowest_name_wins():
    tests = [Planned(f"a.py::{name}") for name in ("Old::test_a", "test_b[1]", "test_b[2]", "test_b[3]", "test_c")]
    worth = weights.share(tests, {"Old": 1, "test_b": 4, "test_b[3]": 5}, points=None)
    assert list(worth.values()) == [1, 2, 2, 5, 0]
