"""Hidden listed cases, points for each case, and bonus exercises."""

import zlib
from contextlib import closing

import pytest
from msgspec.structs import replace

from grader.assignments import load_key, public
from grader.classroom.exports.gradebooks import max_score
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.key.store import pack
from grader.platforms import classroom50, github, gradescope
from grader.report.html import render_report

HEAD = "kind: function\ntitle: T\nprompt: Do it.\nlimits: {seconds: 0.1}\n"
SIZE = "def size(x):\n    return len(x)\n"
TWICE = "def twice(hidden):\n    return 2 * hidden\n"
FILES = {
    "assignment.yaml": "{id: a, title: A, reference: solution.py}",
    "1.yaml": HEAD
    + """id: size
call: size(x)
inputs: {x: plain}
groups:
  - {name: each, points: 4, per_case: true, cases: [{x: a}, {x: bb}, {x: ccc}, {x: Zebra, hidden: true}]}
  - {name: unseen, points: 2, cases: [{x: Zanzibar, hidden: true}]}
""",
    "2.yaml": HEAD
    + """id: twice
bonus: true
call: twice(hidden)
inputs: {hidden: plain}
groups: [{name: all, points: 3, cases: [{hidden: true}, {hidden: 4}]}]
""",
    "solution.py": SIZE + TWICE,
}


@pytest.fixture(scope="module")
def key(write, tmp_path_factory):
    return load_key(str(write(tmp_path_factory.mktemp("groups"), FILES)))


@pytest.fixture(scope="module")
def graded(key, as_submission):
    with closing(Grader(key, Options())) as grader:
        yield lambda code: grader(as_submission(code))


def test_a_hidden_case_counts_and_is_never_shown(key, graded):
    result = graded("def size(x):\n    print(x)\n    return min(len(x), 3)\n")
    assert result.score == 3
    shown = render_report(key, result).encode() + result.to_json() + zlib.decompress(pack(public(key)))
    assert b"Zebra" not in shown and b"Zanzibar" not in shown
    assert b"earned 3 of 4" in shown


def test_an_input_called_hidden_stays_an_input(key):
    assert [case.inputs for case in public(key).exercises[1].cases] == [{"hidden": True}, {"hidden": 4}]


def test_a_hang_costs_only_its_own_case(graded):
    assert graded("def size(x):\n    while x == 'a': pass\n    return len(x)\n").score == 5


def test_a_handout_leaves_what_it_cannot_judge_pending(key, as_submission):
    size, twice = key.exercises
    all_hidden = replace(twice, cases=[replace(case, hidden=True) for case in twice.cases])
    with closing(Grader(public(replace(key, exercises=[size, all_hidden])), Options())) as grader:
        right, blank = grader(as_submission(SIZE + TWICE)), grader(as_submission("x = 1"))
    assert [(each.score, each.pending) for each in right.exercises] == [(4, 2), (0, 3)]
    assert (blank.score, blank.pending) == (0, 0)


def test_a_bonus_adds_to_the_score_and_not_to_the_maximum(key, graded):
    result = graded(SIZE + TWICE)
    assert (result.score, result.max_score, max_score(key)) == (9, 6, 6)
    assert [(test["score"], test["max_score"]) for test in gradescope.payload(key, result)["tests"]] == [(6, 6), (3, 0)]
    capped = classroom50.scores(key, result)
    assert (capped["score"], capped["max-score"]) == (6, 6)
    assert all(test["score"] <= test["max-score"] for test in capped["tests"])


def test_an_undone_bonus_fails_nothing_and_an_earned_one_hides_no_loss(key, graded):
    result = graded(SIZE)
    assert {test["status"] for test in github.reporter_payload(key, result)["tests"]} == {"pass"}
    assert not result.lost_points and "Only bonus points are left" in render_report(key, result)
    assert graded(SIZE.replace("len(x)", "min(len(x), 5)") + TWICE).lost_points


def test_results_that_gradescope_holds_back_show_no_score(key, graded):
    held = gradescope.payload(key, graded(SIZE), "after_due_date")
    assert {held["visibility"], *(test["visibility"] for test in held["tests"])} == {"after_due_date"}
    assert held["output"] == ""
