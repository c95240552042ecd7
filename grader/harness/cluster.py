"""Hands the grading function to a Dask cluster. Files are read and written here; only plain data travels."""

import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from typing import Any
from uuid import uuid4

from msgspec.structs import replace

from grader.errors import UsageError
from grader.harness.grading import Grader, Options
from grader.harness.jobs import Job, attempt
from grader.judge.result import Result
from grader.key.model import Key
from grader.key.store import engine_version, pack, require_packages, unpack
from grader.submission.model import Submission

IN_FLIGHT = 3  # submissions for each of the cluster's threads, so that none waits on the network
WAIT_SECONDS = 60

# On a Dask worker: each run's grader for each of the worker's threads.
_graders: dict[tuple[str, int], Grader] = {}


class Cluster:
    def __init__(self, key: Key, jobs: Mapping[str, Job], options: Options, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError('--cluster needs Dask: in the grader\'s folder, run pip install ".[cluster]"') from None
        try:
            client: Any = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._client = client
        try:
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            self._client.close()
            raise UsageError(f"the Dask cluster at {address} has no workers") from None
        self._run = uuid4().hex
        self._options = replace(options, secrets=tuple(map(str, options.secrets)))
        # As a task's result, not scattered data, the key is made again if the worker that holds it dies.
        self._packed = self._client.submit(bytes, pack(key), pure=False)
        self._threads = ThreadPoolExecutor(IN_FLIGHT * max(1, sum(self._client.nthreads().values())))
        self._futures = {
            self._threads.submit(attempt, job, student, key, self._grade, options): student
            for student, job in jobs.items()
        }

    def results(self) -> Iterator[tuple[str, Result]]:
        for future in as_completed(self._futures):
            yield self._futures.pop(future), future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with suppress(OSError):
            self._client.run(_finish, self._run, on_error="ignore")
        self._client.close()

    def _grade(self, submission: Submission) -> Result:
        arguments = (self._run, engine_version(), self._packed, self._options, submission)
        result: Result = self._client.submit(_grade_there, *arguments, pure=False).result()
        return result


def _grade_there(run: str, engine: str, packed: bytes, options: Options, submission: Submission) -> Result:
    slot = run, threading.get_ident()
    if slot not in _graders:
        if engine != engine_version():
            raise UsageError("a Dask worker has another version of the grader; install the same one on each")
        key = unpack(packed)
        require_packages(key)
        _graders[slot] = Grader(key, options)
    return _graders[slot](submission)


def _finish(run: str) -> None:
    for slot in [slot for slot in _graders if slot[0] == run]:
        _graders.pop(slot).close()
