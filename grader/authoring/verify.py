"""Finds the ways in which an assignment would mark unfairly."""

from collections.abc import Callable, Iterator
from contextlib import closing

from msgspec.structs import replace

from grader.assignments import build_key, read_submission
from grader.authoring.samples import check_samples, graded
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.key.model import Key
from grader.key.reference import Reference
from grader.kinds import by_kind
from grader.kinds.base import Verifying
from grader.results.findings import Finding, Review
from grader.results.model import ExerciseResult
from grader.spec.model import Assignment, Origin
from grader.submission.model import Files


def verify(assignment: Assignment, begin: Callable[[str], object] = lambda _: None) -> Review:
    """The checks that hold for any exercise, then each kind's own. `begin` is told of each step."""
    begin("Building the key")
    key = build_key(assignment)
    with closing(Grader(key, Options(control=False))) as grader:
        grader.warm_up()
        rebuilt = _with_cases_drawn_again(assignment, key)
        begin("Grading the starter, the samples and the reference")
        found = [*_check_starter(assignment, grader), *check_samples(assignment.folder / "samples", grader)]
        failed = _lost_by_reference(grader)
        found += [_reference_fails(result, assignment.origins[name]) for name, result in failed.items()]
        if not any(exercise.needs for exercise in key.exercises):
            found += _check_mistakes_show(assignment, key)
        with Reference(assignment) as reference:
            verifying = Verifying(
                key=key, rebuilt=rebuilt, reference=reference, sandbox=grader.sandbox, failed=set(failed)
            )
            reviews = []
            for kind, exercises in by_kind(key.exercises):
                begin(f"Looking for gaps in the {exercises[0].kind} exercises")
                reviews.append(kind.verify(exercises, verifying))
    found += [finding for review in reviews for finding in review.findings]
    return Review(found, sum(review.mutants for review in reviews))


def _with_cases_drawn_again(assignment: Assignment, key: Key) -> Key:
    """Most of a build goes on the mistakes, which play no part in the cases."""
    if not assignment.code_exercises:
        return key
    settings = replace(assignment.settings, mistakes=[])
    return build_key(replace(assignment, settings=settings, exercises=list(assignment.code_exercises)))


def _lost_by_reference(grader: Grader) -> dict[str, ExerciseResult]:
    """Its results, as a submission, wherever it misses points that need no person."""
    key = grader.key
    assert key.reference
    answers = "".join(kind.model_answers(exercises) for kind, exercises in by_kind(key.exercises))
    results = graded(grader, replace(key.reference, answers=answers)).exercises
    lost = {}
    for exercise, result in zip(key.exercises, results, strict=True):
        by_hand = sum(part.points for part in exercise.markable_parts if part.by_hand)
        if (result.score or 0) + by_hand < result.max_score - 0.005:
            lost[exercise.id] = result
    return lost


def _check_mistakes_show(assignment: Assignment, key: Key) -> Iterator[Finding]:
    """Where code is run, its kind also searches for an input that would show a mistake."""
    shown = {mistake for exercise in key.exercises for mistake in exercise.known_mistakes}
    for index, mistake in enumerate(assignment.settings.mistakes):
        if mistake.id not in shown:
            message = f"The mistake `{mistake.id}` changes no answer. Check its stand-in."
            yield Finding(assignment.origin.at("mistakes", index), message)


def _reference_fails(result: ExerciseResult, origin: Origin) -> Finding:
    details = [result.message, *(f"{part.name}: {part.message}" for part in result.parts if part.message)]
    score = f"{result.score:g} of {result.max_score:g}"
    message = f"Handed in as a submission, the reference gets {score} in `{result.id}`."
    return Finding(origin.at(), message, list(filter(None, details)))


def _check_starter(assignment: Assignment, grader: Grader) -> Iterator[Finding]:
    key = grader.key
    files = Files({name: text.encode() for name, text in key.starter.items()})
    results = graded(grader, read_submission("starter", files, key)).exercises
    for exercise, result in zip(key.exercises, results, strict=True):
        points = (result.score or 0) + result.pending
        if points and not exercise.void:
            earned = [f"it passes the group `{group.name}`" for group in result.groups if group.passed]
            earned += [f"the mistake `{name}` keeps credit; set `credit: {{{name}: 0}}`" for name in result.mistakes]
            earned += [f"it answers `{part.name}`" for part in result.parts if part.score or part.status == "pending"]
            message = f"The untouched starter stands to get {points:g} of {result.max_score:g} in `{exercise.id}`."
            yield Finding(assignment.origins[exercise.id].at(), message, earned)
