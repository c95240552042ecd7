"""Grades the suites of one submission. Each gets a fresh child, so none can show what another's hidden tests passed."""

from contextlib import closing

from msgspec.structs import replace

from grader.key.model import Key
from grader.kinds.attempts import Attempt
from grader.kinds.base import Judged
from grader.kinds.load_limits import SLOW
from grader.kinds.suite.judge import judge, judge_absent
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Suite, SuiteRun
from grader.kinds.suite.runner import SuiteRunner
from grader.kinds.suite.sandboxed import Sandboxed
from grader.results.failures import skipped_notes
from grader.sandbox.wire import PRINT_LIMIT


def whole_suite(exercise: SuiteKey, key: Key) -> Suite:
    return replace(exercise.suite, files=key.files | exercise.suite.files)


def grade_suites(exercises: list[SuiteKey], attempt: Attempt, runner: SuiteRunner) -> Judged:
    if attempt.submission.main is None:
        return Judged([judge_absent(exercise, attempt) for exercise in exercises])
    names = list(dict.fromkeys(name for exercise in exercises for name in exercise.asks_for))

    def run_all() -> list[SuiteRun]:
        return [runner.run(whole_suite(exercise, attempt.key), code, exercise.plan) for exercise in exercises]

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
    return Judged([results[exercise.id] for exercise in exercises], notes, code.loaded.printed[:PRINT_LIMIT])


def _fails_quickly(run: SuiteRun) -> bool:
    causes = {outcome.problem.failure.cause for outcome in run.failed if outcome.problem}
    return bool(causes) and causes.isdisjoint(SLOW)
