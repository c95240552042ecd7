"""Outputs and edits that fit by chance are not told as the student's."""

import pytest

RIGHT = """\
def divisors(n):
    found = []
    for d in range(1, n + 1):
        if n % d == 0:
            found.append(d)
    return found

def is_abundant(n):
    return sum(divisors(n)) > 2 * n
"""
SETTINGS = """\
id: numbers
title: Numbers
reference: right.py
mistakes: [{id: omits-n, title: Omits n, hint: a, credit: 0.5, change: {in: divisors, from: n + 1, to: n}}]
"""


def spec(name, numbers, uses):
    cases = ", ".join(f"{{n: {n}}}" for n in numbers)
    return (
        f"id: {name}\ntitle: T\nkind: function\nprompt: Do it.\ncall: {name}(n)\ninputs: {{n: plain}}\n"
        f"uses: {uses}\nnear_miss: 0.5\ngroups: [{{name: all, points: 8, cases: [{cases}]}}]"
    )


@pytest.fixture(scope="module")
def numbers(write, tmp_path_factory):
    specs = {
        "1.yaml": spec("divisors", [1, 12, 16, 7, 150], []),
        "2.yaml": spec("is_abundant", [6, 12, 28, 18, 7], ["divisors"]),
    }
    return write(tmp_path_factory.mktemp("numbers"), {"assignment.yaml": SETTINGS, "right.py": RIGHT, **specs})


def test_a_constant_does_not_get_the_name_or_credit_of_an_earlier_functions_mistake(grade, numbers):
    code = RIGHT.replace("sum(divisors(n)) > 2 * n", "False")
    result = grade({"solution.py": code}, numbers)["exercises"]["is_abundant"]
    assert (result["score"], result["mistakes"]) == (0, [])


def test_that_mistake_is_still_carried_where_it_makes_a_caller_constant(grade, numbers):
    results = grade({"solution.py": RIGHT.replace("n + 1", "n")}, numbers)["exercises"]
    assert [each["score"] for each in results.values()] == [4, 8]


def test_an_edit_that_changes_nothing_is_not_charged(grade, numbers):
    code = RIGHT.replace("n + 1", "n").replace("return found", "return fuond")
    result = grade({"solution.py": code}, numbers, search=True)["exercises"]["divisors"]
    assert result["score"] == 2
    assert result["message"].endswith("look at this name (solution.py, line 6).")


def test_the_search_does_not_aim_at_a_mistake_of_a_function_that_is_right(grade, root):
    right = (root / "exercises/decision-trees/samples/perfect/solution.py").read_text(encoding="utf-8")
    lowest = right.replace("None, -1", "None, 9").replace("gain > best_gain", "gain < best_gain")
    result = grade({"solution.py": lowest.replace("y[mask], y[~mask])", "y[mask], y[mask])")}, search=True)
    assert (result["exercises"]["best-split"]["mistakes"], result["exercises"]["best-split"]["score"]) == ([], 2.7)
