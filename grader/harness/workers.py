"""Runs jobs on this machine's cores. Each worker has its own fork server, and takes one job at a time."""

import copyreg
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

import msgspec

from grader.harness.jobs import REFUSALS, Done, Job, attempt, warm_grader
from grader.harness.options import Options
from grader.harness.whole import grader_error
from grader.key.model import Key
from grader.sandbox.launch import Server

PLENTY = 10  # jobs still waiting for each worker
SLOW_SECONDS = 0.25  # a worker that has been on a job for this long, or twice that, gives back its next


def _unset() -> msgspec.UnsetType:
    return msgspec.UNSET


# Left to itself, pickle looks for its name in every module that is loaded, for each result.
copyreg.pickle(msgspec.UnsetType, lambda _: (_unset, ()))


class _GivenBack(NamedTuple):
    student: str


class _Brief(NamedTuple):
    key: Key
    jobs: Mapping[str, Job]
    options: Options


class _Worker(NamedTuple):
    process: Any
    core: int | None
    students: deque[str]  # the one in hand, and the next


class Workers:
    """They start at once; `results` gives each student's as it is finished."""

    def __init__(
        self, key: Key, jobs: Mapping[str, Job], options: Options, count: int, server: Server | None = None
    ) -> None:
        """`server` is a fork server that is already starting, for a lone worker that can be forked."""
        self._brief = _Brief(key, jobs, options)
        self._waiting = deque(jobs)
        self._retried: set[str] = set()
        self._workers: dict[Any, _Worker] = {}  # by our end of the pipe to each
        for core in _cores_for(min(count, len(jobs))):
            self._hire(core, server)

    def results(self) -> Iterator[Done]:
        while busy := [pipe for pipe, worker in self._workers.items() if worker.students]:
            ready: list[Any] = wait(busy)
            for pipe in ready:
                if outcome := self._hear(pipe):
                    yield outcome

    def close(self) -> None:
        self._dismiss()
        for pipe, worker in self._workers.items():
            worker.process.join()
            pipe.close()

    def _dismiss(self) -> None:
        for pipe, worker in self._workers.items():
            if worker.students:
                worker.process.kill()  # its fork server sees that, and clears up
            else:
                with suppress(OSError):
                    pipe.send(None)

    def _hear(self, pipe: Any) -> Done | None:
        students = self._workers[pipe].students
        try:
            outcome: Done | _GivenBack | Exception = pipe.recv()
        except (EOFError, OSError):
            return self._replace(pipe, students.popleft())
        if isinstance(outcome, Exception):
            raise outcome
        if isinstance(outcome, _GivenBack):
            students.remove(outcome.student)
            self._waiting.appendleft(outcome.student)
            for idle in [other for other, worker in self._workers.items() if not worker.students]:
                self._assign(idle)
            return None
        students.popleft()
        self._assign(pipe)
        if not any(worker.students for worker in self._workers.values()):
            self._dismiss()  # they clear up while the last result is written
        return outcome

    def _hire(self, core: int | None, server: Server | None = None) -> None:
        forks = may_fork()
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        pipe, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs, core, self._brief if forks else None, server))
        process.start()
        theirs.close()
        if not forks:  # `start` would wait for ever to hand large arguments to a worker that has died
            with suppress(OSError):
                pipe.send(self._brief)
        if server:
            server.channel.close()  # it is the worker's now, and ends with it
        self._workers[pipe] = _Worker(process, core, deque())
        self._assign(pipe)

    def _assign(self, pipe: Any) -> None:
        """A second job spares the worker a wait for us. The last ones go to whoever is free."""
        students = self._workers[pipe].students
        ahead = len(self._waiting) > PLENTY * len(self._workers)
        with suppress(OSError):  # a dead worker shows as the end of its pipe
            while self._waiting and len(students) < 1 + ahead:
                students.append(self._waiting.popleft())
                pipe.send(students[-1])

    def _replace(self, pipe: Any, student: str) -> Done | None:
        worker = self._workers.pop(pipe)
        worker.process.join()
        pipe.close()
        self._waiting.extendleft(worker.students)
        first = student not in self._retried
        if first:
            self._retried.add(student)
            self._waiting.appendleft(student)
        if self._waiting:
            self._hire(worker.core)
        key, _, options = self._brief
        return None if first else Done(grader_error(key, student, "its worker died twice.", options.only))


def _cores_for(count: int) -> Sequence[int | None]:
    """Where there is one for each, a worker and its sandboxes keep to it: they take turns, and share its cache."""
    if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) == count:
        return sorted(cores)
    return [None] * count


def may_fork() -> bool:
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


def _work(pipe: Any, core: int | None, inherited: _Brief | None, server: Server | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    key, jobs, options = inherited or pipe.recv()
    if sys.platform == "linux" and core is not None:
        with suppress(OSError):
            os.sched_setaffinity(0, {core})
    grader = warm_grader(key, options, server)
    lookout = _Lookout(pipe)
    try:
        with suppress(EOFError, OSError):
            while (student := pipe.recv()) is not None:
                outcome: Done | Exception
                try:
                    with lookout.during(student):
                        outcome = attempt(jobs[student], student, key, grader, options)
                except REFUSALS as refusal:
                    outcome = refusal
                pipe.send(outcome)
    finally:
        grader.close()


class _Lookout:
    """A worker's second thread. It gives back a job that waits behind a slow one, and ends us with our parent."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe
        self._in_hand: str | None = None  # the pipe is this thread's only while there is a job in hand
        self._lock = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def during(self, student: str) -> Iterator[None]:
        self._in_hand = student
        try:
            yield
        finally:
            with self._lock:
                self._in_hand = None

    def _watch(self) -> None:
        parent = multiprocessing.parent_process()
        assert parent
        before = None
        while not wait([parent.sentinel], SLOW_SECONDS):
            with self._lock, suppress(EOFError, OSError):
                if before is not None and before == self._in_hand and self._pipe.poll():
                    self._pipe.send(_GivenBack(self._pipe.recv()))
                before = self._in_hand
        os._exit(1)
