"""A function passes its own thin cases, and its fault shows in its callers."""

import pytest

RIGHT = """\
def clip(x):
    if x > 100:
        return 100
    return max(x, 0)

def double(x):
    return 2 * x

def boosted(x):
    return clip(double(x) + 5)

def penalised(x):
    return clip(double(x) - 5)

def both(x):
    return boosted(x) * 1000 + x
"""
THIN, FULL = "[{x: -4}, {x: 7}, {x: 30}]", "[{x: 1}, {x: 20}, {x: 70}, {x: 90}, {x: 55, hidden: true}]"
NO_TOP = ("    if x > 100:\n        return 100\n", "")


def specs():
    files = {"assignment.yaml": "{id: clips, title: Clips, reference: solution.py}", "solution.py": RIGHT}
    for place, name in enumerate(["clip", "double", "boosted", "penalised", "both"]):
        files[f"{place}.yaml"] = (
            f"{{id: {name}, title: T, kind: function, prompt: P, call: {name}(x), inputs: {{x: plain}}, "
            f"near_miss: 0.5, groups: [{{name: all, points: 8, cases: {FULL if place else THIN}}}]}}"
        )
    return files


@pytest.fixture(scope="module")
def results(grade, write, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("clips"), specs())

    def run(*edits, search):
        text = RIGHT
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        return grade({"solution.py": text}, folder, search=search)["exercises"]

    return run


def scores(results):
    return [each["score"] for each in results.values()]


def lines(result):
    return [pointer["source"]["marked"] for pointer in result["look_at"]]


@pytest.mark.parametrize("search", [False, True])
def test_it_is_charged_in_the_first_caller_alone_and_laid_to_the_right_function(results, search):
    got = results(NO_TOP, search=search)
    assert scores(got) == [8, 8, 0, 8, 8]
    assert got["boosted"]["fix_first"] == got["penalised"]["carried"] == got["both"]["carried"] == ["clip"]
    assert "the reference's `clip`" in got["boosted"]["message"]


def test_a_later_caller_still_pays_for_a_fault_of_its_own(results):
    assert scores(results(NO_TOP, ("- 5", "- 6"), search=False)) == [8, 8, 0, 0, 8]


def test_it_is_found_beside_a_fault_that_its_own_exercise_showed(results):
    assert scores(results(NO_TOP, ("2 * x", "3 * x"), search=False)) == [8, 0, 0, 8, 8]


def test_a_caller_with_a_fault_of_its_own_is_still_lent_to_its_callers(grade, write, tmp_path):
    files = specs() | {"solution.py": RIGHT.replace("boosted(x) * 1000", "penalised(x) * 1000")}
    text = files["solution.py"].replace(*NO_TOP).replace("- 5", "- 6")
    assert scores(grade({"solution.py": text}, write(tmp_path, files))["exercises"]) == [8, 8, 0, 0, 8]


@pytest.mark.parametrize(("slip", "expected"), [("- 5", [8, 8, 8, 8, 8]), ("- 6", [8, 8, 8, 4, 8])])
def test_it_costs_nothing_if_the_function_s_exercise_is_void(grade, write, tmp_path, slip, expected):
    files = specs()
    files["0.yaml"] = files["0.yaml"].replace("title: T", "void: true, title: T")
    text = RIGHT.replace(*NO_TOP).replace("- 5", slip)
    assert scores(grade({"solution.py": text}, write(tmp_path, files), search=True)["exercises"]) == expected


def test_a_right_generator_is_not_blamed_for_a_caller_that_uses_it_twice(grade, write, tmp_path):
    right = "def upto(x):\n    return list(range(x))\n"
    right += "def spread(x):\n    xs = upto(x)\n    return sum(xs) - sum(xs) / 2\n"
    files = {"assignment.yaml": specs()["assignment.yaml"], "solution.py": right}
    files |= {
        f"{place}.yaml": specs()["1.yaml"].replace("double", name) for place, name in enumerate(["upto", "spread"])
    }
    text = right.replace("return list(range(x))", "yield from range(x)")
    got = grade({"solution.py": text}, write(tmp_path, files))["exercises"]
    assert (scores(got), got["spread"]["fix_first"]) == ([8, 0], [])


def test_the_search_mends_the_function_and_not_a_caller_that_could_make_up_for_it(results):
    got = results(("return 100", "return 100 - 1"), search=True)
    assert (scores(got), lines(got["boosted"])) == ([8, 8, 4, 8, 8], [3])


def test_a_right_function_is_not_blamed_for_slips_in_its_callers(results):
    got = results(("+ 5", "+ 6"), ("- 5", "- 6"), search=True)
    assert scores(got) == [8, 8, 4, 4, 8]
    assert [(lines(got[name]), got[name]["fix_first"]) for name in ("boosted", "penalised")] == [([10], []), ([13], [])]
