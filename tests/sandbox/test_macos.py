"""All that surrounds Seatbelt, with stand-ins for `sandbox-exec`: one that works, and two that do not."""

import shlex
import sys
from contextlib import closing
from pathlib import Path

import pytest

from grader.assignments import load_key
from grader.errors import ControlFailed, UsageError
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.sandbox.backends import macos
from grader.sandbox.backends.linux.runner import ForkRunner
from grader.sandbox.wire import ACTS

pytestmark = [pytest.mark.needs_linux, pytest.mark.usefixtures("nothing_remembered")]

WORKS = f'exec {shlex.join([sys.executable, str(Path(__file__).with_name("fake_sandbox_exec.py"))])} "$@"'
HOLDS_NOTHING = 'while [ "$1" = -p ] || [ "$1" = -D ]; do shift 2; done; exec "$@"'
FAILS = "echo 'sandbox-exec: sandbox_apply: Operation not permitted' >&2; exit 71"
RIGHT = "def double(x):\n    return 2 * x\n"
FILES = {
    "assignment.yaml": "id: twice\ntitle: Twice\nreference: private/solution.py\npackages: [numpy]\n",
    "double.yaml": "id: double\ntitle: D\nkind: function\nprompt: D\ncall: double(x)\ninputs: {x: plain}\n"
    "groups: [{name: any, points: 4, cases: [{x: 1}, {x: 5}]}]\n",
}


@pytest.fixture
def on_a_mac(monkeypatch, tmp_path, write, as_submission):
    def grade(sandbox_exec, code=RIGHT, reference=RIGHT, **options):
        program = write(tmp_path, {"sandbox-exec": f"#!/bin/sh\n{sandbox_exec}\n"}) / "sandbox-exec"
        program.chmod(0o755)
        monkeypatch.setattr(macos, "SANDBOX_EXEC", str(program))
        monkeypatch.setattr(ForkRunner, "is_available", lambda: False)
        key = load_key(str(write(tmp_path / "twice", FILES | {"private/solution.py": reference})))
        with closing(Grader(key, Options(**options))) as grader:
            return grader(as_submission(code))

    return grade


def test_the_profile_has_all_that_python_needs_and_no_secret(on_a_mac, tmp_path):
    among_packages = pytest.__file__
    secrets = [str(tmp_path / "twice/private/solution.py"), among_packages]
    code = f"""
import numpy, os, tempfile
os.mkdir("notes")
with tempfile.TemporaryFile(dir="notes") as file:
    print(file.write(b"abc"), numpy.ones(2).sum())
for path in {secrets}:
    try:
        open(path)
    except PermissionError:
        print("refused")
{RIGHT}"""
    result = on_a_mac(WORKS, code, confined=True, secrets=(Path(among_packages).parent,))
    assert (result.score, result.printed) == (4, "3 2.0\nrefused\nrefused\n")
    assert (result.confinement, tuple(result.refused)) == ("seatbelt", ACTS)


@pytest.mark.parametrize("sandbox_exec", [HOLDS_NOTHING, FAILS], ids=["holds nothing", "fails"])
def test_without_proof_a_student_is_checked_and_a_class_is_refused(on_a_mac, sandbox_exec):
    result = on_a_mac(sandbox_exec)
    assert (result.score, result.confinement, result.refused) == (4, "none", [])
    with pytest.raises(UsageError, match="cannot confine"):
        on_a_mac(sandbox_exec, confined=True)


def test_a_profile_too_tight_for_the_reference_costs_no_one_a_point(on_a_mac):
    code = "import os\ndef double(x):\n    os.listdir('/proc')\n    return 2 * x\n"
    result = on_a_mac(WORKS, code, reference=code)
    assert (result.score, result.confinement) == (4, "none")
    with pytest.raises(ControlFailed, match="seatbelt"):
        on_a_mac(WORKS, code, reference=code, confined=True)


def test_no_path_is_in_the_profiles_text_and_bundled_answers_are_hidden(monkeypatch, tmp_path):
    package = tmp_path / 'a "quoted") (allow default'
    (package / "bundled").mkdir(parents=True)
    monkeypatch.setattr(macos, "PACKAGE", package)
    _, _, profile, *definitions = macos.command(str(package / "scratch"), str(package / "exchange"), [])
    names = {path: name for name, _, path in (each.partition("=") for each in definitions[1::2])}
    assert "quoted" not in profile
    hidden = names[str(package / "bundled")]
    assert f'(subpath (param "{names[str(package)]}")) (require-not (subpath (param "{hidden}")))' in profile
