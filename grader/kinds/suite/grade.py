"""Grades the suites of one submission. A failure is always from a fresh child, which has seen no other suite."""

from contextlib import closing

import msgspec
from msgspec.structs import replace

from grader.diagnosis.headway import Headway
from grader.key.model import Key
from grader.kinds.attempts import Attempt
from grader.kinds.base import Judged
from grader.kinds.leads import Lead, Search
from grader.kinds.load_limits import SLOW
from grader.kinds.suite.judge import judge, judge_absent, wrong_outputs
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Suite, SuiteRun
from grader.kinds.suite.runner import SuiteRunner
from grader.kinds.suite.sandboxed import Sandboxed
from grader.results.failures import skipped_notes
from grader.results.model import ExerciseResult, TestDetail
from grader.sandbox.wire import PRINT_LIMIT

EFFORT = 1 / 3  # of the search's budget: replaying a test takes time that no step counts


def whole_suite(exercise: SuiteKey, key: Key) -> Suite:
    return replace(exercise.suite, files=key.files | exercise.suite.files)


def grade_suites(exercises: list[SuiteKey], attempt: Attempt, runner: SuiteRunner) -> Judged:
    if attempt.submission.main is None:
        return Judged([judge_absent(exercise, attempt) for exercise in exercises])
    names = list(dict.fromkeys(name for exercise in exercises for name in exercise.asks_for))

    def run_all() -> list[SuiteRun]:
        return [_run(exercise, attempt, code, runner) for exercise in exercises]

    with closing(Sandboxed(attempt, names)) as code:
        runs = run_all()
        # Most slow statements are trial calls that hang, so they get more time only if points may rest on them.
        if code.loader.limits.stopped_early and any(map(_fails_quickly, runs)):
            code.load_again_with_all_the_time()
            runs = run_all()
    attempt.pool.learn(attempt.load.preload, code.loaded.missing)
    results = dict(attempt.earlier)
    for exercise, run in zip(exercises, runs, strict=True):
        results[exercise.id] = judge(exercise, run, attempt, code, results)
    notes = skipped_notes(code.loaded.skipped, attempt.submission, attempt.key.packages)
    own = [results[exercise.id] for exercise in exercises]
    leads = [_lead(*each, attempt, code, runner) for each in zip(exercises, own, runs, strict=True)]
    return Judged(own, notes, code.loaded.printed[:PRINT_LIMIT], [lead for lead in leads if lead])


def _run(exercise: SuiteKey, attempt: Attempt, code: Sandboxed, runner: SuiteRunner) -> SuiteRun:
    """A notebook is slow to load and has many suites, so each is first tried in the child of the one before."""
    suite = whole_suite(exercise, attempt.key)
    is_notebook = any(cell.number is not None for cell in attempt.load.modules.get(attempt.load.main, []))
    if is_notebook and code.loader.child:
        run = runner.run(suite, code, exercise.plan, stop_at_failure=True, keeps_child=True)
        if all(each.verdict == "passed" and each.score is None for each in run.outcomes.values()):
            return run
    return runner.run(suite, code, exercise.plan)


def _lead(
    exercise: SuiteKey, result: ExerciseResult, run: SuiteRun, attempt: Attempt, code: Sandboxed, runner: SuiteRunner
) -> Lead | None:
    """For the repair search, whose child replays what the public tests did with the reference."""
    if result.status in ("missing", "pending") or code.not_loaded or not attempt.key.search:
        return None

    def regrade(mended: Attempt) -> tuple[ExerciseResult, Lead | None]:
        judged = grade_suites([exercise], mended, runner)
        # These verdicts may reach the report. Why a test failed would be true only of the mended code.
        groups = [replace(group, test=TestDetail()) for group in judged.results[0].groups]
        return replace(judged.results[0], groups=groups), next(iter(judged.leads), None)

    cases = {test.id: test.steps for test in exercise.plan.tests if test.steps}
    search, wrong = None, wrong_outputs(run)
    if result.status != "passed" and not result.mistakes and any(outcome.test.id in cases for outcome in run.failed):
        aim = msgspec.msgpack.encode(list(cases.values()))
        stops = code.loader.limits.stops
        service = "grader.diagnosis.step_search"
        search = Search(service=service, aims=[aim], effort=EFFORT, stops=stops, headway=Headway(exercise, wrong))
    names = list(exercise.asks_for)
    return Lead(exercise=exercise, result=result, wrong=wrong, names=names, regrade=regrade, search=search)


def _fails_quickly(run: SuiteRun) -> bool:
    causes = {outcome.problem.failure.cause for outcome in run.failed if outcome.problem}
    return bool(causes) and causes.isdisjoint(SLOW)
