"""Builds written exercises against a small reference, and marks answers to them."""

from pathlib import Path

import pytest

from grader.assignments import build_key, load_assignment
from grader.kinds.written.answers.read import read_answers
from grader.kinds.written.judge import judge_written

FILES = {
    "assignment.yaml": """
id: written
title: Written
reference: solution.py
support: support.py
mistakes:
  - {id: natural-log, title: Natural logarithm, instead: {log: natural}, credit: 0.5, hint: Use base 2.}
  - {id: missing-minus, instead: {entropy: unsigned}, credit: 0.25, hint: Mind the sign.}
  - {id: unweighted, instead: {weights: [ones, halves]}, hint: Weigh the sides.}
""",
    "solution.py": """
import math

def log(x):
    return math.log2(x)

def entropy(counts):
    return -sum(n / sum(counts) * log(n / sum(counts)) for n in counts if n)

def weights(left, right):
    return sum(left) / sum(left + right), sum(right) / sum(left + right)

def gain(left, right):
    a, b = weights(left, right)
    return entropy([x + y for x, y in zip(left, right)]) - a * entropy(left) - b * entropy(right)
""",
    "support.py": """
import math

def natural(x):
    return math.log(x)

def unsigned(counts):
    return sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts if n)

def ones(left, right):
    return 1, 1

def halves(left, right):
    return 0.5, 0.5
""",
}


@pytest.fixture(scope="session")
def build(write, tmp_path_factory):
    """The key of an assignment with these exercises, each given as YAML text."""

    def make(*exercises):
        specs = {f"{number:02}.yaml": text for number, text in enumerate(exercises)}
        return build_key(load_assignment(write(tmp_path_factory.mktemp("written"), FILES | specs)))

    return make


@pytest.fixture(scope="session")
def with_parts(build):
    """The key of one exercise, `q`, whose parts are these lines of YAML."""
    head = "id: q\ntitle: Q\nkind: written\nprompt: Answer.\n"
    return lambda *parts, more="": build(head + more + "parts:\n" + "".join(f"  {part}\n" for part in parts))


@pytest.fixture(scope="session")
def key(build):
    return build(*Path(__file__).with_name("course.yaml").read_text(encoding="utf-8").split("---\n"))


@pytest.fixture(scope="session")
def mark():
    """Each exercise's result for the text of an answers.yaml."""

    def run(key, text, reveal=False):
        answers = read_answers(text, key)
        return judge_written(key.exercises, answers, key.hints, reveal)

    return run


@pytest.fixture(scope="session")
def part(key, mark):
    """The result of one answer, typed after its key."""

    def run(exercise, name, typed, key=key):
        result = mark(key, f"{exercise}:\n  {name}: {typed}\n")[exercise]
        return next(each for each in result.parts if each.name == name)

    return run
