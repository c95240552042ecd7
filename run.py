"""Sets up .venv beside this file, then runs one task in it. It needs only Python.

python run.py demo     grade the sample class
python run.py test     run the tests (further words go to pytest)
python run.py lint     run ruff and mypy
python run.py verify   look for gaps in the bundled assignments
python run.py bench    time the grader beside its peers (further words go to benchmarks/run.py)
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SAMPLES = "exercises/decision-trees/samples"
BUNDLED = ("decision-trees", "tree-pruning", "bike-hire", "first-programs")
TASKS = {
    "demo": [["-m", "grader", "batch", SAMPLES, "-a", "decision-trees", "-o", "graded", "--unconfined"]],
    "test": [["-m", "pytest", "-n", "auto", "--dist", "loadfile"]],
    "lint": [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"]],
    "verify": [["-m", "grader", "verify", "-a", name] for name in BUNDLED],
    "bench": [["benchmarks/run.py"]],
}


def install(target: str) -> None:
    """Once for each target, and again when the dependencies change."""
    stamp, wanted = ROOT / ".venv" / f"installed{target}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv ...", flush=True)
    if not PYTHON.with_name("pip" + PYTHON.suffix).exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", target], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def main(task: str = "", *words: str) -> int:
    if task not in TASKS:
        sys.exit(__doc__)
    # Without bytecode, each command that a test starts would compile the grader anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install("." if task == "demo" else ".[dev]")
    return max(subprocess.call([PYTHON, *command, *words], cwd=ROOT) for command in TASKS[task])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
