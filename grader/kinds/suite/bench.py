"""Runs a suite against the author's own code: the reference, or a version of it that is wrong on purpose."""

from contextlib import closing

from msgspec.structs import replace

from grader.key.model import Key
from grader.kinds.attempts import Sandbox
from grader.kinds.suite.grade import whole_suite
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Plan, SuiteRun, Test
from grader.kinds.suite.runner import SuiteRunner
from grader.kinds.suite.sandboxed import Sandboxed
from grader.sandbox.wire import Cell, Loaded
from grader.submission.model import Submission


class SuiteBench:
    def __init__(self, key: Key, sandbox: Sandbox, runner: SuiteRunner) -> None:
        self.key, self._sandbox, self._runner = key, sandbox, runner
        self.loaded = Loaded()  # in the latest run

    def survey(self, exercise: SuiteKey, reference: Submission) -> SuiteRun:
        """Every test that pytest finds."""
        return self._run(exercise, reference, None, stop_at_failure=False)

    def run(self, exercise: SuiteKey, code: Submission) -> SuiteRun:
        return self._run(exercise, code, exercise.plan, stop_at_failure=False)

    def passes(self, exercise: SuiteKey, code: Submission) -> bool:
        return self.first_failure(exercise, code) is None

    def first_failure(self, exercise: SuiteKey, code: Submission) -> Test | None:
        failed = self._run(exercise, code, exercise.plan, stop_at_failure=True).failed
        return failed[0].test if failed else None

    def _run(self, exercise: SuiteKey, code: Submission, plan: Plan | None, stop_at_failure: bool) -> SuiteRun:
        with closing(Sandboxed(self._sandbox.attempt(code), list(exercise.asks_for))) as sandboxed:
            run = self._runner.run(whole_suite(exercise, self.key), sandboxed, plan, stop_at_failure)
            self.loaded = sandboxed.loaded
            return run


def with_source(reference: Submission, source: str) -> Submission:
    """With `source` in the place of its main file."""
    assert reference.main
    return replace(reference, modules={**reference.modules, reference.main: [Cell(source)]})
