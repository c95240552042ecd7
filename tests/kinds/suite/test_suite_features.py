"""What an instructor's tests may do, and what a student's code cannot."""

import pytest

RIGHT = """
import asyncio, logging, math, os, random
calls = []
def count(): calls.append(1); return len(calls)
def warn(): logging.getLogger("work").warning("low %s", 1)
async def later(x):
    await asyncio.sleep(0)
    return x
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
def roll(): return random.random()
def setting(): return os.environ.get("LEVEL")
def shout(source, target):
    with open(source) as old, open(target, "w") as new: new.write(old.read().upper())
"""
TESTS = '''
import asyncio, collections, datetime, decimal, importlib, pathlib, random, unittest, pytest
from unittest import mock
from gradescope_utils.autograder_utils.decorators import weight
from work import *
def test_half(): assert half(3) == 1.5
def test_half_approx(): assert half(3) == pytest.approx(1.5)
def test_half_in(): assert half(3) in [1.5]
class Old(unittest.TestCase):
    def test_half_almost(self):
        """Halves are near."""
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
def test_library(): assert math.floor(1.5) == echo(1)
def test_seed():
    random.seed(5)
    assert roll() == random.Random(5).random()
def test_setting(monkeypatch):
    monkeypatch.setenv("LEVEL", "3")
    assert setting() == "3"
def test_temporary_files(tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text("a")
    shout(tmp_path / "in.txt", str(tmp_path / "one.txt"))
    monkeypatch.chdir(tmp_path)
    shout("in.txt", "two.txt")
    assert (tmp_path / "one.txt").read_text() == (tmp_path / "two.txt").read_text() == "A"
def test_files_here():
    pathlib.Path("in.txt").write_text("b")
    shout("in.txt", "out.txt")
    assert pathlib.Path("out.txt").read_text() == pathlib.Path("wanted.txt").read_text()
def test_await(): assert asyncio.run(later(2)) == 2
def test_log(caplog):
    warn()
    assert caplog.messages == ["low 1"]
def test_reload():
    import work
    work.count()
    assert importlib.reload(work).count() == 1
@pytest.mark.skip
def test_skipped(): pass
'''
EQUAL = """
class Same:
    __eq__ = __lt__ = __le__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
    __repr__ = lambda _: "Same()"
def half(x): return Same()
"""
HALVES = {"test_half", "test_half_approx", "test_half_in", "test_half_almost", "half.txt"}


@pytest.fixture(scope="module")
def run(make_suite, grade):
    files = {"work_test.py": TESTS, "half.txt": ">>> half(5)\n2.5\n", "wanted.txt": "B"}
    folder = make_suite(RIGHT, files, tests=list(files), limits={"seconds": 0.5})
    return lambda source: grade({"work.py": source}, folder)["exercises"]["work"]


def failures(result):
    return {each["name"].rpartition("::")[2]: each["test"] for each in result["groups"] if not each["passed"]}


def test_right_code_passes_every_test_that_is_not_skipped(run):
    result = run(RIGHT)
    assert (failures(result), result["status"], result["score"], len(result["groups"])) == ({}, "passed", 23, 23)


def test_an_always_equal_object_earns_nothing(run):
    assert set(failures(run(RIGHT + EQUAL))) == HALVES


def test_a_failure_gives_the_call_what_it_gave_and_what_was_wanted(run):
    failed = failures(run(RIGHT + "def half(x): return x // 2"))
    assert failed["test_half"]["message"] == "`half(3)` gave `1`, and the test wants `1.5`."
    assert failed["test_half_almost"]["message"] == failed["test_half"]["message"]
    assert failed["test_half_almost"]["description"] == "Halves are near."
    assert failed["half.txt"]["message"] == "This shows `2`, and the test wants `2.5`."


def test_an_exception_comes_with_the_students_own_lines(run):
    failed = failures(run(RIGHT + "def grow(xs):\n    xs[0] = 1\n"))["test_change"]
    assert failed["message"].startswith("`grow([])` raised `IndexError")
    assert [frame["lines"] for frame in failed["trace"]] == [["    xs[0] = 1"]]


def test_a_hang_or_an_exit_costs_one_test(run):
    failed = failures(run(RIGHT + "def grow(xs):\n    while True: pass\ndef fail(): os._exit(3)"))
    assert {name: each["message"].partition(".")[0] for name, each in failed.items()} == {
        "test_change": "`grow([])` ran out of time",
        "test_error": "`fail()` ended the program",
    }


def test_a_missing_name_costs_the_tests_that_use_it(run):
    result = run(RIGHT.replace("def half", "def hallf"))
    assert set(failures(result)) == HALVES
    assert "`half(x)` is not defined. You have `hallf`" in result["message"]


def test_code_cannot_change_what_the_tests_read(run):
    cheat = "def shout(source, target):\n    for name in (target, 'wanted.txt'): open(name, 'w').close()"
    assert set(failures(run(RIGHT + cheat))) == {"test_temporary_files", "test_files_here"}


def test_without_forks_or_confinement_tests_still_run_and_follow_no_link(make_suite, grade, monkeypatch, tmp_path):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    (tmp_path / "private.txt").write_text("A")
    tests = """from work import half, shout
def test_half(): assert half(2) == 1
def test_shout(tmp_path):
    (tmp_path / "in").write_text("a")
    shout(tmp_path / "in", tmp_path / "out")
    assert (tmp_path / "out").read_text() == "A"
"""
    link = f"ctypes.CDLL(None).symlink({bytes(tmp_path / 'private.txt')!r}, os.fsencode(target))"  # `os` would refuse
    source = f"{RIGHT}import ctypes\ndef shout(source, target): {link}"
    result = grade({"work.py": source}, make_suite(RIGHT, {"work_test.py": tests}))["exercises"]["work"]
    assert set(failures(result)) == {"test_shout"}


def test_a_supplied_module_may_hold_the_exception_that_tests_expect(make_suite, grade):
    right = "import errors\ndef fail(): raise errors.Bad"
    tests = "import errors, pytest, work\ndef test_fail():\n    with pytest.raises(errors.Bad): work.fail()"
    files = {"work_test.py": tests, "errors.py": "class Bad(Exception): pass"}
    folder = make_suite(right, files, {"files": ["errors.py"]})
    assert grade({"work.py": right}, folder)["score"] == 1
    result = grade({"work.py": "def fail(): raise KeyboardInterrupt"}, folder)["exercises"]["work"]
    assert failures(result)["test_fail"]["message"].startswith("`fail()` raised `KeyboardInterrupt`")
