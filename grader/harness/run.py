"""How every command grades: workers or a cluster, under one pytest run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing

from msgspec.structs import replace

from grader.harness.grading import Options
from grader.harness.jobs import Job, in_background
from grader.key.model import Key
from grader.results.model import Result
from grader.sandbox.launch import Server


def grade_all(
    key: Key,
    jobs: Mapping[str, Job],
    options: Options,
    *,
    workers: int = 1,
    cluster: str | None = None,
    select: str | None = None,
    server: Server | None = None,
    meanwhile: Callable[[], object] | None = None,
    on_done: Callable[[Result], object] | None = None,
) -> dict[str, Result]:
    """`server` is a fork server that the caller has started early, for a lone job.

    `meanwhile` is called while the sandbox starts.
    """
    if not jobs:
        return {}
    with ExitStack() as exits:

        def start(only: frozenset[str] | None) -> Iterator[tuple[str, Result]]:
            chosen = replace(options, only=only or options.only)
            if cluster:
                from grader.harness.cluster import Cluster

                return exits.enter_context(closing(Cluster(key, jobs, chosen, cluster))).results()
            if len(jobs) == 1:
                return in_background(key, *next(iter(jobs.items())), chosen, server)
            from grader.harness.workers import Workers

            return exits.enter_context(closing(Workers(key, jobs, chosen, workers))).results()

        # With no exercises to choose, the jobs need not wait for pytest to be imported.
        started = None if select else start(None)
        from grader.harness.session import run_session

        if meanwhile:
            meanwhile()
        return run_session(key, jobs, lambda only: started or start(only), select, on_done)
