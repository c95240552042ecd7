"""Takes one submission through the sandbox: loads it, runs the cases, and starts a new child after a stop."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import accumulate

from msgspec.structs import replace

from grader.kinds.attempts import Attempt
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.limits import SLOW, CallLimits
from grader.kinds.function.load_limits import LoadLimits
from grader.kinds.function.observation import NOT_RUN, Observation
from grader.sandbox.backends.base import START_SECONDS, SandboxBroke
from grader.sandbox.watch import Child, Stopped, TryAgain
from grader.sandbox.wire import (
    FILE_SIZE,
    Calls,
    Failure,
    Lent,
    Load,
    Loaded,
    Outcome,
    Routine,
    Running,
    Skipped,
)

MAX_LOAD_STOPS = 40
QUICK_CHILD = 0.25  # seconds; beside more than this, the cost of a new child is nothing
LOADED_BYTES = 2**20
SECOND_TRIES = 3  # for each submission, of steps that the machine may have spoilt

_Step = tuple[FunctionKey, int]  # an exercise, and the index of one of its cases


class Observer:
    """Watches one submission, and keeps the account of its time over all its runs."""

    def __init__(self, attempt: Attempt, exercises: Sequence[FunctionKey]) -> None:
        names = dict.fromkeys(name for exercise in exercises for name in (*exercise.routine.names, *exercise.uses))
        self.runner, self._files = attempt.runner, attempt.files
        self.load = replace(attempt.load, names=list(names))
        self._child: Child | None = None
        self._visitors: set[str] = set()  # the exercises that have run in this child
        self._loading = LoadLimits(attempt.key.load_limit)
        self._limits = CallLimits()
        self._second_tries = 0

    @property
    def stopped_early(self) -> bool:
        """Whether a top-level statement was stopped that more time might have let finish."""
        return self._loading.stopped_early

    def allow_all_the_time(self) -> None:
        self._loading.allow_all_the_time()
        self._limits = CallLimits()

    def observe(self, exercises: Sequence[FunctionKey], lent: Sequence[Lent] = ()) -> Observation:
        """Run the cases in a new child, with the reference's functions in `lent` in place of the student's."""
        self.close()
        self._begin(lent)
        outcomes = {exercise.id: [NOT_RUN] * len(exercise.cases) for exercise in exercises}
        try:
            loaded = self._start()
        except Stopped as stop:
            self.close()
            self._check_own_code(stop.failure, [])
            return Observation(Loaded(skipped=list(self._loading.stops)), outcomes, stop.failure)
        written = {name for name, definition in loaded.definitions.items() if not definition.empty}
        attempted = [exercise for exercise in exercises if written.intersection(exercise.functions)]
        lost: set[tuple[str, int]] = set()  # groups that are not run any further
        # Hidden inputs go out only when all that a report may show has come back.
        for hidden in (False, True):
            steps = _steps(attempted, hidden)
            while steps := [step for step in steps if _group(step) not in lost]:
                done = self._run(_one_request(steps), outcomes, lost)
                steps = steps[done:]
        return Observation(loaded, outcomes)

    def observe_in_same_child(self, exercise: FunctionKey, lent: Sequence[Lent]) -> Observation | None:
        """Load the file again in the child that is running, if it is fit for that. It may hold leftovers."""
        child = self._child
        if child is None or child.spent > QUICK_CHILD or self._limits.were_overrun or child.has_written():
            return None
        if not {each.name for each in self.load.lent} <= {each.name for each in lent}:
            return None  # it has seen a function of the reference that this exercise is not lent
        self._begin(lent)
        steps = [(exercise, index) for index in range(len(exercise.cases))]
        if steps != _one_request(steps):
            return None
        with suppress(Stopped, TryAgain):
            loaded = self._try_loading(child)
            if isinstance(loaded, Loaded):
                return Observation(loaded, {exercise.id: list(self._ask(child, steps))})
        return None

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _begin(self, lent: Sequence[Lent]) -> None:
        self.load = replace(self.load, lent=list(lent))
        self._limits.begin_run()

    def _start(self) -> Loaded:
        """A child with the file loaded, less each statement that has stopped one."""
        stops = self._loading.stops
        while not self._loading.is_used_up:
            self._child = Child(self.runner, self._files, self._second_tries < SECOND_TRIES)
            self._visitors.clear()
            try:
                outcome = self._try_loading(self._child)
            except TryAgain:
                self._prepare_second_try()
                continue
            if isinstance(outcome, Loaded):
                skipped = sorted(stops + outcome.skipped, key=lambda s: (s.place.cell or 0, s.place.line))
                return replace(outcome, skipped=skipped)
            self.close()
            stops.append(outcome)
            if outcome.failure.cause in SLOW:
                self._limits.note_slow_statement()
            if len(stops) > MAX_LOAD_STOPS:
                raise Stopped(outcome.failure.cause)
        raise Stopped("timeout")

    def _try_loading(self, child: Child) -> Loaded | Skipped:
        """Gives the statement that stopped the child, if one did."""
        limits = self._loading
        skip = [stop.place for stop in limits.stops]
        request = replace(self.load, skip=skip, definitions_only=limits.skips_trial_runs)
        running: Running | None = None
        was_slow = False  # whether that statement has lasted until a look at the child
        began = time.thread_time()  # a flood of replies takes our time, not the child's
        try:
            for reply in child.ask(request, LOADED_BYTES):
                if isinstance(reply, Loaded):
                    return reply
                if isinstance(reply, Running):
                    if running and was_slow:
                        limits.finished.add(running.place)
                    running, was_slow = reply, False
                elif reply is not None:
                    raise Stopped("garbled")
                elif _has_overrun(child, running, limits):
                    raise child.overrun()
                else:
                    was_slow = True
        except Stopped as stop:
            if running is None or running.place in skip:
                raise
            return Skipped(running.place, stop.failure, running.names)
        finally:
            limits.spent += child.spent + time.thread_time() - began
        raise AssertionError("`ask` never ends by itself")

    def _run(self, steps: list[_Step], outcomes: dict[str, list[Outcome]], lost: set[tuple[str, int]]) -> int:
        """Run steps until they are done or the child is ended, and say how many are dealt with."""
        done = 0
        try:
            if self._child is None:
                self._start()
            assert self._child
            for (exercise, index), outcome in zip(steps, self._ask(self._child, steps), strict=True):
                outcomes[exercise.id][index] = outcome
                self._visitors.add(exercise.id)
                done += 1
                group = _group((exercise, index))
                if group in self._limits.hopeless:
                    lost.add(group)
                    self.close()
                    break
        except TryAgain:
            self._prepare_second_try()
        except Stopped as stop:
            exercise, index = steps[done]
            is_to_blame = self._is_to_blame(exercise, stop.failure)
            self.close()
            if is_to_blame:
                self._check_own_code(stop.failure, [steps[done]])
                outcomes[exercise.id][index] = Outcome(failure=stop.failure)
                groups = self._limits.note_stop(exercise, index, stop.failure)
                lost.update((exercise.id, group) for group in groups)
        return done

    def _ask(self, child: Child, steps: list[_Step]) -> Iterator[Outcome]:
        """Each step's outcome, until one overruns or stops the child."""
        exercises = list({exercise.id: exercise for exercise, _ in steps}.values())
        position = {exercise.id: index for index, exercise in enumerate(exercises)}
        cases = [(position[exercise.id], exercise.cases[index].inputs) for exercise, index in steps]
        largest = max(exercise.routine.reply_bytes for exercise in exercises)
        replies = child.ask(Calls([exercise.routine for exercise in exercises], cases), largest)
        for exercise, index in steps:
            began = child.spent
            while not isinstance(reply := next(replies), Outcome):
                if child.on_step > self._limits.seconds_for(exercise, index):
                    raise child.overrun()
            self._limits.note_answer(exercise, index, reply, child.spent - began)
            yield reply

    def _prepare_second_try(self) -> None:
        self.close()
        self._second_tries += 1

    def _is_to_blame(self, exercise: FunctionKey, failure: Failure) -> bool:
        """Not if it may be what another exercise left behind: then this one gets a child to itself."""
        has_threads = self._child is not None and self._child.threads > 1
        crowded = has_threads or failure.cause in ("memory", "disk", "threads")
        return not (crowded and self._visitors - {exercise.id})

    def _check_own_code(self, failure: Failure, steps: list[_Step]) -> None:
        """An exception in the grader's own code ends a child just as the student's `exit` does.

        A child's word on that is worth nothing. So a new one gets the same inputs and an empty file:
        if it ends too, the fault is ours.
        """
        if failure.cause != "exit":
            return
        empty = replace(self.load, modules={self.load.main: []}, lent=[])
        cases = [(0, exercise.cases[index].inputs) for exercise, index in steps]
        with closing(Child(self.runner, {})) as child:
            try:
                _await(child, empty, Loaded)
                if cases:
                    _await(child, Calls([Routine("None", [])], cases), Outcome)
            except Stopped:
                raise SandboxBroke("the child fails even without the student's code.") from None


def _steps(exercises: Sequence[FunctionKey], hidden: bool) -> list[_Step]:
    return [
        (exercise, index)
        for exercise in exercises
        for index, case in enumerate(exercise.cases)
        if case.hidden == hidden
    ]


def _group(step: _Step) -> tuple[str, int]:
    exercise, index = step
    return exercise.id, exercise.cases[index].group


def _has_overrun(child: Child, running: Running | None, limits: LoadLimits) -> bool:
    if running and child.on_step > limits.seconds_for(running.place):
        return True
    return child.spent > limits.file_seconds


def _await(child: Child, request: Load | Calls, kind: type[Loaded | Outcome]) -> None:
    for reply in child.ask(request, LOADED_BYTES):
        if isinstance(reply, kind):
            return
        if child.on_step > START_SECONDS:
            raise child.overrun()


def _one_request(steps: list[_Step]) -> list[_Step]:
    """The first steps, as many as surely fit in the exchange file with their replies."""
    sizes = accumulate(exercise.routine.case_bytes for exercise, _ in steps)
    return steps[: max(1, sum(size < FILE_SIZE for size in sizes))]
