"""The checks that `grader verify` makes of program exercises."""

import re
import time
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from grader.diagnosis import mistakes
from grader.diagnosis.mutants import Mutant, compared_numbers, mutants
from grader.key.draws import BadCase
from grader.key.recipes import recipes_in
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
from grader.results.findings import Finding, Review, as_yaml
from grader.sandbox.wire import Ran, Run
from grader.spec.model import Origin
from grader.values.show import clipped

TIME_SHARE = 0.25  # students' code is slower than the reference, and so may their machines be
LEAST_SECONDS = 0.15  # a mutant that needs this, and twenty times the reference's time, counts as hung
DRAWS = 60  # from each generator, in search of a case that the exercise lacks
MAX_VARIED = 150
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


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
            if exercise.id not in verifying.failed:
                gaps.append(ProgramGaps(exercise, reference, bench))
                found += _check_time(exercise, gaps[-1].seconds, origin)
        found += _check_mistakes(of_file, reference, verifying)
        for mutant in mutants(reference.source, is_script=True) if gaps else ():
            tried += 1
            if not any(each.catches(mutant) for each in gaps) and not any(each.find_case(mutant) for each in gaps):
                found.append(Finding(f"{reference.path.name}:{mutant.line}", mutant.change, weight="unseparated"))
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


def _check_time(exercise: ProgramKey, seconds: float, origin: Origin) -> Iterator[Finding]:
    if seconds > TIME_SHARE * exercise.seconds:
        message = f"In `{exercise.id}` a run of the reference takes about {seconds:.2f} s of the {exercise.seconds:g} s"
        advice = "so a right but slower program may run out of time. Use smaller inputs, or raise `limits.seconds`."
        yield Finding(origin.at("limits", "seconds"), f"{message} allowed, {advice}", weight="note")


def _check_mistakes(exercises: list[ProgramKey], reference: Reference, verifying: Verifying) -> Iterator[Finding]:
    """Those that lie in this file, and show in no exercise of another kind."""
    others = [each for each in verifying.key.exercises if not isinstance(each, ProgramKey) or each.void]
    here = {recipe.mistake.id for recipe in recipes_in(reference)}.difference(*(e.known_mistakes for e in others))
    programs = [each for each in verifying.key.exercises if isinstance(each, ProgramKey)]
    for index, mistake in enumerate(reference.assignment.settings.mistakes):
        showings = [(each, one) for each in programs for one in each.variants if one.mistakes == [mistake.id]]
        if mistake.id not in here:
            continue
        if not showings:
            cause = "is wrong on no case, or does not finish. List a case that shows it."
        elif all(each.cases[case].hidden for each, one in showings for case in one.wrong):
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
        self._probes: list[tuple[Run, Ran]] | None = None
        self.findings: dict[str, Finding] = {}  # by the case that is needed

    def catches(self, mutant: Mutant) -> bool:
        runs = [case.run for case in self._practice.cases]
        return bool(
            faults_in(
                self._practice,
                self._bench.run(self._exercise, runs, {self._exercise.file: mutant.source}, persist=False),
            )
        )

    def find_case(self, mutant: Mutant) -> bool:
        """Whether one that would catch it has been found, and reported."""
        exercise, probes = self._exercise, self._further_cases()
        seen = self._bench.run(exercise, [run for run, _ in probes], {exercise.file: mutant.source}, persist=False)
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
        place = f"{self._reference.path.name}:{mutant.line}"
        finding.details.append(f"{place}, where {mutant.change}, {keeps}; it would give {_shown(ran)}")
        return True

    def _further_cases(self) -> list[tuple[Run, Ran]]:
        """Inputs that the exercise surely allows, the shortest first, each with what the reference does."""
        if self._probes is None:
            exercise = self._exercise
            known = [case.run for case in exercise.cases if case.matches is None] + list(self._draws())
            varied = list(_varied(known, compared_numbers(self._reference.source)))[:MAX_VARIED]
            runs = sorted({repr(run): run for run in known + varied}.values(), key=lambda run: len(repr(run)))
            seen = zip(runs, self._bench.run(exercise, runs), strict=True)
            hidden = [case.run for case in exercise.cases if case.hidden]
            self._probes = [
                (run, ran) for run, ran in seen if not ran.failure or (run in hidden and is_an_ending(exercise, ran))
            ]
        return self._probes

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


def _varied(runs: list[Run], thresholds: list[float]) -> Iterator[Run]:
    """With one typed number moved onto a threshold of the reference, within the range that like cases cover."""
    by_shape: dict[str, list[Run]] = {}
    for run in runs:
        by_shape.setdefault(_NUMBER.sub("0", run.stdin), []).append(run)
    for alike in by_shape.values():
        columns = zip(*(_NUMBER.findall(run.stdin) for run in alike), strict=True)
        run = alike[0]
        for found, column in zip(_NUMBER.finditer(run.stdin), columns, strict=True):
            least, most = min(map(float, column)), max(map(float, column))
            is_whole = not any("." in number for number in column)
            for number in (threshold + step for threshold in thresholds for step in (0, -1, 1)):
                if least <= number <= most and (isinstance(number, int) or not is_whole):
                    yield replace(run, stdin=f"{run.stdin[: found.start()]}{number}{run.stdin[found.end() :]}")


def _listed(run: Run) -> str:
    return as_yaml(as_case(run))


def _shown(ran: Ran) -> str:
    if ran.failure:
        return ran.failure.type or "no answer"
    status = f" with the exit status {ran.status}" if ran.status else ""
    files = "".join(f", and {as_yaml(clipped(text, 60))} in {name}" for name, text in ran.files.items())
    return as_yaml(clipped(judged_text(plain_reading(ran)).rstrip(), 100)) + status + files
