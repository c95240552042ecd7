"""What the searching child is sent and what it replies, whatever the kind of exercise."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.records import EditStep
from grader.diagnosis.repair.searching import search
from grader.diagnosis.repair.sources import Module, Source
from grader.sandbox.child.loader import Loader


class SearchEffort(Struct, frozen=True, kw_only=True):
    """The arguments of a `Program`, as plain data. Both sides make the same program of it."""

    files: list[tuple[Source, ...]]  # each after those that it imports, so the main one is last
    asked: list[str]
    starters: list[str] = []
    sound: list[str] = []
    lent: list[str] = []
    proven: list[str] = []
    failing: list[str] = []
    script: bool = False  # whether the main one is

    def program(self, namespaces: Mapping[str, dict[str, Any]] | None = None) -> Program:
        """With no `namespaces` it can be read, and not run."""
        modules = [
            Module(sources, (namespaces or {}).get(sources[0].file, {}), self.script and sources is self.files[-1])
            for sources in self.files
        ]
        return Program(modules, self.asked, self.starters, self.sound, self.lent, self.proven, self.failing)


class Quest(Struct, frozen=True):
    work: SearchEffort
    cases: bytes  # the practice cases with their answers, in the form that the kind's service reads
    budget: int


class FoundRepairs(Struct, frozen=True):
    """One reply. It is the student's word until `replay` has checked it."""

    steps: tuple[EditStep, ...]
    complete: bool


# A kind's part: from `Quest.cases`, how many cases there are, and the `run_case` of `search`.
ReadCases = Callable[[bytes, Program, Loader], tuple[int, Callable[[int], bool]]]

_decode = msgspec.msgpack.Decoder(Quest).decode


def pursue(read_cases: ReadCases, loader: Loader, data: bytes) -> Iterator[bytes]:
    """In the child. A kind's service is `serve = partial(pursue, read_cases)`."""
    quest = _decode(data)
    program = quest.work.program(loader.namespaces)
    count, run_case = read_cases(quest.cases, program, loader)
    for proposal in search(program, count, run_case, quest.budget):
        yield msgspec.msgpack.encode(FoundRepairs(proposal.steps, proposal.complete))
