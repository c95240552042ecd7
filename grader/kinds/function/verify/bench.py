"""Runs the reference, or a mutant of it, in the sandbox on any inputs."""

from collections.abc import Sequence
from contextlib import closing

from msgspec.structs import replace

from grader.key.cases import Case
from grader.key.model import Key
from grader.key.notebooks import cells_of
from grader.kinds.attempts import Sandbox
from grader.kinds.compiling import compiled_to_lend
from grader.kinds.function.grade import first_run
from grader.kinds.function.key import FunctionKey, lent_name
from grader.kinds.function.observe import Observer
from grader.sandbox.watch import Child
from grader.sandbox.wire import Lent, Outcome
from grader.values.model import Value

RUNS_IN_ONE_CHILD = 50  # so that what mutants leave behind does not pile up


class FunctionBench:
    """One child serves for many runs, as a new one costs more than a mutant does."""

    def __init__(self, key: Key, sandbox: Sandbox) -> None:
        self.key, self._sandbox = key, sandbox
        self._child: Child | None = None
        self._file, self._runs = "", 0  # of that child

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child, self._runs = None, 0

    def _observer(self, source: str, file: str) -> Observer:
        """With `source` in the place of the reference, beside all that it imports and reads."""
        assert self.key.reference
        reference = self.key.reference.about(file)
        assert reference.main
        submission = replace(reference, modules={**reference.modules, reference.main: cells_of(source)})
        exercises = [each for each in self.key.exercises if isinstance(each, FunctionKey) and each.file == file]
        attempt = self._sandbox.attempt(submission)
        if self._child and (
            file != self._file or self._runs >= RUNS_IN_ONE_CHILD or self._child.runner is not attempt.runner
        ):
            self.close()
        used, self._child = self._child, None
        self._file, self._runs = file, self._runs + 1
        return Observer(attempt, exercises, used)

    def with_lent(self, source: str, exercise: FunctionKey) -> list[Outcome]:
        """Its cases, run as they are for a student whose earlier functions have all failed."""
        files = {each.id: each.file for each in self.key.exercises}
        sources = {name: self.key.lendable[lent_name(files[owner], name)] for name, owner in exercise.uses.items()}
        lent = [Lent(name, compiled_to_lend(source)) for name, source in sources.items()]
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
            outcomes = first_run(observer, [trial]).outcomes[exercise.id]
            self._child = observer.hand_over()
        return outcomes
