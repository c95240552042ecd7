"""All that a report says is true of that student's code. Each submission is a right sample with a fault put in."""

import json
from pathlib import Path

import pytest

from grader.assignments import load_key
from grader.kinds.function.figures import draw
from grader.report.html import render_tasks
from grader.results.model import Example

EXERCISES = Path(__file__).parents[2] / "exercises"
PERFECT = (EXERCISES / "decision-trees/samples/perfect/solution.py").read_text(encoding="utf-8")
PRUNING = (Path(__file__).parent / "submissions/tree-pruning/plain-lists.py").read_text(encoding="utf-8")
MIDPOINTS = "(values[:-1] + values[1:]) / 2"


def edited(*edits, source=PERFECT):
    for old, new in edits:
        assert old in source
        source = source.replace(old, new, 1)
    return source


@pytest.fixture
def cards(grade):
    return lambda source, *more, **options: grade({"solution.py": source}, *more, **options)["exercises"]


@pytest.fixture
def notebook_cards(grade):
    def run(*cells):
        listed = [{"cell_type": "code", "source": cell, "metadata": {}, "outputs": []} for cell in cells]
        return grade({"solution.ipynb": json.dumps({"cells": listed, "nbformat": 4, "metadata": {}})})["exercises"]

    return run


def pasted(source, card):
    """What the last line of the case shown gives, after the student's file."""
    *before, last = card["example"]["code"].split("\n")
    names = {}
    exec("\n".join([source, *before]), names)
    return eval(last, names)


def group_shown(card):
    exercise = next(each for each in load_key("decision-trees").exercises if each.id == card["id"])
    return card["groups"][exercise.cases[card["example"]["case"]].group]


def test_the_handout_does_not_ask_for_the_references_optional_parameter(private_cache):
    assert "<code>fit_tree(X, y)</code>" in render_tasks(load_key("decision-trees"))


@pytest.mark.parametrize("others", ["", PERFECT[: PERFECT.index("def entropy_bits")] + "y = [0, 1]\n"])
def test_the_untouched_starter_is_told_nothing_of_the_bug(cards, others):
    starter = (EXERCISES / "decision-trees/starter/solution.py").read_text(encoding="utf-8")
    bug = cards(f"{starter}\n{others}", search=True)["log-vs-log2"]
    assert (bug["message"], bug["score"]) == ("`entropy_bits` is still as it was handed out.", 0)
    assert not (bug["mistakes"] or bug["example"] or bug["look_at"])


def test_the_terminal_does_not_give_the_bug_away_by_its_id(cli, tmp_path):
    said = cli("check", "-a", "decision-trees", EXERCISES / "decision-trees/starter", "-o", tmp_path).stdout
    assert "Find the bug" in said and "log2" not in said and "logarithm" not in said


def test_a_wrong_attempt_at_the_bug_is_diagnosed(cards):
    assert cards(edited(("np.log2(shares)", "np.log10(shares)")))["log-vs-log2"]["mistakes"] == ["log10"]


def test_an_unforeseen_fault_gets_no_chance_name_in_a_later_exercise(cards):
    found = cards(edited(("        values = ", "        best_gain = -1\n        values = ")))
    assert [card["mistakes"] for card in found.values()] == [[]] * len(found)


def test_a_crash_that_only_the_lent_function_brings_out_is_not_named(cards):
    found = cards(
        edited(
            (MIDPOINTS, "values"),
            ("    if split is None:\n        return majority\n", ""),
            ("~mask], y[~mask], d", "X[:, feature] >= threshold], y[X[:, feature] >= threshold], d"),
        )
    )
    assert found["depth-2-tree"]["mistakes"] == []


def test_a_debugging_print_is_not_taken_for_the_answer(cards):
    card = cards(edited(("None, -1", "None, 9"), ("if gain >", "print(feature, threshold)\n            if gain >")))
    assert card["best-split"]["message"] == (
        "`best_split` returns `None` on the case below. "
        "That case has an answer: check when you decide that there is none."
    )


def test_two_numbers_that_swap_by_chance_are_not_called_a_wrong_order(cards):
    assert "order" not in cards(edited((MIDPOINTS, MIDPOINTS.replace("/", "//"))))["best-split"]["message"]


def test_the_figure_of_predictions_marks_the_points_alone(private_cache):
    key = load_key("decision-trees")
    tree = next(each for each in key.exercises if each.id == "depth-2-tree")
    svg = draw(key, tree.figure, tree.cases[1], Example(1, "", [], "", value=[0, 1, 1, 1, 0, 0]))
    assert (svg.count('width="30"'), svg.count("✗</tspan>"), svg.count(">2.25<")) == (12, 1, 2)


def test_beside_a_carried_fault_the_case_shown_is_one_that_lost_points(cards):
    source = edited((MIDPOINTS, "values[:-1] + values[1:] / 2"), ("row[feature] <=", "row[0] <="))
    tree = cards(source)["depth-2-tree"]
    assert (tree["carried"], group_shown(tree)["passed"]) == (["best-split"], False)
    assert any("row[0]" in line for line in tree["source"]["lines"])


def test_a_carried_card_claims_no_error_that_it_does_not_show(cards):
    source = edited(
        (MIDPOINTS, "values[:-1] + values[1:] / 2"),
        ("    if split is None:\n", "    if split[0] < 0:\n"),
        ("    return np.array(labels)", "    return np.array(labels) + 1"),
    )
    tree = cards(source)["depth-2-tree"]
    assert tree["status"] != "error" or "Error" in tree["example"]["got"]


