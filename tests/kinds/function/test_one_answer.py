"""An exercise with no inputs keeps its one answer from students, as a written part does."""

import zlib
from contextlib import closing

import pytest
from msgspec.structs import replace

from grader.assignments import load_key, public
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.key.store import pack
from grader.report.html import render_report
from grader.report.terminal import render_terminal

SETTINGS = """
id: census
title: Census
reference: solution.py
support: support.py
mistakes: [{id: old-count, instead: {town: old_town}, hint: That is last year's., credit: 0.5}]
"""
SPEC = "{kind: function, prompt: Find it., groups: [{name: value, points: 2, cases: [{}]}], "
FILES = {
    "assignment.yaml": SETTINGS,
    "1.yaml": SPEC + "id: town, title: Town, call: town(), figure: figures/f.svg, figure_data: drawn}",
    "2.yaml": SPEC + "id: mayor, title: Mayor, call: mayor}",
    "3.yaml": SPEC + "id: motto, title: Motto, call: motto(), prints: true}",
    "figures/f.svg": "<svg><text>{{ expected }} {{ data }}</text></svg>",
    "solution.py": "def town():\n    return 'Zurich'\nmayor = 'Zelda'\ndef motto():\n    print('Zeal')\n",
    "support.py": "def old_town():\n    return 'Zug'\ndef drawn():\n    return 'Zigzag'\n",
}
ANSWERS = ["Zurich", "Zigzag", "Zelda", "Zeal"]
WRONG = "def town():\n    return 'Bern'\nmayor = 'Bea'\ndef motto():\n    print('Brisk')\n"


@pytest.fixture(scope="module")
def key(write, tmp_path_factory):
    return load_key(str(write(tmp_path_factory.mktemp("census"), FILES)))


@pytest.fixture
def graded(as_submission):
    def run(key, code, reveal=False):
        with closing(Grader(key, Options(reveal=reveal))) as grader:
            return grader(as_submission(code))

    return run


def answers_shown(key, result):
    text = render_report(key, result) + render_terminal(key, result, colour=False) + result.to_json().decode()
    return [answer for answer in ANSWERS if answer in text]


def test_the_answer_is_shown_only_when_revealed(key, graded):
    result = graded(key, WRONG)
    assert (result.score, answers_shown(key, result)) == (0, [])
    assert result.exercises[1].message == "`mayor` gives `'Bea'`, which is not the right answer."
    assert answers_shown(key, graded(key, WRONG, reveal=True)) == ANSWERS


def test_a_known_mistake_and_an_error_are_still_told(key, graded):
    result = graded(key, WRONG.replace("Bern", "Zug").replace("'Brisk'", "1 / 0"))
    town, _, motto = result.exercises
    assert (town.score, town.mistakes, answers_shown(key, result)) == (1, ["old-count"], [])
    assert "ZeroDivisionError" in motto.message


def test_a_handout_holds_no_trace_of_it_and_leaves_it_pending(key, graded):
    handout = public(key)
    packed = zlib.decompress(pack(handout))
    assert [answer for answer in [*ANSWERS, "Zug"] if answer.encode() in packed] == []
    for code in (WRONG, FILES["solution.py"]):
        result = graded(handout, code, reveal=True)
        assert (result.score, result.pending, result.lost_points) == (0, 6, False)
    result = graded(handout, "def town():\n    return 1 / 0\nmayor = 'Bea'\n")
    assert [each.status for each in result.exercises] == ["error", "pending", "missing"]
    assert "ZeroDivisionError" in render_report(handout, result)


def test_a_handout_that_shares_answers_marks_it_and_still_shows_nothing(key, graded):
    handout = public(replace(key, share_written_answers=True))
    assert graded(handout, FILES["solution.py"]).score == 6
    assert answers_shown(handout, graded(handout, WRONG)) == []
