"""How long each call may take. Code that keeps the limit always has all of it; code that hangs costs little."""

from collections import defaultdict

from grader.kinds.function.key import FunctionKey, Lot
from grader.kinds.load_limits import SHRUNK, SLOW
from grader.sandbox.wire import Failure, Outcome
from grader.values.compare import among

FULL_STOPS = 3  # no limit shrinks before this many slow stops
HUNG_EXERCISES = 6  # once this many have had one, every exercise's limit shrinks
COUNTED_STATEMENTS = 2  # the most top-level statements that count as such an exercise
MAX_SLOW_STOPS = 20  # after these, the rest of a stopped exercise is not tried
WASTED_CALLS = 10  # how many calls' time an exercise may spend on answers that earn nothing


class CallLimits:
    """The account of one submission.

    Only a group that has answered no case can get less than the full limit. Hidden cases run last,
    so they never change what a group is allowed, and the handout agrees with the whole key.
    """

    def __init__(self) -> None:
        self._answered: set[tuple[str, int]] = set()  # groups, each as its exercise's id and its index
        self._hung: set[str] = set()  # exercises
        self._slow_statements = 0
        self._slow_calls = 0
        self._wasted: defaultdict[str, float] = defaultdict(float)  # seconds, by exercise
        self.hopeless: set[Lot] = set()  # cases that are lost, and too slow to finish

    @property
    def were_overrun(self) -> bool:
        return self._slow_statements + self._slow_calls > 0

    def begin_run(self) -> None:
        """With the reference's functions lent, wrong answers may come out right."""
        self._wasted.clear()
        self.hopeless.clear()

    def seconds_for(self, exercise: FunctionKey, index: int) -> float:
        full = exercise.routine.seconds
        if (exercise.id, exercise.cases[index].group) in self._answered:
            return full
        statements = min(self._slow_statements, COUNTED_STATEMENTS)
        hangs_here = exercise.id in self._hung and statements + self._slow_calls >= FULL_STOPS
        hangs_everywhere = statements + len(self._hung) >= HUNG_EXERCISES
        return full * SHRUNK if hangs_here or hangs_everywhere else full

    def note_answer(self, exercise: FunctionKey, index: int, outcome: Outcome, seconds: float) -> None:
        group = exercise.id, exercise.cases[index].group
        self._answered.add(group)
        if seconds and not _may_earn(exercise, index, outcome):
            self._wasted[exercise.id] += seconds
            if self._wasted[exercise.id] > exercise.routine.seconds * WASTED_CALLS:
                self.hopeless.add(exercise.lot(index))

    def note_slow_statements(self, count: int) -> None:
        """How many top-level statements have had a slow stop so far."""
        self._slow_statements = count

    def note_stop(self, exercise: FunctionKey, index: int, failure: Failure) -> set[Lot]:
        """Gives the cases of the exercise that are not to be run any further."""
        lost = {exercise.lot(index)}
        if failure.cause in SLOW:
            self._hung.add(exercise.id)
            self._slow_calls += 1
            if self._slow_calls > MAX_SLOW_STOPS:
                lots = map(exercise.lot, range(len(exercise.cases)))
                lost.update(lot for lot in lots if lot[:2] not in self._answered or lot[:2] == exercise.lot(index)[:2])
        return lost


def _may_earn(exercise: FunctionKey, index: int, outcome: Outcome) -> bool:
    """Whether the answer is right, or is that of a known mistake."""
    if exercise.routine.check and not outcome.failure:
        return True  # its verdict comes later
    known = [variant.wrong[index] for variant in exercise.variants if index in variant.wrong]
    answers = [*exercise.cases[index].accepted, *known]
    return outcome.output in known or among(outcome.output, answers, exercise.comparison)
