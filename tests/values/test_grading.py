"""Tables and large arrays, from a spec through the sandbox to a result."""

import pytest

SETTINGS = "id: tables\ntitle: Tables\nreference: solution.py\nsupport: support.py\npackages: [numpy, pandas]\n"
RIGHT = """
import pandas as pd

pets = pd.Series({"cat": 1, "dog": 2})
ordered = pd.Series({"first": 1, "second": 2})
due = pd.Timestamp("2020-01-31")
counts = pd.DataFrame({"n": [1]})

def ranked(names):
    return pd.Series(names).value_counts()

def by_month(sales):
    return sales.groupby(sales["day"].dt.to_period("M"))["amount"].sum()
"""
SUPPORT = """
import pandas as pd

def sales(rng):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 90, 6), "D")
    return {"sales": pd.DataFrame({"day": days, "amount": rng.integers(1, 9, 6)})}

def images(rng):
    return {name: rng.random((1200, 784)) for name in "abcde"}
"""


def exercise(name, call, group="cases: [{}]", more=""):
    head = f"id: {name}\ntitle: {name}\nkind: function\nprompt: Do it.\ncall: {call}\n"
    return f"{head}groups: [{{name: all, points: 1, {group}}}]\n{more}"


@pytest.fixture(scope="module")
def results(grade, write, tmp_path_factory):
    names = "cases: [{names: [b, a, b], expect: {b: 2, a: 1}}]"
    files = {
        "assignment.yaml": SETTINGS,
        "solution.py": RIGHT,
        "support.py": SUPPORT,
        "1.yaml": exercise("pets", "pets", more="any_order: true"),
        "2.yaml": exercise("counts", "counts", more="extra_keys: true"),
        "5.yaml": exercise("ordered", "ordered"),
        "6.yaml": exercise("due", "due", "cases: [{expect: 2020-01-31}]"),
        "3.yaml": exercise("ranked", "ranked(names)", names, "inputs: {names: plain}"),
        "4.yaml": exercise(
            "monthly",
            "by_month(sales)",
            "generate: {with: sales, count: 2}",
            "inputs: {sales: plain}\nunchanged: [sales]",
        ),
    }
    folder = write(tmp_path_factory.mktemp("tables"), files)
    return lambda old, new: grade({"solution.py": RIGHT.replace(old, new)}, folder)["exercises"]


def test_wrong_labels_fail(results):
    assert results('"cat": 1, "dog": 2', '"dog": 1, "cat": 2')["pets"]["status"] == "failed"


def test_right_labels_in_another_order_pass_with_any_order(results):
    assert {each["status"] for each in results('"cat": 1, "dog": 2', '"dog": 2, "cat": 1').values()} == {"passed"}


def test_without_any_order_a_student_is_told_that_only_the_order_differs(results):
    ranked = results("value_counts()", "value_counts().sort_index()")["ranked"]
    assert ranked["score"] == 0
    assert "only their order differs" in ranked["message"]


def test_a_variable_is_told_of_its_order_and_none_of_its_answer(results):
    message = results('"first": 1, "second": 2', '"second": 2, "first": 1')["ordered"]["message"]
    assert message == "`ordered` gives the right values, and only their order differs."
    assert "second" not in results('"second": 2', '"last": 2')["ordered"]["message"]


def test_an_extra_column_of_dates_passes(results):
    assert results('"n": [1]', '"d": pd.to_datetime(["2020-01-01"]), "n": [1]')["counts"]["status"] == "passed"


def test_a_table_is_an_input_and_its_case_can_be_pasted(results):
    monthly = results(".sum()", ".sum() + 1")["monthly"]
    assert "at label `pd.Period('2020-" in monthly["message"]
    assert "each answer is 1 too high" in monthly["message"]
    exec(RIGHT + monthly["example"]["code"], {})


def test_a_change_to_a_table_that_must_stay_is_seen(results):
    assert results("    return sales.", "    sales.index += 1\n    return sales.")["monthly"]["score"] == 0


def test_five_large_inputs_cross_and_a_wrong_cell_is_named(grade, write, tmp_path):
    right = "def total(a, b, c, d, e):\n    result = a + b + c + d + e\n    return result\n"
    inputs = "inputs: {a: array, b: array, c: array, d: array, e: array}"
    files = {
        "assignment.yaml": SETTINGS,
        "solution.py": right,
        "support.py": SUPPORT,
        "1.yaml": exercise("total", "total(a, b, c, d, e)", "generate: {with: images, count: 1}", inputs),
    }
    folder = write(tmp_path, files)
    assert grade({"solution.py": right.replace("a + b + c", "c + b + a")}, folder)["score"] == 1
    wrong = grade({"solution.py": right.replace("    return", "    result[1100, 3] = 0\n    return")}, folder)
    assert wrong["score"] == 0
    assert "gives `0.0` at index `[1100][3]`" in wrong["exercises"]["total"]["message"]
