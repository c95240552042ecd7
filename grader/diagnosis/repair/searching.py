"""The search: the likeliest edit next, and further edits on top of those that made progress."""

import heapq
import itertools
import math
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from grader.diagnosis.repair import splices, versions
from grader.diagnosis.repair.meter import MeteredRun
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.ranking import Option, Ranking
from grader.diagnosis.repair.records import MOST_EDITS, Proposal
from grader.diagnosis.repair.trials import LEAST_LIMIT, Survey, Trials
from grader.diagnosis.repair.versions import Version

BUDGET = 1_000_000  # steps
CASES_WITHOUT_PROGRESS = 3  # a candidate that does no better on so many failing cases is given up
STEPS_WITHOUT_PROGRESS = 600  # or on fewer, if they take longer than this

# Work is done in order of cost, which is in the units of an edit's rarity.
FURTHER_EDIT = 1.0
INHERITED = 0.5  # the share of an edit's cost that those on top of it bear
STILL_FAILING = 2.5  # times the share of the failing cases that still fail
BROKEN = 1.5  # it breaks a case that passed
SAME_PROGRESS = 1.0  # for each earlier candidate that mended the very same cases
NO_PROGRESS = 2.5
OPENING = 1.0
CROWDING = 0.15
LONGER_RUN = 0.5  # a candidate that was cut is tried again with more steps
NOT_ENOUGH = 1.0  # one that fails its first case cannot be the whole repair, so its other cases wait
TESTED_HELPER = 4.5  # the edit is in a function that an exercise has used with success

Work = Callable[[], Version | None]  # gives a version that passes every case, if it finds one


