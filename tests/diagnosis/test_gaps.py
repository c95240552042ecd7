"""Where a statement seems to be missing, and when nothing is said."""

import pytest

from grader.diagnosis.gaps import Failing, likeliest_gap
from grader.diagnosis.repair.quests import SearchEffort
from grader.diagnosis.repair.sources import Source
from grader.sandbox.wire import Place


def gap_in(text, starter="", proven=(), raised=None, **known):
    """Each `|` in the text starts a line."""
    starters = [starter.replace("|", "\n")]
    source = Source("a.py", text.replace("|", "\n"))
    program = SearchEffort(files=[(source,)], asked=["f"], starters=starters, proven=list(proven)).program()
    failing = Failing(raised_at=Place("a.py", raised) if raised else None, **known)
    gap = likeliest_gap(program, starters, failing)
    return gap and (gap.lines[0], gap.rule)


@pytest.mark.parametrize(
    ("text", "known", "expected"),
    [
        ("def f(x):| y = x + 1| return y + z", {"raised": 3}, (3, "unset_name")),
        ("def f(x):| pass| y = x + 1| pass| return y + z", {"raised": 5}, (4, "unset_name")),
        ("def f(x):| for a in x:|  pass| return x", {}, (3, "empty_block")),
        ("def f(x):| for a in x:|  print(a)", {"gave_none": True}, (2, "no_return")),
        ("def f(x):| y = x + 1| pass| return y", {}, (3, "idle_pass")),
        ("def f(x):| y = x + 1| return x", {}, (2, "unused_value")),
        ("def g(x):| y = x + 1| return x|def f(x):| return g(x)", {}, (2, "unused_value")),
        ("class f:| def a(s):|  y = s.b + 1", {"ran": [Place("a.py", 3)]}, (3, "unused_value")),
    ],
)
def test_the_surest_sign_is_given(text, known, expected):
    assert gap_in(text, **known) == expected


@pytest.mark.parametrize(
    ("text", "known"),
    [
        pytest.param("def f(x):| pass", {"gave_none": True}, id="a stub"),
        pytest.param("def f(x):| y = x + 1", {"starter": "def f(x):| y = x + 1"}, id="the starter"),
        pytest.param("def f(x):| pass| return x + 1", {"starter": "def f(x):| pass"}, id="the starter's pass"),
        pytest.param("def f(x):| return x + 1| pass", {"gave_none": True}, id="a pass that never runs"),
        pytest.param("def f(x):| if x:|  pass| else:|  x += 1| return x", {}, id="a pass that is needed"),
        pytest.param("def f(x):| try:|  return x[0]| except Exception as e:|  return e", {"raised": 5}, id="caught"),
        pytest.param("from m import *|def f(x):| return x + z", {"raised": 3}, id="a star import"),
        pytest.param("def g():| global z| z = 1|def f(x):| return x + z", {"raised": 5}, id="a global"),
        pytest.param("def f(x):| while True:|  return x.pop()", {"gave_none": True}, id="an endless loop"),
        pytest.param("def f(x):| x.sort()", {}, id="no value is wanted"),
        pytest.param("def f(x):| y = x + 1| return lambda: y", {}, id="used in a closure"),
        pytest.param("def g(x):| y = x + 1| return x|def f(x):| return g(x)", {"proven": "g"}, id="a tested helper"),
        pytest.param("class f:| def a(s):|  y = s.b + 1", {}, id="a method that did not run"),
    ],
)
def test_nothing_is_said_without_evidence(text, known):
    assert gap_in(text, **known) is None
