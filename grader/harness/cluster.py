"""Hands the grading function to a Dask cluster. Files are read and written here; only plain data travels."""

import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from msgspec.structs import replace

from grader.assignments import unpack
from grader.disk import engine_version
from grader.errors import UsageError
from grader.harness.addresses import require_private, scheduler_address
from grader.harness.grading import Grader
from grader.harness.jobs import Done, Job, attempt
from grader.harness.options import Options
from grader.key.model import Key
from grader.key.packages import require_packages
from grader.key.store import pack
from grader.results.model import Result
from grader.submission.model import Submission

IN_FLIGHT = 3  # submissions for each of the cluster's threads, so that none waits on the network
WAIT_SECONDS = 60
IDLE_SECONDS = 2


class Cluster:
    def __init__(self, key: Key, jobs: Mapping[str, Job], options: Options, address: str) -> None:
        checked = scheduler_address(address)
        try:
            from distributed import Client
        except ImportError:
            raise UsageError('--cluster needs Dask: in the grader\'s folder, run pip install ".[cluster]"') from None
        try:
            client: Any = Client(checked, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, TypeError, ValueError) as error:  # a TypeError, if TLS has no certificates
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._client = client
        try:
            self._inspect(address)
        except BaseException:
            self._client.close()
            raise
        theirs = replace(options, secrets=tuple(map(str, options.secrets)))
        # As a task's result, not scattered data, this is made again if the worker that holds it dies.
        self._graders = self._client.submit(_Graders, engine_version(), pack(key), theirs, pure=False)
        self._threads = ThreadPoolExecutor(IN_FLIGHT * max(1, sum(self._client.nthreads().values())))
        self._futures = {
            self._threads.submit(attempt, job, student, key, self._grade, options) for student, job in jobs.items()
        }

    def results(self) -> Iterator[Done]:
        for future in as_completed(self._futures):
            self._futures.remove(future)
            yield future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._client.close()

    def _inspect(self, address: str) -> None:
        """Raises UsageError unless the cluster has a worker, and no stranger could talk to any part of it."""
        require_private("the Dask scheduler", self._client.run_on_scheduler(_listening))
        try:
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise UsageError(f"the Dask cluster at {address} has no workers") from None
        require_private("a Dask worker", self._client.nthreads())
        for addresses in self._client.run(_listening).values():
            require_private("a Dask worker", addresses)

    def _grade(self, submission: Submission) -> Result:
        result: Result = self._client.submit(_Graders.grade, self._graders, submission, pure=False).result()
        return result


def _listening(dask_scheduler: Any = None, dask_worker: Any = None) -> list[str]:
    """Runs in the cluster, where Dask passes whichever of the two it is."""
    return [listener.listen_address for listener in (dask_scheduler or dask_worker).listeners]


class _Graders:
    """A Dask worker's graders. They close when no work comes, since a run that is killed cannot say so."""

    def __init__(self, engine: str, packed: bytes, options: Options) -> None:
        self._given = engine, packed, options
        self._idle: list[Grader] = []
        self._lock = threading.Lock()
        self._timer = threading.Timer(IDLE_SECONDS, self._close_idle)

    def __reduce__(self) -> tuple[type, tuple[str, bytes, Options]]:
        return _Graders, self._given

    def grade(self, submission: Submission) -> Result:
        with self._lock:
            grader = self._idle.pop() if self._idle else self._new()
        try:
            return grader(submission)
        finally:
            with self._lock:
                self._idle.append(grader)
                self._timer.cancel()
                self._timer = threading.Timer(IDLE_SECONDS, self._close_idle)
                self._timer.start()

    def _new(self) -> Grader:
        engine, packed, options = self._given
        if engine != engine_version():
            raise UsageError("a Dask worker has another version of the grader; install the same one on each")
        key = unpack(packed)
        require_packages(key)
        return Grader(key, options)

    def _close_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()
