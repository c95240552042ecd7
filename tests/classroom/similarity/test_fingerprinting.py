"""What a disguise leaves the same, and which exercise each piece of code belongs to."""

import pytest

from grader.classroom.similarity.answers import AskedNames, code_by_exercise
from grader.classroom.similarity.model import FingerprintedAnswer
from grader.sandbox.wire import Cell
from grader.submission.model import Submission

DOUBLE = AskedNames("double", ["double"], "solution.py")
PROGRAM = AskedNames("program", [], "solution.py")


def passages(asked, **modules):
    cells = {f"{name}.py": [Cell(text)] for name, text in modules.items()}
    return code_by_exercise(asked, Submission(student="ada", main=next(iter(cells)), modules=cells))


def fingerprints(source, asked=DOUBLE):
    return FingerprintedAnswer(passages([asked], solution=source)[asked.exercise]).fingerprints()


def first_lines(found):
    return {exercise: [passage.text.split("\n")[0] for passage in each] for exercise, each in found.items()}


def test_names_order_comments_layout_mirroring_and_dead_statements_change_nothing(samples):
    assert fingerprints(samples.unusual) == fingerprints(samples.disguised)
    assert len(fingerprints(samples.unusual)) > 30


@pytest.mark.parametrize(
    "dead",
    [
        "a, b = 1, 2",
        "a = 1; b = a + 1",
        "for _ in range(3): pass",
        "if 1 > 2: print(x)",
        "x = x",
        "def inner(): return 1",
    ],
)
def test_a_dead_statement_changes_nothing(samples, dead):
    assert fingerprints(samples.usual.replace("\n", f"\n    {dead}\n", 1)) == fingerprints(samples.usual)


def test_a_name_for_the_result_changes_nothing():
    assert fingerprints("def double(x):\n    y = 2 * x\n    return y\n") == fingerprints("def double(x): return x * 2")


@pytest.mark.parametrize(
    "start", ["x = a; y = b", "y, x = b, a", "x: int = a; c = b; y = c", "x = a; y = b; spare = y"]
)
def test_new_names_for_parameters_change_nothing(start):
    rest = "    while x < y:\n        x = 2 * x\n    return y - x\n"
    assert fingerprints(f"def double(a, b):\n    {start}\n{rest}") == fingerprints(f"def double(x, y):\n{rest}")


def test_a_copy_into_a_variable_that_has_a_value_counts():
    body = "def double(x, y):\n    if x < y:\n        print(x)\n        {}\n    return x\n"
    assert fingerprints(body.format("x = y")) != fingerprints(body.format("pass"))


@pytest.mark.parametrize("other", ["x - 1 < y", "1 - x <= y", "1 - x > y", "1 - x < x", "2 - x < y"])
def test_another_meaning_has_other_fingerprints(other):
    body = "def double(x, y):\n    if x:\n        return y\n    return {}\n"
    assert fingerprints(body.format("1 - x < y")) != fingerprints(body.format(other))


@pytest.mark.parametrize(
    "right, wrong",
    [("carry > 0:", "carry > 0"), ("digits.pop())", "digits.pop()"), ("    places = []", "      places = []")],
)
def test_code_with_a_syntax_error_keeps_most_of_its_fingerprints(samples, right, wrong):
    whole = fingerprints(samples.unusual)
    assert len(fingerprints(samples.unusual.replace(right, wrong)) & whole) > 0.6 * len(whole)


@pytest.mark.parametrize(
    "monster",
    [
        "y = " + "-" * 900 + "1",
        "y = " + "1+" * 490 + "1",
        "y = (\n" + "1+\n" * 3000 + "1)",
        "y = " + "[" * 400 + "]" * 400,
        "y = [" + "1, " * 300_000 + "]",
        "y = 0x" + "f" * 900,
        "if y: y\n" + "elif y: f(y)\n" * 1500,
        "".join(" " * depth + "if y:\n" for depth in range(500)),
        "y = '\0\ud800'",
    ],
    ids=["signs", "sum", "tall sum", "brackets", "data", "number", "branches", "indented", "not text"],
)
def test_deep_or_huge_code_leaves_the_rest_to_be_compared(samples, monster):
    source = f"{monster}\n{samples.unusual}" + "?\n" * 100
    assert fingerprints(source) == fingerprints(samples.unusual)
    assert fingerprints(source, PROGRAM) >= fingerprints(samples.unusual)


def test_what_is_kept_of_endless_code_is_bounded():
    (found,) = passages([PROGRAM], solution="print(1)\n" * 100_000).values()
    assert len(found) == 2000


def test_a_helper_counts_once_even_in_another_file_and_drafts_and_trials_do_not():
    found = passages(
        [AskedNames("a", ["first"], "solution.py"), AskedNames("b", ["second"], "solution.py")],
        solution="def first(): return 0\ndef first(x): return shared(x)\ndef second(): return first(shared(N))\n"
        "N = 3\nx = 4\nprint(first(x))\n",
        tools="def shared(x): return x\n",
    )
    assert first_lines(found) == {
        "a": ["def first(x): return shared(x)", "def shared(x): return x"],
        "b": ["def second(): return first(shared(N))", "N = 3"],
    }


def test_an_exercise_that_asks_for_no_names_has_the_rest_of_its_file():
    found = passages(
        [
            AskedNames("fuel", [], "fuel.py"),
            AskedNames("a", ["first"], "fuel.py"),
            AskedNames("essay", [], "answers.yaml"),
        ],
        solution="print(1)\n",
        fuel="def first(): return 0\nline = input()\nprint(line)\n",
    )
    assert first_lines(found) == {
        "a": ["def first(): return 0"],
        "fuel": ["line = input()", "print(line)"],
        "essay": [],
    }


def test_a_program_is_seen_through_dead_statements_too():
    program = "n = int(input())\nwhile n > 0:\n    print(n)\n    n -= 1\n"
    disguised = "pad = 3\nk = int(input())\nwhile 0 < k:\n    junk = k\n    print(k)\n    k = k - 1\n"
    assert fingerprints(program, PROGRAM) == fingerprints(disguised, PROGRAM) != set()
