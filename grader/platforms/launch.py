"""What a handout's scripts do: install the engine if need be, then hand over to it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from grader.errors import UsageError
from grader.platforms.environment import active_environment, prepare


def student(wheel: Path) -> int:
    """`grader check` on the handout around `wheel`."""
    handout = wheel.parent.parent
    active = active_environment()
    python = prepare(wheel, active or handout / ".venv")
    status = subprocess.call([python, "-I", "-m", "grader", "check", *sys.argv[1:]], cwd=handout)
    if not active:
        activate = r".venv\Scripts\activate" if os.name == "nt" else "source .venv/bin/activate"
        print(f"\nAfter `{activate}`, plain `grader check` and `pytest` work here too.")
    return status


def github(wheel: Path) -> int:
    return _hosted(wheel, "grader.platforms.github")


def classroom50(wheel: Path) -> int:
    return _hosted(wheel, "grader.platforms.classroom50")


def _hosted(wheel: Path, runner: str) -> int:
    """Grade the working folder with the key beside `wheel`. Nothing is installed in the checkout."""
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        python = prepare(wheel, active_environment() or Path(scratch))
        return subprocess.call([python, "-I", "-X", "utf8", "-m", runner, wheel.with_name("key")])


def variable(name: str) -> str:
    """An environment variable that the platform sets."""
    if not os.environ.get(name):
        raise UsageError(f"{name} is not set. This script is for the course platform to run.")
    return os.environ[name]
