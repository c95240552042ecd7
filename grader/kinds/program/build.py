"""Builds a program exercise's key by running the reference, and each known mistake, as a student's would be."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from grader.decoding import decode_source
from grader.errors import SpecError
from grader.key.build import Building
from grader.key.cases import GroupKey, Variant
from grader.key.draws import BadCase
from grader.key.portable import as_submission
from grader.key.recipes import Recipe, as_edit, recipes_in, source_with
from grader.key.reference import Reference
from grader.key.variants import Trial, build_variants
from grader.kinds.attempts import Sandbox
from grader.kinds.program import explain
from grader.kinds.program.bench import ProgramBench
from grader.kinds.program.cases import as_case, as_text, drawn, run_of
from grader.kinds.program.compare import fault_beside, runs_out_of_input
from grader.kinds.program.judge import faults_in
from grader.kinds.program.key import ProgramKey, RunCase
from grader.kinds.program.outputs import output_of
from grader.kinds.program.readings import judged_text, plain_reading
from grader.kinds.program.spec import ProgramCase, ProgramExercise
from grader.kinds.program.text import Leniency, first_difference, tokens
from grader.results.findings import as_yaml
from grader.sandbox.wire import Ran
from grader.values.model import Value
from grader.values.show import clipped

MAX_OUTPUT = 500_000  # characters that the reference may print in one run, or write to one file
SPARE_ROOM = 20_000  # characters that any run may print, beside what grows with the case
ROOM_PER_LINE = 200  # of input, for a prompt that is printed
RUN_COST, CHILD_COST = 25, 1_000  # in the units of `key.variants.BUDGET`


class Builder:
    """Serves one assignment, whose programs share a sandbox."""

    def __init__(self, building: Building) -> None:
        self._building = building
        self._sandbox: Sandbox | None = None

    def build(self, spec: ProgramExercise) -> ProgramKey:
        building, reference = self._building, self._building.reference
        listed = list(self._cases(spec))
        cases, places = [case for case, _, _ in listed], [place for _, place, _ in listed]
        exercise = self._without_answers(spec, cases)
        bench = ProgramBench(self._sandbox_for(exercise), as_submission(reference))
        seen = bench.run(exercise, [case.run for case in cases])
        other_seeds = [replace(case.run, seed=case.run.seed + (not spec.seeded)) for case in cases]
        again = bench.run(exercise, other_seeds)
        problems: dict[str, str] = {}  # the first at each place
        for (case, place, written), ran, second in zip(listed, seen, again, strict=True):
            if problem := _problem(exercise, case, written, ran, second, building):
                problems.setdefault(place, f"for {clipped(as_yaml(as_case(case.run)), 200)} {problem}")
        if problems:
            raise SpecError(*(f"{place}: {problems[place]}" for place in dict.fromkeys(places) if place in problems))
        cases = [
            replace(case, right=ran, accepted=[output_of(exercise, ran, plain_reading(ran))])
            for case, ran in zip(cases, seen, strict=True)
        ]
        exercise = replace(exercise, cases=sorted(cases, key=lambda case: case.hidden), room=_room(cases))
        return replace(exercise, variants=list(_variants(reference, spec, exercise, bench)))

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
            self._sandbox = None

    def _sandbox_for(self, exercise: ProgramKey) -> Sandbox:
        self._sandbox = self._sandbox or Sandbox(self._building.so_far(exercise), [exercise])
        return self._sandbox

    def _cases(self, spec: ProgramExercise) -> Iterator[tuple[RunCase, str, ProgramCase]]:
        """Each with its place in the spec, and what is written there."""
        at = self._building.origin(spec).at
        for index, group in enumerate(spec.groups):
            for number, written in enumerate(group.cases):
                case = RunCase(index, written.hidden, {}, [], run=run_of(written), matches=written.matches)
                yield case, at("groups", index, "cases", number), written
            place = at("groups", index, "generate")
            try:
                for run, hidden in drawn(self._building.reference, spec, index):
                    yield RunCase(index, hidden, {}, [], run=run), place, ProgramCase()
            except BadCase as problem:
                raise SpecError(f"{place}: {problem}") from None

    def _without_answers(self, spec: ProgramExercise, cases: list[RunCase]) -> ProgramKey:
        building = self._building
        if spec.limits.memory_mb > building.memory_mb:
            building.memory_mb = spec.limits.memory_mb
            self.close()
        folder = building.reference.folder
        case, spacing = "case" in spec.ignore, "spacing" in spec.ignore
        return ProgramKey(
            **building.basics(spec),
            groups=[GroupKey(group.name, group.points, group.per_case) for group in spec.groups],
            cases=cases,
            leniency=Leniency(case, spacing, spec.tolerance, spec.relative_tolerance, spec.pattern),
            judges_status="status" not in spec.ignore,
            writes=spec.writes,
            raises=spec.raises,
            seeded=spec.seeded,
            fakes={name: decode_source((folder / path).read_bytes()).text for name, path in spec.fakes.items()},
            seconds=spec.limits.seconds,
            room=MAX_OUTPUT + _room(cases),
        )


def _problem(
    exercise: ProgramKey, case: RunCase, written: ProgramCase, ran: Ran, again: Ran, building: Building
) -> str | None:
    """Why what the reference did cannot be this case's right answer."""
    printed = judged_text(plain_reading(ran))
    shown = as_yaml(clipped(printed.rstrip(), 200))
    if _largest(ran) > MAX_OUTPUT:
        return f"the reference prints or writes more than the limit of {MAX_OUTPUT:,} characters"
    if ran.failure and not is_an_ending(exercise, ran):
        return f"the reference fails: {explain.failure(exercise, ran.failure, building.packages)}"
    if case.matches and fault_beside(exercise, ran, ran, case.matches):
        return f"the reference prints {shown}, in which `matches` is not found"
    if fault_beside(exercise, again, ran, case.matches):
        advice = "If students must draw the very same random numbers, set `seeded: true`"
        return f"the reference does not do the same each time. {advice}"
    if written.expect is not None and first_difference(printed, as_text(written.expect), exercise.leniency):
        return f"this case expects {as_yaml(as_text(written.expect).rstrip())}, but the reference prints {shown}"
    if written.status not in (None, ran.status):
        return f"this case expects the exit status {written.status}, but the reference's is {ran.status}"
    is_judged = case.matches or ran.status or tokens(printed, exercise.leniency)
    if exercise.leniency.pattern and printed.strip() and not is_judged:
        return f"`pattern` finds nothing in what the reference prints, {shown}, so printing nothing would be right"
    return None


