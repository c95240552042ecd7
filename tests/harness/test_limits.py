"""Code that keeps the limit for each call gets all of it, however many cases there are."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.assignments import load_key, public
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.kinds.function import limits
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.limits import CallLimits
from grader.sandbox.wire import Failure, Outcome

HANG = Failure("timeout")


@pytest.fixture(scope="module")
def exercises():
    return [each for each in load_key("tree-pruning").exercises if isinstance(each, FunctionKey)]


def test_slow_right_code_gets_the_same_from_the_handout_and_the_whole_key(root, as_submission, monkeypatch):
    monkeypatch.setattr(limits, "WASTED_CALLS", 1)
    key = load_key("decision-trees")
    entropy = next(each for each in key.exercises if each.id == "entropy")
    key = replace(key, exercises=[replace(entropy, routine=replace(entropy.routine, seconds=0.1))])
    honest = (root / "reference/decision-trees/solution.py").read_text(encoding="utf-8")
    slow = "\nimport time\nquick = entropy\ndef entropy(y):\n  time.sleep(0.06)\n  return quick(y)\n"
    for each in (public(key), key):
        with closing(Grader(each, Options())) as grader:
            assert grader(as_submission(honest + slow)).score == 10


@given(st.lists(st.integers(0, 9), max_size=40), st.integers(0, 5))
def test_a_group_that_has_answered_keeps_its_limit_whatever_hangs(exercises, hangs, statements):
    account, slow = CallLimits(), exercises[0]
    account.note_answer(slow, 0, Outcome(slow.cases[0].accepted[0]), 0.9)
    other = next(i for i, case in enumerate(slow.cases) if case.group != slow.cases[0].group)
    account.note_slow_statements(statements)
    for hang in hangs:
        lost = account.note_stop(exercises[hang], other if hang == 0 else 0, HANG)
        assert hang != 0 or slow.cases[0].group not in lost
    assert account.seconds_for(slow, 0) == 1


def test_one_hang_takes_no_time_from_the_other_groups(exercises):
    account = CallLimits()
    account.note_stop(exercises[0], 0, HANG)
    assert {account.seconds_for(exercises[0], i) for i in range(len(exercises[0].cases))} == {1}


def test_an_exercise_that_keeps_hanging_takes_no_time_from_the_others(exercises):
    account = CallLimits()
    for _ in range(10):
        account.note_stop(exercises[0], 0, HANG)
    assert [account.seconds_for(each, 0) for each in exercises[:2]] == [0.1, 1]


def test_only_slow_answers_that_earn_nothing_use_up_an_exercise(exercises):
    account, exercise = CallLimits(), next(each for each in exercises if each.variants)
    index, known = next(iter(exercise.variants[0].wrong.items()))
    for value in [exercise.cases[index].accepted[0], known] * 20:
        account.note_answer(exercise, index, Outcome(value), 0.9)
    assert not account.hopeless
    for _ in range(12):
        account.note_answer(exercise, index, Outcome("nonsense"), 0.9)
    assert account.hopeless == {(exercise.id, exercise.cases[index].group, None)}  # the whole group


def test_a_group_of_slow_wrong_answers_is_not_run_to_its_end(as_submission, observe, monkeypatch):
    monkeypatch.setattr(limits, "WASTED_CALLS", 0)
    work = as_submission("import time\ndef entropy(y):\n  time.sleep(0.1)\n  return -1")
    with closing(Grader(load_key("decision-trees"), Options())) as grader:
        outcomes = observe(grader, work).outcomes["entropy"]
    assert 4 <= sum(outcome.value == -1 for outcome in outcomes) < len(outcomes) / 2
