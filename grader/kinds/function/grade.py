"""Grades the function exercises of one submission: runs them in the sandbox, then has what was seen judged."""

from collections.abc import Mapping, Sequence
from contextlib import closing

from grader.kinds.attempts import Attempt
from grader.kinds.base import Judged
from grader.kinds.function.judge import judge_function, wrong_outputs
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.lending import judge_after_lending, to_lend
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.kinds.function.one_answer import judge_unshared, without_answer
from grader.kinds.groups import with_hidden_groups_pending
from grader.kinds.load_limits import SLOW
from grader.results.failures import skipped_notes
from grader.results.model import ExerciseResult
from grader.sandbox.wire import PRINT_LIMIT, Lent


def grade_functions(exercises: list[FunctionKey], attempt: Attempt) -> Judged:
    results = dict(attempt.earlier)
    with closing(Observer(attempt, exercises)) as observer:
        seen = first_run(observer, exercises) if attempt.submission.main else Observation()
        attempt.pool.learn(attempt.load.preload, seen.loaded.missing)
        for exercise in exercises:
            results[exercise.id] = _grade(exercise, attempt, observer, seen, results)
    notes = skipped_notes(seen.loaded.skipped, attempt.submission, attempt.key.packages)
    final = [with_hidden_groups_pending(each.cases, each.groups, results[each.id]) for each in exercises]
    return Judged(final, notes, seen.loaded.printed[:PRINT_LIMIT])


def first_run(observer: Observer, exercises: Sequence[FunctionKey]) -> Observation:
    """Most slow statements are trial calls that hang, so they get more time only if points may rest on them."""
    seen = observer.observe(exercises)
    if observer.stopped_early and any(_fails_quickly(exercise, seen) for exercise in exercises):
        observer.allow_all_the_time()
        return observer.observe(exercises)
    return seen


def lent_run(observer: Observer, exercise: FunctionKey, lent: list[Lent]) -> Observation:
    """Sparing a new child saves a tenth of the time of a class that has many carried faults.

    An earlier run may have left something behind in a package, so such a run counts only if every case is right.
    """
    again = observer.observe_in_same_child(exercise, lent)
    if again and not wrong_outputs(exercise, again.outcomes[exercise.id]):
        return again
    return observer.observe([exercise], lent)


def _fails_quickly(exercise: FunctionKey, seen: Observation) -> bool:
    outcomes = seen.outcomes[exercise.id]
    hangs = any(outcome.failure and outcome.failure.cause in SLOW for outcome in outcomes)
    return not hangs and bool(wrong_outputs(exercise, outcomes))


def _grade(
    exercise: FunctionKey,
    attempt: Attempt,
    observer: Observer,
    seen: Observation,
    earlier: Mapping[str, ExerciseResult],
) -> ExerciseResult:
    key, submission, reveal = attempt.key, attempt.submission, attempt.reveal
    if exercise.lacks_answer:
        return judge_unshared(key, exercise, submission, seen)
    result = judge_function(key, exercise, submission, seen, earlier, reveal)
    if lent := to_lend(key, exercise, seen, result, earlier):
        again = lent_run(observer, exercise, lent)
        result = judge_after_lending(key, exercise, submission, seen, again, result, earlier, reveal)
    if exercise.has_one_answer and not reveal:
        return without_answer(exercise, result, seen)
    return result
