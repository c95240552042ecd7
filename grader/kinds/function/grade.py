"""Grades the function exercises of one submission: runs them in the sandbox, then has what was seen judged."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from grader.diagnosis.student_code import may_vary
from grader.key.model import Key
from grader.kinds.attempts import Attempt
from grader.kinds.base import Judged
from grader.kinds.function import explain
from grader.kinds.function.judge import judge_function, mistakes_not_made, wrong_outputs
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.lending import judge_after_lending, lent_run, to_lend
from grader.kinds.function.missed import void_as_failed, with_missed_fault
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer, ToTrace
from grader.kinds.function.one_answer import judge_unshared, without_answer
from grader.kinds.function.showing import with_exhibits
from grader.kinds.function.tracing import likely_shown, traced
from grader.kinds.function.variables import with_earlier_values
from grader.kinds.groups import with_hidden_groups_pending
from grader.kinds.leads import Lead
from grader.kinds.load_limits import SLOW
from grader.results.failures import skipped_notes
from grader.results.model import ExerciseResult
from grader.sandbox.wire import PRINT_LIMIT


def grade_functions(exercises: list[FunctionKey], attempt: Attempt) -> Judged:
    results = dict(attempt.earlier)
    leads = []
    to_trace = partial(likely_shown, attempt.submission) if attempt.key.search else None
    with closing(Observer(attempt, exercises)) as observer:
        seen = first_run(observer, exercises, to_trace) if attempt.submission.main else Observation()
        attempt.pool.learn(attempt.load.preload, seen.loaded.missing)
        seen = with_earlier_values(exercises, seen, observer)
        for exercise in exercises:
            results[exercise.id], lead = _grade(exercise, attempt, observer, seen, results)
            if lead:
                leads.append(lead)
        own = traced(exercises, [results[exercise.id] for exercise in exercises], attempt.submission, observer, seen)
    with_steps = {result.id: result for result in own}
    leads = [replace(lead, result=with_steps[lead.exercise.id]) for lead in leads]
    notes = skipped_notes(seen.loaded.skipped, attempt.submission, attempt.key.packages)
    final = [
        with_hidden_groups_pending(each.cases, each.groups, result) for each, result in zip(exercises, own, strict=True)
    ]
    return Judged(final, notes, seen.loaded.printed[:PRINT_LIMIT], leads)


def first_run(observer: Observer, exercises: Sequence[FunctionKey], to_trace: ToTrace | None = None) -> Observation:
    """Most slow statements are trial calls that hang, so they get more time only if points may rest on them."""
    seen = observer.observe(exercises, to_trace=to_trace)
    if observer.stopped_early and any(_fails_quickly(exercise, seen) for exercise in exercises):
        observer.allow_all_the_time()
        return observer.observe(exercises, to_trace=to_trace)
    return seen


def _is_spoilt_by_others(exercise: FunctionKey, result: ExerciseResult, seen: Observation, observer: Observer) -> bool:
    """Hidden cases run last, when other exercises' calls may have changed what the code keeps."""
    if result.status == "passed" or result.mistakes or len(seen.outcomes) < 2 or not _fails_quickly(exercise, seen):
        return False
    if not all(exercise.cases[index].hidden for index in wrong_outputs(exercise, seen.outcomes[exercise.id])):
        return False
    if not may_vary(observer.attempt.submission, exercise.routine.names):
        return False
    return not wrong_outputs(exercise, observer.observe([exercise]).outcomes[exercise.id])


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
) -> tuple[ExerciseResult, Lead | None]:
    key, submission, reveal = attempt.key, attempt.submission, attempt.reveal
    if exercise.lacks_answer:
        return judge_unshared(key, exercise, submission, seen), None
    result = judge_function(key, exercise, submission, seen, earlier, reveal)
    is_attempted = result.status == "passed" or not explain.absence(key, exercise, submission, seen)
    is_wrong = is_attempted and result.status != "passed"
    may_share = is_wrong and _follows_a_fault(exercise, key, earlier)
    if may_share or (is_wrong and not result.mistakes):
        from grader.kinds.function import sharing

        if inferred := sharing.inferred_uses(exercise, submission, seen, earlier):
            exercise = replace(exercise, uses=inferred | exercise.uses)
            result = judge_function(key, exercise, submission, seen, earlier, reveal)
    last_seen = seen
    if lent := to_lend(key, exercise, seen, result, earlier):
        last_seen = with_earlier_values([exercise], lent_run(observer, exercise, lent), observer, lent)
        result = judge_after_lending(key, exercise, submission, seen, last_seen, result, earlier, reveal)
    if may_share and result.status != "passed":
        wrong = wrong_outputs(exercise, seen.outcomes[exercise.id])
        result = sharing.without_shared_mistake(key, exercise, submission, result, wrong, earlier)
    if not lent and _is_spoilt_by_others(exercise, result, seen, observer):
        result = replace(result, message=explain.after_other_calls(exercise))
    elif is_wrong and result.status != "passed" and not result.mistakes and _fails_quickly(exercise, seen):
        result = with_missed_fault(exercise, result, observer, seen, earlier)
        if void := void_as_failed(key, result.fix_first, earlier):
            return _grade(exercise, attempt, observer, seen, {**earlier, **void})
    result = with_exhibits(exercise, result, seen, observer)
    if exercise.has_one_answer and not reveal:
        result = without_answer(exercise, result, seen)
    if not is_attempted or not key.search:
        return result, None
    wrong = {} if result.status == "passed" else wrong_outputs(exercise, last_seen.outcomes[exercise.id])
    search = None
    if wrong and not result.mistakes:
        from grader.kinds.function.leads import search_for

        search = search_for(exercise, last_seen, wrong, lent, mistakes_not_made(key, exercise, submission, earlier))
    return result, Lead(
        exercise=exercise,
        result=result,
        wrong=wrong,
        finish=partial(with_hidden_groups_pending, exercise.cases, exercise.groups),
        names=exercise.routine.names,
        regrade=partial(_regrade, exercise.id, seen),
        search=search,
    )


def _regrade(exercise_id: str, first: Observation, attempt: Attempt) -> tuple[ExerciseResult, Lead | None]:
    """`first` tells what the student's other functions give, in case one of them must be lent."""
    exercise = next(each for each in attempt.key.exercises if each.id == exercise_id)
    assert isinstance(exercise, FunctionKey)
    with closing(Observer(attempt, [exercise])) as observer:
        seen = with_earlier_values([exercise], first_run(observer, [exercise]), observer)
        seen = replace(seen, outcomes=first.outcomes | seen.outcomes)
        return _grade(exercise, attempt, observer, seen, attempt.earlier)


def _follows_a_fault(exercise: FunctionKey, key: Key, earlier: Mapping[str, ExerciseResult]) -> bool:
    before = takewhile(lambda other: other.id != exercise.id, key.exercises)
    return any(other.needs and other.id in earlier and earlier[other.id].status != "passed" for other in before)
