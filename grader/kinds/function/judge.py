"""Judges a function exercise: its groups, a named mistake, and a fault carried from an earlier one."""

import hashlib
from collections.abc import Collection, Mapping
from itertools import takewhile

from msgspec.structs import replace

from grader.diagnosis import mistakes
from grader.key.cases import points_earned
from grader.key.model import Key
from grader.kinds.function import explain, remarks
from grader.kinds.function.choice import case_to_show
from grader.kinds.function.diagnose import diagnose
from grader.kinds.function.example import example_of
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import NOT_RUN, Observation
from grader.kinds.groups import group_results
from grader.results import excerpts
from grader.results.model import ExerciseResult, Status, points, status_of
from grader.sandbox.wire import PRINT_LIMIT, Outcome, Place
from grader.submission.model import Submission
from grader.values.compare import among
from grader.values.model import Value
from grader.values.show import as_python


def judge_function(
    key: Key,
    exercise: FunctionKey,
    submission: Submission,
    seen: Observation,
    earlier: Mapping[str, ExerciseResult],
    reveal: bool = False,
    at_fault: Collection[int] | None = None,
) -> ExerciseResult:
    """`at_fault` has the cases from which the example must come, if only some show the exercise's own fault."""
    full = points(exercise.points)
    outcomes = seen.outcomes.get(exercise.id) or [NOT_RUN] * len(exercise.cases)
    wrong = wrong_outputs(exercise, outcomes)
    groups = group_results(exercise.cases, exercise.groups, wrong)
    shown = [index for index, case in enumerate(exercise.cases) if reveal or not case.hidden]
    printed = "".join(outcomes[index].printed for index in shown)[:PRINT_LIMIT]
    result = ExerciseResult(id=exercise.id, status="passed", score=full, max_score=full, groups=groups, printed=printed)
    if not wrong:
        return replace(result, message=remarks.reached(exercise, [outcomes[index] for index in shown]))

    earned = sum(points_earned(exercise.cases, exercise.groups, wrong).values())
    faulty = faulty_among(earlier, exercise)
    if absence := explain.absence(key, exercise, submission, seen):
        status, message, place = absence
        return replace(
            result,
            status=status_of(earned, exercise.points, otherwise=status),
            score=points(earned),
            message=message,
            source=place and excerpts.around(submission, place),
            fix_first=faulty if _raised_while_loading(seen, place) else [],
        )

    charged = {mistake for used in faulty for mistake in earlier[used].mistakes}
    attempted = [each for each in key.exercises if each.id in faulty and earlier[each.id].status != "missing"]
    refuted = {mistake for each in attempted for mistake in each.known_mistakes}
    variants = mistakes.matching(exercise, wrong)
    if any(variant.distance for variant in variants) and mistakes.is_one_output(exercise, wrong.values()):
        refuted |= mistakes_not_made(key, exercise, submission, earlier)
        if _is_mere_constant(exercise, submission, wrong):
            refuted |= {mistake for variant in variants for mistake in variant.mistakes}
    found = mistakes.best(mistakes.credible(exercise, variants, charged, refuted), charged)
    carried = [used for used in faulty if found and set(found.mistakes) & set(earlier[used].mistakes)]
    named = found and found.without(charged)
    if named and not named.mistakes:
        groups = [replace(group, passed=True) for group in groups]
        return replace(result, groups=groups, carried=carried, message=explain.carried(exercise, carried, whole=True))

    score = max(earned, named.credit * exercise.points) if named else earned
    visible = [index for index in shown if index in wrong]
    candidates = [index for index in visible if at_fault is None or index in at_fault]
    index = case_to_show(exercise, outcomes, candidates, named)
    failure = None if index is None else outcomes[index].failure
    source = excerpts.of_definition(submission, seen.loaded, exercise.functions, failure)
    # The status must fit the case shown.
    why_nothing: Status = "failed" if index is not None and not failure else _why_nothing([outcomes[i] for i in wrong])
    if named:
        message = key.titles_of(named.mistakes)
    elif index is None:
        message = explain.only_hidden([outcomes[i] for i in wrong])
    elif remark := remarks.remark_on(exercise, index, outcomes[index]):
        message = str(remark)
    elif failure:
        message = explain.failure(key, exercise, submission, seen, index)
    else:
        message = diagnose(exercise, {i: outcomes[i] for i in shown}, index, source)
    return replace(
        result,
        status=status_of(score, exercise.points, otherwise=why_nothing),
        score=points(score),
        mistakes=named.mistakes if named else [],
        message=message,
        carried=carried,
        fix_first=[used for used in faulty if used not in carried],
        example=None if index is None else example_of(exercise, index, outcomes[index]),
        source=source,
        trace=excerpts.trace(submission, failure),
        fingerprint="" if named or not visible else _fingerprint(exercise, wrong),
    )


