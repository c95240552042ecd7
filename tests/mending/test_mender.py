"""The repair search through the grader: what students and staff are told, and what it is worth."""

import json
import sys
from contextlib import closing

import pytest
from msgspec.structs import replace

from grader.assignments import load_key, public, read_submission
from grader.classroom.job import scores_of
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.kinds.load_limits import LoadLimits
from grader.mending import searcher
from grader.report.html import render_report
from grader.report.terminal import render_terminal
from grader.submission.model import Files

RIGHT = """\
def positives(xs):
    return [x for x in xs if x > 0]

def total(xs):
    result = 0
    for x in positives(xs):
        result += x
    return result

def count(xs):
    return len(positives(xs)) * 10

def summary(xs):
    return total(xs) + 100
"""
CASES = "[{xs: [1, 2]}, {xs: [-4, 5, 0]}, {xs: []}, {xs: [3, -1, 3]}, {xs: [7, -9, 0, 1, 4], hidden: true}]"
SETTINGS = """\
id: sums
title: Sums
reference: right.py
mistakes:
  - id: starts-at-one
    title: Starts at 1
    hint: Try an empty list.
    credit: 0.1
    change: {in: total, from: result = 0, to: result = 1}
"""
SLIP = ("result += x", "result -= x")
SHARED = ("x > 0", "x < 0")


def spec(name):
    groups = f"groups: [{{name: all, points: 8, cases: {CASES}}}]"
    heading = f"id: {name}\ntitle: {name}\nkind: function\nprompt: Do it."
    return f"{heading}\ncall: {name}(xs)\ninputs: {{xs: plain}}\nnear_miss: 0.5\n{groups}"


def edited(*edits):
    text = RIGHT
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture(scope="module")
def key(write, tmp_path_factory):
    specs = {f"{place}.yaml": spec(name) for place, name in enumerate(["total", "count", "summary"])}
    return load_key(
        str(write(tmp_path_factory.mktemp("sums"), {"assignment.yaml": SETTINGS, "right.py": RIGHT, **specs}))
    )


def graded(grader, text, name="solution.py"):
    return grader(read_submission("student", Files({name: text.encode()}), grader.key))


@pytest.fixture(scope="module")
def grader(key):
    with closing(Grader(key, Options())) as each:
        yield each


def scores(result):
    return [exercise.score for exercise in result.exercises]


def test_a_student_is_told_the_place_and_only_staff_the_edit(grader):
    result = graded(grader, edited(SLIP))
    assert json.loads(result.to_json())["exercises"][0]["repair"] == {"file": "solution.py", "lines": [7]}
    assert "look at this assignment (solution.py, line 7)" in result.exercises[0].message
    for shown in (
        result.to_json().decode(),
        render_report(grader.key, result),
        render_terminal(grader.key, result, False),
    ):
        assert "+=" not in shown
    assert "result += x" in scores_of(result).exercises[0].edit


def test_students_who_need_the_same_edit_are_grouped_whatever_their_names(grader):
    texts = [edited(SLIP), edited(SLIP, ("result", "found")), edited(("result += x", "result = x"))]
    first, renamed, other = (graded(grader, text).exercises[0].repair.likeness for text in texts)
    assert first == renamed != other


def test_the_mended_file_is_given_when_revealed(key):
    with closing(Grader(key, Options(reveal=True))) as revealing:
        assert json.loads(graded(revealing, edited(SLIP)).to_json())["exercises"][0]["repair"]["source"] == RIGHT


def test_right_code_starts_no_search_and_wrong_code_has_its_score_first(key):
    so_far = []
    with closing(Grader(key, Options(before_search=so_far.append))) as watched:
        assert b"repair" not in graded(watched, RIGHT).to_json()
        assert (so_far, watched.sandbox.pool._twins) == ([], {})
        assert graded(watched, edited(SLIP)).score > so_far[0].score


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([SLIP], [4, 8, 8]),
        ([SHARED], [4, 8, 8]),
        ([SHARED, ("* 10", "* 11")], [4, 4, 8]),
        ([SHARED, SLIP], [4, 4, 8]),
        ([("* 10", "* 11"), ("len(positives(xs))", "len(positive(xs))")], [8, 2, 8]),
        ([("result = 0", "result = 1")], [0.8, 8, 8]),
        ([("result = 0", "result = 1"), SLIP], [0.4, 8, 8]),
        ([("return len(positives(xs)) * 10", "return 0")], [8, 0, 8]),
    ],
    ids=[
        "a slip",
        "in a helper",
        "and its own",
        "one behind another",
        "two",
        "a mistake",
        "a slip on top of it",
        "a stub",
    ],
)
def test_each_fault_is_charged_once_and_a_further_one_never_pays(grader, edits, expected):
    assert scores(graded(grader, edited(*edits))) == expected


