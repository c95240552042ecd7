"""A notebook's later cells may reuse or change a variable, so one that ends up wrong is looked for on the way."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.diagnosis.mistakes import matching
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.kinds.loading import ask_afresh
from grader.sandbox.wire import Lent, Outcome
from grader.submission.model import Submission
from grader.values.compare import among
from grader.values.model import Value
from grader.values.parts import number, scalar
from grader.values.show import kind_of

MAX_STEPS_BACK = 8
RIGHT = 3  # the greatest merit
SMALL = 20  # a whole number below this could be found by trying one in each cell


def with_earlier_values(
    exercises: Sequence[FunctionKey], seen: Observation, observer: Observer, lent: Sequence[Lent] = ()
) -> Observation:
    """`seen`, but with the value that a variable had at the end of some cell, where that one is better."""
    submission = observer.attempt.submission
    if submission.main is None:
        return seen
    doubtful = [exercise for exercise in exercises if _may_have_been_right(exercise, seen, submission)]
    if not doubtful:
        return seen
    steps = [(exercise, back) for back in range(1, MAX_STEPS_BACK + 1) for exercise in doubtful]
    calls = [(replace(exercise.routine, earlier=back), exercise.cases[0].inputs) for exercise, back in steps]
    attempt = observer.set_aside()
    attempt = replace(attempt, load=replace(attempt.load, lent=list(lent)))
    outcomes = dict(seen.outcomes)
    for (exercise, _), outcome in zip(steps, ask_afresh(attempt, calls), strict=False):
        if _merit(exercise, outcome) > _merit(exercise, outcomes[exercise.id][0]):
            outcomes[exercise.id] = [outcome]
    return replace(seen, outcomes=outcomes)


def _merit(exercise: FunctionKey, outcome: Outcome) -> int:
    """A right value is best, then a known mistake's, then one that is at least laid out as the answer is."""
    answers = exercise.cases[0].accepted
    if among(outcome.output, answers, exercise.comparison):
        return RIGHT
    if outcome.failure:
        return 0
    if matching(exercise, {0: outcome.output}):
        return 2
    return 1 if kind_of(outcome.output) == kind_of(answers[0]) else 0


def _may_have_been_right(exercise: FunctionKey, seen: Observation, submission: Submission) -> bool:
    if not exercise.has_one_answer or exercise.lacks_answer or len(exercise.cases) > 1 or exercise.routine.plot:
        return False
    definitions = [seen.loaded.definitions.get(name) for name in exercise.functions]
    if all(each and each.place for each in definitions):  # no variable is among them
        return False
    if (
        any(map(_can_be_guessed, exercise.cases[0].accepted))
        or _merit(exercise, seen.outcomes[exercise.id][0]) == RIGHT
    ):
        return False
    cells = submission.modules[submission.main or ""]
    mention = re.compile(rf"\b({'|'.join(map(re.escape, exercise.functions))})\b")
    return sum(bool(mention.search(cell.text)) for cell in cells) > 1


def _can_be_guessed(answer: Value) -> bool:
    found = number(answer)
    is_small = isinstance(found, int | float) and abs(found) < SMALL and found == int(found)
    return is_small or answer is None or isinstance(scalar(answer), str)
