"""A small private assignment, constructed results, and a reader of GitHub's workflow commands."""

import re
from urllib.parse import unquote

import pytest

from grader.assignments import load_key
from grader.results.model import FORMAT, ExerciseResult, Result, status_of, with_exercises

PRIVATE = {
    "assignment.yaml": """\
id: spread
title: Spread
reference: solution.py
support: support.py
packages: [numpy]
files: [heights.csv]
seed: 918273645
mistakes:
  - id: divides-by-n
    instead: {variance: population_variance}
    credit: 0.5
    hint: A sample's variance divides by $n - 1$.
""",
    "1-variance.yaml": """\
id: variance
title: Sample variance
kind: function
prompt: Write `variance(x)`.
call: variance(x)
inputs: {x: float array}
groups:
  - name: small samples
    points: 4.5
    cases:
      - {x: [1, 2, 3], expect: 1.0}
    generate: {with: random_sample, count: 8}
""",
    "2-by-hand.yaml": """\
id: by-hand
title: Spread by hand
kind: written
prompt: Give the variance of 1, 2 and 600.
parts:
  variance: {type: number, points: 2, value: "variance([1, 2, 600])", places: 3}
  why: {type: text, points: 1, rubric: Says that the mean uses up one degree of freedom.}
""",
    "heights.csv": "height\n171\n183\n",
    "solution.py": """\
def variance(x):
    centre_of_the_sample = sum(x) / len(x)
    return sum((value - centre_of_the_sample) ** 2 for value in x) / (len(x) - 1)
""",
    "support.py": """\
def random_sample(rng):
    return {"x": rng.normal(size=int(rng.integers(3, 9)))}


def population_variance(x):
    return sum((value - sum(x) / len(x)) ** 2 for value in x) / len(x)
""",
}


@pytest.fixture(scope="session")
def private(write, tmp_path_factory):
    """The folder of an assignment that does not share its written answers."""
    return write(tmp_path_factory.mktemp("spread"), PRIVATE)


@pytest.fixture(scope="session")
def key(private_cache):
    return load_key("decision-trees")


@pytest.fixture(scope="session")
def result_of(key):
    """A result with one exercise for each dict of fields."""

    def make(*exercises):
        blank = Result(
            format=FORMAT,
            assignment=key.id,
            student="student",
            score=0,
            max_score=0,
            pending=0,
            version=key.version,
            cases="practice",
            confinement="none",
            exercises=[],
        )
        made = []
        for index, fields in enumerate(exercises):
            status = status_of(fields["score"], fields["max_score"], fields.get("pending", 0))
            exercise = key.exercises[index % len(key.exercises)]
            made.append(ExerciseResult(**{"id": exercise.id, "status": status, **fields}))
        return with_exercises(blank, made)

    return make


@pytest.fixture(scope="session")
def workflow_commands():
    """The commands that a runner would obey in a log, each as its name, properties and message."""

    def read(log):
        found, resume = [], None
        for line in re.split(r"\r\n|\r|\n", log):
            match = re.match(r"\s*::([^\s:]+) ?(.*?)::(.*)", line) or re.search(r"##\[(\S+?)( .*?)?\](.*)", line)
            if not match:
                continue
            name, properties, message = match.groups("")
            if resume:
                resume = None if name == resume else resume
            elif name == "stop-commands":
                resume = message
            else:
                pairs = (pair.split("=", 1) for pair in properties.split(",") if pair)
                found.append((name, {name: unquote(value) for name, value in pairs}, unquote(message)))
        assert resume is None, "commands were stopped and never resumed"
        return found

    return read