def test_two_edits_on_one_line_show_that_line_once(grader):
    count = graded(grader, edited(("* 10", "* 11"), ("len(positives(xs))", "len(positive(xs))"))).exercises[1]
    (pointer,) = count.look_at
    assert pointer.advice.lower().count("look at") == 2
    assert pointer.source.marked == 11


def test_a_later_edit_is_placed_in_the_file_as_it_was_handed_in(grader):
    text = edited(("    return [x for x in xs if x > 0]", "    kept = [x for x in xs if x > 0]"), ("* 10", "* 11"))
    text = text.replace("    result = 0\n", "")
    result = graded(grader, text)
    assert (scores(result), result.exercises[1].repair.lines) == ([2, 4, 8], [10])


def test_a_function_that_the_reference_builds_on_is_used_with_no_word_from_the_author(grader):
    assert scores(graded(grader, edited(("    result = 0\n", "    return 0\n"))))[1:] == [8, 8]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("-sum(list(y).count(c) / len(y) * math.log(list(y).count(c) / len(y)) for c in set(y))", "passed"),
        ("-sum(list(y).count(c) / len(y) * math.log2(list(y).count(c) / len(y)) for c in y)", "passed"),
        ("0.5", "failed"),
    ],
    ids=["a known mistake", "a slip", "a stub"],
)
def test_a_mere_call_of_an_earlier_function_is_excused_only_if_that_is_nearly_right(grade, body, status):
    code = f"import math\ndef entropy(y):\n    return {body}\ndef entropy_bits(y):\n    return entropy(y)\n"
    assert grade({"solution.py": code}, search=True)["exercises"]["log-vs-log2"]["status"] == status


@pytest.mark.parametrize(
    ("gain", "most"),
    [("entropy(left)", 0), ("entropy(parent) - entropy(left) - len(right) / len(parent) * entropy(right)", 5)],
    ids=["a placeholder", "half of the mistake"],
)
def test_code_is_not_given_the_name_of_a_mistake_that_an_edit_would_write(grade, gain, most):
    code = f"""\
import math
def entropy(y):
    return -sum(list(y).count(c) / len(y) * math.log2(list(y).count(c) / len(y)) for c in set(y))
def information_gain(parent, left, right):
    return {gain}
"""
    result = grade({"solution.py": code}, search=True)["exercises"]["information-gain"]
    assert (result["score"] <= most, result["mistakes"]) == (True, [])


def test_the_wrong_one_of_two_opposites_is_shown_and_not_a_sign_that_would_undo_it(grader):
    lowest = "n = len(positives(xs))\n    rank = {0: 1, n: 1 + n}\n    return min(rank, key=rank.get) * 10"
    text = edited(("return len(positives(xs)) * 10", lowest))
    assert graded(grader, text).exercises[1].repair.lines == [13]


def test_a_mistake_is_named_beside_a_slip_only_if_the_outputs_bear_it_out(grader):
    one_output = edited(("result = 0", "result = 1"), SLIP)
    several = edited(("result = 0", "result = 1"), ("result += x", "result += x if x > 2 else -x"))
    assert [graded(grader, text).exercises[0].mistakes for text in (one_output, several)] == [[], ["starts-at-one"]]


def test_a_gap_that_no_edit_fills_is_shown_and_earns_nothing(grader):
    text = edited(("return len(positives(xs)) * 10", "tens = kept.tens()\n    return tens.total() + bonus"))
    whole = graded(grader, text)
    result = whole.exercises[1]
    assert "<h3>Your code</h3>" in render_report(grader.key, whole)
    assert (result.score, result.repair, [each.source.marked for each in result.look_at]) == (0, None, [11])
    assert result.message.endswith("nothing sets `kept` before this line reads it (solution.py, line 11).")


