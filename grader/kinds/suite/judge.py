"""From the outcomes of a suite's tests to the exercise's result. A hidden test gives its verdict and no more."""

import hashlib
from collections.abc import Mapping
from itertools import count

from msgspec.structs import replace

from grader.diagnosis import mistakes
from grader.kinds.attempts import Attempt
from grader.kinds.suite import explain
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Problem, SuiteOutcome, SuiteRun
from grader.kinds.suite.sandboxed import Sandboxed
from grader.results import excerpts
from grader.results.failures import what_happened
from grader.results.model import ExerciseResult, GroupResult, Status, TestDetail, points, status_of
from grader.sandbox.wire import Failure, Loaded
from grader.spelling import near
from grader.submission import outline
from grader.values.model import Crash, NoAnswer, Value

MAX_EXPLAINED = 30  # failing tests; the rest get their verdict
MAX_PRINTED = 500  # characters, for each
ONLY_HIDDEN = "Hidden tests fail. Check that your code is right in general, not just on the tests that you have."
ALL_HIDDEN = "All of this exercise's points come from hidden tests, which only your instructor runs."
CARRIED = "A mistake from an earlier exercise shows here too, and is not charged again."
_SKIPPED = Problem(Failure("exception", "Skipped", "it could not be run with this code"), from_test=True)


def judge_absent(exercise: SuiteKey, attempt: Attempt) -> ExerciseResult:
    submission = attempt.submission
    outcomes = [SuiteOutcome(test, "failed") for test in exercise.plan.tests]
    return ExerciseResult(
        id=exercise.id,
        status="error" if submission.problem else "missing",
        score=0,
        max_score=points(exercise.points),
        message=submission.problem or submission.no_code,
        groups=_groups(exercise, outcomes, attempt, explained=[]),
    )


def judge(
    exercise: SuiteKey, run: SuiteRun, attempt: Attempt, code: Sandboxed, earlier: Mapping[str, ExerciseResult]
) -> ExerciseResult:
    outcomes = list(run.outcomes.values())
    failed = [outcome for outcome in outcomes if outcome.verdict != "passed"]
    shown = [outcome for outcome in failed if attempt.reveal or not outcome.test.hidden]
    earned = sum(exercise.worth[outcome.test.id] * _share(outcome) for outcome in outcomes)
    pending = 0 if any(exercise.worth.values()) else points(exercise.points)
    full = points(exercise.points)
    result = ExerciseResult(
        id=exercise.id,
        status=status_of(points(earned), full, pending, _why_nothing(shown) if failed else "passed"),
        score=points(earned),
        max_score=full,
        pending=pending,
        message=_summary(outcomes, failed, shown) or (ALL_HIDDEN if pending else ""),
        groups=_groups(exercise, outcomes, attempt, [] if code.not_loaded else shown[:MAX_EXPLAINED]),
    )
    if not failed:
        return result
    if code.not_loaded:
        what, advice = what_happened(code.not_loaded, attempt.key.packages)
        return replace(result, message=f"Your file {what} while it was loading. {advice}".strip())
    unwritten = _unwritten(exercise, attempt, code.loaded)
    if unwritten and not result.score and exercise.asks_for.keys() <= {*unwritten, *_as_given(exercise, attempt)}:
        result = replace(result, status="error" if _is_broken(exercise, code.loaded) else "missing")
    if not unwritten and (named := _with_known_mistakes(result, exercise, run, attempt, earlier)):
        return named
    from grader.diagnosis.student_code import blanks_called

    message = " ".join([result.message, *list(unwritten.values())[:3]])
    signs = [(outcome.test.id, _sign(outcome)) for outcome in shown]
    fix_first = blanks_called(attempt.key, earlier, attempt.submission, exercise.asks_for)
    fingerprint = _hash((exercise.id, signs)) if signs else ""
    return replace(result, message=message, fix_first=fix_first, fingerprint=fingerprint)


def wrong_outputs(run: SuiteRun) -> dict[int, Value]:
    """How each test failed, by its index in the plan."""
    return {index: _sign(each) for index, each in enumerate(run.outcomes.values()) if each.verdict != "passed"}


def _sign(outcome: SuiteOutcome) -> Value:
    """Equal for two submissions that fail the test in the same way."""
    problem = outcome.problem or _SKIPPED
    if problem.from_test:
        return _hash((problem.failure.type, problem.line, problem.call, problem.compared))
    return Crash(problem.failure.type) if problem.failure.cause == "exception" else NoAnswer(problem.failure.cause)


