"""Judging is a function of the key and of what was seen, so these tests start no sandbox."""

import pytest

from grader.assignments import load_key
from grader.kinds.function.judge import judge_function
from grader.kinds.function.observation import Observation
from grader.sandbox.wire import Cell, Definition, Failure, Loaded, Outcome, Place
from grader.submission.model import Submission

ASSIGNMENT = {
    "assignment.yaml": """
id: doubling
title: Doubling
reference: solution.py
support: support.py
seed: 7
mistakes:
  - {id: squares, instead: {double: square}, credit: 0.5, hint: Add it to itself.}
""",
    "1.yaml": """
id: double
title: Double
kind: function
prompt: Write `double(n)`.
call: double(n)
inputs: {n: plain}
groups:
  - {name: small, points: 1, cases: [{n: 1}, {n: 3}]}
  - {name: large, points: 3, generate: {with: large, count: 2}}
""",
    "solution.py": "def double(n): return n + n",
    "support.py": "def square(n): return n * n\ndef large(rng): return {'n': int(rng.integers(1000, 9999))}",
}
SUBMISSION = Submission(
    student="ada", main="solution.py", modules={"solution.py": [Cell("def double(n):\n    return 0")]}
)
LOADED = Loaded({"double": Definition(Place("solution.py", 1), 2, "double(n)", empty=False)})


@pytest.fixture(scope="module")
def judge(write, tmp_path_factory):
    """The result for code whose outcome on each case is `gives(n, is_hidden)`."""
    key = load_key(str(write(tmp_path_factory.mktemp("doubling"), ASSIGNMENT)))
    (exercise,) = key.exercises

    def run(gives, loaded=LOADED, reveal=False):
        given = [gives(case.inputs["n"], case.hidden) for case in exercise.cases]
        outcomes = [Outcome(failure=each) if isinstance(each, Failure) else Outcome(each) for each in given]
        return judge_function(key, exercise, SUBMISSION, Observation(loaded, {"double": outcomes}), {}, reveal)

    return run


def test_right_values_of_another_number_type_earn_every_point(judge):
    result = judge(lambda n, _: 2.0 * n)
    assert (result.status, result.score, result.example) == ("passed", 4, None)


def test_one_wrong_case_loses_its_group_alone(judge):
    result = judge(lambda n, _: 0 if n == 3 else 2 * n)
    assert (result.status, result.score, [group.passed for group in result.groups]) == ("partial", 3, [False, True])
    assert (result.example.code, result.example.expected, result.example.got) == ("double(3)", ["6"], "0")


def test_a_known_mistakes_outputs_get_its_name_and_credit(judge):
    result = judge(lambda n, _: n * n)
    assert (result.mistakes, result.score) == (["squares"], 2)


def test_one_output_apart_from_the_mistakes_gets_no_name(judge):
    result = judge(lambda n, _: 5 if n == 3 else n * n)
    assert (result.mistakes, result.score) == ([], 0)


def test_a_hidden_case_is_shown_only_when_revealed(judge):
    def gives(n, is_hidden):
        return 0 if is_hidden else 2 * n

    assert (judge(gives).score, judge(gives).example) == (1, None)
    assert judge(gives, reveal=True).example.hidden


@pytest.mark.parametrize(
    ("failure", "status"), [(Failure("timeout"), "timeout"), (Failure("exception", "KeyError"), "error")]
)
def test_the_status_says_why_nothing_was_earned(judge, failure, status):
    assert judge(lambda *_: failure).status == status


def test_a_function_that_is_not_there_is_missing(judge):
    result = judge(lambda *_: Failure("skipped"), loaded=Loaded())
    assert (result.status, result.message) == ("missing", "`double(n)` is not defined.")
