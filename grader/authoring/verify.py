"""Finds the ways in which an assignment would mark unfairly."""

import time
from collections.abc import Iterator
from contextlib import closing

from msgspec import Struct

from grader.authoring.bench import Bench
from grader.authoring.findings import Finding
from grader.authoring.gaps import Gaps
from grader.authoring.samples import check_samples, graded
from grader.harness.grading import Grader, Options
from grader.judge.result import ExerciseResult
from grader.key.build import build_key
from grader.key.compare import number, same
from grader.key.model import Case, FunctionKey, Key, WrittenKey
from grader.key.part_model import TextKey
from grader.key.parts import model_answers
from grader.key.reference import Reference
from grader.key.show import as_python, clipped
from grader.sandbox.wire import Plain
from grader.spec.model import Assignment, Origin
from grader.submission.model import Files
from grader.submission.read import read_submission

TIME_SHARE = 0.25  # students' code is slower than the reference, and so may their machines be


class Review(Struct, frozen=True):
    findings: list[Finding]
    mutants: int


def verify(assignment: Assignment) -> Review:
    key = build_key(assignment)
    tasks = [task for task in key.exercises if isinstance(task, FunctionKey) and not task.void]
    with closing(Grader(key, Options())) as grader:
        found = [*_check_starter(assignment, grader), *check_samples(assignment.folder / "samples", grader)]
    for task in tasks:
        found += _check_groups(task, assignment.origins[task.id])
    with Reference(assignment) as reference, closing(Bench(key, reference)) as bench:
        model = graded(bench, bench.submission(reference.source, model_answers(key)))
        failed = {result.id: result for result in model.exercises if _loses_points(key, result)}
        found += [_reference_fails(result, assignment.origins[name]) for name, result in failed.items()]
        slowest = {task.id: _slowest(reference, task) for task in tasks}
        for task in tasks:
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
    result = graded(grader, read_submission("starter", files, key.function_names, key.starter))
    for task, exercise in zip(key.exercises, result.exercises, strict=True):
        if not task.void and (exercise.score or exercise.pending):
            earned = [f"it passes the group `{group.name}`" for group in exercise.groups if group.passed]
            earned += [f"the mistake `{name}` keeps credit; set `credit: {{{name}: 0}}`" for name in exercise.mistakes]
            earned += [f"it answers `{part.name}`" for part in exercise.parts if part.score or part.status == "pending"]
            points = (exercise.score or 0) + exercise.pending
            message = f"The untouched starter stands to get {points:g} of {exercise.max_score:g} in `{task.id}`."
            yield Finding(assignment.origins[task.id].at(), message, earned)


def _check_groups(task: FunctionKey, origin: Origin) -> Iterator[Finding]:
    if not task.cases[0].inputs:  # with no input, a constant is just what is asked for
        return
    practice = {repr(case.inputs) for case in task.cases if not case.hidden}
    for index, group in enumerate(task.groups):
        cases = [case for case in task.cases if case.group == index]
        where, name = origin.at("groups", index), f"The group `{group.name}` of `{task.id}`"
        if not group.points:
            continue
        for constant in _constants(cases):
            if all(any(same(constant, right, task.comparison) for right in case.accepted) for case in cases):
                answer = clipped(as_python(constant, 6), 100)
                yield Finding(where, f"{name} is passed by the constant {answer}. Add a case with another answer.")
                break
        if all(repr(case.inputs) in practice for case in cases):
            advice = "so a lookup table of the practice cases passes it. `generate` makes hidden ones."
            yield Finding(where, f"{name} has no hidden case of its own, {advice}", weight="note")


def _constants(cases: list[Case]) -> Iterator[Plain]:
    """The answers worth trying on every case."""
    for case in cases[:20]:
        yield from case.accepted
    numbers = [number(case.accepted[0]) for case in cases]
    if all(isinstance(each, int | float) and abs(each) < 1e300 for each in numbers):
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
