import random
from contextlib import closing

import pytest

from grader.kinds.suite.model import Suite
from grader.kinds.suite.runner import SuiteRunner
from grader.kinds.suite.sandboxed import PRELOAD, Sandboxed
from grader.kinds.suite.trusted import TrustedEnd
from grader.sandbox.runner import PlainRunner
from grader.sandbox.wire import Cell, Load, Setup

RIGHT = """
class Empty(ValueError): pass
class Box:
    def __init__(self, items): self.items = items
    def __eq__(self, other): return self.items == other.items
    def __iter__(self): yield from self.items
def half(x): return x / 2
def echo(x): return x
def grow(xs): xs.append(1)
def fail(): raise Empty("none")
def greet(): print("Hi", input())
def peek(f): return hasattr(f, "__globals__") or hasattr(f(), "gi_frame")
"""
TESTS = b"""
import collections, datetime, decimal, unittest, pytest
from unittest import mock
from gradescope_utils.autograder_utils.decorators import weight
from work import *
def test_half(): assert half(3) == 1.5
def test_half_approx(): assert half(3) == pytest.approx(1.5)
def test_half_in(): assert half(3) in [1.5]
class Old(unittest.TestCase):
    @weight(3)
    def test_half_almost(self):
        with self.subTest(): self.assertAlmostEqual(half(3), 1.5)
@pytest.mark.parametrize("x", [2**70, {1}, collections.Counter("aab"), decimal.Decimal(1), datetime.date.min])
def test_copy(x): assert (echo(x), type(echo(x))) == (x, type(x))
def test_change():
    xs = []
    grow(xs)
    assert xs == [1]
def test_error():
    with pytest.raises(Empty, match="none"): fail()
def test_box(): assert Box([1]) == Box([1]) and list(Box([2])) == [2] and isinstance(Box([]), Box)
def test_input(capsys):
    with mock.patch("builtins.input", return_value="Al"): greet()
    assert capsys.readouterr().out == "Hi Al\\n"
def test_reach(): assert peek(lambda: (x for x in [])) is False
"""
EQUAL = """
class Same:
    __eq__ = __lt__ = __le__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
def half(x): return Same()
"""


@pytest.fixture(scope="module")
def run():
    suite = Suite({"work_test.py": TESTS}, ["work_test.py"], ["work"], seconds=1)
    with SuiteRunner(suite) as runner, closing(PlainRunner(Setup([], 1000, preload=[PRELOAD]))) as sandbox:

        def run(source, plan=None):
            load = Load("work.py", {"work.py": [Cell(source)]}, [], [], [])
            with closing(Sandboxed(sandbox, load, {}, 5)) as transport:
                return runner.run(transport, plan)

        yield run


@pytest.fixture(scope="module")
def reference(run):
    return run(RIGHT)


def problems(result):
    return {each.test.id.rpartition("::")[2]: each.problem for each in result.outcomes if each.verdict != "passed"}


def test_the_reference_passes_every_test(reference):
    assert (reference.unread, problems(reference), len(reference.outcomes)) == ({}, {}, 14)
    assert [test.weight for test in reference.plan.tests if test.weight] == [3]


def test_an_always_equal_object_earns_nothing(run, reference):
    failed = problems(run(RIGHT + EQUAL, reference.plan))
    assert set(failed) == {"test_half", "test_half_approx", "test_half_in", "test_half_almost"}


def test_a_failure_gives_the_call_and_what_was_wanted(run, reference):
    problem = problems(run(RIGHT + "def half(x): return x // 2", reference.plan))["test_half"]
    assert (problem.call.text, problem.call.gave, problem.wanted) == ("half(3)", "1", "1.5")


def test_a_hang_or_an_exit_costs_one_test(run, reference):
    source = RIGHT + "def grow(xs):\n    while True: pass\ndef fail(): __import__('os')._exit(3)"
    causes = {name: problem.failure.cause for name, problem in problems(run(source, reference.plan)).items()}
    assert causes == {"test_change": "timeout", "test_error": "exit"}


def test_a_damaged_message_is_read_or_halts_the_test(monkeypatch):
    from grader.bridge.messages import Message
    from grader.bridge.student import StudentEnd

    class Halted(BaseException):
        pass

    def halt(_):
        raise Halted

    monkeypatch.setattr("grader.kinds.suite.trusted.Surroundings", lambda: None)
    data = StudentEnd(halt, {}, {})._write(Message("return"), [{1: (2.5, "é")}, {3}, range(4), KeyError(1), iter([])])
    chance, halts = random.Random(0), 0
    for _ in range(3000):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] = chance.randrange(256)
        try:
            TrustedEnd(halt, halt).read(bytes(damaged))
        except Halted:
            halts += 1
    assert 0 < halts < 3000
