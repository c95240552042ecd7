"""Pinned versions are checked where work is graded, and carried into handouts."""

import io
import zipfile

import numpy
import pytest

from grader.assignments import load_key
from grader.cli import main
from grader.errors import SpecError, UsageError

EXERCISE = "{id: x, title: X, kind: function, prompt: P, call: x, groups: [{name: g, points: 1, cases: [{}]}]}"


@pytest.fixture
def pinned(write, tmp_path):
    def make(package):
        settings = f"{{id: a, title: A, reference: solution.py, packages: ['{package}']}}"
        return str(write(tmp_path / "a", {"assignment.yaml": settings, "1.yaml": EXERCISE, "solution.py": "x = 1"}))

    return make


def test_another_version_is_refused_with_the_command_that_mends_it(pinned):
    with pytest.raises(UsageError, match=f'{numpy.__version__} is installed.*pip install "numpy<1"'):
        load_key(pinned("numpy < 1"))


def test_a_pin_that_pip_cannot_read_is_refused(pinned):
    with pytest.raises(SpecError, match="with a version"):
        load_key(pinned("numpy=2"))


def test_an_autograder_carries_the_pin_and_the_visibility(pinned, tmp_path):
    pin = f"numpy=={numpy.__version__}"
    options = ["--for", "gradescope", "--visibility", "after_published"]
    assert main(["handout", "-a", pinned(pin), "-o", str(tmp_path / "out"), *options]) == 0
    bundle = zipfile.ZipFile(tmp_path / "out" / "autograder.zip")
    assert bundle.read("run_autograder").rstrip().endswith(b" after_published")
    wheel = zipfile.ZipFile(io.BytesIO(bundle.read(next(name for name in bundle.namelist() if name.endswith(".whl")))))
    metadata = next(name for name in wheel.namelist() if name.endswith("METADATA"))
    assert f"Requires-Dist: {pin}\n".encode() in wheel.read(metadata)
