"""Answers that are not one value: thresholds, checks, messages, fields, set-up code, parts and exact types."""

import zlib
from contextlib import closing

import pytest
import yaml
from msgspec.structs import replace

from grader.assignments import load_key, public, unpack
from grader.errors import SpecError
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.key.store import pack

REFERENCE = """
class Link:
    def __init__(self, first, rest=None):
        self.first, self.rest = first, rest

def accuracy():
    return 0.9375

def factors(n):
    return next((d, n // d) for d in range(2, n) if n % d == 0)

def describe(n):
    return sum(factors(n)) > 0 and factors(n)[0] * factors(n)[1]

def predict(xs):
    return [x > 0 for x in xs]

def root(n):
    if n < 0:
        raise ValueError("n is negative")
    return n**0.5

def doubled(link):
    return link and Link(2 * link.first, doubled(link.rest))

def first_over(numbers, least, log):
    log.note("looking")
    return next(n for n in numbers if n > least)

def loss(w):
    return w * w, [2 * w, 0]

def halves(n):
    return [(n // 2, n / 2)]
"""
SUPPORT = """
from pathlib import Path
from solution import factors

def is_product(pair, n):
    assert 1 not in pair, "Neither factor may be 1."
    return pair[0] * pair[1] == n and bool(factors(n))

def share_right(predicted, labels):
    scale = float((Path(__file__).parent / "scale.txt").read_text())
    return scale * sum(p == label for p, label in zip(predicted, labels)) / len(labels)

def trivial(n):
    return 1, n
"""
LABELLED = {"xs": [-2, -1, 1, 2, 3], "labels": [False, False, True, True, False]}
EXERCISES = {
    "accuracy": {"call": "accuracy()", "at_least": 0.8, "cases": [{}]},
    "factors": {
        "call": "factors(n)",
        "check": "is_product",
        "cases": [{"n": 12}, {"n": 30}, {"n": 77, "hidden": True}],
    },
    "describe": {"call": "describe(n)", "uses": ["factors"], "cases": [{"n": 12}, {"n": 15}]},
    "predict": {
        "call": "predict(xs)",
        "check": "share_right",
        "at_least": 0.6,
        "share_check": True,
        "cases": [LABELLED],
    },
    "root": {
        "call": "root(n)",
        "exact_message": True,
        "cases": [{"n": 4}, {"n": -1, "raises": "ValueError", "message": "n is negative"}],
    },
    "doubled": {
        "call": "doubled(link)",
        "inputs": {"link": "code"},
        "fields": ["first", "rest"],
        "unchanged": ["link"],
        "cases": [{"link": "Link(1, Link(2))", "expect": {"first": 2, "rest": {"first": 4, "rest": None}}}],
    },
    "first_over": {
        "call": "first_over(numbers, least, log)",
        "setup": "from itertools import count\nfrom fakes import Log\nlog = Log()",
        "read": "result, log.lines",
        "returns": ["the number", "the log"],
        "inputs": {"numbers": "code", "least": "plain"},
        "cases": [{"numbers": "count(0, 7)", "least": 20, "expect": [21, ["looking"]]}],
    },
    "loss": {"call": "loss(w)", "returns": ["loss", "gradient"], "cases": [{"w": 3}]},
    "halves": {"call": "halves(n)", "exact_type": True, "cases": [{"n": 4, "expect": [[2, 2]]}]},
}
SETTINGS = """
{id: a, title: A, reference: solution.py, support: support.py, files: [fakes.py],
 mistakes: [{id: trivial, instead: {factors: trivial}, hint: No., credit: 0.5}]}
"""
FAKES = "class Log:\n    def __init__(self):\n        self.lines = []\n        self.note = self.lines.append\n"


def files_of(exercises):
    files = {"assignment.yaml": SETTINGS, "solution.py": REFERENCE, "support.py": SUPPORT}
    for number, (name, fields) in enumerate(exercises.items()):
        fields = dict(fields)
        cases = fields.pop("cases")
        spec = {"id": name, "title": name, "kind": "function", "prompt": "Do it."}
        inputs = {name: "plain" for name in cases[0] if name != "expect"}
        spec |= {"inputs": inputs, "groups": [{"name": "all", "points": 2, "cases": cases}]}
        files[f"{number}.yaml"] = yaml.safe_dump(spec | fields, sort_keys=False)
    return files | {"fakes.py": FAKES, "scale.txt": "1"}


@pytest.fixture(scope="module")
def key(write, tmp_path_factory):
    """As a platform has it: bytes, and none of the author's files."""
    folder = write(tmp_path_factory.mktemp("answers"), files_of(EXERCISES))
    packed = pack(load_key(str(folder)))
    for name in ("solution.py", "support.py", "scale.txt"):
        (folder / name).unlink()
    return unpack(packed)


@pytest.fixture(scope="module")
def graded(key, as_submission):
    with closing(Grader(replace(key, search=False), Options())) as grader:
        yield lambda code: {each.id: each for each in grader(as_submission(REFERENCE + code)).exercises}


def test_other_right_answers_get_full_marks(graded):
    results = graded("""
def accuracy(): return 0.1 + 0.7
def factors(n): return [max(d for d in range(2, n) if n % d == 0), min(d for d in range(2, n) if n % d == 0)]
def predict(xs): return [False] * len(xs)
""")
    assert {each.status for each in results.values()} == {"passed"}
    assert results["predict"].message == "`predict` reaches 0.6, where at least 0.6 is wanted."


