"""Runs the reference program, or an edited copy of it, in the sandbox on any inputs."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.errors import GraderError
from grader.kinds.attempts import Sandbox
from grader.kinds.program.key import ProgramKey, RunCase
from grader.kinds.program.observe import observe
from grader.sandbox.backends.base import SandboxBroke
from grader.sandbox.wire import Cell, Ran, Run
from grader.submission.model import Submission


class ProgramBench:
    def __init__(self, sandbox: Sandbox, reference: Submission) -> None:
        self._sandbox, self._reference = sandbox, reference

    def files_behind(self, exercise: ProgramKey) -> list[str]:
        """Its own, and those that it imports."""
        return list(dict.fromkeys([exercise.file, *self._reference.about(exercise.file).modules]))

    def run(
        self,
        exercise: ProgramKey,
        runs: Sequence[Run],
        edited: Mapping[str, str] | None = None,
        *,
        persist: bool = True,
    ) -> list[Ran]:
        """`edited` has other texts for some files, by path. After a hang the rest is not run, unless `persist`."""
        submission = self._reference.about(exercise.file)
        # A reference that is one file may have any name.
        paths = {exercise.file: submission.main or exercise.file}
        others = {paths.get(file, file): [Cell(source)] for file, source in (edited or {}).items()}
        submission = replace(submission, modules=submission.modules | others)
        cases = [RunCase(index if persist else 0, False, {}, [], run=run) for index, run in enumerate(runs)]
        try:
            return observe(replace(exercise, cases=cases), self._sandbox.attempt(submission))
        except SandboxBroke as error:
            raise GraderError(f"the reference could not be run: {error}") from None
