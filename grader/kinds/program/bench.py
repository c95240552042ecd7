"""Runs the reference program, or an edited copy of it, in the sandbox on any inputs."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.errors import GraderError
from grader.kinds.attempts import Sandbox
from grader.kinds.program.key import ProgramKey, RunCase
from grader.kinds.program.observe import observe
from grader.sandbox.backends.base import SandboxBroke
from grader.sandbox.wire import Cell, Ran, Run
from grader.submission.model import Submission


class Bench:
    def __init__(self, sandbox: Sandbox, reference: Submission) -> None:
        self._sandbox, self._reference = sandbox, reference

    def run(
        self, exercise: ProgramKey, runs: Sequence[Run], source: str | None = None, *, persist: bool = True
    ) -> list[Ran]:
        """`source` takes the place of the exercise's file. After a hang the rest is not run, unless `persist`."""
        submission = self._reference.about(exercise.file)
        assert submission.main
        if source is not None:
            submission = replace(submission, modules={**submission.modules, submission.main: [Cell(source)]})
        cases = [RunCase(index if persist else 0, False, {}, [], run=run) for index, run in enumerate(runs)]
        try:
            return observe(replace(exercise, cases=cases), self._sandbox.attempt(submission))
        except SandboxBroke as error:
            raise GraderError(f"the reference could not be run: {error}") from None
