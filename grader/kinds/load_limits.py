"""How long a file may take to load. It is loaded again after each stop, so its limits shrink as those add up."""

from grader.sandbox.wire import Place, Skipped

SLOW = ("timeout", "waiting", "memory", "disk")  # the stops that take a while to come
SHRUNK = 1 / 10  # what is left of a limit that has shrunk
LOAD_SHARES = 5  # at first, a statement gets one of this many shares of the whole file's time
RELOAD_SHARES = 20  # once all its loads have taken this, every statement's limit shrinks; twice this ends loading
FULL_STOPS = 2  # after this many slow stops a statement's limit shrinks; after one more, trial runs are skipped


class LoadLimits:
    """The account of one submission, over all its children."""

    def __init__(self, file_seconds: float, known_hangs: int = 0) -> None:
        """`known_hangs` are the slow stops of the same work before it was mended."""
        self.file_seconds, self._known_hangs = file_seconds, known_hangs
        self._seconds = file_seconds / LOAD_SHARES  # for one statement
        self.stops: list[Skipped] = []  # the statements that have stopped a child
        self.finished: set[Place] = set()  # slow statements that came back, and so keep the full limit
        self.spent = 0.0  # seconds, in all the loads so far

    @property
    def stopped_early(self) -> bool:
        """Whether a statement was stopped that more time might have let finish."""
        return self._seconds < self.file_seconds and self.slow_stops > 0 and not self._known_hangs

    def allow_all_the_time(self) -> None:
        """Start the account again, with the whole file's time open to any one statement."""
        self._seconds, self.spent = self.file_seconds, 0.0
        self.stops = [stop for stop in self.stops if stop.failure.cause not in SLOW]

    @property
    def is_used_up(self) -> bool:
        return self.spent > 2 * RELOAD_SHARES * self._seconds

    @property
    def skips_trial_runs(self) -> bool:
        return self.slow_stops > FULL_STOPS

    def seconds_for(self, statement: Place) -> float:
        loads_too_long = self.spent > RELOAD_SHARES * self._seconds
        may_hang = self.slow_stops >= FULL_STOPS and statement not in self.finished
        if loads_too_long or may_hang:
            return self.file_seconds / LOAD_SHARES * SHRUNK
        return self._seconds

    @property
    def slow_stops(self) -> int:
        return max(self._known_hangs, count_slow(self.stops))


def count_slow(stops: list[Skipped]) -> int:
    return sum(stop.failure.cause in SLOW for stop in stops)
