import copy
import io
import sys
from contextlib import redirect_stdout
from types import ModuleType

import pytest

from grader.diagnosis.repair.guards import GUARDS, compile_guarded
from grader.diagnosis.repair.meter import FILE_PREFIX, measure
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.searching import search
from grader.diagnosis.repair.sources import Module, Source

LISTS = [[], [3], [1, 2], [4, -1, 4], [5, 0, 2, 7], [-2, -3]]
TOTAL = "def f(xs):\n    total = 0  # so far\n    for x in xs:\n        total += x\n    return total\n"


def proposals(texts, reference=sum, starters=(), namespace=None, budget=300_000):
    namespace = {} if namespace is None else namespace
    sources = [Source("work.ipynb", text, cell) for cell, text in enumerate(texts)]
    for text in texts:
        exec(text, namespace)
    program = Program([Module(tuple(sources), namespace)], ["f"], starters)
    return search(program, len(LISTS), lambda i: namespace["f"](copy.copy(LISTS[i])) == reference(LISTS[i]), budget)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "phrase"),
    [
        ("+=", "-=", 4, "look at this assignment"),
        ("= 0", "= 1", 2, "look at this value"),
        ("+= x", "+= y", 4, "look at this name"),
        ("return total", "print(total)", 5, "look at this statement"),
        ("    return total\n", "", 3, "something is missing after this loop"),
        ("    return", "        return", 5, "look at where this statement stands"),
    ],
)
def test_a_slip_is_located_and_mended(right, wrong, line, phrase):
    first = next(proposals([TOTAL.replace(right, wrong)]))
    assert [(change.lines, change.phrase) for change in first.changes] == [((line,), phrase)]
    assert first.complete
    assert first.sources[0].text == TOTAL


@pytest.mark.parametrize("memo", ["f.__dict__.setdefault('memo', {})", "vars(f)", "same.memo = getattr(f, 'memo', {})"])
def test_a_function_that_remembers_its_answers_forgets_them_for_each_candidate(memo):
    caller = f"def f(xs):\n    same = f\n    memo = {memo}\n    return memo.setdefault(str(xs), g(xs))\n"
    helper = TOTAL.replace("def f", "def g")
    assert next(proposals([helper.replace("+=", "-="), caller])).sources[0].text == helper


def test_a_start_at_the_wrong_infinity_is_mended():
    text = (
        "import math\ndef f(xs):\n    most = math.inf\n    for x in xs:\n        most = max(most, x)\n    return most"
    )
    first = next(proposals([text], lambda xs: max(xs, default=float("-inf"))))
    assert [(change.lines, change.phrase) for change in first.changes] == [((3,), "look at this assignment")]


def test_a_second_edit_is_placed_in_the_text_as_handed_in():
    text = "def f(xs):\n    best = xs[0]\n    for x in xs:\n        if x < best:\n            best = x\n    return best"
    first = next(proposals([text], lambda xs: max(xs, default=0)))
    assert sorted(change.lines for change in first.changes) == [(1,), (4,)]


def test_a_constant_and_a_method_in_other_cells_are_reached():
    cells = ["print('hello')\nFACTOR = 2", "class Adder:\n    def add(self, xs):\n        return FACTOR * sum(xs)"]
    first = next(proposals([*cells, "def f(xs):\n    return Adder().add(xs)"], lambda xs: 3 * sum(xs)))
    assert [(change.cell, change.lines) for change in first.changes] == [(0, (2,))]
    first = next(proposals([*cells, "def f(xs):\n    return Adder().add(xs)"], lambda xs: 2 + sum(xs)))
    assert [(change.cell, change.lines) for change in first.changes] == [(1, (3,))]


def test_a_helper_imported_from_another_file_is_mended(monkeypatch):
    helpers, main = ModuleType("own_helpers"), {}
    monkeypatch.setitem(sys.modules, "own_helpers", helpers)
    files = [
        (Source("own_helpers.py", TOTAL.replace("+=", "-=")), vars(helpers)),
        (Source("main.py", "from own_helpers import f as g\n"), main),
    ]
    for source, namespace in files:
        exec(source.text, namespace)
    program = Program([Module((source,), namespace) for source, namespace in files], ["g"])
    first = next(search(program, len(LISTS), lambda i: main["g"](LISTS[i]) == sum(LISTS[i])))
    assert first.sources == (Source("own_helpers.py", TOTAL),)


