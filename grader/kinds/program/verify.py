"""The checks that `grader verify` makes of program exercises."""

import time
from collections.abc import Iterator
from itertools import islice

import numpy as np
from msgspec.structs import replace

from grader.diagnosis import mistakes
from grader.diagnosis.mutants import compared_numbers, mutants
from grader.key.draws import BadCase
from grader.key.recipes import as_edit, recipes_in, source_with
from grader.key.reference import Reference
from grader.kinds.base import Verifying, by_file
from grader.kinds.program.bench import ProgramBench
from grader.kinds.program.build import is_an_ending
from grader.kinds.program.cases import as_case, generate
from grader.kinds.program.compare import fault_beside, fault_in
from grader.kinds.program.judge import faults_in
from grader.kinds.program.key import ProgramKey
from grader.kinds.program.observe import NOT_RUN
from grader.kinds.program.readings import judged_text, plain_reading
from grader.kinds.program.spec import ProgramExercise
from grader.kinds.program.vary import at_edges, on_thresholds
from grader.results.findings import Finding, Review, as_yaml
from grader.sandbox.wire import Ran, Run
from grader.spec.model import Origin
from grader.values.model import Crash
from grader.values.show import clipped

TIME_SHARE = 0.25  # students' code is slower than the reference, and so may their machines be
LEAST_SECONDS = 0.15  # a mutant that needs this, and twenty times the reference's time, counts as hung
DRAWS = 60  # from each generator, in search of a case that the exercise lacks
MAX_VARIED = 150


def review(exercises: list[ProgramKey], verifying: Verifying) -> Review:
    assert verifying.key.reference
    bench = ProgramBench(verifying.sandbox, verifying.key.reference)
    again = {each.id: each for each in verifying.rebuilt.exercises if isinstance(each, ProgramKey)}
    found: list[Finding] = []
    tried = 0
    for file, of_file in by_file(exercises).items():
        reference = verifying.reference.about(file)
        gaps = []
        for exercise in of_file:
            origin = reference.assignment.origins[exercise.id]
            found += _check_groups(exercise, again[exercise.id], origin)
            found += _check_variants(exercise, reference.assignment.origin)
            if exercise.id not in verifying.failed:
                gaps.append(ProgramGaps(exercise, reference, bench))
                found += _check_time(exercise, gaps[-1].seconds, origin)
        found += _check_mistakes(gaps, reference, verifying)
        for mutant in mutants(reference.source, is_script=True) if gaps else ():
            tried += 1
            if any(each.catches(mutant.source) for each in gaps):
                continue
            place = f"{reference.path.name}:{mutant.line}"
            what = f"{place}, where {mutant.change},"
            if not any(each.find_case(mutant.source, what, mutant.for_edge) for each in gaps):
                found.append(Finding(place, mutant.change, weight="unseparated"))
        found += [finding for each in gaps for finding in each.findings.values()]
    return Review(found, tried)


def _check_groups(exercise: ProgramKey, again: ProgramKey, origin: Origin) -> Iterator[Finding]:
    practice = [case.run for case in exercise.cases if not case.hidden]
    for index, group in enumerate(exercise.groups):
        cases = [case for case in exercise.cases if case.group == index]
        where, name = origin.at("groups", index), f"The group `{group.name}` of `{exercise.id}`"
        if [case.run for case in cases] != [case.run for case in again.cases if case.group == index]:
            advice = "so a regrade could change a score. Draw from the `rng` that it is given."
            yield Finding(
                origin.at("groups", index, "generate"), f"This generator makes other cases each time, {advice}"
            )
        if exercise.has_one_answer or not group.points:
            continue
        first = cases[0].right
        if first and not any(fault_in(exercise, case, first) for case in cases):
            advice = "Add a case with another answer."
            yield Finding(where, f"{name} is passed by a program that always gives {_shown(first)}. {advice}")
        if all(case.run in practice for case in cases):
            advice = "so a lookup table of the practice cases passes it. `generate` makes hidden ones."
            yield Finding(where, f"{name} has no hidden case of its own, {advice}", weight="note")


def _check_variants(exercise: ProgramKey, origin: Origin) -> Iterator[Finding]:
    """A mistyped `change` would give its name and its credit to any program with a mistyped name."""
    for variant in exercise.variants:
        raised = {output.exception if isinstance(output, Crash) else None for output in variant.wrong.values()}
        if len(variant.mistakes) == 1 and raised in ({"NameError"}, {"ModuleNotFoundError"}):
            yield Finding(
                origin.at("mistakes"),
                f"A variant of `{variant.mistakes[0]}` only raises {raised.pop()} in `{exercise.id}`, "
                "so any code that does the same is given that name. Check its `change` or stand-in.",
                weight="finding" if len(variant.wrong) == len(exercise.cases) else "note",
            )


def _check_time(exercise: ProgramKey, seconds: float, origin: Origin) -> Iterator[Finding]:
    if seconds > TIME_SHARE * exercise.seconds:
        message = f"In `{exercise.id}` a run of the reference takes about {seconds:.2f} s of the {exercise.seconds:g} s"
        advice = "so a right but slower program may run out of time. Use smaller inputs, or raise `limits.seconds`."
        yield Finding(origin.at("limits", "seconds"), f"{message} allowed, {advice}", weight="note")