def _hash(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _with_known_mistakes(
    result: ExerciseResult, exercise: SuiteKey, run: SuiteRun, attempt: Attempt, earlier: Mapping[str, ExerciseResult]
) -> ExerciseResult | None:
    """One that lies in a function that an earlier exercise tests, and that was charged there, is not charged again."""
    variants = mistakes.matching(exercise, wrong_outputs(run)) if exercise.variants else []
    lie_earlier = {each.mistakes[0] for each in exercise.variants if each.distance and len(each.shares) == 1}
    charged = {name for each in earlier.values() for name in each.mistakes} & lie_earlier
    found = mistakes.best(variants, charged)
    if found is None:
        return None
    own = found.without(charged)
    carried = [each.id for each in earlier.values() if charged.intersection(each.mistakes, found.mistakes)]
    titles = [attempt.key.titles_of(own.mistakes)] if own.mistakes else []
    score = points(max(result.score or 0, own.credit * exercise.points))
    return replace(
        result,
        status=status_of(score, result.max_score, result.pending, result.status),
        score=score,
        mistakes=own.mistakes,
        carried=carried,
        message=" ".join([*titles, result.message, *([CARRIED] if carried else [])]),
    )


def _share(outcome: SuiteOutcome) -> float:
    """A `@partial_credit` test gives its own score, whatever its verdict."""
    if outcome.score is not None and outcome.test.weight:
        return min(1.0, max(0.0, outcome.score / outcome.test.weight))
    return float(outcome.verdict == "passed")


def _groups(
    exercise: SuiteKey, outcomes: list[SuiteOutcome], attempt: Attempt, explained: list[SuiteOutcome]
) -> list[GroupResult]:
    groups, hidden_numbers = [], count(1)
    has_one_file = len({outcome.test.file for outcome in outcomes}) == 1
    for outcome in outcomes:
        test = outcome.test
        name, detail = test.name if has_one_file else test.id, TestDetail(description=test.description)
        if test.hidden and not attempt.reveal:  # even its name may hold its inputs
            name, detail = f"Hidden test {next(hidden_numbers)}", TestDetail()
        elif any(outcome is each for each in explained):
            detail = _detail(outcome, attempt)
        worth, share = exercise.worth[test.id], _share(outcome)
        group = GroupResult(name, points(worth), outcome.verdict == "passed" and share == 1, test=detail)
        groups.append(replace(group, earned=points(worth * share)) if share and not group.passed else group)
    return groups


def _detail(outcome: SuiteOutcome, attempt: Attempt) -> TestDetail:
    problem = outcome.problem or _SKIPPED
    return TestDetail(
        description=outcome.test.description,
        message=explain.for_student(problem, attempt.key.packages),
        statement=problem.line,
        trace=excerpts.trace(attempt.submission, problem.failure),
        printed=problem.printed[:MAX_PRINTED],
    )


def _summary(outcomes: list[SuiteOutcome], failed: list[SuiteOutcome], shown: list[SuiteOutcome]) -> str:
    if not failed:
        return "Some tests give only part of their points." if any(_share(each) < 1 for each in outcomes) else ""
    if not shown:
        return ONLY_HIDDEN
    if len(outcomes) == 1:
        return "The test fails."
    return f"{len(failed)} of {len(outcomes)} tests {'fails' if len(failed) == 1 else 'fail'}."


def _why_nothing(shown: list[SuiteOutcome]) -> Status:
    causes = {each.problem.failure.cause for each in shown if each.problem and not each.problem.from_test}
    if causes & {"timeout", "waiting"}:
        return "timeout"
    return "error" if causes else "failed"


def _is_broken(exercise: SuiteKey, loaded: Loaded) -> bool:
    return any(name in exercise.asks_for for skipped in loaded.skipped for name in skipped.names)


def _as_given(exercise: SuiteKey, attempt: Attempt) -> set[str]:
    """The names that the student has left as the starter defines them."""
    given = outline.blocks(attempt.key.starter.get(exercise.file, ""))
    cells = attempt.submission.modules.get(attempt.submission.main or "", [])
    kept = (block for cell in cells for block in outline.blocks(cell.text) if block in given)
    return {name for block in kept for name in outline.defined(block)}


def _unwritten(exercise: SuiteKey, attempt: Attempt, loaded: Loaded) -> dict[str, str]:
    """What to say of each name that the tests use, and that the student has not written."""
    told = {}
    for name, signature in exercise.signatures.items():
        definition = loaded.definitions.get(name)
        skipped = next((each for each in loaded.skipped if name in each.names), None)
        if definition and (not definition.empty or (definition.place and signature == name)):
            continue  # an empty class can be all that is asked for
        if name in attempt.submission.idle:
            told[name] = attempt.submission.idle[name]
        elif skipped:
            told[name] = f"The statement that defines `{name}` ({str(skipped.place)[:200]}) was skipped."
        elif definition:
            told[name] = f"`{signature}` is not written yet."
        elif close := near(name, [other for other in loaded.others if other.isidentifier()]):
            told[name] = f"`{signature}` is not defined. You have `{close[0][:80]}`: if that is it, rename it."
        else:
            told[name] = f"`{signature}` is not defined."
    return told
