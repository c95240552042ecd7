"""Runs a suite against one student after another, passing messages between the host and each student's child."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from grader.kinds.suite.model import Outcome, Plan, Problem, Suite, SuiteRun
from grader.kinds.suite.pipe import Began, Ended, Finished, Halt, Pipe, Relay, Run, Start, Unread
from grader.sandbox.launch import can_fork, libraries
from grader.sandbox.runner import SandboxBroke
from grader.sandbox.watch import Stopped
from grader.sandbox.wire import Failure

_PACKAGE_HOME = str(Path(__file__).parents[3])
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from grader.kinds.suite.host import main; main()"
_NOT_FOUND = Problem(Failure("skipped", text="pytest did not find this test when it ran with this code"))


class Transport(Protocol):
    """The way to one student's code."""

    def restart(self) -> None:
        """End the child if there is one, and start one with the submission loaded."""

    def allow(self, seconds: float) -> None:
        """From now on, the child has this much time for all its answers together."""

    def exchange(self, data: bytes) -> bytes:
        """Send a message and wait for the next. Raises `Stopped` if the child ends or its time is up."""


class _Progress:
    def __init__(self) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self.unread: dict[str, Problem] = {}
        self.exports: dict[str, list[str]] = {}
        self.step: Began | None = None  # the one that is under way

    def fail_step(self, failure: Failure) -> None:
        assert self.step
        if test := self.step.test:
            self.outcomes.setdefault(test.id, Outcome(test, "failed", Problem(failure)))
        else:
            self.unread.setdefault(self.step.file, Problem(failure))


class SuiteRunner:
    """Keep one for a whole class, as only its first run has to wait for pytest to start.

    with SuiteRunner(suite) as runner:
        plan = runner.run(reference).plan
        outcomes = runner.run(student, plan).outcomes
    """

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._folder = tempfile.TemporaryDirectory(prefix="grader-suite-", ignore_cleanup_errors=True)
        self._host: subprocess.Popen[bytes] | None = None
        self._pipe: Pipe
        self._may_fork = can_fork()

    def __enter__(self) -> "SuiteRunner":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._end_host()
        self._folder.cleanup()

    def run(self, transport: Transport, plan: Plan | None = None) -> SuiteRun:
        """With a plan, an outcome for just its tests. Without one the code is trusted, as the reference is."""
        progress = _Progress()
        try:
            while (files := self._files_left(progress, plan)) and not self._attempt(transport, files, plan, progress):
                pass
        except BaseException:
            self._end_host()  # it is in the middle of a run
            raise
        if plan is None:
            return SuiteRun(list(progress.outcomes.values()), progress.unread, progress.exports)
        outcomes = [
            progress.outcomes.get(test.id) or Outcome(test, "failed", progress.unread.get(test.file, _NOT_FOUND))
            for test in plan.tests
        ]
        return SuiteRun(outcomes, progress.unread, plan.exports)

    def _files_left(self, progress: _Progress, plan: Plan | None) -> list[str]:
        files = [file for file in self._suite.tests if file not in progress.unread]
        if plan is None:
            return files
        needed = {test.file for test in plan.tests if test.id not in progress.outcomes}
        return [file for file in files if file in needed]

    def _attempt(self, transport: Transport, files: list[str], plan: Plan | None, progress: _Progress) -> bool:
        """Run with one child for as long as it lasts. True if that was to the end."""
        if self._host is None:
            self._start_host()
        progress.step = None
        with suppress(OSError):  # its death is noticed when it does not answer
            self._pipe.send(Run(files, plan, list(progress.outcomes)))
        transport.restart()
        try:
            is_complete = self._follow(transport, progress)
        except (EOFError, BrokenPipeError):
            last_words = self._end_host()
            if progress.step is None:
                raise SandboxBroke(f"pytest did not start. {last_words}".strip()) from None
            progress.fail_step(Failure("timeout"))
            return False
        if not self._may_fork:
            self._end_host()
        return is_complete

    def _follow(self, transport: Transport, progress: _Progress) -> bool:
        while True:
            match self._pipe.receive():
                case Relay(data):
                    try:
                        self._pipe.send(Relay(transport.exchange(data)))
                    except Stopped as stopped:
                        self._pipe.send(Halt(stopped.failure))
                case Began() as step:
                    progress.step = step
                    transport.allow(self._suite.seconds)
                case Finished(outcome):
                    progress.outcomes[outcome.test.id] = outcome
                case Unread(file, problem):
                    progress.unread[file] = problem
                case Ended(is_complete, exports):
                    progress.exports |= exports
                    return is_complete

    def _start_host(self) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        environment |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}
        environment.pop("PYTHONOPTIMIZE", None)  # it would drop the asserts
        with open(self._log, "wb") as log:
            self._host = subprocess.Popen(
                [sys.executable, "-X", "utf8", "-c", _BOOT, *libraries(), _PACKAGE_HOME],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self._folder.name,
                env=environment,
            )
        assert self._host.stdin and self._host.stdout
        self._pipe = Pipe(self._host.stdout, self._host.stdin)
        with suppress(OSError):
            self._pipe.send(Start(self._suite, os.path.realpath(self._folder.name), self._may_fork))

    @property
    def _log(self) -> str:
        return os.path.join(self._folder.name, "errors.txt")

    def _end_host(self) -> str:
        """Gives the last line that it wrote to standard error. A run that it forked ends when its pipe does."""
        host, self._host = self._host, None
        if host is None:
            return ""
        with suppress(OSError), host:
            host.kill()
        host.wait()
        with open(self._log, encoding="utf-8", errors="replace") as log:
            return log.read().strip().rpartition("\n")[2]