def _check_mistakes(gaps: "list[ProgramGaps]", reference: Reference, verifying: Verifying) -> Iterator[Finding]:
    """Those that lie in this file, and show in no exercise of another kind."""
    others = [each for each in verifying.key.exercises if not isinstance(each, ProgramKey) or each.void]
    here = {recipe.mistake.id for recipe in recipes_in(reference)}.difference(*(e.known_mistakes for e in others))
    programs = [each for each in verifying.key.exercises if isinstance(each, ProgramKey)]
    for index, mistake in enumerate(reference.assignment.settings.mistakes):
        showings = [(each, one) for each in programs for one in each.variants if one.mistakes == [mistake.id]]
        if mistake.id not in here:
            continue
        is_hidden = all(each.cases[case].hidden for each, one in showings for case in one.wrong)
        if is_hidden and any(each.find_case_for(mistake.id) for each in gaps):
            continue
        if not showings:
            cause = "is wrong on no case, or does not finish. List a case that shows it."
        elif is_hidden:
            cause = "shows only on hidden cases. List a case that shows it."
        elif not any(mistakes.best(mistakes.matching(each, one.wrong)) for each, one in showings):
            cause = "is never named, as it gives the outputs of another. Add a case, or make them one."
        else:
            continue
        yield Finding(reference.assignment.origin.at("mistakes", index), f"The mistake `{mistake.id}` {cause}")


class ProgramGaps:
    """Finds mutants of the reference that one exercise's practice cases let through."""

    def __init__(self, exercise: ProgramKey, reference: Reference, bench: ProgramBench) -> None:
        self._reference, self._bench = reference, bench
        self._practice = exercise.without_hidden()
        runs = [case.run for case in exercise.cases]
        bench.run(exercise, runs[:1])  # so that the sandbox has started
        began = time.perf_counter()
        bench.run(exercise, runs)
        self.seconds = (time.perf_counter() - began) / len(runs)
        hurried = replace(exercise, seconds=min(exercise.seconds, max(LEAST_SECONDS, 20 * self.seconds)))
        self._exercise = exercise if faults_in(exercise, bench.run(hurried, runs)) else hurried
        self._probes: dict[bool, list[tuple[Run, Ran]]] = {}
        self.findings: dict[str, Finding] = {}  # by the case that is needed

    def catches(self, source: str) -> bool:
        runs = [case.run for case in self._practice.cases]
        return bool(
            faults_in(
                self._practice,
                self._bench.run(self._exercise, runs, {self._exercise.file: source}, persist=False),
            )
        )

    def find_case_for(self, mistake: str) -> bool:
        reference = self._reference
        edits = [as_edit(reference, recipe) for recipe in recipes_in(reference) if recipe.mistake.id == mistake]
        sources = [source_with(reference, [edit]) for edit in edits if edit]
        passing = (source for source in sources if source and not self.catches(source))
        return any(self.find_case(source, f"the mistake `{mistake}`", edges=True) for source in passing)

    def find_case(self, source: str, what: str, edges: bool) -> bool:
        """Whether one that would catch that edit of the reference has been found, and reported."""
        return self._find_among(self._further_cases(False), source, what) or (
            edges and self._find_among(self._further_cases(True), source, what)
        )

    def _find_among(self, probes: list[tuple[Run, Ran]], source: str, what: str) -> bool:
        exercise = self._exercise
        seen = self._bench.run(exercise, [run for run, _ in probes], {exercise.file: source}, persist=False)
        showing = [
            (run, right, ran)
            for (run, right), ran in zip(probes, seen, strict=True)
            if ran != NOT_RUN and fault_beside(exercise, ran, right)
        ]
        if not showing:
            return False
        hidden = [case.run for case in exercise.cases if case.hidden]
        keeps = "fails only hidden cases" if any(run in hidden for run, _, _ in showing) else "keeps full marks"
        # One that is needed already spares the author a case, and a hidden one should stay hidden.
        run, right, ran = min(showing, key=lambda each: (_listed(each[0]) not in self.findings, each[0] in hidden))
        where = self._reference.assignment.origins[exercise.id].at("groups")
        message = f"`{exercise.id}` needs the case below, whose answer is {_shown(right)}. In this exercise:"
        finding = self.findings.setdefault(_listed(run), Finding(where, message, [], f"- {_listed(run)}"))
        finding.details.append(f"{what} {keeps}; it would give {_shown(ran)}")
        return True

    def _further_cases(self, edges: bool) -> list[tuple[Run, Ran]]:
        """The shortest first, each with what the reference does. The exercise surely allows all but the `edges`."""
        if edges not in self._probes:
            exercise = self._exercise
            known = [case.run for case in exercise.cases if case.matches is None]
            if edges:
                runs = list(islice(at_edges(known), MAX_VARIED))
            else:
                known += self._draws()
                runs = [*known, *islice(on_thresholds(known, compared_numbers(self._reference.source)), MAX_VARIED)]
            runs = sorted({repr(run): run for run in runs}.values(), key=lambda run: len(repr(run)))
            seen = zip(runs, self._bench.run(exercise, runs), strict=True)
            hidden = [case.run for case in exercise.cases if case.hidden]
            self._probes[edges] = [
                (run, ran) for run, ran in seen if not ran.failure or (run in hidden and is_an_ending(exercise, ran))
            ]
        return self._probes[edges]

    def _draws(self) -> Iterator[Run]:
        spec = next(each for each in self._reference.assignment.exercises if each.id == self._exercise.id)
        assert isinstance(spec, ProgramExercise)
        rng = np.random.default_rng(0)
        for index, group in enumerate(spec.groups):
            for _ in range(DRAWS if group.generate else 0):
                try:
                    yield generate(self._reference, spec, index, rng)
                except BadCase:
                    break


def _listed(run: Run) -> str:
    return as_yaml(as_case(run))


def _shown(ran: Ran) -> str:
    if ran.failure:
        return ran.failure.type or "no answer"
    status = f" with the exit status {ran.status}" if ran.status else ""
    files = "".join(f", and {as_yaml(clipped(text, 60))} in {name}" for name, text in ran.files.items())
    return as_yaml(clipped(judged_text(plain_reading(ran)).rstrip(), 100)) + status + files
