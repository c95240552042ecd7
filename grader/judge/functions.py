"""Judges a function exercise: its groups, a named mistake, and a fault carried from an earlier one."""

import hashlib
from collections.abc import Mapping

from msgspec.structs import replace

from grader.judge import explain, mistakes, source
from grader.judge.diagnose import diagnose
from grader.judge.example import example_of
from grader.judge.observation import NOT_RUN, Observation
from grader.judge.result import ExerciseResult, GroupResult, Status, points, status_of
from grader.key.model import FunctionKey, Key
from grader.sandbox.wire import PRINT_LIMIT, Outcome
from grader.submission.model import Submission
from grader.values.compare import among
from grader.values.model import Value
from grader.values.show import as_python


def judge_function(
    key: Key,
    task: FunctionKey,
    submission: Submission,
    seen: Observation,
    earlier: Mapping[str, ExerciseResult],
    reveal: bool = False,
) -> ExerciseResult:
    full = points(task.points)
    outcomes = seen.outcomes.get(task.id) or [NOT_RUN] * len(task.cases)
    wrong = wrong_outputs(task, outcomes)
    failed = {task.cases[index].group for index in wrong}
    groups = [GroupResult(g.name, points(g.points), i not in failed) for i, g in enumerate(task.groups)]
    shown = [index for index, case in enumerate(task.cases) if reveal or not case.hidden]
    printed = "".join(outcomes[index].printed for index in shown)[:PRINT_LIMIT]
    result = ExerciseResult(id=task.id, status="passed", score=full, max_score=full, groups=groups, printed=printed)
    if not wrong:
        return result

    earned = sum(group.points for i, group in enumerate(task.groups) if i not in failed)
    if absence := explain.absence(key, task, submission, seen):
        status, message, place = absence
        return replace(
            result,
            status=status_of(earned, task.points, otherwise=status),
            score=points(earned),
            message=message,
            source=place and source.around(submission, place),
        )

    faulty = faulty_among(earlier, task)
    forms = mistakes.matching(task, wrong)
    if carried := [used for used in faulty if {f.mistake for f in forms}.intersection(earlier[used].mistakes)]:
        groups = [replace(group, passed=True) for group in groups]
        return replace(result, groups=groups, carried=carried, message=explain.carried(task, carried, whole=True))

    named = mistakes.best(forms)
    score = max(earned, named.credit * task.points) if named else earned
    visible = [index for index in shown if index in wrong]
    index = min(visible, key=lambda i: _plainness(task, outcomes, i), default=None)
    failure = None if index is None else outcomes[index].failure
    if named:
        message = f"{key.hints[named.mistake].title.rstrip('.')}."
    elif index is None:
        message = explain.only_hidden([outcomes[i] for i in wrong])
    elif failure:
        message = explain.failure(key, task, failure, seen)
    else:
        message = diagnose(task, {i: outcomes[i] for i in shown}, index)
    return replace(
        result,
        status=status_of(score, task.points, otherwise=_why_nothing([outcomes[i] for i in wrong])),
        score=points(score),
        mistakes=[named.mistake] if named else [],
        message=message,
        fix_first=faulty,
        example=None if index is None else example_of(task, index, outcomes[index]),
        source=source.of_definition(submission, seen, task.functions, failure),
        trace=source.trace(submission, failure),
        fingerprint="" if named or not visible else _fingerprint(task, wrong),
    )


def faulty_among(earlier: Mapping[str, ExerciseResult], task: FunctionKey) -> list[str]:
    """The exercises that this one builds on and that were not passed."""
    builds_on = [used for used in earlier.values() if used.id in task.uses.values()]
    return [used.id for used in builds_on if used.status not in ("passed", "pending")]


def voided(task: FunctionKey) -> ExerciseResult:
    full = points(task.points)
    return ExerciseResult(id=task.id, status="passed", score=full, max_score=full, message=explain.VOID)


def wrong_outputs(task: FunctionKey, outcomes: list[Outcome]) -> dict[int, Value]:
    wrong = {}
    for index, (case, outcome) in enumerate(zip(task.cases, outcomes, strict=True)):
        got = outcome.output
        if not among(got, case.accepted, task.comparison):
            wrong[index] = got
    return wrong


def _plainness(task: FunctionKey, outcomes: list[Outcome], index: int) -> tuple[bool, bool, int]:
    """Least for the smallest case that was run, a practice one if there is any."""
    case = task.cases[index]
    return outcomes[index] == NOT_RUN, case.hidden, case.input_size


def _why_nothing(outcomes: list[Outcome]) -> Status:
    causes = {each.failure.cause for each in outcomes if each.failure} - {"shape", "changed", "skipped"}
    if causes & {"timeout", "waiting"} and not causes & {"memory", "disk"}:  # a flood may also run out of time
        return "timeout"
    return "error" if causes else "failed"


def _fingerprint(task: FunctionKey, wrong: dict[int, Value]) -> str:
    outputs = [(index, as_python(got, 4)) for index, got in wrong.items() if not task.cases[index].hidden]
    return hashlib.sha256(repr((task.id, outputs)).encode()).hexdigest()[:12]
