"""The grader works, and keeps its secrets, when it is installed away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import pytest

from grader.kinds import KINDS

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

WORK = {"solution.py": "def double(n):\n    return 2 * n\n", "greet.py": "print('Hello', input())\n"}
SPECS = {
    "function": "call: double(n)\ninputs: {n: plain}\ngroups: [{name: some, points: 1, cases: [{n: 3}]}]",
    "program": "file: greet.py\ngroups: [{name: some, points: 1, cases: [{stdin: [Ada]}]}]",
    "suite": "tests: [test_double.py]",
    "written": "parts: {six: {type: number, points: 1, value: double(3)}}",
    "review": "of: code\nfunctions: [double]\npoints: 1",
}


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
        address = next(folder.glob("*.whl")).as_uri()
    else:
        git, copy = tool("git"), folder / "repository"
        for name in ("grader", "exercises", "reference"):
            shutil.copytree(root / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "README.md"):
            shutil.copy(root / name, copy)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "copy"]):
            call(git, *words, cwd=copy)
        address = f"git+{copy.as_uri()}"
    targets = [address, "exercise-grader[mark]"]  # older pips refuse an extra before a git+file address
    call(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    call(sys.executable, "-m", "pip", "--python", folder / "env", "install", "--no-compile", *targets)
    return folder / "env" / ("Scripts" if os.name == "nt" else "bin")


def test_it_grades_with_a_bundled_assignment(installed, root, tmp_path):
    work = shutil.copytree(root / "exercises/decision-trees/samples/perfect", tmp_path / "work")
    assert "96/100" in call(installed / "grader", "check", "-a", "decision-trees", cwd=work)


@pytest.fixture(scope="module")
def graded(installed, write, tmp_path_factory):
    """The output folder for one student with right answers to an exercise of each kind."""
    folder = tmp_path_factory.mktemp("kinds")
    lab = {
        "assignment.yaml": "id: lab\ntitle: Every kind\nreference: reference\n",
        "test_double.py": "from solution import double\n\ndef test_double():\n    assert double(2) == 4\n",
    }
    for kind, spec in SPECS.items():
        lab[f"{kind}.yaml"] = f"id: {kind}\ntitle: The {kind}\nkind: {kind}\nprompt: Do it.\n{spec}\n"
    write(folder / "lab", lab)
    write(folder / "lab/reference", WORK)
    write(folder / "class/ada", {**WORK, "answers.yaml": "written: {six: 6}\n"})
    call(installed / "grader", "batch", "class", "-a", "lab", "-o", "graded", "--unconfined", cwd=folder)
    return folder / "graded"


def test_each_kind_grades(graded):
    exercises = json.loads((graded / "students/ada/result.json").read_bytes())["exercises"]
    statuses = {exercise["id"]: exercise["status"] for exercise in exercises}
    assert statuses == {**dict.fromkeys(KINDS, "passed"), "review": "pending"}


def test_the_marking_page_opens_with_its_scripts_and_styles(installed, graded):
    command = [installed / "grader", "mark", graded, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(line.strip() for line in server.stdout if line.startswith("http://127.0.0.1:"))
            page = get(address)
            assert "The review" in page
            assets = re.findall(r'(?:src|href)="([^"]*static/[^"]+)"', page)
            assert assets
            assert all(get(urljoin(address, asset)) for asset in assets)
        finally:
            server.terminate()


def get(address):
    with build_opener(ProxyHandler({})).open(address, timeout=60) as response:
        return response.read().decode()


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
