"""Gradescope's autograder: `python -m grader.platforms.gradescope /autograder [VISIBILITY]`."""

import json
import os
import stat
import subprocess
import sys
from pathlib import Path

from grader.assignments import unpack
from grader.disk import replace_file
from grader.errors import Exit, exit_status
from grader.harness.options import Options
from grader.key.model import Key
from grader.platforms import feedback
from grader.platforms.grading import grade_folder
from grader.report.wording import needs_work
from grader.results.model import Result

NOBODY = 65534


def main(root: Path, visibility: str = "visible") -> int:
    results = root / "results"
    results.mkdir(exist_ok=True)
    (results / "results.json").unlink(missing_ok=True)
    key = unpack((root / "source" / "key").read_bytes())
    result = grade_folder(key, root / "submission", _confine(root), results / "feedback")
    replace_file(results / "results.json", json.dumps(payload(key, result, visibility), indent=1).encode())
    print(f"{feedback.headline(result)}. Confinement: {result.confinement}.")  # only instructors see this
    return Exit.OK


def _confine(root: Path) -> Options:
    """Keep the student's code from everything under `root` but the Python that it runs in."""
    private = [path for path in root.iterdir() if not path.is_symlink() and not path.samefile(sys.prefix)]
    secrets = tuple(map(str, private))
    if os.geteuid() == 0:
        _withdraw(root, stat.S_IWGRP | stat.S_IWOTH)
        for path in private:
            _withdraw(path, stat.S_IRWXG | stat.S_IRWXO)
        if _nobody_can_use_python():
            return Options(user=NOBODY, secrets=secrets)
        print(f"User {NOBODY} cannot read {sys.prefix} or {sys.base_prefix}, so Landlock and seccomp are required.")
    return Options(confined=True, secrets=secrets)  # with no other user to turn to, it is Landlock or nothing


def _withdraw(path: Path, rights: int) -> None:
    os.chown(path, 0, -1)  # an owner could give the rights back
    path.chmod(path.stat().st_mode & ~rights)


def _nobody_can_use_python() -> bool:
    """If that user could not read Python, an import in a right answer would fail and cost points."""
    command = [sys.executable, "-I", "-c", "import fractions, grader"]
    try:
        subprocess.run(command, user=NOBODY, group=NOBODY, extra_groups=[], cwd="/", capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def payload(key: Key, result: Result, visibility: str = "visible") -> dict[str, object]:
    """Every format is named, since Gradescope's default would render a student's HTML."""
    tests = [
        {
            "name": feedback.name(key, exercise),
            "number": str(number),
            "status": "failed" if needs_work(exercise) else "passed",
            "score": exercise.score,
            "max_score": 0 if exercise.bonus else exercise.max_score,
            "visibility": visibility,
            "output": feedback.explanation(key, exercise),
            "extra_data": {"id": exercise.id, "pending": exercise.pending, "mistakes": exercise.mistakes},
        }
        for number, exercise in enumerate(result.exercises, 1)
    ]
    # The score is in the headline, so that is left out wherever the tests may not be seen yet.
    headline = feedback.headline(result) if visibility == "visible" else ""
    return {
        "score": result.score,
        "visibility": visibility,
        "output": f"{headline}\n\n{feedback.notes(result)}".strip(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {
            "pending": result.pending,
            "version": result.version,
            "confinement": result.confinement,
        },
        "tests": tests,
    }


if __name__ == "__main__":
    sys.exit(exit_status(main, Path(sys.argv[1]), *sys.argv[2:]))
