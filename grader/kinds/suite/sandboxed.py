"""The way to one student's code in the sandbox."""

import time

from grader.bridge.messages import MAX_BYTES
from grader.kinds.attempts import Attempt
from grader.kinds.loading import ChildStarter
from grader.kinds.suite.pipe import Workplace
from grader.sandbox.watch import Child, Stopped
from grader.sandbox.wire import Bridged, Failure, Loaded, Running

UNWATCHED_SHARE = 1 / 10  # of a test's time: so much may pass in quick answers between two looks at a child


class Sandboxed:
    """It has one child at a time. `names` are those whose definitions are wanted in `loaded`."""

    def __init__(self, attempt: Attempt, names: list[str]) -> None:
        self.loader = ChildStarter(attempt, names)
        self.loaded = Loaded()  # by the first child, which no test has touched
        self.not_loaded: Failure | None = None
        self._has_loaded = False
        self._is_first = True  # the next message, of its run
        self._began = self._seconds = 0.0
        self._unwatched = 0.0  # seconds of waiting for answers, since the child was last looked at

    @property
    def workplace(self) -> Workplace | None:
        """A child that is another user and can make links could have tests open the grader's files for it."""
        setup, confinement = self.loader.runner.setup, self.loader.runner.confinement
        may_hold_links = {"landlock", "seccomp"}.isdisjoint(confinement.layers)
        if may_hold_links and setup.user is not None:
            return None
        return Workplace(setup.scratch, setup.user, may_hold_links)

    def begin_run(self, keeps_child: bool) -> None:
        self._is_first = True
        if not keeps_child:
            self._restart()

    def _restart(self) -> None:
        """End the child if there is one, and start one with the submission loaded."""
        self.close()
        if self.not_loaded:
            return
        try:
            loaded = self.loader.start()
        except Stopped as stopped:
            self.close()
            self.loader.check_own_code(stopped.failure)
            self.not_loaded = stopped.failure
            return
        self.loader.limits.spent = 0.0  # how often tests stop a child must not count against loading
        self._unwatched = 0.0
        if not self._has_loaded:
            self.loaded, self._has_loaded = loaded, True

    def load_again_with_all_the_time(self) -> None:
        self.close()
        self.loader.limits.allow_all_the_time()
        self._has_loaded, self.not_loaded = False, None

    def allow(self, seconds: float) -> None:
        """From now on, the child has this much time for all its answers together."""
        self._began, self._seconds = self._spent, seconds

    @property
    def used(self) -> float:
        """How much of that time is gone."""
        return self._spent - self._began

    def exchange(self, data: bytes) -> bytes:
        """Send a message and wait for the next. Raises `Stopped` if the child ends or its time is up."""
        child = self.loader.child
        if child is None:
            raise Stopped(self.not_loaded.cause if self.not_loaded else "skipped")
        if self._unwatched > self._seconds * UNWATCHED_SHARE:
            self._unwatched = 0.0
            child.catch_up()
            self._check_time(child)
        began = time.monotonic()
        request, self._is_first = Bridged(data, self._is_first), False
        for reply in child.ask(request, MAX_BYTES + 100):
            if isinstance(reply, Bridged):
                self._unwatched += time.monotonic() - began
                return reply.data
            if not isinstance(reply, Running | None):  # a module that is imported late announces its statements
                break
            self._check_time(child)
        raise Stopped("garbled")

    def close(self) -> None:
        self.loader.close()

    @property
    def _spent(self) -> float:
        return self.loader.child.spent if self.loader.child else 0.0

    def _check_time(self, child: Child) -> None:
        if self.used > self._seconds:
            raise child.overrun()
