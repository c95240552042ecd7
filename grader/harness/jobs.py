"""A job reads one student's work and calls the grading function that it is handed. It may run ahead of pytest."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from grader.errors import ControlFailed, UsageError
from grader.harness.options import Options
from grader.harness.whole import grader_error
from grader.key.model import Key
from grader.results.model import Result
from grader.sandbox.launch import Server
from grader.submission.model import Submission

if TYPE_CHECKING:
    from grader.harness.grading import Grader

Grade = Callable[[Submission], Result]
Write = Callable[[Result], object]  # is given each submission's result, as pytest reported it
Save = Callable[..., object]  # is given `key=` and such a `result=`, if it has a score


class Done(NamedTuple):
    result: Result
    save: Save | None = None


Job = Callable[[Key, Grade], Done]

REFUSALS = (UsageError, ControlFailed)  # these stop the run; any other failure is one student's grader error


def attempt(job: Job, student: str, key: Key, grade: Grade, options: Options) -> Done:
    try:
        return job(key, grade)
    except REFUSALS:
        raise
    except Exception as error:
        return Done(grader_error(key, student, f"{type(error).__name__}: {error}", options.only))


def saved(key: Key, result: Result, save: Save | None) -> Result:
    """One student's files that cannot be written stop no one else's."""
    try:
        if save and result.score is not None:
            save(key=key, result=result)
    except Exception as error:
        return grader_error(key, result.student, f"{type(error).__name__}: {error}")
    return result


def warm_grader(key: Key, options: Options, server: Server | None) -> "Grader":
    """Only a process that grades imports all that it takes."""
    from grader.harness.grading import Grader

    grader = Grader(key, options)
    grader.warm_up(server)
    return grader


def in_background(key: Key, student: str, job: Job, options: Options, server: Server | None) -> Iterator[Done]:
    """Start a lone job in a thread: it mostly waits for the sandbox, and a new Python would cost more."""
    finished: SimpleQueue[Done | BaseException] = SimpleQueue()
    grader = warm_grader(key, options, server)

    def work() -> None:
        try:
            with closing(grader):
                outcome = attempt(job, student, key, grader, options)
            finished.put(outcome)
        except BaseException as error:
            finished.put(error)

    def result() -> Iterator[Done]:
        if isinstance(outcome := finished.get(), BaseException):
            raise outcome
        yield outcome

    threading.Thread(target=work, daemon=True).start()
    return result()
