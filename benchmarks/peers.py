"""The same cases for gradescope-utils and for plain pytest: a test per group, a process per submission."""

import compileall
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from grader.key.model import Key
from grader.kinds.function.key import FunctionKey
from grader.values.model import List
from grader.values.show import as_python

CHECK = """
import numpy as np
from solution import *

def close(got, want, tolerance):
    if want is None or got is None:
        return got is want
    if isinstance(want, (list, tuple, np.ndarray)):
        return len(got) == len(want) and all(close(g, w, tolerance) for g, w in zip(got, want))
    return abs(got - want) <= tolerance
"""
GRADESCOPE = """
import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, "")
import gradescope_cases
with open("results.json", "w") as results:
    JSONTestRunner(stream=results).run(unittest.defaultTestLoader.loadTestsFromModule(gradescope_cases))
"""
# The peers get every advantage that we take: one BLAS thread, no plugins, warm byte-code.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT |= {"OPENBLAS_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def groups(key: Key) -> dict[str, list[str]]:
    """The lines of a test for each group, by `exercise/number`."""
    tests: dict[str, list[str]] = {}
    for exercise in (exercise for exercise in key.exercises if isinstance(exercise, FunctionKey)):
        for case in exercise.cases:
            tests.setdefault(f"{exercise.id}/{case.group}", []).extend(
                [
                    *(f"{name} = {as_python(value)}" for name, value in case.inputs.items()),
                    f"result = {exercise.routine.call}",
                    f"result = {exercise.routine.read or 'result'}",
                    f"accepted = {as_python(List(case.accepted))}",
                    f"assert any(close(result, want, {exercise.comparison.tolerance or 0}) for want in accepted)",
                ]
            )
    return tests


def write_tests(folder: Path, key: Key) -> Path:
    plain = CHECK
    cased = f"import unittest\nfrom gradescope_utils.autograder_utils.decorators import weight\n{CHECK}"
    cased += "class Cases(unittest.TestCase):\n"
    for number, (name, lines) in enumerate(groups(key).items()):
        plain += f"def test_{number}():\n" + "".join(f"    {line}\n" for line in lines)
        cased += f"  @weight(1)\n  def test_{number}(self):\n    {name!r}\n" + "".join(f"    {s}\n" for s in lines)
    folder.mkdir()
    for name, text in {
        "test_cases.py": plain,
        "gradescope_cases.py": cased,
        "run_tests.py": GRADESCOPE,
    }.items():
        (folder / name).write_text(text, encoding="utf-8")
    compileall.compile_dir(folder, quiet=1)
    return folder


def gradescope(tests: Path, students: list[Path], workers: int) -> None:
    def one(student: Path) -> None:
        command = [sys.executable, tests / "run_tests.py"]
        subprocess.run(command, cwd=student, env=ENVIRONMENT, check=True, stderr=subprocess.DEVNULL)

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(one, students))


def gradescope_verdicts(student: Path) -> dict[str, bool]:
    tests = json.loads((student / "results.json").read_bytes())["tests"]
    return {test["name"]: test["score"] == test["max_score"] for test in tests}


def plain_pytest(tests: Path, student: Path) -> bool:
    command = [sys.executable, "-m", "pytest", "-q", tests / "test_cases.py"]
    status = subprocess.run(command, cwd=student, env=ENVIRONMENT, capture_output=True, check=False).returncode
    assert status in (0, 1)
    return status == 0


def own_seconds(key: Key, students: list[Path]) -> float:
    """What a student's code alone takes on the cases, warm and in this process: the floor for any grader."""
    calls = [compile("\n".join(lines), "cases", "exec", optimize=1) for lines in groups(key).values()]
    start = time.process_time()
    for student in students:
        names: dict[str, object] = {}
        exec((student / "solution.py").read_text(encoding="utf-8"), names)
        for call in calls:
            with suppress(Exception):
                exec(call, names)
    return (time.process_time() - start) / len(students)
