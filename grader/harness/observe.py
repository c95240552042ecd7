"""Takes one submission through the sandbox: loads it, runs the cases, and starts a new child after a stop."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate

from msgspec.structs import replace

from grader.judge.functions import wrong_outputs
from grader.judge.mistakes import best, matching
from grader.judge.observation import NOT_RUN, Observation
from grader.key.model import FunctionKey
from grader.sandbox.runner import Runner
from grader.sandbox.watch import Child, Stopped
from grader.sandbox.wire import (
    FILE_SIZE,
    Calls,
    Failure,
    Lent,
    Load,
    Loaded,
    Outcome,
    Place,
    Running,
    Skipped,
)

LOAD_SHARES = 5  # a whole file may take this many statements' time
EXERCISE_SHARES = 10  # and an exercise this many calls'
FULL_OVERRUNS = 6  # after these, or after one in the same exercise, a limit shrinks
SHRUNK = 1 / 10
MAX_SLOW_STOPS = 20  # after these, a stop ends its exercise and not just its group
FULL_STATEMENT_OVERRUNS = 2  # after one more, the student's own trial runs are skipped
MAX_LOAD_STOPS = 40
RELOAD_SHARES = 20  # once all its loads have taken this, every statement's limit shrinks; twice this ends loading
QUICK_CHILD = 0.25  # seconds; beside more than this, the cost of a new child is nothing
LOADED_BYTES = 2**20
OUTCOME_BYTES = 20_000  # beside its value
BYTES_PER_ITEM = 16
_SLOW = ("timeout", "waiting", "memory", "disk")

_Step = tuple[FunctionKey, int]


class Observer:
    """Its limits shrink as a submission overruns them, so that one that hangs everywhere costs little."""

    def __init__(self, runner: Runner, load: Load, files: Mapping[str, bytes], seconds: float) -> None:
        self.runner, self.load, self._files = runner, load, files
        self._seconds = seconds  # for one top-level statement
        self._child: Child | None = None
        self._visitors: set[str] = set()  # the exercises that have run in this child
        self._stops: list[Skipped] = []
        self._finished: set[Place] = set()  # slow statements that keep the full limit in a later child
        self._loading = 0.0  # seconds, in all the children so far
        self._overran: set[str] = set()  # exercises and statements that have used up a full limit
        self._slow_stops = 0
        self._time: defaultdict[str, float] = defaultdict(float)

    def observe(self, tasks: Sequence[FunctionKey], lent: Sequence[Lent] = ()) -> Observation:
        """The last child lives until `close`, as a call with `lent` may find it of use."""
        if lent and len(tasks) == 1 and (seen := self._without_new_child(tasks[0], lent)):
            return seen
        self.close()
        self._begin(lent)
        outcomes = {task.id: [NOT_RUN] * len(task.cases) for task in tasks}
        try:
            loaded = self._start()
        except Stopped as stop:
            self.close()
            return Observation(Loaded(skipped=list(self._stops)), outcomes, stop.failure)
        written = {name for name, definition in loaded.definitions.items() if not definition.empty}
        tasks = [task for task in tasks if written.intersection(task.functions)]
        lost: set[tuple[str, int]] = set()  # groups that stopped a child
        # Hidden inputs go out only when all that a report may show has come back.
        for hidden in (False, True):
            steps = [(t, index) for t in tasks for index, case in enumerate(t.cases) if case.hidden == hidden]
            while steps := [(t, index) for t, index in steps if (t.id, t.cases[index].group) not in lost]:
                steps = steps[self._run(_one_request(steps), outcomes, lost) :]
        return Observation(loaded, outcomes)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _without_new_child(self, task: FunctionKey, lent: Sequence[Lent]) -> Observation | None:
        """Load the file again in the child that is running, which spares most carried faults a new one.

        The first run may have left something behind in a package. So this run counts only if it is clean:
        each case has a value, and they are all right or all those of a known mistake.
        """
        child, knows_more = self._child, {each.name for each in self.load.lent} - {each.name for each in lent}
        if child is None or child.spent > QUICK_CHILD or self._overran or knows_more or child.has_written():
            return None
        self._begin(lent)
        steps = [(task, index) for index in range(len(task.cases))]
        with suppress(Stopped):
            if steps == _one_request(steps) and isinstance(loaded := self._try_loading(child), Loaded):
                outcomes = list(self._ask(child, steps))
                wrong = wrong_outputs(task, outcomes)
                if not wrong or (all(outcomes[i].failure is None for i in wrong) and best(matching(task, wrong))):
                    return Observation(loaded, {task.id: outcomes})
        return None

    def _begin(self, lent: Sequence[Lent]) -> None:
        self.load = replace(self.load, lent=list(lent))
        self._time.clear()

    def _start(self) -> Loaded:
        """A child with the file loaded, less each statement that has stopped one."""
        while True:
            if self._loading > 2 * RELOAD_SHARES * self._seconds:
                raise Stopped("timeout")
            self._child = Child(self.runner, self._files)
            self._visitors.clear()
            outcome = self._try_loading(self._child)
            if isinstance(outcome, Loaded):
                skipped = sorted(self._stops + outcome.skipped, key=lambda s: (s.place.cell or 0, s.place.line))
                return replace(outcome, skipped=skipped)
            self.close()
            self._stops.append(outcome)
            if outcome.failure.cause in _SLOW:
                self._overran.add(f"statement {min(len(self._stops), FULL_STATEMENT_OVERRUNS)}")
            if len(self._stops) > MAX_LOAD_STOPS:
                raise Stopped(outcome.failure.cause)

    def _try_loading(self, child: Child) -> Loaded | Skipped:
        slow = sum(stop.failure.cause in _SLOW for stop in self._stops)
        skip = [stop.place for stop in self._stops]
        request = replace(self.load, skip=skip, definitions_only=slow >= FULL_STATEMENT_OVERRUNS + 1)
        running: Running | None = None
        seen_running = False  # whether that statement has lasted until a look at the child
        hurried = self._loading > RELOAD_SHARES * self._seconds
        limit = self._seconds * LOAD_SHARES  # until the first statement, for parsing
        began = time.thread_time()  # a flood of replies takes our time, not the child's
        try:
            for reply in child.ask(request, LOADED_BYTES):
                if isinstance(reply, Loaded):
                    return reply
                if isinstance(reply, Running):
                    self._finished.update([running.place] if running and seen_running else [])
                    running, seen_running = reply, False
                    full = not hurried and (slow < FULL_STATEMENT_OVERRUNS or running.place in self._finished)
                    limit = self._seconds if full else self._seconds * SHRUNK
                elif reply is not None:
                    raise Stopped("garbled")
                elif child.on_step > limit or child.spent > self._seconds * LOAD_SHARES:
                    raise child.overrun()
                else:
                    seen_running = True
        except Stopped as stop:
            if running is None or running.place in skip:
                raise
            return Skipped(running.place, stop.failure, running.names)
        finally:
            self._loading += child.spent + time.thread_time() - began
        raise AssertionError("`ask` never ends by itself")

    def _run(self, steps: list[_Step], outcomes: dict[str, list[Outcome]], lost: set[tuple[str, int]]) -> int:
        """Run steps until they are done or the child is stopped, and say how many are dealt with."""
        done = 0
        try:
            if self._child is None:
                self._start()
            assert self._child
            for (task, index), outcome in zip(steps, self._ask(self._child, steps), strict=True):
                outcomes[task.id][index] = outcome
                self._visitors.add(task.id)
                done += 1
        except Stopped as stop:
            task, index = steps[done]
            if self._is_to_blame(task, stop.failure):
                outcomes[task.id][index] = Outcome(failure=stop.failure)
                lost.update((task.id, group) for group in self._charge(task, index, stop.failure))
            self.close()
        return done

    def _ask(self, child: Child, steps: list[_Step]) -> Iterator[Outcome]:
        """Each step's outcome, until one overruns or stops the child."""
        tasks = list({task.id: task for task, _ in steps}.values())
        position = {task.id: index for index, task in enumerate(tasks)}
        cases = [(position[task.id], task.cases[index].inputs) for task, index in steps]
        largest = OUTCOME_BYTES + BYTES_PER_ITEM * max(task.routine.room for task in tasks)
        replies = child.ask(Calls([task.routine for task in tasks], cases), largest)
        counted = child.spent
        for task, _ in steps:
            while not isinstance(reply := next(replies), Outcome):
                self._time[task.id] += child.spent - counted
                counted = child.spent
                if child.on_step > self._limit(task) or self._is_out_of_time(task):
                    raise child.overrun()
            yield reply

    def _is_to_blame(self, task: FunctionKey, failure: Failure) -> bool:
        """Not if it may be what another exercise left behind: then this one gets a child to itself."""
        crowded = failure.cause in ("memory", "disk", "threads") or bool(self._child and self._child.threads > 1)
        return not (crowded and self._visitors - {task.id})

    def _charge(self, task: FunctionKey, index: int, failure: Failure) -> Sequence[int]:
        """Count a stop, and give the groups that it loses."""
        if failure.cause in _SLOW:
            self._overran.add(task.id)
            self._slow_stops += 1
        hopeless = self._is_out_of_time(task) or (failure.cause in _SLOW and self._slow_stops > MAX_SLOW_STOPS)
        return range(len(task.groups)) if hopeless else [task.cases[index].group]

    def _limit(self, task: FunctionKey) -> float:
        shrunk = task.id in self._overran or len(self._overran) >= FULL_OVERRUNS
        return task.routine.seconds * (SHRUNK if shrunk else 1)

    def _is_out_of_time(self, task: FunctionKey) -> bool:
        return self._time[task.id] > task.routine.seconds * max(EXERCISE_SHARES, len(task.cases) / 4)


def _one_request(steps: list[_Step]) -> list[_Step]:
    """The first steps, as many as surely fit in the exchange file with their replies."""
    sizes = accumulate(OUTCOME_BYTES + 2 * BYTES_PER_ITEM * task.routine.room for task, _ in steps)
    return steps[: max(1, sum(size < FILE_SIZE for size in sizes))]
