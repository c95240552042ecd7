"""Judges a program exercise from what its runs gave."""

import hashlib
from collections.abc import Iterable

from msgspec.structs import replace

from grader.diagnosis import mistakes
from grader.key.cases import points_earned
from grader.kinds.attempts import Attempt
from grader.kinds.groups import group_results
from grader.kinds.program import explain
from grader.kinds.program.compare import Fault, fault_in, is_still_asking
from grader.kinds.program.example import example_of
from grader.kinds.program.key import ProgramKey
from grader.kinds.program.observe import NOT_RUN
from grader.kinds.program.outputs import known_output, output_of
from grader.kinds.program.readings import judged_text
from grader.results import excerpts
from grader.results.model import ExerciseResult, Status, points, status_of
from grader.sandbox.wire import Ran
from grader.values.model import Value


def faults_in(exercise: ProgramKey, seen: list[Ran]) -> dict[int, Fault]:
    """By the index of each case that is wrong."""
    found = {index: fault_in(exercise, case, seen[index]) for index, case in enumerate(exercise.cases)}
    return {index: fault for index, fault in found.items() if fault}


def wrong_outputs(exercise: ProgramKey, seen: list[Ran], faults: dict[int, Fault]) -> dict[int, Value]:
    return {
        index: known_output(exercise, index, seen[index]) or output_of(exercise, seen[index], fault.got)
        for index, fault in faults.items()
    }


def judge(exercise: ProgramKey, attempt: Attempt, seen: list[Ran], faults: dict[int, Fault]) -> ExerciseResult:
    full = points(exercise.points)
    groups = group_results(exercise.cases, exercise.groups, faults)
    result = ExerciseResult(id=exercise.id, status="passed", score=full, max_score=full, groups=groups)
    if not faults:
        return result

    earned = sum(points_earned(exercise.cases, exercise.groups, faults).values())
    wrong = wrong_outputs(exercise, seen, faults)
    charged = _charged_already(exercise, attempt)
    found = mistakes.best(mistakes.matching(exercise, wrong), charged)
    carried = list(dict.fromkeys(charged[each] for each in found.mistakes if each in charged)) if found else []
    named = found and found.without(charged)
    if named and not named.mistakes:
        groups = [replace(group, passed=True) for group in groups]
        return replace(result, groups=groups, carried=carried, message=explain.CARRIED)

    score = max(earned, named.credit * exercise.points) if named else earned
    failed = [seen[index] for index, fault in faults.items() if not is_still_asking(seen[index], fault)]
    status = status_of(score, exercise.points, otherwise=_why_nothing(failed))
    result = replace(result, status=status, score=points(score), carried=carried, message=explain.ONLY_HIDDEN)
    visible = [index for index in faults if attempt.reveal or not exercise.cases[index].hidden]
    if visible:
        index = min(visible, key=lambda each: _plainness(exercise, seen, each))
        result = _with_example(result, exercise, attempt, index, seen[index], faults[index])
    if named:
        return replace(result, mistakes=named.mistakes, message=attempt.key.titles_of(named.mistakes))
    return replace(result, fingerprint=_fingerprint(exercise, wrong) if visible else "")


def judge_unshared(exercise: ProgramKey, attempt: Attempt, ran: Ran) -> ExerciseResult:
    """In a handout that lacks the one answer: a program that runs to its end is pending."""
    result = ExerciseResult(id=exercise.id, status="error", score=0, max_score=points(exercise.points))
    if ran.failure and ran.failure.type not in exercise.raises:
        message = explain.failure(exercise, ran.failure, attempt.key.packages)
        return _with_source(replace(result, message=message), attempt, ran)
    message = "It runs. Whether its output is right is checked when you hand it in."
    return replace(result, status="pending", pending=result.max_score, message=message)


def _charged_already(exercise: ProgramKey, attempt: Attempt) -> dict[str, str]:
    """The mistakes that are paid for in earlier exercises about the same code, each with that exercise's id."""
    same_code = [each.id for each in attempt.key.exercises if each.file in (exercise.file, *attempt.submission.modules)]
    results = [attempt.earlier[name] for name in same_code if name in attempt.earlier]
    return {mistake: result.id for result in results for mistake in result.mistakes}


def _with_example(
    result: ExerciseResult, exercise: ProgramKey, attempt: Attempt, index: int, ran: Ran, fault: Fault
) -> ExerciseResult:
    if not is_still_asking(ran, fault):
        result = _with_source(result, attempt, ran)
    message = explain.explain(exercise, exercise.cases[index], ran, fault, attempt.key.packages)
    if attempt.reveal or not exercise.has_one_answer:
        return replace(result, message=message, example=example_of(exercise, index, ran, fault))
    if fault.about != "failure":
        message = f"`{exercise.file}` runs, but does not do just what the exercise asks for."
    return replace(result, message=message, printed=judged_text(fault.got)[:1000])


def _with_source(result: ExerciseResult, attempt: Attempt, ran: Ran) -> ExerciseResult:
    if not (ran.failure and ran.failure.frames):
        return result
    source = excerpts.around(attempt.submission, ran.failure.frames[-1], 5)
    return replace(result, source=source, trace=excerpts.trace(attempt.submission, ran.failure))


def _plainness(exercise: ProgramKey, seen: list[Ran], index: int) -> tuple[bool, bool, int]:
    """Least for the smallest case that was run, a practice one if there is any."""
    case = exercise.cases[index]
    size = sum(map(len, [case.run.stdin, *case.run.argv, *case.run.files.values()]))
    return seen[index] == NOT_RUN, case.hidden, size


def _why_nothing(wrong: Iterable[Ran]) -> Status:
    causes = {ran.failure.cause for ran in wrong if ran.failure} - {"skipped"}
    if causes & {"timeout", "waiting"} and not causes & {"memory", "disk"}:
        return "timeout"
    return "error" if causes else "failed"


def _fingerprint(exercise: ProgramKey, wrong: dict[int, Value]) -> str:
    outputs = [(index, output) for index, output in wrong.items() if not exercise.cases[index].hidden]
    return hashlib.sha256(repr((exercise.id, outputs)).encode()).hexdigest()[:12]