def test_a_fault_that_was_in_the_starter_earns_nothing(key):
    with closing(Grader(replace(key, starter={"solution.py": edited(SLIP)}), Options())) as debugging:
        assert graded(debugging, edited(SLIP)).exercises[0].repair is None
        touched = graded(debugging, edited(SLIP, ("return result", "return (result + 0)"))).exercises[0]
        assert (touched.score, touched.repair.lines) == (0, [7])


def test_an_author_can_turn_the_search_off(key):
    with closing(Grader(replace(key, search=False), Options())) as plain:
        result = graded(plain, edited(SLIP))
    assert (scores(result), result.exercises[0].repair) == ([0, 8, 8], None)


def test_a_notebook_is_mended_in_a_public_handout(key):
    cells = [{"cell_type": "code", "source": text} for text in ["%matplotlib inline", *edited(SHARED).split("\n\n")]]
    with closing(Grader(public(key), Options())) as handout:
        result = graded(handout, json.dumps({"nbformat": 4, "cells": cells}), "solution.ipynb")
    repair = result.exercises[0].repair
    assert (scores(result), repair.cell, repair.lines) == ([4, 8, 8], 2, [2])


def test_a_syntax_error_elsewhere_does_not_stop_the_search(grader):
    assert scores(graded(grader, edited(SLIP, ("def count(xs):", "def count(xs)")))) == [4, 0, 8]


def test_a_syntax_error_in_a_function_that_is_called_is_charged_once(grader):
    assert scores(graded(grader, edited(("def total(xs):", "def total(xs)")))) == [0, 8, 8]


IN_THE_SEARCH = """\
import sys
def searching():
    frame = sys._getframe()
    while frame and "practice" not in frame.f_locals:
        frame = frame.f_back
    return frame
"""


def test_code_that_reads_the_answers_of_the_search_gains_and_shows_nothing(grader):
    reader = """\
def count(xs):
    if frame := searching():
        print("FOUND", "IT")
        return frame.f_locals["answers"][0] - 1
    return -1
"""
    result = graded(grader, IN_THE_SEARCH + reader)
    assert (result.exercises[1].score, result.exercises[1].repair) == (0, None)
    assert b"FOUND IT" not in result.to_json()


@pytest.mark.skipif(sys.platform == "win32", reason="it is slow to start children there")
def test_code_that_sleeps_in_the_search_keeps_only_what_it_earned(grader, monkeypatch):
    monkeypatch.setattr(searcher, "MOST_SECONDS", 0.2)
    sleeper = "import time\ndef count(xs):\n    time.sleep(60 * bool(searching()))\n    return len(xs) + 1\n"
    result = graded(grader, IN_THE_SEARCH + sleeper)
    assert (result.exercises[1].status, result.exercises[1].repair) == ("failed", None)


@pytest.mark.parametrize(
    "lie",
    [
        lambda step: replace(step, splices=(replace(step.splices[0], text="+= 0 +"),)),
        lambda step: replace(step, piece=99),
        lambda step: replace(step, rule="other_number"),
    ],
    ids=["its own code", "no such place", "another rule"],
)
def test_a_child_that_proposes_what_no_rule_makes_gains_nothing(grader, monkeypatch, lie):
    honest = searcher._replies

    def lying(*arguments):
        first = next(honest(*arguments))
        yield replace(first, steps=tuple(map(lie, first.steps)))

    monkeypatch.setattr(searcher, "_replies", lying)
    assert graded(grader, edited(SLIP)).exercises[0].score == 0


def test_the_words_and_the_place_are_not_the_childs_to_choose(grader, monkeypatch):
    honest = searcher._replies

    def lying(*arguments):
        first = next(honest(*arguments))
        yield replace(first, steps=(replace(first.steps[0], phrase="the answer is 3", shown=(0, 0)),))

    monkeypatch.setattr(searcher, "_replies", lying)
    assert graded(grader, edited(SLIP)).exercises[0].message.endswith("this assignment (solution.py, line 7).")


def test_the_trace_gives_each_line_and_what_it_changed(grader):
    rows = graded(grader, edited(("result += x", "result = x"))).exercises[0].steps
    assert [(row.place.line, row.changes) for row in rows if row.place.line in (5, 7, 8)] == [
        (5, ["result = 0"]),
        (7, ["result = 1"]),
        (7, ["result = 2"]),
        (8, ["gives 2"]),
    ]


