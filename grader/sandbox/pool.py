"""Keeps a fork server for each set of packages that submissions import, as every one slows a fork."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.disk import cache_folder
from grader.sandbox.backends.base import Runner, SandboxBroke
from grader.sandbox.backends.linux.runner import ForkRunner
from grader.sandbox.launch import Server
from grader.sandbox.probe import confinement_of
from grader.sandbox.wire import Setup

MAX_SERVERS = 4
MAX_EXTRA_SERVERS = 2  # those with extras
POPULAR = 3  # submissions that import the same extras before these get a server


def available_back_ends() -> Iterator[type[Runner]]:
    """The best first. Those without fork are imported only where they are needed."""
    if ForkRunner.is_available():
        yield ForkRunner
    from grader.sandbox.backends.macos import SeatbeltRunner
    from grader.sandbox.backends.plain import PlainRunner
    from grader.sandbox.backends.windows import JobRunner

    yield from (each for each in (SeatbeltRunner, JobRunner, PlainRunner) if each.is_available())


class Imports(NamedTuple):
    """What a runner has loaded for its children."""

    packages: frozenset[str]
    extras: frozenset[str] = frozenset()  # such as `scipy.stats`, which each child would otherwise import


class Sandboxes:
    def __init__(
        self, setup: Setup, allowed: list[str], preload: list[str], secrets: Iterable[str | os.PathLike[str]]
    ) -> None:
        """`allowed` are the packages that students may import, and `preload` the modules that the reference does."""
        self._setup, self._allowed, self._preload = setup, allowed, preload
        self._secrets = [str(cache_folder()), *map(str, secrets)]
        self._always = frozenset({"numpy"}.intersection(preload))
        self._back_ends = available_back_ends()
        self._back_end = next(self._back_ends)
        self._probed: set[Runner] = set()
        self._runners: dict[Imports, Runner] = {}
        self._twins: dict[tuple[Runner, str], Runner] = {}
        self._spare: Server | None = None
        self._extras: defaultdict[frozenset[str], set[str]] = defaultdict(set)  # by set of packages
        self._demand: Counter[Imports] = Counter()

    def warm_up(self, server: Server | None) -> None:
        """Get the first server going, without waiting for it. `server` is one that is already starting."""
        if self._back_end.shares_imports:
            self._spare = server or Server()
        if self._always.issuperset(self._allowed):
            self._runner(Imports(self._always))  # no submission can need another

    def runner_for(self, modules: Collection[str]) -> Runner:
        """One for a submission that imports these, with its `confinement` filled in."""
        runner = self._best_for(modules)
        if runner not in self._probed:
            try:
                runner.confinement = confinement_of(runner)
            except SandboxBroke:
                if self.step_down():
                    return self.runner_for(modules)
                raise
            self._probed.add(runner)
        return runner

    def step_down(self) -> bool:
        """Go over to the next back end, if this one gives way."""
        if not self._back_end.gives_way:
            return False
        self.close()
        self._back_end = next(self._back_ends)
        return True

    def _best_for(self, modules: Collection[str]) -> Runner:
        """The one that has the most of `modules` loaded, and nothing else that a student could notice."""
        packages = self._packages(modules)
        wanted = Imports(packages, frozenset(self._extras[packages].intersection(modules)))
        self._demand[wanted] += 1
        special = [imports for imports in self._runners if imports.extras]
        if self._demand[wanted] >= POPULAR and len(special) < MAX_EXTRA_SERVERS:
            return self._runner(wanted)
        fitting = (each for each in special if each.packages == packages and each.extras <= wanted.extras)
        return self._runner(max(fitting, key=lambda each: len(each.extras), default=Imports(packages)))

    def twin(self, runner: Runner, service: str) -> Runner:
        """A runner like that one that has also imported `service`, so that no other child pays for it."""
        if (runner, service) not in self._twins:
            setup = replace(runner.setup, preload=[*runner.setup.preload, service])
            self._twins[runner, service] = self._back_end(setup, self._secrets, None)
            self._twins[runner, service].confinement = runner.confinement
        return self._twins[runner, service]

    def learn(self, modules: Collection[str], missing: Iterable[str]) -> None:
        """A child says which of `modules` it had to import. That is a student's word, and changes only speed."""
        if self._back_end.shares_imports:
            self._extras[self._packages(modules)].update(name for name in missing if name in modules)

    def close(self) -> None:
        self._demand.clear()
        self._probed.clear()
        if self._spare:
            self._spare.close()
            self._spare = None
        while self._twins:
            self._twins.popitem()[1].close()
        while self._runners:
            self._runners.popitem()[1].close()

    def _packages(self, modules: Iterable[str]) -> frozenset[str]:
        return self._always.union(name.partition(".")[0] for name in modules) - {"random"}

    def _runner(self, imports: Imports) -> Runner:
        if imports not in self._runners:
            if not imports.extras and sum(not each.extras for each in self._runners) >= MAX_SERVERS:
                self.close()
            inside = [name for name in self._preload if name.partition(".")[0] in imports.packages]
            preload = [*sorted(imports.packages), *inside, *self._setup.preload]
            setup = replace(self._setup, preload=preload, extras=sorted(imports.extras))
            server, self._spare = self._spare, None
            self._runners[imports] = self._back_end(setup, self._secrets, server)
        return self._runners[imports]
