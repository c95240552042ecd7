"""Grades a class with a suite, beside a pytest process for each submission: `python benchmarks/suites.py [SIZE]`.

It compares CPU time, that of every process started included, so a busy machine changes little. Linux or macOS.
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from peers import ENVIRONMENT
from timing import GRADER, run

REFERENCE = """def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)

def words(text):
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts

class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        if not self.items:
            raise IndexError("empty")
        return self.items.pop()
"""
TESTS = """import unittest
import pytest
from work import Stack, is_leap, words

@pytest.mark.parametrize(("year", "leap"), [(1996, True), (1997, False), (1900, False), (2000, True), (2100, False)])
def test_leap(year, leap):
    assert is_leap(year) == leap

class Words(unittest.TestCase):
    def test_none(self):
        self.assertEqual(words(""), {})

    def test_twice(self):
        self.assertEqual(words("a b a"), {"a": 2, "b": 1})

    def test_capitals(self):
        self.assertEqual(words("Go go"), {"go": 2})

@pytest.fixture
def stack():
    return Stack()

def test_last_first(stack):
    stack.push(1)
    stack.push(2)
    assert [stack.pop(), stack.pop()] == [2, 1]

def test_empty(stack):
    with pytest.raises(IndexError):
        stack.pop()
"""
SLIPS = [(" or year % 400 == 0", ""), (".lower()", ""), ("items.pop()", "items.pop(0)"), ("0) + 1", "1) + 1")]
WRONG_SHARE = 0.4


def write(folder: Path, files: dict[str, str]) -> Path:
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def write_class(folder: Path, size: int) -> list[Path]:
    """Constructed samples, no two with the same text."""
    chance, students = random.Random(0), []
    for number in range(size):
        source = REFERENCE.replace(*chance.choice(SLIPS)) if chance.random() < WRONG_SHARE else REFERENCE
        source = source.replace("counts", f"counts{number}")
        students.append(write(folder / f"student{number}", {"work.py": source}))
    return students


def write_assignment(folder: Path, search: bool) -> Path:
    settings = f"id: lab\ntitle: Lab\nreference: work.py\nsearch: {json.dumps(search)}\n"
    exercise = "id: work\ntitle: Work\nkind: suite\nfile: work.py\nprompt: Write it.\ntests: [work_test.py]\n"
    return write(folder, {"assignment.yaml": settings, "e.yaml": exercise, "work.py": REFERENCE, "work_test.py": TESTS})


def cpu_seconds(action: Callable[..., object], *arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    action(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def plain_pytest(tests: Path, students: list[Path], passed: dict[str, int]) -> None:
    for student in students:
        command = [sys.executable, "-m", "pytest", "-q", "-rp", str(tests / "work_test.py")]
        done = subprocess.run(command, cwd=student, env=ENVIRONMENT, capture_output=True, check=False)
        passed[student.name] = done.stdout.count(b"\nPASSED ")


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ENVIRONMENT["GRADER_CACHE"] = os.path.join(name, "cache")
        students = write_class(folder / "class", size)
        sample = write_class(folder / "copy", min(size, 20))  # each process costs the same, so a few will do
        passed: dict[str, int] = {}
        tests = write(folder / "tests", {"work_test.py": TESTS})
        plain_pytest(tests, sample[:1], passed)  # which compiles the tests
        theirs = cpu_seconds(plain_pytest, tests, sample, passed) / len(sample)
        for search in (False, True):
            assignment, output = write_assignment(folder / f"lab-{search}", search), folder / f"graded-{search}"
            run(GRADER, "check", students[0], "-a", assignment, cwd=folder)  # which builds the key
            ours = cpu_seconds(run, GRADER, "batch", folder / "class", "-a", assignment, "-o", output, "-j", 1) / size
            for student, count in passed.items():
                assert json.loads((output / "students" / student / "result.json").read_bytes())["score"] == count
            print(
                f"{'with' if search else 'without'} the repair search: {theirs / ours:.1f}x as fast as a pytest "
                f"process each ({ours * 1000:.0f} against {theirs * 1000:.0f} ms of CPU a submission, {size} of them)"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
