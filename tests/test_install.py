"""The grader works, and keeps its secrets, when it is installed away from the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

PROBE = """
import importlib, os
for path in {!r}:
    try:
        print("READ", path, open(path, "rb").read(1))
    except PermissionError:
        pass
try:
    importlib.import_module("grader.key.store")
except ImportError:
    print("tried")
"""


def call(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git URL"])
def installed(request, root, tool, tmp_path_factory):
    """A new environment's folder of programs."""
    folder = tmp_path_factory.mktemp("install")
    if request.param == "wheel":
        call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=root)
        target = str(next(folder.glob("*.whl")))
    else:
        git, copy = tool("git"), folder / "repository"
        for name in ("grader", "exercises", "reference"):
            shutil.copytree(root / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "README.md"):
            shutil.copy(root / name, copy)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "copy"]):
            call(git, *words, cwd=copy)
        target = f"git+{copy.as_uri()}"
    call(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    call(sys.executable, "-m", "pip", "--python", folder / "env", "install", "--no-compile", target)
    return folder / "env" / ("Scripts" if os.name == "nt" else "bin")


def test_it_grades_with_a_bundled_assignment(installed, root, tmp_path):
    work = shutil.copytree(root / "exercises/decision-trees/samples/perfect", tmp_path / "work")
    assert "96/100" in call(installed / "grader", "check", "-a", "decision-trees", cwd=work)


def test_a_missing_package_is_named_before_anyone_is_graded(installed, tmp_path):
    command = [installed / "grader", "check", "-a", "tree-pruning"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, os.listdir(tmp_path)) == (2, [])
    assert "pip install scikit-learn" in done.stderr


@pytest.mark.needs_confinement
@pytest.mark.parametrize("place", ["elsewhere", "in the assignment", "among the packages"])
def test_the_bundled_answers_and_the_class_stay_secret(installed, write, tmp_path, place):
    package = next(installed.parent.glob("lib/*/site-packages/grader"))
    assignment = package / "bundled/exercises/decision-trees"
    base = {"elsewhere": tmp_path, "in the assignment": assignment, "among the packages": package.parent}[place]
    write(base, {"class/other/solution.py": "x = 1", "out/notes.txt": "private"})
    secrets = [package / "bundled/reference/decision-trees" / name for name in ("solution.py", "support.py")]
    secrets += [assignment / "assignment.yaml", base / "class/other/solution.py", base / "out/notes.txt"]
    write(base, {"class/spy/solution.py": PROBE.format([str(path) for path in secrets])})
    call(installed / "grader", "batch", base / "class", "-a", "decision-trees", "-o", base / "out")
    assert json.loads((base / "out/students/spy/result.json").read_bytes())["printed"] == "tried\n"
