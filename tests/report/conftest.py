"""A small key and results made by hand, so that the report is tested apart from the grading."""

import pytest

from grader.key.cases import Case, GroupKey
from grader.key.model import Hint, Key
from grader.key.prompts import render_text
from grader.kinds.function.key import FunctionKey
from grader.kinds.written.key import WrittenKey
from grader.results.model import Example, Excerpt, ExerciseResult, Result, with_exercises
from grader.sandbox.wire import Place, Routine
from grader.values.model import Comparison, List

FIGURE = "<svg><text>{{ x|sum }} {{ expected }} {{ got + 1 if got else 'nothing' }}</text></svg>"


def function(name):
    return FunctionKey(
        id=name,
        title=f"The {name}",
        prompt=render_text(f"Write `{name}(x)` for $\\frac{{1}}{{n}}$."),
        points=4,
        routine=Routine(f"{name}(x)", [name]),
        functions=[name],
        signatures={name: f"{name}(x)"},
        comparison=Comparison(),
        groups=[GroupKey("small", 4)],
        cases=[Case(0, False, {"x": List([1, 2, 3])}, [2])],
        variants=[],
        uses={},
        figure="figures/sum.svg",
    )


@pytest.fixture(scope="session")
def key():
    written = WrittenKey(id="why", title="Why", prompt=render_text("Say why."), points=2, parts=[])
    return Key(
        format=1,
        id="statistics",
        title="Statistics",
        version="abc123",
        introduction=render_text("All about *spread*."),
        exercises=[written, function("mean"), function("variance")],
        hints={
            "divides-by-n": Hint(
                "Divides by n", render_text("A sample loses one degree of freedom. So: $\\frac{s}{n - 1}$")
            )
        },
        packages={},
        preload=[],
        memory_mb=512,
        files={},
        templates={"figures/sum.svg": FIGURE},
        starter={},
        share_written_answers=False,
    )


@pytest.fixture(scope="session")
def result():
    """`result(mean={...}, cases="practice")`: full marks, but for the exercises and fields given."""

    def make(**changes):
        exercises = [
            ExerciseResult(**{"id": id, "status": "passed", "score": most, "max_score": most, **changes.pop(id, {})})
            for id, most in (("why", 2), ("mean", 4), ("variance", 4))
        ]
        fields = {"student": "ada", "cases": "all", "confinement": "landlock+seccomp", **changes}
        blank = {"score": 0, "max_score": 0, "pending": 0, "exercises": []}
        return with_exercises(Result(format=1, assignment="statistics", version="abc123", **blank, **fields), exercises)

    return make


@pytest.fixture(scope="session")
def wrong():
    return {
        "status": "failed",
        "score": 0,
        "message": "Divides by n: see `mean`.",
        "mistakes": ["divides-by-n"],
        "example": Example(0, "mean([1, 2, 3])", ["2"], "41", value=41),
        "source": Excerpt(Place("hw.ipynb", 7, cell=3), ["def mean(x):", "    return 41"], marked=8),
    }