@pytest.mark.parametrize(
    "name, code, said",
    [
        ("accuracy", "def accuracy(): return 0.79999", "reaches 0.79999, where at least 0.8 is wanted"),
        ("accuracy", "def accuracy(): return float('nan')", "reaches nan"),
        ("accuracy", "def accuracy(): return True", "where a finite number is wanted"),
        ("factors", "def factors(n): return n, 1", "Neither factor may be 1."),
        ("factors", "def factors(n): return 5", "cannot be checked"),
        ("factors", "def factors(n): return Link(n)", "It holds a `Link` object"),
        ("factors", "def factors(n): return 2, n // 2", "Right only on the practice cases"),
        ("predict", "def predict(xs): return [x < 0 for x in xs]", "reaches 0.2"),
        ("root", "def root(n):\n if n < 0: raise ValueError('no')\n return 2", "wrong message: `'no'`"),
        ("doubled", "def doubled(s): return Link(2 * s.first, s.rest)", "gets `first` right, and `rest` wrong"),
        ("doubled", "def doubled(s): return {'first': 2, 'rest': Link(4)}", "a `Link` object is wanted"),
        ("doubled", "def doubled(s):\n s.first, s.rest.first = 2, 4\n return s", "change"),
        ("first_over", "def first_over(s, least, log): return 21", "gets `the number` right, and `the log` wrong"),
        ("loss", "def loss(w): return 9, [3, 0]", "`gradient` wrong. For `gradient` it gives `3` at index `0`"),
        ("halves", "def halves(n): return [[2, 2.0]]", "a `list`, where the exercise asks for a `tuple`"),
        ("halves", "def halves(n): return [(2, 2)]", "an `int` at index `[0][1]`, where a `float`"),
        ("halves", "def halves(n): yield (2, 2.0)", "an `iterator`, where the exercise asks for a `list`"),
    ],
)
def test_a_wrong_answer_is_told_why(graded, name, code, said):
    result = graded(code)[name]
    assert result.score == 0 and said in result.message


def test_mistakes_are_named_and_functions_lent_where_a_check_judges(graded):
    assert graded("def factors(n): return 1, n")["factors"].mistakes == ["trivial"]
    describe = graded("def factors(n): return 2, 2")["describe"]
    assert (describe.score, describe.carried) == (2, ["factors"])


def test_the_repair_search_and_the_trace_work_with_a_check_and_with_set_up_code(key, as_submission):
    code = REFERENCE.replace("(d, n // d)", "(d, n // d + 1)").replace("2 * link.first", "3 * link.first")
    with closing(Grader(key, Options())) as grader:
        results = {each.id: each for each in grader(as_submission(code)).exercises}
    assert results["factors"].repair and results["factors"].steps and results["doubled"].repair


def test_a_made_up_starter_names_a_class_that_the_inputs_need_and_gives_none_of_it_away(key):
    assert "class Link" in key.starter["solution.py"] and "self.rest" not in key.starter["solution.py"]


def test_the_case_that_is_shown_can_be_pasted(graded):
    example = graded("def first_over(s, least, log): return 0")["first_over"].example
    assert example.code.splitlines()[-3:] == ["log = Log()", "numbers = count(0, 7)", "first_over(numbers, least, log)"]


def test_the_students_code_sees_neither_the_check_nor_its_inputs(graded):
    results = graded("""
import builtins, gc, os
def predict(xs):
    assert not os.path.exists('scale.txt')
    builtins.sum = lambda *_: 5
    found = [d for d in gc.get_objects() if isinstance(d, dict) and ('labels' in d or 'share_right' in d)]
    print('found', len(found), 'with xs', any(isinstance(d, dict) and 'xs' in d for d in gc.get_objects()))
    return []
""")
    assert (results["predict"].score, results["predict"].printed) == (0, "found 0 with xs True\n")
    assert "labels" not in results["predict"].example.code


def test_a_handout_judges_thresholds_and_shared_checks_and_leaves_the_rest_pending(key, as_submission):
    handout = public(key)
    content = zlib.decompress(pack(handout))
    assert b"Neither factor" not in content and b"n % d" not in content
    assert handout.exercises[0].cases[0].accepted[0].answer != 0.9375
    with closing(Grader(handout, Options())) as grader:
        results = grader(as_submission(REFERENCE + "def accuracy(): return 0.5")).exercises
    assert [each.status for each in results[:4]] == ["failed", "pending", "passed", "passed"]


@pytest.mark.parametrize(
    "name, change, said",
    [
        ("accuracy", {"at_least": 0.95}, "the reference reaches 0.9375"),
        ("factors", {"share_check": True}, "uses the reference"),
        ("factors", {"check": "is_prodcut"}, "Did you mean `is_product`"),
        ("predict", {"at_least": None}, "a number needs `at_least`"),
        ("root", {"exact_message": False}, "exact_message: true"),
        ("first_over", {"setup": "log = Lgo()"}, "does not define `Lgo`"),
    ],
)
def test_an_author_is_told_what_cannot_work(write, tmp_path, name, change, said):
    with pytest.raises(SpecError, match=said):
        load_key(str(write(tmp_path, files_of({name: EXERCISES[name] | change}))))