def search(program: Program, cases: int, run_case: Callable[[int], bool], budget: int = BUDGET) -> Iterator[Proposal]:
    """Proposals that pass all the practice cases, the likeliest first, for as long as the budget lasts.

    The last may be one that mends some cases and breaks none. There is none for code that passes.
    `run_case(i)` runs practice case `i` on fresh inputs and says whether the code was right. It should
    let through an exception that the case does not expect: where it was raised guides the search.
    Whenever a proposal is handed over, the namespaces hold the student's own definitions again.
    """
    proposals = _Search(Trials(program, cases, run_case, budget)).proposals()
    while True:
        with program.borrowed(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            proposal = next(proposals, None)
        if proposal is None:
            return
        yield proposal


class _Branch(Struct, frozen=True):
    """A version whose edits are being tried."""

    version: Version
    survey: Survey
    failing: frozenset[int]
    cost: float
    options: Iterator[Option]


class _Candidate(Struct, frozen=True):
    branch: _Branch
    option: Option
    version: Version
    limit: int  # steps for one case
    cost: float
    failed_first: bool = False  # it is known to do no better on the first failing case


class _Search:
    def __init__(self, trials: Trials) -> None:
        self.trials = trials
        self.ranking = Ranking(trials)
        self.queue: list[tuple[float, int, Work]] = []
        self.unopened: list[tuple[float, int, Version]] = []  # versions to make further edits of
        self.opened = 0
        self.order = itertools.count()
        self.tried: set[tuple[str, ...]] = set()
        self.progress_seen: Counter[object] = Counter()
        self.failing_at_first: frozenset[int] = frozenset()
        self.best_partial: tuple[Version, frozenset[int]] | None = None  # with the cases that it fails

    def proposals(self) -> Iterator[Proposal]:
        original = self.trials.original()
        if original is None:
            return
        self.tried.add(original.texts)
        self._open(original, 0)
        proposed = set()
        while (self.queue or self.unopened) and self.trials.left > 0:
            found = self._next_work()()
            if found is not None:
                found = self._fewest_edits(found)
                if found.texts not in proposed:
                    proposed.add(found.texts)
                    yield versions.proposal(found, self.trials.program.pieces)
        if self.best_partial:
            yield versions.proposal(self.best_partial[0], self.trials.program.pieces, complete=False)

    def _next_work(self) -> Work:
        """Listing a version's edits takes as long as trying forty, so each one opened delays the next."""
        delay = OPENING + CROWDING * self.opened
        if self.unopened and (not self.queue or self.unopened[0][0] + delay < self.queue[0][0]):
            cost, _, version = heapq.heappop(self.unopened)
            self.opened += 1
            return partial(self._open, version, cost)
        return heapq.heappop(self.queue)[-1]

    def _later(self, cost: float, work: Work) -> None:
        heapq.heappush(self.queue, (cost, next(self.order), work))

    def _open(self, version: Version, cost: float) -> None:
        survey = self.trials.survey(version)
        if not version.steps:
            self.failing_at_first = frozenset(survey.failing())
            self._later(TESTED_HELPER, partial(self._branch, version, survey, TESTED_HELPER, tested=True))
        self._branch(version, survey, cost, tested=False)

    def _branch(self, version: Version, survey: Survey, cost: float, tested: bool) -> None:
        options = self.ranking.options(version, survey, last=len(version.steps) == MOST_EDITS - 1, tested=tested)
        if options:
            # Only how much likelier one edit is than another matters here, not how sure its place is.
            cost -= min(option.place.doubt for option in options)
        self._queue_next(_Branch(version, survey, frozenset(survey.failing()), cost, iter(options)))

    def _queue_next(self, branch: _Branch) -> None:
        option = next(branch.options, None)
        if option is not None:
            self._later(branch.cost + option.cost, partial(self._try_next, branch, option))

    def _try_next(self, branch: _Branch, option: Option) -> Version | None:
        self._queue_next(branch)
        texts = list(branch.version.texts)
        texts[option.piece] = splices.apply(texts[option.piece], option.edit.splices)
        if tuple(texts) in self.tried:
            return None
        self.tried.add(tuple(texts))
        version = self.trials.edited(branch.version, option.step())
        if version is None:
            return None
        return self._try(_Candidate(branch, option, version, self.trials.limit, branch.cost + option.cost))

    def _try(self, candidate: _Candidate) -> Version | None:
        branch, option, version = candidate.branch, candidate.option, candidate.version
        if not self.trials.install(version):
            return None
        last = len(version.steps) == MOST_EDITS
        mended: list[int] = []
        eased: list[int] = []
        left_at_first = self.trials.left
        for count, case in enumerate(option.place.failing):
            spent = left_at_first - self.trials.left
            if not mended and (count >= CASES_WITHOUT_PROGRESS or spent > STEPS_WITHOUT_PROGRESS):
                break
            if count == 0 and candidate.failed_first:
                continue
            run = self.trials.run(case, max(candidate.limit, self.trials.limit))
            before = branch.survey.runs[case]
            if run.right:
                mended.append(case)
            elif run.cut and not before.cut:
                self._try_for_longer(candidate, is_promising=bool(mended))
                return None
            elif last or (run.cut and not mended):
                return None
            elif _gets_further(before, run):
                eased.append(case)
            elif count == 0:
                is_dear = left_at_first - self.trials.left > STEPS_WITHOUT_PROGRESS
                cost = candidate.cost + NOT_ENOUGH * (3 if is_dear else 1)
                self._later(cost, partial(self._try, replace(candidate, cost=cost, failed_first=True)))
                return None
        broken = self._broken(option, candidate.limit, 0 if last else len(mended)) if mended else []
        if broken is None:
            return None
        failing = branch.failing.difference(mended).union(broken)
        if not failing:
            return version
        self._note_partial(version, failing)
        build_on = partial(self._build_on, branch, option, version, failing, eased)
        if option.head_start:
            self._later(candidate.cost + option.head_start, build_on)
        elif not last:
            build_on()
        return None

    def _try_for_longer(self, candidate: _Candidate, is_promising: bool) -> None:
        """Code that stopped early says nothing of how many steps the mended code needs."""
        longer = 6 * max(candidate.limit, self.trials.limit)
        if longer <= self.trials.longest_limit:
            cost = candidate.cost + (0 if is_promising else LONGER_RUN * math.log(longer / LEAST_LIMIT, 6))
            self._later(cost, partial(self._try, replace(candidate, limit=longer, cost=cost)))

    def _broken(self, option: Option, limit: int, most: int) -> list[int] | None:
        """The passing cases that now fail, or None as soon as there are more than `most`."""
        broken = []
        for case in option.place.passing:
            if not self.trials.run(case, max(limit, self.trials.limit)).right:
                broken.append(case)
                if len(broken) > most:
                    return None
        return broken

    def _build_on(
        self, branch: _Branch, option: Option, version: Version, failing: frozenset[int], eased: list[int]
    ) -> None:
        cost = max(branch.cost, 0) * INHERITED + option.edit.rarity * INHERITED + FURTHER_EDIT
        cost += STILL_FAILING * min(1, len(failing) / len(branch.failing))
        if not failing <= branch.failing:
            cost += BROKEN
        if failing == branch.failing and not eased:
            cost += NO_PROGRESS + option.edit.rarity * INHERITED
        else:
            progress = (len(version.steps), failing, tuple(eased))
            cost += SAME_PROGRESS * self.progress_seen[progress] ** 0.5
            self.progress_seen[progress] += 1
        heapq.heappush(self.unopened, (cost, next(self.order), version))

    def _note_partial(self, version: Version, failing: frozenset[int]) -> None:
        """Only a single edit: several that still leave failures are more likely to be chance."""
        if len(version.steps) > 1 or not failing < self.failing_at_first:
            return
        if self.best_partial is None or len(failing) < len(self.best_partial[1]):
            self.best_partial = version, failing

    def _fewest_edits(self, version: Version) -> Version:
        """Drops any edit that is needless. Even the last may be, if the code was given too few steps without it."""
        for dropped in range(len(version.steps)):
            steps = versions.without_step(version, dropped)
            shorter = versions.ancestor(version, 0) if steps else None
            for step in steps or ():
                shorter = shorter and self.trials.edited(shorter, step)
            if shorter and self._passes(shorter):
                return self._fewest_edits(shorter)
        return version

    def _passes(self, version: Version) -> bool:
        trials = self.trials
        cases = range(len(trials.cases))
        return trials.install(version) and all(trials.run(case, trials.limit).right for case in cases)


def _gets_further(before: MeteredRun, after: MeteredRun) -> bool:
    """Whether a case that raised or looped now gives a value, or at least raises later."""
    if not (before.error or before.cut) or after.cut:
        return False
    return not after.error or (after.steps > before.steps and not before.cut)
