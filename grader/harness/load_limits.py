"""How long a file may take to load. It is loaded again after each stop, so its limits shrink as those add up."""

from grader.harness.limits import SHRUNK, SLOW
from grader.sandbox.wire import Place, Skipped

LOAD_SHARES = 5  # a whole file may take this many statements' time
RELOAD_SHARES = 20  # once all its loads have taken this, every statement's limit shrinks; twice this ends loading
FULL_STOPS = 2  # after this many slow stops a statement's limit shrinks; after one more, trial runs are skipped


class LoadLimits:
    """The account of one submission, over all its children."""

    def __init__(self, statement_seconds: float) -> None:
        self._seconds = statement_seconds
        self.stops: list[Skipped] = []  # the statements that have stopped a child
        self.finished: set[Place] = set()  # slow statements that came back, and so keep the full limit
        self.spent = 0.0  # seconds, in all the loads so far

    @property
    def file_seconds(self) -> float:
        return self._seconds * LOAD_SHARES

    @property
    def is_used_up(self) -> bool:
        return self.spent > 2 * RELOAD_SHARES * self._seconds

    @property
    def skips_trial_runs(self) -> bool:
        return self._slow_stops > FULL_STOPS

    def seconds_for(self, statement: Place) -> float:
        loads_too_long = self.spent > RELOAD_SHARES * self._seconds
        may_hang = self._slow_stops >= FULL_STOPS and statement not in self.finished
        return self._seconds * SHRUNK if loads_too_long or may_hang else self._seconds

    @property
    def _slow_stops(self) -> int:
        return sum(stop.failure.cause in SLOW for stop in self.stops)
