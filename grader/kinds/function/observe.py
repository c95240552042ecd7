"""Takes one submission through the sandbox: loads it, runs the cases, and starts a new child after a stop."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from msgspec.structs import replace

from grader.kinds.attempts import Attempt
from grader.kinds.function.key import FunctionKey, Lot
from grader.kinds.function.limits import CallLimits
from grader.kinds.function.observation import NOT_RUN, Observation
from grader.kinds.loading import ChildStarter
from grader.sandbox.watch import Child, Stopped, TryAgain
from grader.sandbox.wire import (
    FILE_SIZE,
    Calls,
    Failure,
    Lent,
    Loaded,
    Outcome,
)
from grader.values.compare import among

LARGE_ROOM = 1_000_000
QUICK_CHILD = 0.25  # seconds; beside more than this, the cost of a new child is nothing
TRACE_BYTES = 100_000

Step = tuple[FunctionKey, int]  # an exercise, and the index of one of its cases
# From the outcomes of the practice cases, by exercise, the cases to trace.
ToTrace = Callable[[Sequence[FunctionKey], dict[str, list[Outcome]]], list[Step]]


class Observer:
    """Watches one submission, and keeps the account of its time over all its runs."""

    def __init__(self, attempt: Attempt, exercises: Sequence[FunctionKey], used: Child | None = None) -> None:
        """A `used` child takes the place of the first new one. That is only for the author's own code."""
        names = dict.fromkeys(name for exercise in exercises for name in (*exercise.routine.names, *exercise.uses))
        self.attempt = attempt
        self._loader = ChildStarter(attempt, list(names))
        self._used = used
        self._visitors: set[str] = set()  # the exercises that have run in the loader's child
        self._loaded = Loaded()  # in that child
        self._limits = CallLimits()

    @property
    def stopped_early(self) -> bool:
        """Whether a top-level statement was stopped that more time might have let finish."""
        return self._loader.limits.stopped_early

    def allow_all_the_time(self) -> None:
        self._loader.limits.allow_all_the_time()
        self._limits = CallLimits()

    def observe(
        self, exercises: Sequence[FunctionKey], lent: Sequence[Lent] = (), to_trace: ToTrace | None = None
    ) -> Observation:
        """Run the cases in a new child, with the reference's functions in `lent` in place of the student's."""
        self.close()
        self._begin(lent)
        outcomes = {exercise.id: [NOT_RUN] * len(exercise.cases) for exercise in exercises}
        try:
            loaded = self._start()
        except Stopped as stop:
            self.close()
            self._loader.check_own_code(stop.failure)
            return Observation(Loaded(skipped=list(self._loader.limits.stops)), outcomes, stop.failure)
        written = {name for name, definition in loaded.definitions.items() if not definition.empty}
        attempted = [exercise for exercise in exercises if written.intersection(exercise.functions)]
        lost: set[Lot] = set()  # cases that are not run any further
        self._run_all(_steps(attempted, hidden=False), outcomes, lost)
        traces = self._trace(to_trace(attempted, outcomes)) if to_trace else {}
        # Hidden inputs go out only when all that a report may show has come back.
        self._run_all(_steps(attempted, hidden=True), outcomes, lost)
        outcomes |= {exercise.id: self._with_verdicts(exercise, outcomes[exercise.id]) for exercise in attempted}
        return Observation(loaded, outcomes, traces=traces)

    def observe_in_same_child(self, exercise: FunctionKey, lent: Sequence[Lent]) -> Observation | None:
        """In the child that is running, if it is fit for that. It may hold leftovers."""
        if (child := self._fit_child()) is None:
            return None
        if not {each.name for each in self._loader.load.lent} <= {each.name for each in lent}:
            return None  # it has seen a function of the reference that this exercise is not lent
        steps = [(exercise, index) for index in range(len(exercise.cases))]
        if steps != _one_request(steps):
            return None
        is_loaded = self._loader.load.lent == list(lent)
        self._begin(lent)
        with suppress(Stopped, TryAgain):
            loaded = self._loaded if is_loaded else self._loader.load_into(child)
            if isinstance(loaded, Loaded):
                self._loaded = loaded
                outcomes = list(self._ask(child, steps))
                return Observation(loaded, {exercise.id: self._with_verdicts(exercise, outcomes)})
        return None

    def replay(self, steps: list[Step], traced: bool = False) -> list[Outcome]:
        """Practice cases, in a new child: the last one may have kept hidden inputs. A stop ends the list."""
        self.close()
        self._begin(())
        outcomes: list[Outcome] = []
        with suppress(Stopped, TryAgain):
            self._start()
            assert self._loader.child
            for outcome in self._ask(self._loader.child, _one_request(steps), traced=traced):
                outcomes.append(outcome)
        self.close()
        return outcomes

    def set_aside(self) -> Attempt:
        """Ends its child, so that the attempt's runner is free to start another."""
        self.close()
        return self.attempt

    def hand_over(self) -> Child | None:
        """Its child, if that is fit for another observer."""
        if child := self._fit_child():
            self._loader.child = None
        return child

    def close(self) -> None:
        self._loader.close()

    def _fit_child(self) -> Child | None:
        child = self._loader.child
        is_unfit = child is None or child.spent > QUICK_CHILD or self._limits.were_overrun or child.has_written()
        return None if is_unfit else child

    def _with_verdicts(self, exercise: FunctionKey, outcomes: list[Outcome]) -> list[Outcome]:
        check = exercise.routine.check
        if check is None or (check.function and not exercise.check_source):  # a handout may lack the function
            return outcomes
        from grader.kinds.function.checker import with_verdicts

        if check.function:
            self.close()
        return with_verdicts(self.attempt, exercise, outcomes)

    def _start(self) -> Loaded:
        self._visitors.clear()
        self._loader.child, self._used = self._used, None
        try:
            self._loaded = self._loader.start()
            return self._loaded
        finally:
            self._limits.note_slow_statements(self._loader.limits.slow_stops)

    def _begin(self, lent: Sequence[Lent]) -> None:
        self._loader.load = replace(self._loader.load, lent=list(lent))
        self._limits.begin_run()

    def _trace(self, steps: list[Step]) -> dict[tuple[str, int], Outcome]:
        """In the child that is running, if it is fit for that. A stop costs nothing but the traces."""
        if not steps or (child := self._fit_child()) is None:
            return {}
        try:
            outcomes = list(self._ask(child, _one_request(steps), traced=True))
        except (Stopped, TryAgain):
            self.close()
            return {}
        return {(exercise.id, index): outcome for (exercise, index), outcome in zip(steps, outcomes, strict=False)}

    def _run_all(self, steps: list[Step], outcomes: dict[str, list[Outcome]], lost: set[Lot]) -> None:
        while steps := [(exercise, index) for exercise, index in steps if exercise.lot(index) not in lost]:
            done = self._run(_one_request(steps), outcomes, lost)
            steps = steps[done:]

    def _run(self, steps: list[Step], outcomes: dict[str, list[Outcome]], lost: set[Lot]) -> int:
        """Run steps until they are done or the child is ended, and say how many are dealt with."""
        done = 0
        try:
            if self._loader.child is None:
                self._start()
            assert self._loader.child
            for (exercise, index), outcome in zip(steps, self._ask(self._loader.child, steps), strict=True):
                outcomes[exercise.id][index] = _without_copy(exercise, index, outcome)
                self._visitors.add(exercise.id)
                done += 1
                if exercise.lot(index) in self._limits.hopeless:
                    lost.add(exercise.lot(index))
                    self.close()
                    break
        except TryAgain:
            self._loader.prepare_second_try()
        except Stopped as stop:
            exercise, index = steps[done]
            is_to_blame = self._is_to_blame(exercise, stop.failure)
            self.close()
            if is_to_blame:
                self._loader.check_own_code(stop.failure, exercise.cases[index].inputs)
                outcomes[exercise.id][index] = Outcome(failure=stop.failure)
                lost |= self._limits.note_stop(exercise, index, stop.failure)
        return done

    def _ask(self, child: Child, steps: list[Step], traced: bool = False) -> Iterator[Outcome]:
        """Each step's outcome, until one overruns or stops the child."""
        exercises = list({exercise.id: exercise for exercise, _ in steps}.values())
        position = {exercise.id: index for index, exercise in enumerate(exercises)}
        cases = [(position[each.id], each.routine.passed_on(each.cases[index].inputs)) for each, index in steps]
        largest = max(exercise.routine.reply_bytes for exercise in exercises)
        if traced:
            largest += TRACE_BYTES
        replies = child.ask(Calls([exercise.routine for exercise in exercises], cases, traced), largest)
        for exercise, index in steps:
            began = child.spent
            while not isinstance(reply := next(replies), Outcome):
                if child.on_step > self._limits.seconds_for(exercise, index):
                    raise child.overrun()
            self._limits.note_answer(exercise, index, reply, child.spent - began)
            yield reply

    def _is_to_blame(self, exercise: FunctionKey, failure: Failure) -> bool:
        """Not if it may be what another exercise left behind: then this one gets a child to itself."""
        has_threads = self._loader.child is not None and self._loader.child.threads > 1
        crowded = has_threads or failure.cause in ("memory", "disk", "threads")
        return not (crowded and self._visitors - {exercise.id})


def _steps(exercises: Sequence[FunctionKey], hidden: bool) -> list[Step]:
    return [
        (exercise, index)
        for exercise in exercises
        for index, case in enumerate(exercise.cases)
        if case.hidden == hidden
    ]


def _without_copy(exercise: FunctionKey, index: int, outcome: Outcome) -> Outcome:
    """A large right answer gives way to the key's, so that it is not held twice or compared again."""
    answers = exercise.cases[index].accepted
    if exercise.routine.room < LARGE_ROOM or exercise.routine.check or exercise.routine.plot:
        return outcome
    return replace(outcome, value=answers[0]) if among(outcome.output, answers, exercise.comparison) else outcome


def _one_request(steps: list[Step]) -> list[Step]:
    """The first steps, as many as surely fit in the exchange file with their replies."""
    sizes = accumulate(exercise.routine.case_bytes for exercise, _ in steps)
    return steps[: max(1, sum(size < FILE_SIZE for size in sizes))]
