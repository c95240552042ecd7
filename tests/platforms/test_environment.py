"""Installing a handout's engine on the Pythons that students really have."""

import subprocess
import sys

import pytest

from grader.errors import UsageError
from grader.platforms import environment
from grader.platforms.archive import zip_of


@pytest.fixture
def wheel(tmp_path):
    """An engine with nothing in it and no requirements, so that no index is needed."""
    info = "exercise_grader-1+handout.xa.dist-info"
    files = {
        "installed_here.py": b"",
        f"{info}/METADATA": b"Metadata-Version: 2.1\nName: exercise-grader\nVersion: 1+handout.xa\n",
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": b"",
    }
    path = tmp_path / "exercise_grader-1+handout.xa-py3-none-any.whl"
    path.write_bytes(zip_of(files))
    return path


def failing(monkeypatch, word):
    """Make every command with `word` in it fail."""
    run = environment._run

    def run_or_fail(command, folder):
        return subprocess.CompletedProcess(command, 1, "pip's reason") if word in command else run(command, folder)

    monkeypatch.setattr(environment, "_run", run_or_fail)


def test_without_ensurepip_the_pip_outside_installs_the_engine_once(wheel, tmp_path, monkeypatch, capsys):
    pytest.importorskip("pip")
    failing(monkeypatch, "ensurepip")
    python = environment.prepare(wheel, tmp_path / "env")
    assert subprocess.call([python, "-I", "-c", "import installed_here"]) == 0
    assert environment.prepare(wheel, tmp_path / "env") == python
    assert capsys.readouterr().out.count("Installing") == 1


def test_without_any_pip_the_message_says_what_to_install(wheel, tmp_path, monkeypatch):
    failing(monkeypatch, "-m")
    with pytest.raises(UsageError, match="python3-venv"):
        environment.prepare(wheel, tmp_path / "env")


def test_a_failed_installation_shows_pips_reason(wheel, tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "_pip", lambda python: [])
    failing(monkeypatch, "install")
    with pytest.raises(UsageError, match=r"(?s)pip's reason.*internet"):
        environment.prepare(wheel, tmp_path / "env")


@pytest.mark.parametrize(("installed", "used"), [("0.1.0", False), ("0.1.0+handout.xa", True)])
def test_an_active_environment_is_used_unless_it_holds_a_full_grader(tmp_path, monkeypatch, installed, used):
    (tmp_path / f"lib/python3/site-packages/exercise_grader-{installed}.dist-info").mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert environment.active_environment() == (tmp_path if used else None)
