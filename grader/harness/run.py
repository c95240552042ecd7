"""How every command grades: workers or a cluster, under one pytest run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing

from msgspec.structs import replace

from grader.harness.grading import Options
from grader.harness.workers import Job, Workers
from grader.judge.result import Result
from grader.key.model import Key

__all__ = ["Job", "grade_all"]


def grade_all(
    key: Key,
    jobs: Mapping[str, Job],
    options: Options,
    *,
    workers: int = 1,
    cluster: str | None = None,
    select: str | None = None,
    on_done: Callable[[Result], object] | None = None,
) -> dict[str, Result]:
    """Each job reads one student's work, calls the grading function that it is handed, and saves the result."""
    if not jobs:
        return {}
    with ExitStack() as exits:

        def start(only: frozenset[str] | None) -> Iterator[tuple[str, Result]]:
            chosen = replace(options, only=only or options.only)
            if cluster:
                from grader.harness.cluster import Cluster

                return exits.enter_context(closing(Cluster(key, jobs, chosen, cluster))).results()
            return exits.enter_context(closing(Workers(key, jobs, chosen, workers))).results()

        # With no exercises to choose, the workers need not wait for pytest to be imported.
        started = None if select else start(None)
        from grader.harness.session import run_session

        return run_session(key, jobs, lambda only: started or start(only), select, on_done)
