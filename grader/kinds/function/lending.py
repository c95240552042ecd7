"""Tells an exercise's own fault from one that it carries from an earlier exercise.

To *lend* a function is to run the student's code with the reference's version in place of their own.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.diagnosis.student_code import may_vary, names_mentioned
from grader.key.model import Key
from grader.kinds.compiling import compiled_to_lend
from grader.kinds.function import explain
from grader.kinds.function.judge import faulty_among, judge_function, wrong_outputs
from grader.kinds.function.key import FunctionKey, lent_name
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.results.model import ExerciseResult
from grader.sandbox.wire import Lent
from grader.submission.model import Submission
from grader.values.compare import same

MAX_SHAPES = 12
_SURVIVED = ("exception", "shape", "changed", "huge", "input", "package")


def to_lend(
    key: Key, exercise: FunctionKey, seen: Observation, own: ExerciseResult, earlier: Mapping[str, ExerciseResult]
) -> list[Lent]:
    """The faulty functions that the exercise builds on, if they may be why it got `own`."""
    if not (own.fix_first or own.carried) or not key.lendable:
        return []
    return lent_of(key, exercise, seen, faulty_among(earlier, exercise))


def lent_of(key: Key, exercise: FunctionKey, seen: Observation, exercise_ids: list[str]) -> list[Lent]:
    """The functions of those exercises that this one builds on."""
    owners = {each.id: each for each in key.exercises if isinstance(each, FunctionKey)}
    return [
        _lent_for(name, key.lendable[lent_name(owners[owner].file, name)], owners[owner], seen)
        for name, owner in exercise.uses.items()
        if owner in exercise_ids
    ]


def lent_run(observer: Observer, exercise: FunctionKey, lent: list[Lent]) -> Observation:
    """Sparing a new child saves a tenth of the time of a class that has many carried faults.

    Code that keeps state may have left some behind in a package. Then such a run counts only if every case is right.
    """
    again = observer.observe_in_same_child(exercise, lent)
    if again is None:
        return observer.observe([exercise], lent)
    is_doubtful = wrong_outputs(exercise, again.outcomes[exercise.id]) and may_vary(observer.attempt.submission)
    return observer.observe([exercise], lent) if is_doubtful else again


def judge_after_lending(
    key: Key,
    exercise: FunctionKey,
    submission: Submission,
    seen: Observation,
    again: Observation,
    own: ExerciseResult,
    earlier: Mapping[str, ExerciseResult],
    reveal: bool,
) -> ExerciseResult:
    """`own` is the result of `seen`, the student's code alone. `again` is the run with functions lent."""
    # What is left once a function is lent is the exercise's own fault.
    own_variants = replace(exercise, variants=[variant for variant in exercise.variants if variant.distance == 0])
    lent = judge_function(key, own_variants, submission, again, {})
    # A function that shares state with the rest of the file cannot be lent, and then every case fails.
    all_fail = len(wrong_outputs(exercise, again.outcomes[exercise.id])) == len(exercise.cases)
    if all_fail and not lent.mistakes:
        return own
    if own.carried and (repeated := judge_function(key, exercise, submission, again, earlier)).status == "passed":
        # It has no fault of its own, or only repeats the mistake that is charged already.
        if own.status == "passed":
            return own
        lent = repeated
    unnamed = replace(exercise, variants=[])
    if own.carried or (own.mistakes and _differ(exercise, seen, again)):
        # Two faults together gave a known mistake's outputs by chance, so only the right outputs count.
        own = judge_function(key, unnamed, submission, seen, earlier, reveal)
    if lent.status == "passed":
        return replace(_with_verdict(exercise, submission, own, lent), example=None, source=None, trace=[])
    at_fault = _own_faults(exercise, seen, again)
    if lent.mistakes and not at_fault:
        # The student's code never does what that name says: it takes the reference's function to bring it out.
        lent = judge_function(key, unnamed, submission, again, {})
    if (lent.score or 0, bool(lent.mistakes)) <= (own.score or 0, bool(own.mistakes)):
        return own
    own = judge_function(key, unnamed, submission, seen, earlier, reveal, at_fault)
    return _with_verdict(exercise, submission, own, lent)


def _differ(exercise: FunctionKey, seen: Observation, again: Observation) -> bool:
    """Whether lending changed which cases go wrong."""
    before, after = (wrong_outputs(exercise, each.outcomes[exercise.id]) for each in (seen, again))
    return before.keys() != after.keys()


def _own_faults(exercise: FunctionKey, seen: Observation, again: Observation) -> list[int]:
    """The cases that go wrong in the same way with and without lending, or failing that, in a like way."""
    before, after = (wrong_outputs(exercise, each.outcomes[exercise.id]) for each in (seen, again))
    both = [index for index in before if index in after]
    equal = [index for index in both if same(before[index], after[index], exercise.comparison)]
    if not all(exercise.cases[index].hidden for index in equal):
        return equal
    first, second = seen.outcomes[exercise.id], again.outcomes[exercise.id]
    return [index for index in both if first[index].failure or not second[index].failure]


def _with_verdict(
    exercise: FunctionKey, submission: Submission, own: ExerciseResult, lent: ExerciseResult
) -> ExerciseResult:
    """Of the run with the reference's functions, only the verdict is shown."""
    faulty = _those_used(exercise, submission, [*own.carried, *own.fix_first])
    message = explain.carried(exercise, faulty, whole=lent.status == "passed")
    status = lent.status
    if lent.mistakes:
        message = f"{lent.message} {message}"
    elif status != "passed" and own.trace:
        message = f"{own.message} {message}"
    elif status in ("error", "timeout"):  # which the student's own run does not show
        status = "failed"
    verdict = {"status": status, "score": lent.score, "groups": lent.groups, "mistakes": lent.mistakes}
    return replace(own, **verdict, carried=faulty, fix_first=[], fingerprint="", message=message)


def _those_used(exercise: FunctionKey, submission: Submission, faulty: list[str]) -> list[str]:
    """The student's code need not call all that the reference does."""
    if len(faulty) == 1:
        return faulty
    names = {*exercise.routine.names, *names_mentioned(submission, exercise.routine.names)}
    owners = {owner for name, owner in exercise.uses.items() if name in names}
    return [each for each in faulty if each in owners] or faulty


def _lent_for(name: str, source: str, owner: FunctionKey, seen: Observation) -> Lent:
    """What is lent for a function, given what the student's did in `owner`, the exercise that asks for it."""
    outcomes = seen.outcomes.get(owner.id, [])
    failures = [outcome.failure for outcome in outcomes if outcome.failure]
    wrong = wrong_outputs(owner, outcomes) if outcomes else {}
    # The shapes of right answers first: a wrong one's may be the very fault.
    ordered = [outcomes[index].shape for index in sorted(range(len(outcomes)), key=wrong.__contains__)]
    if owner.comparison.exact_type:  # another shape is then the fault itself
        ordered = []
    shapes = list(dict.fromkeys(shape for shape in ordered if shape)) if name == owner.outermost else []
    return Lent(
        name,
        compiled_to_lend(source),
        arrays=owner.arrays.get(name, []),
        gives=shapes[:MAX_SHAPES],
        lend_as=owner.lend_as,
        errors=sorted({failure.type for failure in failures}),
        stops=any(failure.cause not in _SURVIVED for failure in failures),
    )
