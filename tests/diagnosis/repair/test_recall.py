"""The search spares calls of the functions that a candidate leaves alone, where that can change no answer."""

import pytest

from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.searching import search
from grader.diagnosis.repair.sources import Module, Source

SLOW = "def slow(xs):\n    total = 0\n    for n in range(300):\n        total += n % 3\n{}    return total + len(xs)\n"
CALLER = "def f(xs):\n    first = slow(xs)\n    return first - len(xs) + len(NOTES)\n"
CASES = [[1], [1, 2], [4, 5, 6]]


def mended_and_calls(last_line):
    """The mended `f`, and how many times the body of `slow` ran to its end."""
    source = Source("work.py", SLOW.format(f"    count(0)\n{last_line}") + CALLER)
    calls = []
    names = {"NOTES": [], "count": calls.append}
    exec(source.text, names)
    program = Program([Module((source,), names)], ["f"], sound=["slow"])

    def answer(function, xs):
        names["NOTES"].clear()
        return function(list(xs))

    right = dict(names)
    exec(source.text.replace("first - len", "first + len"), right)
    wanted = [answer(right["f"], xs) for xs in CASES]
    calls.clear()
    found = next(search(program, len(CASES), lambda index: answer(names["f"], CASES[index]) == wanted[index]))
    return found.sources[0].text, len(calls)


def test_a_pure_function_runs_once_for_each_input_after_the_survey():
    text, calls = mended_and_calls("")
    assert "first + len(xs)" in text
    assert calls == 2 * len(CASES)


@pytest.mark.parametrize("last_line", ["    xs.append(0)\n", "    NOTES.append(0)\n", "    print(end='')\n"])
def test_one_that_changes_anything_runs_every_time(last_line):
    text, calls = mended_and_calls(last_line)
    assert "first + len(xs)" in text
    assert calls > 2 * len(CASES)
