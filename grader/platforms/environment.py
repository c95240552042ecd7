"""Installs a handout's engine in a virtual environment, with nothing but Python to start from."""

import os
import subprocess
import sys
import venv
from pathlib import Path

from grader.errors import UsageError

DISTRIBUTION = "exercise_grader"  # as file names spell it
HANDOUT_MARK = "+handout."  # in the version of every engine that a handout carries


def site_packages(environment: Path) -> list[Path]:
    return [*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")]


def active_environment() -> Path | None:
    """The virtual environment that this Python runs in, unless it holds a full grader.

    A handout's engine would replace that one, and take an instructor's bundled assignments with it.
    """
    active = Path(sys.prefix)
    if sys.prefix == sys.base_prefix or any(HANDOUT_MARK not in version for version in _engines(active)):
        return None
    return active


def prepare(wheel: Path, environment: Path) -> Path:
    """Make `environment` and install `wheel` there, as far as that is still to do. Returns its Python."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (environment / "pyvenv.cfg").exists():
        venv.create(environment, symlinks=os.name != "nt")
    if not python.exists():
        raise UsageError(f"The Python that made {environment} is gone. Delete that folder and try again.")
    if wheel.name.split("-")[1] not in _engines(environment):
        print(f"Installing the grader in {environment}. This takes about a minute, once.", flush=True)
        done = _run([*_pip(python), "install", "--disable-pip-version-check", "--quiet", wheel], wheel.parent)
        if done.returncode:
            raise UsageError(
                f"{done.stdout}\nThe installation failed, for the reason above. "
                "It needs the internet: check the connection and try again."
            )
    return python


def _engines(environment: Path) -> list[str]:
    """The versions of the grader that are installed there."""
    folders = site_packages(environment)
    return [info.stem.split("-")[1] for folder in folders for info in folder.glob(f"{DISTRIBUTION}-*.dist-info")]


def _pip(python: Path) -> list[str | Path]:
    """The start of a pip command that installs for `python`."""
    own: list[str | Path] = [python, "-I", "-m", "pip"]
    # Colab and Debian leave out ensurepip, but the pip outside can install into an environment.
    outer: list[str | Path] = [sys.executable, "-m", "pip", "--python", python]
    ways: list[tuple[list[str | Path], list[str | Path]]] = [
        ([*own, "--version"], own),
        ([python, "-I", "-m", "ensurepip", "--default-pip"], own),
        ([*outer, "--version"], outer),
    ]
    for trial, pip in ways:
        if _run(trial, python.parent).returncode == 0:
            return pip
    raise UsageError("This Python has no pip. On Debian or Ubuntu, run `sudo apt install python3-venv` and try again.")


def _run(command: list[str | Path], folder: Path) -> subprocess.CompletedProcess[str]:
    """Never in the student's folder, where a file called pip.py would be taken for pip."""
    return subprocess.run(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
