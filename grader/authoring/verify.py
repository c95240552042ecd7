"""Finds the ways in which an assignment would mark unfairly."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing

from msgspec import Struct

from grader.authoring.bench import Bench
from grader.authoring.findings import Finding
from grader.authoring.gaps import Gaps
from grader.authoring.samples import check_samples, graded
from grader.harness.grading import Grader, Options
from grader.judge.functions import wrong_outputs
from grader.judge.result import ExerciseResult
from grader.key.build import build_key
from grader.key.figures import figure_values, render_figure
from grader.key.model import Case, FunctionKey, Key, WrittenKey
from grader.key.part_model import TextKey
from grader.key.parts import model_answers
from grader.key.reference import Reference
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
    tasks = [task for task in key.exercises if isinstance(task, FunctionKey) and not task.void]
    with closing(Grader(key, Options(control=False))) as grader:
        found = [*_check_starter(assignment, grader), *check_samples(assignment.folder / "samples", grader)]
    again = {task.id: task.cases for task in build_key(assignment).exercises if isinstance(task, FunctionKey)}
    for task in tasks:
        found += _check_groups(task, assignment.origins[task.id])
        found += _check_draws(task, again[task.id], assignment.origins[task.id])
        found += _check_stand_ins(task, assignment.origin)
        found += _check_uses(task, assignment)
        found += _check_figure(key, task, assignment.origins[task.id])
    with Reference(assignment) as reference, ExitStack() as exits:
        slowest = {task.id: _slowest(reference, task) for task in tasks}
        bench = exits.enter_context(closing(Bench(key)))
        model = graded(bench, bench.submission(reference.source, model_answers(key)))
        failed = {result.id: result for result in model.exercises if _loses_points(key, result)}
        found += [_reference_fails(result, assignment.origins[name]) for name, result in failed.items()]
        for task in tasks:
            if task.uses and task.id not in failed:
                found += _check_lending(task, bench.with_lent(reference.source, task), assignment.origins[task.id])
            found += _check_time(task, slowest[task.id], assignment.origins[task.id])
        gaps = Gaps(key, reference, bench, tasks, slowest)
        gaps.try_mistakes()
        gaps.try_mutants(failed)
    return Review(found + gaps.findings, gaps.mutants_tried)


def _loses_points(key: Key, result: ExerciseResult) -> bool:
    parts = [
        part for task in key.exercises if task.id == result.id and isinstance(task, WrittenKey) for part in task.parts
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
    for task, exercise in zip(key.exercises, result.exercises, strict=True):
        if not task.void and (exercise.score or exercise.pending):
            earned = [f"it passes the group `{group.name}`" for group in exercise.groups if group.passed]
            earned += [f"the mistake `{name}` keeps credit; set `credit: {{{name}: 0}}`" for name in exercise.mistakes]
            earned += [f"it answers `{part.name}`" for part in exercise.parts if part.score or part.status == "pending"]
            points = (exercise.score or 0) + exercise.pending
            message = f"The untouched starter stands to get {points:g} of {exercise.max_score:g} in `{task.id}`."
            yield Finding(assignment.origins[task.id].at(), message, earned)


def _check_groups(task: FunctionKey, origin: Origin) -> Iterator[Finding]:
    if task.has_one_answer:  # with no input, a constant is just what is asked for
        return
    practice = {digest(case.inputs) for case in task.cases if not case.hidden}
    for index, group in enumerate(task.groups):
        cases = [case for case in task.cases if case.group == index]
        where, name = origin.at("groups", index), f"The group `{group.name}` of `{task.id}`"
        if not group.points:
            continue
        for constant in _constants(cases):
            if all(among(constant, case.accepted, task.comparison) for case in cases):
                answer = clipped(as_python(constant, 6), 100)
                yield Finding(where, f"{name} is passed by the constant {answer}. Add a case with another answer.")
                break
        if all(digest(case.inputs) in practice for case in cases):
            advice = "so a lookup table of the practice cases passes it. `generate` makes hidden ones."
            yield Finding(where, f"{name} has no hidden case of its own, {advice}", weight="note")


def _check_draws(task: FunctionKey, again: list[Case], origin: Origin) -> Iterator[Finding]:
    changed = {
        one.group for one, other in zip(task.cases, again, strict=True) if digest(one.inputs) != digest(other.inputs)
    }
    for index in sorted(changed):
        yield Finding(
            origin.at("groups", index, "generate"),
            "This generator makes other cases each time, so a regrade could change a score. "
            "Draw from the `rng` that it is given.",
        )


def _check_stand_ins(task: FunctionKey, origin: Origin) -> Iterator[Finding]:
    for form in task.forms:
        outputs = list(form.wrong.values())
        crash = outputs[0].exception if isinstance(outputs[0], Crash) else None
        if crash and outputs == outputs[:1] * len(task.cases):
            yield Finding(
                origin.at("mistakes"),
                f"A stand-in of `{form.mistake}` raises {crash} on every case of `{task.id}`, "
                "so any code that does the same is given that name. Check the stand-in.",
                weight="finding" if crash in ("NameError", "ModuleNotFoundError") else "note",
            )


def _check_figure(key: Key, task: FunctionKey, origin: Origin) -> Iterator[Finding]:
    """A report leaves out a figure that fails, so one that cannot be drawn at all would never be missed."""
    if task.figure is None:
        return
    for case in task.cases:
        values = {name: native(value) for name, value in figure_values(case).items()}
        for got in (None, values["expected"]):
            try:
                render_figure(key.templates, task.figure, {**values, "got": got})
                return
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
    yield Finding(origin.at("figure"), f"No report can show `{task.figure}`: it fails on every case, with {cause}")


def _check_uses(task: FunctionKey, assignment: Assignment) -> Iterator[Finding]:
    spec = next(e for e in assignment.exercises if e.id == task.id and isinstance(e, FunctionExercise))
    for name in spec.uses:
        if name not in task.uses:
            message = f"A fault in `{name}` is charged again in `{task.id}`: to lend it would give the answer away."
            yield Finding(assignment.origins[task.id].at("uses"), message, weight="note")


def _check_lending(task: FunctionKey, outcomes: list[Outcome], origin: Origin) -> Iterator[Finding]:
    if wrong_outputs(task, outcomes):
        yield Finding(
            origin.at("uses"),
            f"`{task.id}` fails when the functions that it uses are lent, so an unnamed fault in them is charged "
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


def _slowest(reference: Reference, task: FunctionKey) -> float:
    def seconds(case: Case) -> float:
        start = time.thread_time()
        reference.run(task.routine, case.inputs)
        return time.thread_time() - start

    return max(min(seconds(case), seconds(case)) for case in task.cases)


def _check_time(task: FunctionKey, slowest: float, origin: Origin) -> Iterator[Finding]:
    if slowest > TIME_SHARE * task.routine.seconds:
        yield Finding(
            origin.at("limits", "seconds"),
            f"In `{task.id}` the reference needs {slowest:.2f} s of the {task.routine.seconds:g} s allowed, "
            "so a right but slower answer would run out of time. "
            "Use smaller inputs, or raise `limits.seconds`.",
        )
