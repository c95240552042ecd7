"""How every command grades: workers or a cluster, under one pytest run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing

from msgspec.structs import replace

from grader.harness.jobs import Done, Job, Write, in_background
from grader.harness.options import Options
from grader.harness.workers import Workers, may_fork
from grader.key.model import Key
from grader.sandbox.launch import Server


def grade_all(
    key: Key,
    jobs: Mapping[str, Job],
    options: Options,
    write: Write,
    *,
    workers: int = 1,
    cluster: str | None = None,
    select: str | None = None,
    server: Server | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> None:
    """`server` is a lone job's fork server, started early. `meanwhile` is called while the sandbox starts.

    Such a job gets a forked worker, which grades while this process imports pytest.
    """
    with ExitStack() as exits:

        def start(only: frozenset[str] | None) -> Iterator[Done]:
            chosen = replace(options, only=only or options.only)
            if cluster:
                from grader.harness.cluster import Cluster

                return exits.enter_context(closing(Cluster(key, jobs, chosen, cluster))).results()
            if len(jobs) == 1 and not (server and may_fork()):
                return in_background(key, *next(iter(jobs.items())), chosen, server)
            return exits.enter_context(closing(Workers(key, jobs, chosen, workers, server))).results()

        # With no exercises to choose, the jobs need not wait for pytest to be imported.
        started = None if select else start(None)
        from grader.harness.session import run_session

        if meanwhile:
            meanwhile()
        run_session(key, lambda only: started or start(only), select, write)
