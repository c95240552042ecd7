"""Finds the ways in which an assignment would mark unfairly."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing

from msgspec import Struct

from grader.authoring.samples import check_samples, graded
from grader.harness.grading import Grader, Options
from grader.key.build import build_key
from grader.key.figures import figure_values, render_figure
from grader.key.model import Case, FunctionKey, Key, WrittenKey
from grader.key.reference import Reference
from grader.kinds.function.judge import wrong_outputs
from grader.kinds.function.verify.bench import Bench
from grader.kinds.function.verify.gaps import Gaps
from grader.kinds.written.build import model_answers
from grader.kinds.written.key import TextKey
from grader.results.findings import Finding
from grader.results.model import ExerciseResult
from grader.sandbox.wire import Outcome
from grader.spec.model import Assignment, FunctionExercise, Origin
from grader.submission.model import Files
from grader.submission.read import read_submission
from grader.values.compare import among
from grader.values.data import digest, native
from grader.values.model import Crash, Value
from grader.values.parts import number
from grader.values.show import as_python, clipped

TIME_SHARE = 0.25  # students' code is slower than the reference, and so may their machines be


class Review(Struct, frozen=True):
    findings: list[Finding]
    mutants: int


def verify(assignment: Assignment) -> Review:
    key = build_key(assignment)
    exercises = [exercise for exercise in key.exercises if isinstance(exercise, FunctionKey) and not exercise.void]
    with closing(Grader(key, Options(control=False))) as grader:
        found = [*_check_starter(assignment, grader), *check_samples(assignment.folder / "samples", grader)]
    again = {
        exercise.id: exercise.cases for exercise in build_key(assignment).exercises if isinstance(exercise, FunctionKey)
    }
    for exercise in exercises:
        found += _check_groups(exercise, assignment.origins[exercise.id])
        found += _check_draws(exercise, again[exercise.id], assignment.origins[exercise.id])
        found += _check_stand_ins(exercise, assignment.origin)
        found += _check_uses(exercise, assignment)
        found += _check_figure(key, exercise, assignment.origins[exercise.id])
    with Reference(assignment) as reference, ExitStack() as exits:
        slowest = {exercise.id: _slowest(reference, exercise) for exercise in exercises}
        bench = exits.enter_context(closing(Bench(key)))
        model = graded(bench, bench.submission(reference.source, model_answers(key)))
        failed = {result.id: result for result in model.exercises if _loses_points(key, result)}
        found += [_reference_fails(result, assignment.origins[name]) for name, result in failed.items()]
        for exercise in exercises:
            if exercise.uses and exercise.id not in failed:
                found += _check_lending(
                    exercise, bench.with_lent(reference.source, exercise), assignment.origins[exercise.id]
                )
            found += _check_time(exercise, slowest[exercise.id], assignment.origins[exercise.id])
        gaps = Gaps(key, reference, bench, exercises, slowest)
        gaps.try_mistakes()
        gaps.try_mutants(failed)
    return Review(found + gaps.findings, gaps.mutants_tried)


def _loses_points(key: Key, result: ExerciseResult) -> bool:
    parts = [
        part
        for exercise in key.exercises
        if exercise.id == result.id and isinstance(exercise, WrittenKey)
        for part in exercise.parts
    ]
    by_hand = sum(part.points for part in parts if isinstance(part, TextKey))
    return (result.score or 0) + by_hand < result.max_score - 0.005


def _reference_fails(result: ExerciseResult, origin: Origin) -> Finding:
    details = [result.message, *(f"{part.name}: {part.message}" for part in result.parts if part.message)]
    score = f"{result.score:g} of {result.max_score:g}"
    message = f"Handed in as a submission, the reference gets {score} in `{result.id}`."
    return Finding(origin.at(), message, list(filter(None, details)))


def _check_starter(assignment: Assignment, grader: Grader) -> Iterator[Finding]:
    key = grader.key
    files = Files({name: text.encode() for name, text in key.starter.items()})
    result = graded(grader, read_submission("starter", files, key))
    for exercise_key, exercise in zip(key.exercises, result.exercises, strict=True):
        if not exercise_key.void and (exercise.score or exercise.pending):
            earned = [f"it passes the group `{group.name}`" for group in exercise.groups if group.passed]
            earned += [f"the mistake `{name}` keeps credit; set `credit: {{{name}: 0}}`" for name in exercise.mistakes]
            earned += [f"it answers `{part.name}`" for part in exercise.parts if part.score or part.status == "pending"]
            points = (exercise.score or 0) + exercise.pending
            message = (
                f"The untouched starter stands to get {points:g} of {exercise.max_score:g} in `{exercise_key.id}`."
            )
            yield Finding(assignment.origins[exercise_key.id].at(), message, earned)


def _check_groups(exercise: FunctionKey, origin: Origin) -> Iterator[Finding]:
    if exercise.has_one_answer:  # with no input, a constant is just what is asked for
        return
    practice = {digest(case.inputs) for case in exercise.cases if not case.hidden}
    for index, group in enumerate(exercise.groups):
        cases = [case for case in exercise.cases if case.group == index]
        where, name = origin.at("groups", index), f"The group `{group.name}` of `{exercise.id}`"
        if not group.points:
            continue
        for constant in _constants(cases):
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


def _check_stand_ins(exercise: FunctionKey, origin: Origin) -> Iterator[Finding]:
    for form in exercise.forms:
        outputs = list(form.wrong.values())
        crash = outputs[0].exception if isinstance(outputs[0], Crash) else None
        if crash and outputs == outputs[:1] * len(exercise.cases):
            yield Finding(
                origin.at("mistakes"),
                f"A stand-in of `{form.mistake}` raises {crash} on every case of `{exercise.id}`, "
                "so any code that does the same is given that name. Check the stand-in.",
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
