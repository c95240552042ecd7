"""Answers that have been seen before are not put through pytest again, and no grade is changed by that."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from grader.assignments import load_key, read_submission
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.kinds.suite.pipe import Pipe, RunSuite
from grader.kinds.suite.transcripts import Transcripts, sees_only_answers
from grader.sandbox.launch import can_fork
from grader.submission.model import Files

COUNTER = "seen = []\ndef count(n):\n    seen.append(n)\n    return len(seen)\n"
COUNTS = "from work import count\ndef test_first(): assert count({}) == 1\ndef test_second(): assert count(0) == 2\n"
MISCOUNTS = COUNTER.replace("len(seen)", "1")
SAVER = "def save(path):\n    open(path, 'w').write('right')\n"
SAVES = "from work import save\ndef test_it(tmp_path):\n    save(tmp_path / 'a')\n"
SAVES += "    assert (tmp_path / 'a').read_text() == 'right'\n"


@pytest.fixture
def scores(make_suite):
    def run(tests, *sources):
        key = load_key(str(make_suite(sources[0], {"work_test.py": tests}, {"search": False})))
        works = [read_submission("student", Files({"work.py": source.encode()}), key) for source in sources]
        with closing(Grader(key, Options())) as grader:
            return [grader(work).score for work in works]

    return run


@pytest.mark.skipif(not can_fork(), reason="a host serves one run")
def test_pytest_runs_only_for_answers_that_it_has_not_seen(scores, monkeypatch):
    planned, send = [], Pipe.send

    def watch(pipe, note):
        if isinstance(note, RunSuite) and note.plan:
            planned.append(note)
        send(pipe, note)

    monkeypatch.setattr(Pipe, "send", watch)
    doubles = COUNTER.replace("len(seen)", "2")
    works = [COUNTER, COUNTER + "# mine", MISCOUNTS, doubles, MISCOUNTS + "# too", COUNTER + "# too", doubles]
    assert scores(COUNTS.format(7), *works) == [2, 2, 1, 1, 1, 2, 1]
    assert len(planned) == 3


def test_a_failing_run_never_stands_before_a_passing_one():
    def run(verdict):
        return SimpleNamespace(is_worth_keeping=True, turns=[verdict], size=1)

    transcripts = Transcripts()
    transcripts.keep(run("perhaps the machine's fault"), has_passed=False)
    assert transcripts.known == []
    for verdict in ("passed", "failed"):
        transcripts.keep(run(verdict), has_passed=verdict == "passed")
    assert transcripts.known == [["passed"], ["failed"]]


def test_inputs_that_differ_from_run_to_run_cost_nothing(scores):
    tests = "import os\n" + COUNTS.format("os.urandom(8)")
    assert scores(tests, COUNTER, COUNTER.replace("len(seen)", "1.0 if n else len(seen) + 0.0"), MISCOUNTS) == [2, 2, 1]


def test_a_file_is_read_anew_though_the_answers_are_the_same(scores):
    assert scores(SAVES, SAVER, SAVER.replace("right", "wrong")) == [1, 0]


@pytest.mark.parametrize(
    ("code", "libraries", "is_so"),
    [
        ("import pytest, os.path as p\nfrom work import time\nfrom .helpers import x", ["numpy"], True),
        ("import math, time", [], False),
        (">>> from timeit import timeit", [], False),
        ("from work import *", ["time"], False),
    ],
)
def test_tests_that_may_look_at_a_clock_always_run(code, libraries, is_so):
    assert sees_only_answers(code, ["work"], libraries) == is_so
