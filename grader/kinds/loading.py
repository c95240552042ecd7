"""Gets a child that has a submission's code loaded, for any kind that goes on to call that code."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress

from msgspec.structs import replace

from grader.kinds.attempts import Attempt
from grader.kinds.compiling import compiled_ahead
from grader.kinds.load_limits import LoadLimits
from grader.sandbox.backends.base import START_SECONDS, SandboxBroke
from grader.sandbox.watch import Child, Stopped, TryAgain
from grader.sandbox.wire import Calls, Failure, Load, Loaded, Outcome, Routine, Running, Skipped
from grader.values.model import Value

MAX_LOAD_STOPS = 40
LOADED_BYTES = 2**20
SECOND_TRIES = 3  # for each submission, of steps that the machine may have spoilt


class ChildStarter:
    """Serves one submission, with one child at a time. `names` are those whose definitions are wanted."""

    def __init__(self, attempt: Attempt, names: list[str]) -> None:
        self.runner, self._files = attempt.runner, attempt.files
        self.load = replace(attempt.load, names=names)
        self.limits = LoadLimits(attempt.key.load_limit, attempt.known_hangs)
        self.child: Child | None = None
        self._second_tries = 0

    def start(self) -> Loaded:
        """A child with the file loaded, less each statement that has stopped one. It may raise Stopped."""
        stops = self.limits.stops
        while not self.limits.is_used_up:
            self.child = self.child or Child(self.runner, self._files, self._second_tries < SECOND_TRIES)
            try:
                outcome = self.load_into(self.child)
            except TryAgain:
                self.prepare_second_try()
                continue
            if isinstance(outcome, Loaded):
                skipped = sorted(stops + outcome.skipped, key=lambda s: (s.place.cell or 0, s.place.line))
                return replace(outcome, skipped=skipped)
            self.close()
            stops.append(outcome)

            if len(stops) > MAX_LOAD_STOPS:
                raise Stopped(outcome.failure.cause)
        raise Stopped("timeout")

    def load_into(self, child: Child) -> Loaded | Skipped:
        """Gives the statement that stopped the child, if one did."""
        limits = self.limits
        skip = [stop.place for stop in limits.stops]
        ahead = compiled_ahead(self.load.main, self.load.modules.get(self.load.main, []))
        request = replace(self.load, skip=skip, definitions_only=limits.skips_trial_runs, statements=ahead)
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

    def prepare_second_try(self) -> None:
        self.close()
        self._second_tries += 1

    def check_own_code(self, failure: Failure, inputs: dict[str, Value] | None = None) -> None:
        """An exception in the grader's own code ends a child just as the student's `exit` does.

        A child's word on that is worth nothing. So a new one gets the same inputs and an empty file:
        if it ends too, the fault is ours.
        """
        if failure.cause != "exit":
            return
        empty = replace(self.load, modules={self.load.main: []}, lent=[])

        with closing(Child(self.runner, {})) as child:
            try:
                _await(child, empty, Loaded)
                if inputs is not None:
                    _await(child, Calls([Routine("None", [])], [(0, inputs)]), Outcome)
            except Stopped:
                raise SandboxBroke("the child fails even without the student's code.") from None

    def close(self) -> None:
        child, self.child = self.child, None
        if child:
            child.close()


def ask_afresh(attempt: Attempt, calls: Sequence[tuple[Routine, dict[str, Value]]]) -> list[Outcome]:
    """Load the code in a new child and make the calls. If the child is stopped, the later outcomes are lacking."""
    outcomes: list[Outcome] = []
    names = list(dict.fromkeys(name for routine, _ in calls for name in routine.names))
    with closing(ChildStarter(attempt, names)) as loader, suppress(Stopped, TryAgain):
        loader.load = replace(loader.load, keeps_history=any(routine.earlier for routine, _ in calls))
        loader.limits.allow_all_the_time()
        loader.start()
        assert loader.child
        for routine, inputs in calls:
            for reply in loader.child.ask(Calls([routine], [(0, inputs)]), routine.reply_bytes):
                if isinstance(reply, Outcome):
                    outcomes.append(reply)
                    break
                if loader.child.on_step > routine.seconds:
                    raise loader.child.overrun()
    return outcomes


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
