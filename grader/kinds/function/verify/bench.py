"""Runs the reference, or a mutant of it, in the sandbox on any inputs."""

from collections.abc import Sequence
from contextlib import closing

from msgspec.structs import replace

from grader.key.cases import Case
from grader.key.model import Key
from grader.key.notebooks import cells_of
from grader.kinds.attempts import Sandbox
from grader.kinds.function.grade import first_run
from grader.kinds.function.key import FunctionKey, lent_name
from grader.kinds.function.observe import Observer
from grader.sandbox.wire import Lent, Outcome
from grader.values.model import Value


class FunctionBench:
    def __init__(self, key: Key, sandbox: Sandbox) -> None:
        self.key, self._sandbox = key, sandbox

    def _observer(self, source: str, file: str) -> Observer:
        """With `source` in the place of the reference, beside all that it imports and reads."""
        assert self.key.reference
        reference = self.key.reference.about(file)
        assert reference.main
        submission = replace(reference, modules={**reference.modules, reference.main: cells_of(source)})
        exercises = [each for each in self.key.exercises if isinstance(each, FunctionKey) and each.file == file]
        return Observer(self._sandbox.attempt(submission), exercises)

    def with_lent(self, source: str, exercise: FunctionKey) -> list[Outcome]:
        """Its cases, run as they are for a student whose earlier functions have all failed."""
        files = {each.id: each.file for each in self.key.exercises}
        lent = [Lent(name, self.key.lendable[lent_name(files[owner], name)]) for name, owner in exercise.uses.items()]
        with closing(self._observer(source, exercise.file)) as observer:
            return observer.observe([exercise], lent).outcomes[exercise.id]

    def outcomes(
        self, source: str, exercise: FunctionKey, inputs: Sequence[dict[str, Value]], *, persist: bool = False
    ) -> list[Outcome]:
        """After a hang or a crash the remaining inputs are not run, unless `persist`."""
        if not inputs:
            return []
        cases = [Case(index if persist else 0, False, each, []) for index, each in enumerate(inputs)]
        trial = replace(exercise, cases=cases, groups=exercise.groups[:1] * len(cases))
        with closing(self._observer(source, exercise.file)) as observer:
            return first_run(observer, [trial]).outcomes[exercise.id]
