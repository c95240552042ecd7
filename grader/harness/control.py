"""The control run: before anyone is graded, the reference must earn every point in the students' sandbox."""

import hashlib
import os
import platform
import sys
from collections.abc import Callable
from contextlib import suppress

from grader.disk import cache_folder, engine_version, keep
from grader.errors import ControlFailed
from grader.key.model import Key
from grader.results.model import ExerciseResult, Result
from grader.sandbox.launch import libraries
from grader.submission.model import Submission

_SETTINGS = ("GRADER_RUNNER", "GRADER_LANDLOCK_ABI", "TMPDIR", "LD_LIBRARY_PATH")


def run_control(key: Key, grade: Callable[[Submission], Result], sandbox: object) -> None:
    """Raises ControlFailed. A pass is remembered for the same key, environment and `repr(sandbox)`."""
    if key.reference is None:
        return
    circumstances = repr((key.id, key.version, key.secret, sandbox, _environment()))
    passed = cache_folder() / "controls" / hashlib.sha256(circumstances.encode()).hexdigest()[:32]
    if os.path.exists(passed):
        return
    result = grade(key.reference)
    lost = [each for each in result.exercises if each.score is None or each.score + each.pending < each.max_score]
    if lost:
        raise ControlFailed(_explain(result, lost))
    keep(passed, b"")


def _environment() -> list[object]:
    machine = [platform.node(), platform.release(), sys.executable, sys.version]
    return [engine_version(), *machine, *map(os.environ.get, _SETTINGS), _installed()]


def _installed() -> list[str]:
    """Names such as `numpy-2.1.0.dist-info`, which give every version at a fraction of the cost of asking."""
    names: list[str] = []
    for folder in libraries():
        with suppress(OSError):
            names += sorted(name for name in os.listdir(folder) if name.endswith("-info"))
    return names


def _explain(result: Result, lost: list[ExerciseResult]) -> str:
    from grader.report.terminal import printable

    lines = [
        "the reference loses points in the sandbox that students get, so no one is graded.",
        *(f"  {each.id}: {each.score or 0:g} of {each.max_score:g}. {each.message}" for each in lost),
        *(f"  {note.message}" for note in result.notes),
        f"The fault is this machine's or the assignment's (confinement: {result.confinement}). "
        "Check its `packages`, `files` and `limits`; `grader verify` says more.",
    ]
    return "\n".join(map(printable, lines))
