"""A job reads one student's work, calls the grading function that it is handed, and saves the result."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from queue import SimpleQueue

from grader.errors import ControlFailed, UsageError
from grader.harness.grading import Grader, Options
from grader.harness.whole import grader_error
from grader.key.model import Key
from grader.results.model import Result
from grader.sandbox.launch import Server
from grader.submission.model import Submission

Grade = Callable[[Submission], Result]
Job = Callable[[Key, Grade], Result]

REFUSALS = (UsageError, ControlFailed)  # these stop the run; any other failure is one student's grader error


def attempt(job: Job, student: str, key: Key, grade: Grade, options: Options) -> Result:
    try:
        return job(key, grade)
    except REFUSALS:
        raise
    except Exception as error:
        return grader_error(key, student, f"{type(error).__name__}: {error}", options.only)


def in_background(
    key: Key, student: str, job: Job, options: Options, server: Server | None
) -> Iterator[tuple[str, Result]]:
    """Start a lone job in a thread: it mostly waits for the sandbox, and a worker process would cost more."""
    finished: SimpleQueue[Result | BaseException] = SimpleQueue()
    grader = Grader(key, options)
    grader.warm_up(server)

    def work() -> None:
        try:
            with closing(grader):
                outcome = attempt(job, student, key, grader, options)
            finished.put(outcome)
        except BaseException as error:
            finished.put(error)

    def result() -> Iterator[tuple[str, Result]]:
        if isinstance(outcome := finished.get(), BaseException):
            raise outcome
        yield student, outcome

    threading.Thread(target=work, daemon=True).start()
    return result()
