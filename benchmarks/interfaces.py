"""Every other command and kind of input, at the usual size and at ten times it."""

import json
import random
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import classes
from timing import GRADER, interleaved, run


def report(fresh: Callable[[], Path], seed: int) -> None:
    source = classes.solution(random.Random(seed), 0)
    assignments = {scale: classes.write_assignment(fresh(), seed, ["numpy"], 40 * scale) for scale in (1, 10)}
    usual, with_scipy = assignments[1], classes.write_assignment(fresh(), seed, ["numpy", "scipy"])

    def file(name: str, text: str) -> Path:
        path = fresh() / name
        path.parent.mkdir()
        path.write_text(text, encoding="utf-8")
        return path

    def notebook(cells: int, megabytes: int) -> Path:
        plot = {"output_type": "display_data", "data": {"image/png": "A" * (megabytes * 10**6 // cells)}}
        sources = [source, *(f"x{number} = entropy(np.array([0, {number}]))" for number in range(cells))]
        content = [{"cell_type": "code", "source": text, "outputs": [plot]} for text in sources]
        return file("work.ipynb", json.dumps({"nbformat": 4, "cells": content}))

    def long_file(lines: int, tail: str = "") -> Path:
        helpers = (f"def helper{i}(x):\n    y = x + {i}\n    return y * 2\n\n\n" for i in range(lines // 5))
        return file("solution.py", source + "".join(helpers) + tail)

    def check(path: Path, assignment: str = usual) -> Callable[[], None]:
        return partial(run, GRADER, "check", path, "-a", assignment, "-o", fresh())

    def batch(size: int, zipped: bool, **environment: str) -> Callable[[], None]:
        work = classes.write_class(fresh(), size, seed, usual)
        path = shutil.make_archive(str(work), "zip", work) if zipped else work
        return lambda: run(GRADER, "batch", path, "-a", usual, "-o", fresh(), "--unconfined", **environment)

    def importing_scipy(scale: int) -> Callable[[], None]:
        work = classes.write_class(
            fresh(), 100 * scale, seed, with_scipy, classes.with_half_importing("from scipy import stats")
        )
        return lambda: run(GRADER, "batch", work, "-a", with_scipy, "-o", fresh())

    def handout(kind: str, scale: int) -> Callable[[], None]:
        return lambda: run(GRADER, "handout", "-a", assignments[scale], "-o", fresh(), "--for", kind)

    one = file("solution.py", source)
    rows: dict[str, Callable[[int], Callable[[], None]]] = {
        "check, 40 cases": lambda scale: check(one, assignments[scale]),
        "pytest, 40 cases": lambda scale: partial(
            run,
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "grader.harness.plugin",
            assignments[scale],
            f"--submission={one}",
        ),
        "verify, 40 cases": lambda scale: partial(run, GRADER, "verify", "-a", assignments[scale]),
        "handout for students, 40 cases": partial(handout, "student"),
        "handout for Gradescope, 40 cases": partial(handout, "gradescope"),
        "check, a notebook of 30 cells": lambda scale: check(notebook(30 * scale, 0)),
        "check, a 5 MB notebook": lambda scale: check(notebook(30, 5 * scale)),
        "check, a 5,000-line file": lambda scale: check(long_file(5000 * scale)),
        "the same with a syntax error": lambda scale: check(long_file(5000 * scale, "def broken(:\n")),
        "batch, a zip of 100": lambda scale: batch(100 * scale, zipped=True),
        "batch of 100, half importing scipy.stats": importing_scipy,
        "batch of 10, plain subprocess": lambda scale: batch(10 * scale, False, GRADER_RUNNER="subprocess"),
    }
    for label, make in rows.items():
        actions = make(1), make(10)
        small, large = interleaved(1 if label.startswith("verify") else 3, *actions)
        print(f"{label}: {small:.2f} s; ten times the size, {large:.2f} s ({large / small:.1f}x)")
