"""Has a child search for repairs. That child knows the practice answers, so no one sees what it prints or says."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import islice

import msgspec
from msgspec.structs import replace

from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.quests import FoundRepairs, Quest, SearchEffort
from grader.diagnosis.repair.records import Proposal
from grader.diagnosis.repair.replay import replay
from grader.diagnosis.repair.searching import BUDGET
from grader.kinds.attempts import Attempt
from grader.kinds.leads import Search
from grader.kinds.loading import ChildStarter
from grader.sandbox.watch import Child, Stopped, TryAgain
from grader.sandbox.wire import Errand, Served

MOST_PROPOSALS = 4  # each costs a run on all the cases
REPLY_BYTES = 2**20
FURTHER_AIMS = 1 / 4  # of the budget, for each aim after the first
# The budget of steps ends an honest search long before this. It is for code that sleeps or escapes the count.
MOST_SECONDS = 6.0

_decode = msgspec.msgpack.Decoder(FoundRepairs).decode


def proposals(
    attempt: Attempt, search: Search, work: SearchEffort, program: Program
) -> Generator[Proposal, None, None]:
    """Each is checked to be at most three small edits of `program`. Whether it is right is for the caller to see."""
    twin = attempt.pool.twin(attempt.runner, search.service)
    with closing(ChildStarter(replace(attempt, runner=twin), [])) as loader, suppress(Stopped, TryAgain):
        loader.load = replace(loader.load, lent=search.lent)
        loader.limits.stops += search.stops
        if work.script:  # it runs only as part of a case
            loader.load = replace(loader.load, modules={**loader.load.modules, loader.load.main: []})
        loader.start()
        assert loader.child
        for number, cases in enumerate(search.aims):
            quest = Quest(work, cases, int(BUDGET * search.effort * (FURTHER_AIMS if number else 1)))
            for found in islice(_replies(loader.child, search.service, quest), MOST_PROPOSALS):
                if proposal := replay(program, found.steps, found.complete):
                    yield proposal


def _replies(child: Child, service: str, quest: Quest) -> Iterator[FoundRepairs]:
    request = Errand(service, msgspec.msgpack.encode(quest))
    deadline = child.spent + MOST_SECONDS
    while data := _served(child, request, deadline):
        try:
            yield _decode(data)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            raise Stopped("garbled") from None
        request = Errand()


def _served(child: Child, request: Errand, deadline: float) -> bytes:
    for reply in child.ask(request, REPLY_BYTES):
        if isinstance(reply, Served):
            return reply.data
        if reply is not None or child.spent > deadline:
            break
    raise Stopped("garbled")
