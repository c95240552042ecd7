"""Runs the reference, or a mutant of it, in the sandbox on any inputs."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.harness.grading import Grader, Options
from grader.key.model import Case, FunctionKey, Key
from grader.sandbox.wire import Cell, Lent, Outcome
from grader.submission.model import Submission
from grader.values.model import Value


class Bench(Grader):
    def __init__(self, key: Key) -> None:
        super().__init__(key, Options(control=False))

    def submission(self, source: str, answers: str | None = None) -> Submission:
        """`source` in the place of the reference, beside all that it imports and reads."""
        reference = self.key.reference
        assert reference and reference.main
        return replace(reference, modules={**reference.modules, reference.main: [Cell(source)]}, answers=answers)

    def with_lent(self, source: str, exercise: FunctionKey) -> list[Outcome]:
        """Its cases, run as they are for a student whose earlier functions have all failed."""
        lent = [Lent(name, self.key.lendable[name]) for name in exercise.uses]
        return self.observe(self.submission(source), [exercise], lent).outcomes[exercise.id]

    def outcomes(
        self, source: str, exercise: FunctionKey, inputs: Sequence[dict[str, Value]], *, persist: bool = False
    ) -> list[Outcome]:
        """After a hang or a crash the remaining inputs are not run, unless `persist`."""
        if not inputs:
            return []
        cases = [Case(index * persist, False, each, []) for index, each in enumerate(inputs)]
        trial = replace(exercise, cases=cases, groups=exercise.groups[:1] * len(cases))
        return self.observe(self.submission(source), [trial]).outcomes[exercise.id]