@pytest.mark.parametrize(
    ("body", "named", "wanted"),
    [
        ("p = np.array([list(y).count(c) / len(y) for c in (0, 1)]); p = p[p > 0]", "two-classes-only", "[0, 1, 2]"),
        ("p = np.bincount(y) / len(y); return -np.sum(p * np.log(p))", "natural-log", "[0, 0, 1]"),
    ],
)
def test_the_case_shown_has_the_main_fault_and_not_the_edge(cards, body, named, wanted):
    card = cards(edited(("p = counts / len(y)", body)))["entropy"]
    assert card["mistakes"][0] == named
    assert wanted in card["example"]["code"]


def test_an_edge_is_not_shown_where_the_points_went_elsewhere(cards):
    card = cards(edited(("np.unique(X[:, feature])", "np.sort(X[:, feature])")))["best-split"]
    assert card["example"]["expected"] != ["None"] and not group_shown(card)["passed"]


@pytest.mark.parametrize(
    "edits",
    [
        [("entropy(y):\n", "entropy(y, seen=[]):\n    seen += list(y)\n    y = seen\n")],
        [("def entropy(y):\n", "N = 0\ndef entropy(y):\n    global N\n    N += len(y)\n"), ("/ len(y)", "/ max(N, 1)")],
    ],
)
def test_a_fault_in_what_is_kept_between_calls_is_shown_with_the_calls_it_takes(cards, edits):
    source = edited(*edits)
    card = cards(source)["entropy"]
    assert "from one call to the next" in card["message"]
    assert pasted(source, card) == pytest.approx(float(card["example"]["got"]), abs=1e-5)
    assert card["example"]["got"] not in card["example"]["expected"]


def test_your_code_includes_the_helpers_that_it_reaches_and_no_others(cards):
    helpers = "POWER = 2\ndef term(p):\n    return p ** POWER * np.log2(p)\ndef unused(): return 1\n"
    card = cards(edited(("p * np.log2(p)", "term(p)")) + helpers)["entropy"]
    assert [helper["lines"][0] for helper in card["helpers"]] == ["def term(p):", "POWER = 2"]


def test_a_name_that_is_set_only_in_a_script_is_explained(cards):
    card = cards(edited(("np.log2(p)", "np.log(p) / LN2")) + "if __name__ == '__main__':\n    LN2 = np.log(2)\n")
    assert "`LN2` is set only under `if __name__" in card["entropy"]["message"]


def test_a_variable_that_hides_a_function_is_blamed_in_its_own_cell(notebook_cards):
    card = notebook_cards(edited(("-np.sum(p", "-sum(p")), "print(1)", "sum = 0")["entropy"]
    assert "cell 3, line 1, a variable `sum` hides" in card["message"]


def test_a_stub_below_the_finished_function_is_pointed_out(notebook_cards):
    card = notebook_cards(PERFECT, "def entropy(y):\n    raise NotImplementedError")["entropy"]
    assert card["status"] == "passed" or "cell 2, line 1 replaces it" in card["message"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return y[40] if len(y) else 0", "(solution.py, line 2)."),
        ("return np.nan", "`entropy` gives NaN (not a number) on the case below."),
    ],
)
def test_no_advice_is_given_without_evidence(cards, body, said):
    assert cards(f"def entropy(y):\n    {body}\nimport numpy as np")["entropy"]["message"].endswith(said)


def test_a_wrong_number_is_not_asked_for_more_places(grade):
    part = grade({"answers.yaml": "gain-at-3.5:\n  parent: 0.2\n"})["exercises"]["gain-at-3.5"]["parts"][0]
    assert part["message"] == "This is not the right value."


def test_a_percentage_is_asked_for_places_of_its_own(grade):
    parts = grade({"answers.yaml": "trace:\n  training: 89%\n"}, "tree-pruning")["exercises"]["trace"]["parts"]
    assert "or 1 in a percentage" in next(part["message"] for part in parts if part["name"] == "training")


def test_facts_that_are_read_from_an_answer_are_not_shown_as_the_answer_to_return(cards):
    card = cards(edited(("return model", "return model.predict(X)"), source=PRUNING), "tree-pruning")["sklearn-tree"]
    assert card["message"].endswith("where a `DecisionTreeClassifier` object is wanted.")
    assert card["example"]["expected"] == ["a DecisionTreeClassifier object"]


def test_a_tree_is_shown_as_the_students_code_gave_it(cards):
    idle = 'def grow(X, y, max_depth):\n    leaf = {"label": "Red"}\n'
    idle += '    return {"feature": 1, "threshold": 7.25, "left": leaf, "right": leaf}\n'
    assert "7.25" in cards(PRUNING + idle, "tree-pruning")["depth-limit"]["example"]["got"]


@pytest.mark.parametrize(
    ("edits", "exercise", "score", "named"),
    [
        (
            [("-np.sum(p", "np.sum(p"), ("np.unique(y,", "np.unique(y[y < 2],")],
            "entropy",
            3,
            ["missing-minus", "two-classes-only"],
        ),
        (
            [(MIDPOINTS, "values[:-1]"), ("None, -1", "(0, 0), 0")],
            "best-split",
            9,
            ["data-value-threshold", "no-split-crash"],
        ),
    ],
)
def test_two_mild_mistakes_together_are_both_named(cards, edits, exercise, score, named):
    card = cards(edited(*edits))[exercise]
    assert (card["score"], card["mistakes"]) == (score, named)
