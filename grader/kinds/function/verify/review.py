"""The checks that `grader verify` makes of function exercises."""

import time
from collections.abc import Iterator
from contextlib import closing

from grader.key.cases import Case
from grader.key.figures import render_figure
from grader.key.model import Key
from grader.key.reference import Reference
from grader.kinds.base import Verifying
from grader.kinds.function.figures import figure_values
from grader.kinds.function.judge import wrong_outputs
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.spec import FunctionExercise
from grader.kinds.function.verify.bench import FunctionBench
from grader.kinds.function.verify.gaps import Gaps
from grader.results.findings import Finding, Review
from grader.sandbox.wire import Outcome
from grader.spec.model import Assignment, Origin
from grader.values.compare import among
from grader.values.data import digest, native
from grader.values.model import Crash, Value
from grader.values.parts import number
from grader.values.show import as_python, clipped

TIME_SHARE = 0.25  # students' code is slower than the reference, and so may their machines be


def review(exercises: list[FunctionKey], verifying: Verifying) -> Review:
    with closing(FunctionBench(verifying.key, verifying.sandbox)) as bench:
        return _review(exercises, verifying, bench)


def _review(exercises: list[FunctionKey], verifying: Verifying, bench: FunctionBench) -> Review:
    key, reference = verifying.key, verifying.reference
    assignment = reference.assignment
    drawn_again = {each.id: each.cases for each in verifying.rebuilt.exercises if isinstance(each, FunctionKey)}
    slowest = {exercise.id: _slowest(reference.about(exercise.file), exercise) for exercise in exercises}
    found: list[Finding] = []
    for exercise in exercises:
        origin = assignment.origins[exercise.id]
        found += _check_groups(exercise, origin)
        found += _check_draws(exercise, drawn_again[exercise.id], origin)
        found += _check_variants(exercise, assignment.origin)
        found += _check_uses(exercise, assignment)
        found += _check_figure(key, exercise, origin)
        if exercise.uses and exercise.id not in verifying.failed:
            source = reference.about(exercise.file).source
            found += _check_lending(exercise, bench.with_lent(source, exercise), origin)
        found += _check_time(exercise, slowest[exercise.id], origin)
    gaps = Gaps(key, reference, bench, exercises, slowest)
    gaps.try_mistakes()
    gaps.try_mutants(verifying.failed)
    return Review(found + gaps.findings, gaps.mutants_tried)


def _check_groups(exercise: FunctionKey, origin: Origin) -> Iterator[Finding]:
    if exercise.has_one_answer:  # with no input, a constant is just what is asked for
        return
    practice = {digest(case.inputs) for case in exercise.cases if not case.hidden}
    for index, group in enumerate(exercise.groups):
        cases = [case for case in exercise.cases if case.group == index]
        where, name = origin.at("groups", index), f"The group `{group.name}` of `{exercise.id}`"
        if not group.points:
            continue
        for constant in () if exercise.routine.check else _constants(cases):
            if all(among(constant, case.accepted, exercise.comparison) for case in cases):
                answer = clipped(as_python(constant, 6), 100)
                yield Finding(where, f"{name} is passed by the constant {answer}. Add a case with another answer.")
                break
        if all(digest(case.inputs) in practice for case in cases):
            advice = "so a lookup table of the practice cases passes it. `generate` makes hidden ones."
            yield Finding(where, f"{name} has no hidden case of its own, {advice}", weight="note")


def _check_draws(exercise: FunctionKey, again: list[Case], origin: Origin) -> Iterator[Finding]:
    changed = {
        one.group
        for one, other in zip(exercise.cases, again, strict=True)
        if digest(one.inputs) != digest(other.inputs)
    }
    for index in sorted(changed):
        yield Finding(
            origin.at("groups", index, "generate"),
            "This generator makes other cases each time, so a regrade could change a score. "
            "Draw from the `rng` that it is given.",
        )


def _check_variants(exercise: FunctionKey, origin: Origin) -> Iterator[Finding]:
    for variant in exercise.variants:
        outputs = list(variant.wrong.values())
        crash = outputs[0].exception if isinstance(outputs[0], Crash) else None
        if crash and outputs == outputs[:1] * len(exercise.cases):
            yield Finding(
                origin.at("mistakes"),
                f"A variant of `{variant.mistakes[0]}` raises {crash} on every case of `{exercise.id}`, "
                "so any code that does the same is given that name. Check its `change` or stand-in.",
                weight="finding" if crash in ("NameError", "ModuleNotFoundError") else "note",
            )


def _check_figure(key: Key, exercise: FunctionKey, origin: Origin) -> Iterator[Finding]:
    """A report leaves out a figure that fails, so one that cannot be drawn at all would never be missed."""
    if exercise.figure is None:
        return
    for case in exercise.cases:
        values = {name: native(value) for name, value in figure_values(case).items()}
        for got in (None, values["expected"]):
            try:
                render_figure(key.templates, exercise.figure, {**values, "got": got})
                return
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
    yield Finding(origin.at("figure"), f"No report can show `{exercise.figure}`: it fails on every case, with {cause}")


def _check_uses(exercise: FunctionKey, assignment: Assignment) -> Iterator[Finding]:
    spec = next(e for e in assignment.exercises if e.id == exercise.id and isinstance(e, FunctionExercise))
    for name in spec.uses:
        if name not in exercise.uses:
            message = f"A fault in `{name}` is charged again in `{exercise.id}`: to lend it would give the answer away."
            yield Finding(assignment.origins[exercise.id].at("uses"), message, weight="note")


def _check_lending(exercise: FunctionKey, outcomes: list[Outcome], origin: Origin) -> Iterator[Finding]:
    if wrong_outputs(exercise, outcomes):
        yield Finding(
            origin.at("uses"),
            f"`{exercise.id}` fails when the functions that it uses are lent, so an unnamed fault in them is charged "
            "again here. Lent functions have their own copy of the reference's classes and variables.",
            weight="note",
        )


def _constants(cases: list[Case]) -> Iterator[Value]:
    """The answers worth trying on every case."""
    for case in cases[:20]:
        yield from case.accepted
    found = [number(case.accepted[0]) for case in cases]
    numbers = [each for each in found if isinstance(each, int | float) and abs(each) < 1e300]
    if len(numbers) == len(cases):
        yield (min(numbers) + max(numbers)) / 2  # the tolerance reaches both ways


def _slowest(reference: Reference, exercise: FunctionKey) -> float:
    def seconds(case: Case) -> float:
        start = time.thread_time()
        reference.run(exercise.routine, case.inputs)
        return time.thread_time() - start

    return max(min(seconds(case), seconds(case)) for case in exercise.cases)


def _check_time(exercise: FunctionKey, slowest: float, origin: Origin) -> Iterator[Finding]:
    if slowest > TIME_SHARE * exercise.routine.seconds:
        yield Finding(
            origin.at("limits", "seconds"),
            f"In `{exercise.id}` the reference needs {slowest:.2f} s of the {exercise.routine.seconds:g} s allowed, "
            "so a right but slower answer would run out of time. "
            "Use smaller inputs, or raise `limits.seconds`.",
        )