def is_an_ending(exercise: ProgramKey, ran: Ran) -> bool:
    """Whether a right program can end like this."""
    return ran.failure is None or ran.failure.type in exercise.raises or runs_out_of_input(ran)


def _largest(ran: Ran) -> int:
    printed = sum(len(piece.text) for piece in ran.pieces if piece.kind == "printed")
    return max([printed, *map(len, ran.files.values())])


def _room(cases: list[RunCase]) -> int:
    """Ample for any right program, yet small enough that a runaway one is stopped early."""

    def needed(case: RunCase) -> int:
        typed = len(case.run.stdin) + ROOM_PER_LINE * case.run.stdin.count("\n")
        return typed + 2 * (_largest(case.right) if case.right else 0)

    return SPARE_ROOM + max(map(needed, cases))


def _variants(whole: Reference, spec: ProgramExercise, exercise: ProgramKey, bench: ProgramBench) -> Iterator[Variant]:
    """Of the mistakes in its own file, and in each other that is asked for and that it imports."""
    asked = {each.file for each in whole.assignment.code_exercises}
    for file in filter(asked.__contains__, bench.files_behind(exercise)):
        reference = whole.about(file)
        trial = Trial(
            cases=exercise.cases,
            groups=exercise.groups,
            credit=spec.credit,
            wrong_outputs=partial(_wrong_outputs, reference, file, exercise, bench),
            cost=lambda: (CHILD_COST + RUN_COST * len(exercise.cases)) * max(1, exercise.seconds),
        )
        recipes = [edit for recipe in recipes_in(reference) if (edit := as_edit(reference, recipe))]
        yield from build_variants(reference, recipes, trial)


def _wrong_outputs(
    reference: Reference, file: str, exercise: ProgramKey, bench: ProgramBench, recipes: Sequence[Recipe]
) -> dict[int, Value] | None:
    """None if it hangs: a student's hang ends the group, so it could match nothing."""
    edited = {file: source_with(reference, recipes) or reference.source}
    seen = bench.run(exercise, [case.run for case in exercise.cases], edited, persist=False)
    if any(ran.failure and ran.failure.cause not in ("exception", "input", "huge") for ran in seen):
        return None
    return {index: output_of(exercise, seen[index], plain_reading(seen[index])) for index in faults_in(exercise, seen)}
