"""Exercises that share a helper, or call one another: each fault is charged once, and named only if it is there."""

import pytest

from grader.diagnosis.repair.quests import SearchEffort
from grader.diagnosis.repair.sources import Source

RIGHT = """\
def clean(text):
    return text.strip().upper()

def backwards(text):
    return clean(text)[::-1]

def pairs(text):
    text = clean(text)
    return [text[i:i + 2] for i in range(len(text) - 1)]

def unequal(text):
    return [pair for pair in pairs(text) if pair != backwards(pair)]
"""
SETTINGS = """\
id: words
title: Words
reference: solution.py
mistakes:
  - {id: case, change: {in: clean, from: .upper(), to: ""}, credit: 0.5, hint: Capitals.}
  - {id: forwards, change: {in: backwards, from: "[::-1]", to: ""}, credit: 0.5, hint: Turn it.}
  - {id: short, change: {in: pairs, from: "- 1", to: "- 2"}, credit: 0.75, hint: The last pair.}
"""
CASES = '[{text: " abba "}, {text: "Noon"}, {text: "CAT "}, {text: "eel"}, {text: "mm"}, {text: "OO"}]'


@pytest.fixture(scope="module")
def results(grade, write, tmp_path_factory):
    files = {"assignment.yaml": SETTINGS, "solution.py": RIGHT}
    for place, (name, uses) in enumerate([("backwards", ""), ("pairs", ""), ("unequal", "backwards, pairs")]):
        files[f"{place}.yaml"] = (
            f"{{id: {name}, title: T, kind: function, prompt: P, call: {name}(text), inputs: {{text: plain}}, "
            f"uses: [{uses}], near_miss: 0.5, groups: [{{name: all, points: 8, cases: {CASES}}}]}}"
        )
    folder = write(tmp_path_factory.mktemp("words"), files)

    def run(*edits):
        text = RIGHT
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        return list(grade({"solution.py": text}, folder, search=True)["exercises"].values())

    return run


def test_a_shared_mistake_is_not_charged_again_beside_another(results):
    graded = results((".upper()", ""), ("- 1", "- 2"))
    assert [(each["score"], each["mistakes"]) for each in graded] == [(4, ["case"]), (6, ["short"]), (8, [])]


def test_a_mistake_is_not_named_in_a_function_that_is_right(results):
    *_, unequal = results(("pair != backwards(pair)", "len(backwards(pair)) != 2"))
    assert unequal["status"] != "passed" and not unequal["mistakes"]


def test_a_mistake_is_named_in_a_function_that_is_written_anew(results):
    *_, unequal = results(("backwards(pair)", "clean(pair)"))
    assert unequal["mistakes"] == ["forwards"]


def test_a_slip_in_a_helper_is_mended_there_and_not_in_each_caller(results):
    helper = "class Word:\n    def __init__(self, text):\n        self.letters = list(text.upper())\n"
    graded = results(
        (RIGHT.partition("\n\n")[0], ""),
        ("clean(text)", "''.join(Word(text).letters)"),
        ("(pair)]\n", f"(pair)]\n{helper}"),
    )
    assert [each["score"] for each in graded] == [4, 8, 8]
    assert graded[0]["repair"]["lines"] == [14]


def test_an_exercise_that_only_carries_a_fault_is_not_one_to_fix_first(results):
    _, pairs, unequal = results((".strip()", ""), ("!=", "=="))
    assert (pairs["status"], unequal["fix_first"]) == ("passed", ["backwards"])


def test_an_edit_that_makes_code_give_nothing_earns_nothing(results):
    *_, unequal = results(("pair != backwards(pair)", "True"))
    assert (unequal["score"], unequal["look_at"]) == (0, [])


def test_a_helper_that_a_right_exercise_relies_on_is_not_tried_first():
    def suspect(proven):
        work = SearchEffort(
            files=[(Source("a.py", RIGHT, None),)], asked=["pairs"], failing=["backwards"], proven=proven
        )
        return work.program().suspect

    assert (suspect([]), suspect(["unequal"])) == ({0}, set())
