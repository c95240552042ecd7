"""Runs suites against one student after another, passing messages between the host and each student's child."""

import os
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grader.kinds.suite.model import Plan, Problem, Suite, SuiteOutcome, SuiteRun
from grader.kinds.suite.pipe import (
    OUT_OF_MEMORY,
    OVERDUE,
    Began,
    Ended,
    Finished,
    Halt,
    Offer,
    Pipe,
    Relay,
    RunSuite,
    Start,
    Took,
    Unread,
    seconds_for,
)
from grader.kinds.suite.sandboxed import Sandboxed
from grader.kinds.suite.transcripts import Conversation, Transcripts, Unrepeatable
from grader.sandbox.backends.base import SandboxBroke
from grader.sandbox.launch import ONE_THREAD, can_fork, libraries
from grader.sandbox.watch import Stopped, TryAgain
from grader.sandbox.wire import Cause, Failure

_PACKAGE_HOME = str(Path(__file__).parents[3])
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from grader.kinds.suite.host import main; main()"
_NOT_FOUND = Problem(Failure("exception", "NotFound", "pytest did not find it with this code"), from_test=True)
_SIGPROF = getattr(signal, "SIGPROF", 27)
# The deaths of the host that a student's value can cause, by status. The reference has got through the same test.
_STUDENTS_DOING: dict[int, Cause] = {
    **dict.fromkeys((OVERDUE, -_SIGPROF, 128 + _SIGPROF), "timeout"),
    **dict.fromkeys((-signal.SIGSEGV, 128 + signal.SIGSEGV), "huge"),
    OUT_OF_MEMORY: "memory",
}


class SuiteRunner:
    """Keep one for a whole class, as only its first run has to wait for pytest to start."""

    def __init__(self) -> None:
        self._host: _Host | None = None
        self._step: Began | None = None  # the one that is under way
        self._unrepeatable: list[Suite] = []  # those that have been seen to vary

    def close(self) -> None:
        host, self._host = self._host, None
        if host:
            host.close()

    def run(
        self,
        suite: Suite,
        code: Sandboxed,
        plan: Plan | None = None,
        stop_at_failure: bool = False,
        keeps_child: bool = False,
    ) -> SuiteRun:
        """With a plan, an outcome for each of its tests. Without one the code is trusted, as the reference is.

        With `keeps_child` it uses the child of the run before, and fails the tests that this does not get through.
        """
        seen = SuiteRun()
        try:
            while files := _files_left(suite, plan, seen):
                self._host = self._host or _Host()
                number = self._host.number_of(suite)
                code.begin_run(keeps_child)
                run = RunSuite(
                    suite=number,
                    files=files,
                    plan=plan and replace(plan, tests=[replace(test, steps=[]) for test in plan.tests]),
                    finished=list(seen.outcomes),
                    workplace=code.workplace,
                    spares_missing=any(not each.empty for each in code.loaded.definitions.values()),
                    stops_at_failure=stop_at_failure,
                    printed=code.loaded.printed,
                )
                if self._with_one_child(self._host, suite, run, code, seen):
                    break
                code.close()  # it may be in the middle of a call
                if keeps_child or (stop_at_failure and seen.failed):
                    break
        except BaseException:
            self.close()  # it is in the middle of a run
            raise
        if plan:
            seen.outcomes = {
                test.id: seen.outcomes.get(test.id)
                or SuiteOutcome(test, "failed", seen.unread.get(test.file, _NOT_FOUND))
                for test in plan.tests
            }
        return seen

    def _with_one_child(self, host: "_Host", suite: Suite, run: RunSuite, code: Sandboxed, seen: SuiteRun) -> bool:
        """For as long as it lasts. True if that was to the end."""
        self._step = None
        transcripts = host.transcripts[run.suite]
        conversation = Conversation(host.pipe, run, transcripts.known)
        try:
            conversation.send(run)
            is_complete = self._follow(conversation, suite, run, code, seen)
        except Unrepeatable:
            self._unrepeatable.append(suite)
            seen.outcomes.clear()  # a test may rely on what those before it did to the child
            self.close()
            return False
        except (EOFError, BrokenPipeError):
            self._account_for_death(host, seen)
            self.close()
            return False
        is_whole = is_complete and run.plan and not (run.finished or seen.unread)
        if is_whole and suite.is_repeatable and suite not in self._unrepeatable:
            transcripts.keep(conversation, has_passed=not seen.failed)
        if not can_fork():
            self.close()
        return is_complete

    def _follow(self, pipe: Conversation, suite: Suite, run: RunSuite, code: Sandboxed, seen: SuiteRun) -> bool:
        while True:
            match pipe.receive():
                case Relay(data):
                    try:
                        pipe.send(Relay(code.exchange(data)))
                    except Stopped as stopped:
                        pipe.send(Halt(stopped.failure))
                    except TryAgain:
                        code.loader.prepare_second_try()
                        pipe.send(Halt(None))
                case Began() as step:
                    self._step = step
                    code.allow(seconds_for(step, suite, run.plan))
                case Took(seconds) if self._step:
                    seen.seconds[self._step.id] = seconds + code.used
                case Finished(outcome):
                    seen.outcomes[outcome.test.id] = outcome
                case Unread(file, problem):
                    seen.unread[file] = problem
                case Ended(is_complete, imports):
                    seen.imports |= imports
                    return is_complete

    def _account_for_death(self, host: "_Host", seen: SuiteRun) -> None:
        """It costs the test that was under way if the student's code can have caused it, and else no one."""
        status, last_words = host.last_words()
        step = self._step
        if step is None or status not in _STUDENTS_DOING:
            raise SandboxBroke(f"the process that runs the tests ended with status {status}. {last_words}".strip())
        problem = Problem(Failure(_STUDENTS_DOING[status]))
        if step.test:
            seen.outcomes.setdefault(step.id, SuiteOutcome(step.test, "failed", problem))
        else:
            seen.unread.setdefault(step.file, problem)


def _files_left(suite: Suite, plan: Plan | None, seen: SuiteRun) -> list[str]:
    files = [file for file in suite.tests if file not in seen.unread]
    if plan is None:
        return files
    needed = {test.file for test in plan.tests if test.id not in seen.outcomes}
    return [file for file in files if file in needed]


class _Host:
    """The worker's hold on a host."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="grader-suite-", ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "errors.txt")
        self._suites: list[Suite] = []
        self.transcripts: defaultdict[int, Transcripts] = defaultdict(Transcripts)  # by a suite's number
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-X", "utf8", "-c", _BOOT, *libraries(), _PACKAGE_HOME],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self._folder.name,
                env=_environment(),
            )
        assert self._process.stdin and self._process.stdout
        self.pipe = Pipe(self._process.stdout, self._process.stdin)
        self._tell(Start(os.path.realpath(self._folder.name), can_fork()))

    def number_of(self, suite: Suite) -> int:
        if suite not in self._suites:
            self._suites.append(suite)
            self._tell(Offer(suite))
        return self._suites.index(suite)

    def last_words(self) -> tuple[int, str]:
        """Once it has hung up: its status, and the last line that it wrote to standard error."""
        status = self._process.wait()
        return status, self._log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]

    def close(self) -> None:
        """A run that it has forked ends when its pipe does."""
        with suppress(OSError), self._process:
            self._process.kill()
        self._process.wait()
        self._folder.cleanup()

    def _tell(self, note: Start | Offer) -> None:
        with suppress(OSError):  # its death is noticed when it does not answer
            self.pipe.send(note)


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment |= ONE_THREAD
    environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}
    environment.pop("PYTHONOPTIMIZE", None)  # it would drop the asserts
    return environment