def test_a_script_is_mended(monkeypatch):
    text = "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        pass\nprint(n + 2)\n"
    program = Program([Module((Source("double.py", text),), {"__name__": "__main__"}, script=True)])

    def run_case(n):
        monkeypatch.setattr(sys, "stdin", io.StringIO(f"cat\n{n}\n"))
        with redirect_stdout(io.StringIO()) as printed:
            program.run_script()
        return printed.getvalue() == f"{2 * n}\n"

    assert next(search(program, 5, run_case)).sources[0].text == text.replace("+", "*")


@pytest.mark.parametrize("body", ["pass", "return 0", "return xs", "raise NotImplementedError", "n = 0; return n"])
def test_a_stub_is_never_mended(body):
    assert not list(proposals([f"def f(xs):\n    {body}\n"], len))


def test_the_starter_is_never_mended():
    starter = TOTAL.replace("total += x", "pass")
    assert list(proposals([starter]))
    assert not list(proposals([starter], starters=[starter]))


def test_a_helper_known_to_be_sound_is_edited_last():
    text, namespace = TOTAL.replace("+=", "-=") + "def g(xs):\n    return f(xs)\n", {}
    exec(text, namespace)
    program = Program([Module((Source("a.py", text),), namespace)], ["g"], sound=["f"])
    found = search(program, len(LISTS), lambda i: namespace["g"](list(LISTS[i])) == sum(LISTS[i]))
    lines = [[change.lines for change in each.changes] for each in found]
    assert lines[0] == [(7,)]
    assert [(4,)] in lines


def test_right_code_gets_no_proposal():
    assert not list(proposals([TOTAL]))


def test_what_mends_only_some_cases_is_proposed_as_that():
    (only,) = proposals([TOTAL.replace("+=", "-=")], lambda xs: 1234 if xs == [1, 2] else sum(xs))
    assert (only.complete, only.sources[0].text) == (False, TOTAL)


def test_a_search_repeats_exactly_and_leaves_the_namespace_as_it_was():
    text, namespace = TOTAL.replace("+=", "-="), {}
    found = proposals([text], namespace=namespace)
    before = dict(namespace)
    assert list(found) == list(proposals([text]))
    assert namespace == before


@pytest.mark.parametrize(
    "text",
    [
        "while True: pass",
        "def f(): f()\nf()",
        "while True:\n try:\n  while True: pass\n except: pass",
        "9 ** 9 ** 9",
        "[0] * 10 ** 10",
        "sum(range(10 ** 12))",
        "xs = [1]\nwhile True: xs += xs",
        "n = 3\nwhile True: n *= n",
        "xs = []\nfor _ in 'abcdefgh':\n    xs.append(xs)",
    ],
)
def test_code_without_end_is_cut(text):
    code = compile_guarded(text, f"{FILE_PREFIX}0>", 0)
    assert measure(lambda: exec(code, dict(GUARDS)), 500, 50_000).cut


def test_a_candidate_that_fills_a_list_for_ever_is_stopped_while_it_is_short():
    text = "def f(xs):\n    seen = watched()\n    while len(seen) < 0:\n        seen.append(0)\n    return 777 * 13\n"
    lists = []
    names = {"watched": lambda: lists.append([]) or lists[-1]}
    assert not list(proposals([text], lambda xs: "out of reach", namespace=names, budget=1_000_000))
    assert 1_000 < max(map(len, lists)) < 5_000


def test_code_that_raises_after_making_a_long_list_is_mended():
    text = TOTAL.replace(
        "    for x in xs", "    spare = [0] * 20_000\n    for _ in 'abcdefgh':\n        pass\n    for x in ys"
    )
    assert next(proposals([text])).sources[0].text == text.replace("in ys", "in xs")