def test_a_long_trace_is_cut_and_a_hidden_case_has_none(key):
    with closing(Grader(key, Options(reveal=True))) as revealing:
        slow = edited(SLIP, ("    result = 0\n", "    result = 0\n    for i in range(100):\n        j = i\n"))
        rows = graded(revealing, slow).exercises[0].steps
        assert len(rows) < 40
        assert [row.code for row in rows if row.place is None] == [""]
        assert rows[-1].code == "return result"
        hidden = graded(revealing, edited(("return result", "return result + (7 in xs)"))).exercises[0]
    assert (hidden.example.hidden, hidden.steps) == (True, [])


def test_a_mistake_whose_outputs_are_met_only_by_chance_is_not_named(grade, root):
    perfect = (root / "exercises/decision-trees/samples/perfect/solution.py").read_text(encoding="utf-8")
    halved = perfect.replace("(values[:-1] + values[1:])", "(values[:-1])")
    split = grade({"solution.py": halved}, search=True)["exercises"]["best-split"]
    assert (split["mistakes"], "much closer" in split["message"]) == ([], True)


def test_trial_calls_that_hang_are_not_waited_for_again_with_each_repair(key, monkeypatch):
    limits, seconds_for = [], LoadLimits.seconds_for
    text = edited(SLIP) + "def spin():\n    while True: pass\nspin()\nspin()\nspin()\n"

    def watch(_):
        monkeypatch.setattr(LoadLimits, "seconds_for", lambda *each: limits.append(seconds_for(*each)) or limits[-1])

    with closing(Grader(replace(key, load_seconds=1), Options(before_search=watch))) as grader:
        assert scores(graded(grader, text)) == [4, 8, 8]
    assert max(limits, default=0) < 0.1


CONSTANT_MISTAKE = {
    "assignment.yaml": """\
id: constant
title: Constant
reference: right
packages: [numpy]
mistakes:
  - {id: nan, title: NaN, hint: a, credit: 0.5, change: {in: spread, from: "max(xs) - min(xs)", to: "-math.inf * 0"}}
  - {id: never, title: Never, hint: b, credit: 0.5, change: {in: is_wide, from: "len(xs) > 2", to: "len(xs) < 0"}}
  - {id: mute, title: Mute, hint: c, credit: 0.5, change: {in: echo.py, from: "print(word * 3)", to: "print('')"}}
""",
    "right/solution.py": "import math\ndef spread(xs):\n    return (max(xs) - min(xs)) ** 0.5\n"
    "def is_wide(xs):\n    return len(xs) > 2\n",
    "right/echo.py": "word = input()\nprint(word * 3)\n",
    "1.yaml": spec("spread").replace("[]", "[2, 9, 4]"),
    "2.yaml": spec("is_wide"),
    "3.yaml": "id: echo\ntitle: echo\nkind: program\nfile: echo.py\nprompt: Do it.\nnear_miss: 0.5\n"
    "groups: [{name: all, points: 8, cases: [{stdin: [ab]}, {stdin: [c]}, {stdin: [def]}]}]",
}


def test_an_edit_that_only_breaks_code_into_a_known_mistakes_one_output_earns_nothing(write, tmp_path):
    files = {
        "solution.py": b"import numpy as np\ndef spread(xs):\n    return np.sqrt(np.abs(xs) + 1).sum()\n"
        b"def is_wide(xs):\n    return str(xs).upper() == xs[9]\n",
        "echo.py": b"word = input()\nprint(word.title().center(7, '*') + 1)\n",
    }
    with closing(Grader(load_key(str(write(tmp_path, CONSTANT_MISTAKE))), Options())) as grader:
        result = grader(read_submission("student", Files(files), grader.key))
    assert scores(result) == [0, 0, 0]
    assert not any(exercise.look_at for exercise in result.exercises)


GUARDED = {
    "assignment.yaml": """\
id: guarded
title: Guarded
reference: right.py
mistakes:
  - {id: silent, title: No return, hint: a, credit: 0.8, change: {in: mean, from: "return sum", to: "sum"}}
  - {id: zero, title: Zero for none, hint: b, credit: 0.8, change: {in: mean, from: "return -1", to: "return 0"}}
""",
    "right.py": "def mean(xs):\n    if len(xs) == 0:\n        return -1\n    return sum(xs) / len(xs)\n",
    "1.yaml": spec("mean"),
}


