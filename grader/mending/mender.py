"""Mends one submission, exercise by exercise. The search proposes, and the kind's own grading confirms."""

from collections import Counter
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from grader.decoding import decode_source
from grader.diagnosis.gaps import Failing, likeliest_gap
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.quests import SearchEffort
from grader.diagnosis.repair.records import Proposal
from grader.diagnosis.repair.replay import with_one_edit_less
from grader.diagnosis.repair.sources import Change
from grader.diagnosis.repair.starters import is_in_starter
from grader.diagnosis.repair.stubs import is_outgrown
from grader.diagnosis.student_code import Mended, files_of, reached
from grader.key.model import Key
from grader.kinds.attempts import Attempt, Sandbox
from grader.kinds.leads import Lead, Search
from grader.kinds.load_limits import count_slow
from grader.mending import telling
from grader.mending.searcher import proposals
from grader.mending.standing import Standing
from grader.results.model import ExerciseResult


class _Confirmed(Struct, frozen=True):
    proposal: Proposal
    mended: Mended
    result: ExerciseResult  # of the mended code
    is_nearer: bool  # whether that passes, or is a step forward to a known mistake


class Mender:
    """An edit that is found for one exercise stays in place for the later ones, so it is charged once."""

    def __init__(self, key: Key, sandbox: Sandbox, standing: Standing, reveal: bool) -> None:
        self._key, self._sandbox, self._standing, self._reveal = key, sandbox, standing, reveal
        self._mended = Mended()
        self._edits: list[tuple[str, Change]] = []  # each with the exercise that is charged for it
        self._edits_tried: dict[str, int] = {}  # by exercise, how many of them it has been graded with
        self._unmended: list[Lead] = []
        self._known_hangs = 0

    def mend(self) -> dict[str, ExerciseResult]:
        """The result by id of each exercise that lost points, with what the search adds."""
        leads = [lead for lead in self._standing.leads if not self._standing.passes(lead)]
        self._known_hangs = max((count_slow(lead.search.stops) for lead in leads if lead.search), default=0)
        results = {lead.exercise.id: self._mend(lead) for lead in leads}
        # A fault that was hidden behind another may have been found since, in a later exercise.
        for lead in list(self._unmended):
            charged = [each for each, change in self._edits if self._standing.reaches(lead, change)]
            if len(charged) > self._edits_tried[lead.exercise.id] and lead.exercise.id not in charged:
                self._unmended.remove(lead)
                results[lead.exercise.id] = max(results[lead.exercise.id], self._mend(lead), key=_score)
        results = {name: telling.with_root_causes(result, results) for name, result in results.items()}
        return results | {lead.exercise.id: lead.finish(results[lead.exercise.id]) for lead in leads if lead.finish}

    def _mend(self, lead: Lead) -> ExerciseResult:
        exercise = lead.exercise
        told = now = lead.result
        base, left = self._mended, lead if lead.search else None
        shared = [(charged, change) for charged, change in self._edits if self._standing.reaches(lead, change)]
        self._edits_tried[exercise.id] = len(shared)
        if shared:
            after, remaining = self._regrade(lead, base)
            if _score(after) < _score(told) and not (told.carried or told.mistakes):
                base = Mended()  # what mends another exercise does harm here
            elif _score(after) >= _score(told):
                now, left = after, remaining
                told = telling.carried(told, after, shared)
        self._standing.results[exercise.id] = now
        if now.status == "passed":
            return told
        if left is None or left.search is None or self._standing.calls_a_blank(lead, left.search.lent):
            self._unmended.append(lead)
            return told
        work = self._work(left, left.search, base)
        program = work.program()
        found = self._search(left, work, program, base, now)
        if found is None or not found.proposal.complete:
            self._unmended.append(lead)
        if found:
            told = self._credit(left, base, told, found)
            if found.result.status == "passed" or told.mistakes:
                return told
        gap = likeliest_gap(program, work.starters, _failing(now))
        if gap is None or (found and any(gap.meets(change) for change in found.proposal.changes)):
            return told
        own = self._standing.code(lead)
        return telling.with_gap(told, own, base.as_handed_in(own, gap))

    def _work(self, lead: Lead, search: Search, base: Mended) -> SearchEffort:
        return SearchEffort(
            files=files_of(base.apply(self._standing.code(lead))),
            asked=lead.names,
            starters=self._starters(),
            sound=self._standing.names_passed(lead, unaided=False),
            proven=self._standing.names_passed(lead, unaided=True),
            failing=self._standing.names_failed(lead),
            lent=[each.name for each in search.lent],
            script=lead.script,
        )

    def _search(
        self, lead: Lead, work: SearchEffort, program: Program, base: Mended, now: ExerciseResult
    ) -> _Confirmed | None:
        assert lead.search
        if not any(map(program.may_edit, program.pieces)):
            return None
        own = self._standing.code(lead)
        partial = None
        with closing(proposals(self._attempt(lead, base), lead.search, work, program)) as proposed:
            for proposal in proposed:
                if lead.exercise.broken_rule(base.plus(own, proposal.sources).apply(own)):
                    continue
                tried = self._confirm(lead, base, proposal)
                if tried.result.mistakes and (not tried.is_nearer or _writes_much(program, proposal)):
                    continue  # the mistake would be the search's own, not the student's
                is_gain = partial is None and len(proposal.changes) == 1 and telling.groups_gained(now, tried.result)
                if not (tried.is_nearer or is_gain) or self._breaks_another(lead, base, tried):
                    continue
                if tried.is_nearer:
                    return self._through_a_mistake(lead, base, program, tried)
                partial = replace(tried, proposal=replace(proposal, complete=False))
        return partial

    def _breaks_another(self, lead: Lead, base: Mended, tried: _Confirmed) -> bool:
        changes = [base.as_handed_in(self._standing.code(lead), change) for change in tried.proposal.changes]
        passing = filter(self._standing.passes, self._standing.sharing(lead, changes))
        return any(self._regrade(other, tried.mended)[0].status != "passed" for other in passing)

    def _confirm(self, lead: Lead, base: Mended, proposal: Proposal) -> _Confirmed:
        mended = base.plus(self._standing.code(lead), proposal.sources)
        result, left = self._regrade(lead, mended)
        assert lead.search
        is_headway = bool(result.mistakes and left and lead.search.headway.is_made(left.wrong))
        return _Confirmed(replace(proposal, complete=True), mended, result, result.status == "passed" or is_headway)

    def _through_a_mistake(self, lead: Lead, base: Mended, program: Program, whole: _Confirmed) -> _Confirmed:
        """A known mistake keeps its own share, so a slip on top of it must not pass for two slips."""
        exercise = lead.exercise
        if len(whole.proposal.changes) > 1 and exercise.near_miss and exercise.known_mistakes:
            for lesser in with_one_edit_less(program, whole.proposal):
                tried = self._confirm(lead, base, lesser)
                keeps_less = _score(tried.result) < exercise.near_miss * _score(whole.result)
                if tried.result.mistakes and (tried.is_nearer or keeps_less):
                    return tried
        return whole

    def _credit(self, lead: Lead, base: Mended, told: ExerciseResult, found: _Confirmed) -> ExerciseResult:
        exercise, own = lead.exercise, self._standing.code(lead)
        changes = [base.as_handed_in(own, change) for change in found.proposal.changes]
        if not found.proposal.complete:
            return telling.partly_mended(told, found.result, own, changes)
        shared = self._charged_already(changes, found.mended)
        fresh = [change for change in changes if not _among(change, shared)]
        self._standing.results[exercise.id] = found.result
        if base is self._mended:
            self._mended = found.mended
            self._edits += [*shared, *((exercise.id, change) for change in fresh)]
        if not fresh:
            return telling.carried(told, found.result, shared)
        pieces = reached(own, lead.names, lead.script)
        is_given = any(is_in_starter(piece, change, self._starters()) for piece in pieces for change in fresh)
        share = 0 if is_given else exercise.near_miss ** len(fresh)
        assert lead.search
        named = [mistake for mistake in found.result.mistakes if mistake in lead.search.resembles]
        repair = telling.repair_of(base.apply(own), found.mended.apply(own), changes, self._reveal)
        return telling.mended(
            self._key, replace(told, repair=repair, mistakes=named), found.result, own, changes, share
        )

    def _charged_already(self, changes: list[Change], mended: Mended) -> list[tuple[str, Change]]:
        """Those of the edits whose fault has cost an earlier exercise points, perhaps under a mistake's name."""
        for earlier in self._unmended:
            inside = [change for change in changes if self._standing.reaches(earlier, change)]
            if inside and _score(self._regrade(earlier, mended)[0]) > _score(self._standing.result(earlier)):
                return [(earlier.exercise.id, change) for change in inside]
        return []

    def _regrade(self, lead: Lead, mended: Mended) -> tuple[ExerciseResult, Lead | None]:
        return lead.regrade(self._attempt(lead, mended))

    def _attempt(self, lead: Lead, mended: Mended) -> Attempt:
        attempt = self._sandbox.attempt(mended.apply(self._standing.code(lead)), self._reveal)
        return replace(attempt, earlier=self._standing.results, known_hangs=self._known_hangs)

    def _starters(self) -> list[str]:
        supplied = [decode_source(data).text for path, data in self._key.files.items() if path.endswith(".py")]
        return [*(text for path, text in self._key.starter.items() if path.endswith(".py")), *supplied]


def _writes_much(program: Program, proposal: Proposal) -> bool:
    added: Counter[int] = Counter()
    for step in proposal.steps:
        added[step.piece] += sum(len(each.text) - (each.end - each.start) for each in step.splices)
    return any(is_outgrown(program.pieces[piece].statements[0], count) for piece, count in added.items())


def _failing(result: ExerciseResult) -> Failing:
    frames = [frame.start for frame in result.trace]
    return Failing(
        raised_at=frames[-1] if frames else None,
        ran=[*frames, *(row.place for row in result.steps if row.place)],
        gave_none=result.example is not None and result.example.got == "None",
    )


def _among(change: Change, shared: list[tuple[str, Change]]) -> bool:
    return any(change == other for _, other in shared)


def _score(result: ExerciseResult) -> float:
    return result.score or 0
