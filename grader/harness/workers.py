"""Runs jobs on this machine's cores. Each worker has its own fork server, and takes one job at a time."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from grader.errors import UsageError
from grader.harness.grading import Grader, Options
from grader.harness.jobs import Job, attempt
from grader.judge.result import Result
from grader.judge.whole import grader_error
from grader.key.model import Key


class Workers:
    """They start at once; `results` gives each student's as it is finished."""

    def __init__(self, key: Key, jobs: Mapping[str, Job], options: Options, count: int) -> None:
        self._key, self._jobs, self._options = key, jobs, options
        self._waiting = deque(jobs)
        self._retried: set[str] = set()
        self._processes: dict[Any, Any] = {}  # by our end of the pipe to each
        self._busy: dict[Any, str] = {}
        for _ in range(min(count, len(jobs))):
            self._hire()

    def results(self) -> Iterator[tuple[str, Result]]:
        while self._busy:
            ready: list[Any] = wait(list(self._busy))
            for pipe in ready:
                student = self._busy.pop(pipe)
                try:
                    outcome = pipe.recv()
                except (EOFError, OSError):
                    outcome = self._replace(pipe, student)
                else:
                    if isinstance(outcome, UsageError):
                        raise outcome
                    self._assign(pipe)
                if outcome:
                    yield student, outcome

    def close(self) -> None:
        for pipe, process in self._processes.items():
            if pipe in self._busy:
                process.kill()  # its fork server sees that, and clears up
            else:
                with suppress(OSError):
                    pipe.send(None)
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()

    def _hire(self) -> None:
        context: Any = multiprocessing.get_context("fork" if _may_fork() else "spawn")
        pipe, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs, self._key, self._options))
        process.start()
        theirs.close()
        self._processes[pipe] = process
        self._assign(pipe)

    def _assign(self, pipe: Any) -> None:
        with suppress(OSError):  # a dead worker shows as the end of its pipe
            if self._waiting:
                student = self._busy[pipe] = self._waiting.popleft()
                pipe.send((student, self._jobs[student]))
            else:
                pipe.send(None)

    def _replace(self, pipe: Any, student: str) -> Result | None:
        self._processes.pop(pipe).join()
        pipe.close()
        first = student not in self._retried
        if first:
            self._retried.add(student)
            self._waiting.appendleft(student)
        if self._waiting:
            self._hire()
        return None if first else grader_error(self._key, student, "its worker died twice.", self._options.only)


def _may_fork() -> bool:
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


def _work(pipe: Any, key: Key, options: Options) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    grader = Grader(key, options)
    grader.warm_up()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        with suppress(EOFError, OSError):
            while order := pipe.recv():
                student, job = order
                try:
                    pipe.send(attempt(job, student, key, grader, options))
                except UsageError as refusal:
                    pipe.send(refusal)
    finally:
        grader.close()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