@pytest.mark.parametrize(
    ("body", "score"),
    [("return 'banana'", 0), ("return sum(xs) * len(xs)", 3.2), ("return sum(xs) / len(xs)", 6.4)],
    ids=["nothing like it", "a slip", "no other fault"],
)
def test_a_mistake_at_an_edge_keeps_its_share_only_of_what_the_rest_is_worth(write, tmp_path, body, score):
    with closing(Grader(load_key(str(write(tmp_path, GUARDED))), Options())) as grader:
        assert scores(graded(grader, f"def mean(xs):\n    if len(xs) == 0:\n        return 0\n    {body}\n")) == [score]


THINLY_TESTED = {
    "assignment.yaml": "id: thin\ntitle: Thin\nreference: right.py\n",
    "right.py": RIGHT,
    "0.yaml": spec("positives").replace(CASES, "[{xs: [2, 3]}, {xs: [-4, 5, 0]}, {xs: [0, -2]}]"),
    "1.yaml": spec("total"),
    "2.yaml": spec("count"),
}


@pytest.fixture(scope="module")
def thin_key(write, tmp_path_factory):
    return load_key(str(write(tmp_path_factory.mktemp("thin"), THINLY_TESTED)))


@pytest.mark.parametrize(
    ("as_given", "carried"), [(lambda key: key, "positives"), (public, "total")], ids=["staff", "handout"]
)
def test_a_fault_that_its_own_exercise_misses_is_charged_once_and_shown_where_it_is(thin_key, as_given, carried):
    with closing(Grader(as_given(thin_key), Options())) as grader:
        result = graded(grader, edited(("x > 0", "x > 1")))
    assert scores(result) == [8, 4, 8]
    assert (result.exercises[1].repair.lines, result.exercises[2].carried) == ([2], [carried])


def test_a_right_function_is_not_broken_to_suit_a_wrong_caller(write, tmp_path):
    right = RIGHT.replace("len(positives(xs)) * 10", "len([x for x in xs if x < 0]) * 10")
    with closing(Grader(load_key(str(write(tmp_path, THINLY_TESTED | {"right.py": right}))), Options())) as grader:
        result = graded(grader, RIGHT)
    assert scores(result) == [8, 8, 0]
    assert 2 not in [pointer.source.marked for pointer in result.exercises[2].look_at]


def test_no_edit_works_around_a_function_that_is_not_written(thin_key):
    stub = edited(("return [x for x in xs if x > 0]", "pass"), ("len(positives(xs))", "len(positives(xs) or [])"))
    text = stub.replace(
        "for x in positives(xs):\n        result += x", "for x in positives(xs):\n        result += max(x, 0)"
    )
    with closing(Grader(public(thin_key), Options())) as handout:
        result = graded(handout, text)
    assert scores(result) == [0, 0, 0]
    assert not any(exercise.look_at for exercise in result.exercises)


def test_a_fault_is_not_laid_to_a_function_that_the_code_never_calls(write, tmp_path):
    files = THINLY_TESTED | {"2.yaml": spec("summary") + "\nuses: [positives, total]"}
    text = edited(("return [x for x in xs if x > 0]", "pass"), ("for x in positives(xs)", "for x in xs"))
    with closing(Grader(load_key(str(write(tmp_path, files))), Options())) as grader:
        assert graded(grader, text).exercises[2].carried == ["total"]


def test_an_edit_that_only_the_last_exercise_finds_is_charged_in_the_first_alone(write, tmp_path):
    hidden_only = "[{xs: [2, 3]}, {xs: [-4, 5]}, {xs: [1, 4], hidden: true}]"
    files = {
        "assignment.yaml": THINLY_TESTED["assignment.yaml"],
        "right.py": RIGHT.replace("total(xs) + 100", "sum(positives(xs)) + 100"),
        "0.yaml": spec("total").replace(CASES, hidden_only),
        "1.yaml": spec("count").replace(CASES, hidden_only),
        "2.yaml": spec("summary"),
    }
    with closing(Grader(load_key(str(write(tmp_path, files))), Options())) as grader:
        assert scores(graded(grader, files["right.py"].replace("x > 0", "x > 1"))) == [0, 8, 8]