def faulty_among(earlier: Mapping[str, ExerciseResult], exercise: FunctionKey) -> list[str]:
    """The exercises that this one builds on and that failed, or that passed with a fault which has shown since."""
    builds_on = [used for used in earlier.values() if used.id in exercise.uses.values()]
    failed = {used.id for used in builds_on if used.status not in ("passed", "pending")}
    passed = {used.id for used in builds_on if used.status == "passed"}
    missed: set[str] = set()
    for result in takewhile(lambda each: each.id != exercise.id, earlier.values()):
        causes = {*result.fix_first, *result.carried}
        if first_shown := (causes & passed) - missed:
            missed |= first_shown
            if causes <= failed | missed:  # its own code is right, as it passes with these lent
                failed.discard(result.id)
    return [used.id for used in builds_on if used.id in failed | missed]


def wrong_outputs(exercise: FunctionKey, outcomes: list[Outcome]) -> dict[int, Value]:
    wrong = {}
    for index, (case, outcome) in enumerate(zip(exercise.cases, outcomes, strict=True)):
        got = outcome.output
        if not among(got, case.accepted, exercise.comparison):
            wrong[index] = got
    return wrong


def mistakes_not_made(
    key: Key, exercise: FunctionKey, submission: Submission, earlier: Mapping[str, ExerciseResult]
) -> set[str]:
    """Those of the earlier functions that the student has right and calls here."""
    from grader.diagnosis.student_code import definitions_reached

    called = definitions_reached(submission, exercise.routine.names)
    owners = {owner for name, owner in exercise.uses.items() if name in called}
    right = {each.id for each in earlier.values() if each.status == "passed" and not each.carried}
    return {mistake for each in key.exercises if each.id in owners & right for mistake in each.known_mistakes}


def _is_mere_constant(exercise: FunctionKey, submission: Submission, wrong: Mapping[int, Value]) -> bool:
    """Code with a loop may be constant because it writes an earlier function anew, with its mistake."""
    from grader.diagnosis.student_code import has_a_loop

    if exercise.has_one_answer or not mistakes.is_constant(exercise, wrong):
        return False
    return not has_a_loop(submission, exercise.routine.names, apart_from=exercise.uses)


def _raised_while_loading(seen: Observation, place: Place | None) -> bool:
    """Then a variable or a figure may be absent only because an earlier one is wrong."""
    raising = [each for each in seen.loaded.skipped if each.failure.cause == "exception"]
    return any(place in (each.place, *each.failure.frames) for each in raising)


def _why_nothing(outcomes: list[Outcome]) -> Status:
    causes = {each.failure.cause for each in outcomes if each.failure} - {"shape", "changed", "skipped"}
    if causes & {"timeout", "waiting"} and not causes & {"memory", "disk"}:  # a flood may also run out of time
        return "timeout"
    return "error" if causes else "failed"


def _fingerprint(exercise: FunctionKey, wrong: dict[int, Value]) -> str:
    outputs = [(index, as_python(got, 4)) for index, got in wrong.items() if not exercise.cases[index].hidden]
    return hashlib.sha256(repr((exercise.id, outputs)).encode()).hexdigest()[:12]
