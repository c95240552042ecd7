"""One run of a suite against one child, as a pytest plugin. It lives in a process that ends with the run."""

import faulthandler
import math
import os
import signal
import sys
import tempfile
from collections.abc import Generator
from itertools import zip_longest
from time import monotonic, process_time
from typing import Any, NoReturn

import pytest
from msgspec.structs import replace

from grader.bridge.handles import Mirror, is_handle
from grader.kinds.suite.folders import Folders
from grader.kinds.suite.model import Problem, Suite, SuiteOutcome, Test, Verdict
from grader.kinds.suite.modules import ModuleFinder
from grader.kinds.suite.pipe import Began, Ended, Finished, Halt, Pipe, Relay, RunSuite, Took, Unread, seconds_for
from grader.kinds.suite.problems import explain
from grader.kinds.suite.recording import Recorder
from grader.kinds.suite.trusted import TrustedEnd
from grader.sandbox.clock import BACKSTOP
from grader.sandbox.wire import Failure


class RunningSuite:
    def __init__(self, pipe: Pipe, suite: Suite, folder: str, run: RunSuite) -> None:
        self._pipe, self._suite, self._folder, self._run = pipe, suite, folder, run
        self._planned = None if run.plan is None else {test.id: test for test in run.plan.tests}
        self._folders = Folders(folder, suite, run.workplace)
        tempfile.tempdir = self._folders.temporary
        self._end = TrustedEnd(self._exchange, lambda cause: self._stop(Failure(cause)), self._folders.temporary)
        self._end.recorder = None if run.plan else Recorder()
        self._finder: Any = ModuleFinder(self._end, suite, run, self._lack)
        self._step = Began("")
        self._began, self._deadline = process_time(), math.inf
        self._backstop = 0.0  # when the process ends, by the clock on the wall
        self._verdict: Verdict = "failed"
        self._problem: Problem | None = None
        self._compared: tuple[Any, ...] = ()

    def run(self, session: pytest.Session) -> NoReturn:
        """No hidden test runs until the others are over, or the student's code could show them what it was given."""
        sys.meta_path.insert(0, self._finder)
        for name in [name for name in sys.modules if name.partition(".")[0] in self._suite.modules]:
            del sys.modules[name]  # the student's `statistics` is not the one that pytest has imported
        put_off: list[list[pytest.Item]] = []
        for file in self._run.files:
            if file not in self._suite.hidden:
                items = self._collect(session, file)
                self._run_tests([item for item in items if not self._test(item).hidden])
                put_off.append([item for item in items if self._test(item).hidden])
        for items in put_off:
            self._run_tests(items)
        for file in self._run.files:
            if file in self._suite.hidden:
                self._run_tests(self._collect(session, file))
        self._exit(is_complete=True)

    def _collect(self, session: pytest.Session, file: str) -> list[pytest.Item]:
        """Those of its tests that are still to be run."""
        self._begin(Began(file))
        items: list[pytest.Item] = []
        self._finder.is_collecting = True
        try:
            items += session.perform_collect([os.path.join(self._folder, file)])
        except BaseException as error:  # as from a conftest.py
            self._note(error)
        self._finder.is_collecting = False
        self._report_time()
        if self._problem and not items:
            self._pipe.send(Unread(file, self._problem))
        finished = set(self._run.finished)
        planned = [item for item in items if self._planned is None or _id(item) in self._planned]
        return [item for item in planned if _id(item) not in finished]

    def _test(self, item: pytest.Item) -> Test:
        return _describe(item, self._suite) if self._planned is None else self._planned[_id(item)]

    def _run_tests(self, items: list[pytest.Item]) -> None:
        for item, following in zip_longest(items, items[1:]):
            self._run_test(item, following)

    def _run_test(self, item: Any, following: pytest.Item | None) -> None:
        test = self._test(item)
        self._begin(Began(test.file, test))
        run_quietly(item, following)
        if recorder := self._end.recorder:
            test = replace(test, operators=sorted(self._end.operators), steps=recorder.steps or [])
        verdict = "failed" if self._problem else self._verdict
        outcome = SuiteOutcome(test, verdict, self._problem, _number(_label(item, "score")))
        self._report_time()
        self._pipe.send(Finished(outcome), at_once=False)
        if verdict == "failed" and self._run.stops_at_failure:
            self._exit(is_complete=True)

    def _report_time(self) -> None:
        if self._planned is None:
            self._pipe.send(Took(process_time() - self._began), at_once=False)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[pytest.Item] | None:
        """A function of the student's is no test, though it be called `test_statistic`."""
        return [] if is_handle(obj) or isinstance(obj, Mirror) else None

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """A doctest in a text file starts with the student's names, as one in a docstring has its module's."""
        if isinstance(item, pytest.DoctestItem) and item.path.suffix != ".py" and self._suite.main:
            exec(f"from {self._suite.main[0]} import *", item.dtest.globs)

    def _begin(self, step: Began) -> None:
        self._step, self._verdict, self._problem, self._compared = step, "failed", None, ()
        self._end.begin(step.test.operators if step.test and self._planned is not None else None)
        self._pipe.send(step)
        # A student's value can keep a test busy here, as `range(10**18)` would. These two end the process.
        seconds = seconds_for(step, self._suite, self._run.plan)
        self._began = process_time()
        self._deadline = self._began + seconds
        if not BACKSTOP <= (self._backstop - monotonic()) / seconds <= 2 * BACKSTOP:  # it starts a thread each time
            self._backstop = monotonic() + 2 * BACKSTOP * seconds
            faulthandler.dump_traceback_later(2 * BACKSTOP * seconds, exit=True, file=2)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 2 * seconds)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if report.failed and call.excinfo:
            self._note(call.excinfo.value)
        elif report.failed:  # it was to fail, and passed
            self._note(AssertionError(str(report.longrepr)))
        elif report.skipped:
            self._verdict = "skipped"
        elif report.when == "call":
            self._verdict = "passed"
        return report

    def pytest_exception_interact(self, call: pytest.CallInfo[Any], report: object) -> None:
        if isinstance(report, pytest.CollectReport) and call.excinfo:
            error = call.excinfo.value
            is_wrapped = isinstance(error, pytest.Collector.CollectError)
            self._note(error.__cause__ if is_wrapped and error.__cause__ else error)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._compared = (left, right) if op in ("==", "is") else ()

    def _note(self, error: BaseException) -> None:
        self._problem = self._problem or explain(error, self._end, self._folder, self._compared)

    def _lack(self, name: str) -> NoReturn:
        """A test uses a name that the student's code does not have. To catch this does not save it."""
        self._problem = self._problem or Problem(Failure("exception", "NameError"), missing=name)
        raise NameError(name)

    def _exchange(self, data: bytes) -> bytes:
        if process_time() > self._deadline:  # each answer comes quickly, but they never end
            self._stop(Failure("timeout"))
        self._folders.before_child()
        try:
            self._pipe.send(Relay(data))
            answer: Relay | Halt = self._pipe.receive()
        except BaseException:  # as from an alarm of the test's own, after which the two ends are out of step
            self._stop(Failure("timeout"))
        if isinstance(answer, Halt):
            if answer.failure is None:
                self._exit(is_complete=False)
            self._stop(answer.failure)
        self._folders.after_child()
        return answer.data

    def _stop(self, failure: Failure) -> NoReturn:
        """Raises nothing, as a test might catch it. The worker starts another run for the tests that are left."""
        problem = self._problem or Problem(failure, self._end.last_call, printed=self._end.printed)
        test = self._step.test
        self._pipe.send(Finished(SuiteOutcome(test, "failed", problem)) if test else Unread(self._step.file, problem))
        self._exit(is_complete=False)

    def _exit(self, is_complete: bool) -> NoReturn:
        self._pipe.send(Ended(is_complete, self._finder.imports if self._planned is None else {}))
        os._exit(0)


def run_quietly(item: Any, following: pytest.Item | None) -> None:
    item.repr_failure = item._repr_failure_py = lambda *_, **__: ""  # slow, and no one would read it
    item.ihook.pytest_runtest_protocol(item=item, nextitem=following)


def _id(item: pytest.Item) -> str:
    """Without the name of the folder that the suite was put in."""
    return item.nodeid.partition("/")[2]


def _label(item: pytest.Item, name: str) -> Any:
    """What one of gradescope-utils' decorators left on the test."""
    return getattr(getattr(item, "function", None), f"__{name}__", None)


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def _describe(item: pytest.Item, suite: Suite) -> Test:
    description = (_label(item, "doc") or "").strip().partition("\n")[0] if hasattr(item, "function") else ""
    in_hidden_file = _id(item).partition("::")[0] in suite.hidden
    hidden = in_hidden_file or _label(item, "visibility") not in (None, "visible") or _label(item, "hide_errors")
    return Test(_id(item), description, _number(_label(item, "weight")), bool(hidden))
