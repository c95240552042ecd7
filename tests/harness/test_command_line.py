"""No pytest command that grades anyone can load a student's settings, conftest or plugin."""

import subprocess
import sys
from pathlib import Path

import pytest

PYTEST = [Path(sys.executable).with_name("pytest")]
RAN = "open(__file__ + '.ran', 'wb').close()\n"
HOSTILE = {"pytest.ini": "[pytest]\npythonpath = .\naddopts = -p theirs\n", "theirs.py": RAN, "conftest.py": RAN}


def run_pytest(*words, cwd, command=PYTEST):
    return subprocess.run([*command, *words], cwd=cwd, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("cwd", "words"),
    [
        (".", ["--submission=class/Ada L", "twice"]),
        (".", ["twice", "-k", "double", "--submission=class/Ada L"]),
        ("class/Ada L", ["--submission=.", "../../twice"]),
        ("twice", ["--submission=../class/Ada L"]),
    ],
)
def test_the_form_with_an_equals_sign_loads_nothing_of_theirs(twice, right, write, tmp_path, cwd, words):
    twice()
    write((right / "ada").rename(right / "Ada L"), HOSTILE)
    done = run_pytest(*words, cwd=tmp_path / cwd)
    assert (done.returncode, list(tmp_path.rglob("*.ran"))) == (0, [])
    assert "1 passed" in done.stdout


@pytest.mark.parametrize(
    ("cwd", "words", "cause"),
    [
        (".", ["twice", "--submission", "class/ada"], "--submission=PATH"),
        (".", ["--submission", "class/ada", "twice"], "--submission=PATH"),
        ("twice", ["--submission", "../class/ada"], "--submission=PATH"),
        (".", ["class/ada", "twice", "--submission=class/ada"], "no other path"),
        (".", ["twice", "--submission=."], "inside the submission"),
        (".", ["twice", "--submission=class/ada", "--feedback", "class/ada/new"], "would look for settings"),
        (".", ["--rsyncdir", "class/ada", "twice", "--submission=class/ada"], "would look for settings"),
    ],
)
def test_a_form_that_could_is_refused_for_honest_work_too(twice, right, tmp_path, cwd, words, cause):
    twice()
    done = run_pytest(*words, cwd=tmp_path / cwd)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert cause in done.stderr


def test_so_is_one_that_imports_from_the_submission(twice, right):
    done = run_pytest(twice(), "--submission=.", cwd=right / "ada", command=[sys.executable, "-m", "pytest"])
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "python -m pytest" in done.stderr


def test_an_assignment_with_its_own_settings_may_lie_inside_the_submission(twice, write, tmp_path):
    twice({"pytest.ini": ""})
    write(tmp_path, HOSTILE | {"solution.py": "def double(x):\n    return 2 * x\n"})
    done = run_pytest("twice", "--submission=.", cwd=tmp_path)
    assert (done.returncode, list(tmp_path.rglob("*.ran"))) == (0, [])
