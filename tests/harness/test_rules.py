"""A broken rule loses the exercise, whatever else would give credit."""

import pytest

from grader.assignments import load_key
from grader.errors import SpecError

SPEC = """
{{id: {0}, title: T, kind: function, prompt: Do it., call: {0}(x), inputs: {{x: plain}}, {1},
 groups: [{{name: all, points: 2, cases: [{{x: [1, 3, 2]}}, {{x: [5, 4]}}]}}]}}
"""
TOP = "def top(x):\n    return x[0] if len(x) == 1 else max(x[0], top(x[1:]))\n"
FILES = {
    "assignment.yaml": "{id: a, title: A, reference: solution.py, support: support.py, "
    "mistakes: [{id: least, instead: {top: least}, hint: No., credit: 0.5}]}",
    "1.yaml": SPEC.format("top", "forbid: [sorted], require: [recursion]"),
    "2.yaml": SPEC.format("twice", "forbid: [sum], uses: [top]"),
    "solution.py": TOP + "def twice(x):\n    return 2 * top(x)\n",
    "support.py": "def least(x):\n    return min(x)\n",
}


@pytest.fixture(scope="module")
def folder(write, tmp_path_factory):
    return write(tmp_path_factory.mktemp("rules"), FILES)


def test_neither_a_known_mistake_nor_a_carried_fault_saves_it(grade, folder):
    code = "def top(x):\n    return sorted(x)[0]\ndef twice(x):\n    return sum([top(x)] * 2)\n"
    top, twice = grade({"solution.py": code}, folder)["exercises"].values()
    assert (top["score"], top["mistakes"], twice["score"], twice["carried"]) == (0, [], 0, [])
    assert "`sorted`" in top["message"] and "solution.py, line 2" in top["message"]
    assert twice["source"]["marked"] == 4


def test_it_costs_only_the_exercise_that_has_the_rule(grade, folder):
    code = FILES["solution.py"].replace(TOP, "def top(x):\n    return max(x)\n")
    top, twice = grade({"solution.py": code}, folder)["exercises"].values()
    assert (top["score"], twice["score"]) == (0, 2)
    assert "must use recursion" in top["message"]


def test_programs_and_suites_have_rules_too(grade, write, tmp_path):
    head = "title: T, prompt: P, forbid: [sorted]"
    files = {
        "assignment.yaml": "{id: a, title: A, reference: reference}",
        "1.yaml": f"{{id: show, kind: program, file: show.py, {head}, groups: [{{name: g, points: 1, "
        "cases: [{stdin: ['ba']}]}]}",
        "2.yaml": f"{{id: least, kind: suite, file: least.py, {head}, tests: [least_test.py], points: 1}}",
        "least_test.py": "from least import least\ndef test_it():\n    assert least([2, 1]) == 1\n",
        "reference/show.py": "print(min(input()))\n",
        "reference/least.py": "def least(x):\n    return min(x)\nprint(sorted([]))\n",
    }
    work = {"show.py": "print(sorted(input())[0])\n", "least.py": "def least(x):\n    return sorted(x)[0]\n"}
    show, least = grade(work, write(tmp_path, files))["exercises"].values()
    assert (show["score"], least["score"]) == (0, 0)
    assert "show.py, line 1" in show["message"] and "least.py, line 2" in least["message"]


def test_the_text_of_an_object_is_under_the_rules_only_where_the_exercise_asks_for_it(grade, write, tmp_path):
    box = "class Box:\n    def __init__(self, x):\n        self.least = min(x)\n"
    box += "    def __str__(self):\n        return str({})\n"
    spec = SPEC.format("Box", "forbid: [sum]")
    files = {
        "assignment.yaml": "{id: a, title: A, reference: solution.py}",
        "1.yaml": spec.replace("Box(x)", "Box(x).least"),
        "2.yaml": spec.replace("Box(x)", "str(Box(x))").replace("id: Box", "id: text"),
        "solution.py": box.format("self.least"),
    }
    work = {"solution.py": box.format("sum([self.least])")}
    least, text = grade(work, write(tmp_path, files))["exercises"].values()
    assert (least["score"], text["score"]) == (2, 0)


def test_unwritten_code_is_only_missing(grade, folder):
    assert grade({"solution.py": "def top(x):\n    pass\n"}, folder)["exercises"]["top"]["status"] == "missing"


def test_students_see_the_rules_with_the_prompt(folder):
    assert "<code>sorted</code>" in load_key(str(folder)).exercises[0].prompt.html


@pytest.mark.parametrize(
    "rule, said", [("max", "reference breaks the rule `max`.*line 2"), ("loops", "`loop`"), ("'max()'", "is no rule")]
)
def test_a_rule_that_cannot_hold_is_refused(write, tmp_path, rule, said):
    with pytest.raises(SpecError, match=said):
        load_key(str(write(tmp_path, FILES | {"1.yaml": SPEC.format("top", f"forbid: [{rule}]")})))
