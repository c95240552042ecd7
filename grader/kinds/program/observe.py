"""Runs a program on an exercise's cases in the sandbox."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from grader.kinds.attempts import Attempt
from grader.kinds.loading import ChildStarter
from grader.kinds.program.key import ProgramKey, RunCase
from grader.sandbox.watch import Child, Stopped, TryAgain
from grader.sandbox.wire import BYTES_PER_ITEM, FILE_SIZE, OUTCOME_BYTES, Failure, Ran, Runs

NOT_RUN = Ran([], 1, Failure("skipped"))
SECOND_TRIES = 3  # of runs that the machine may have spoilt


def observe(exercise: ProgramKey, attempt: Attempt) -> list[Ran]:
    """What each case gave. One that hangs or crashes Python ends its own group, and no other."""
    observer = _Observer(exercise, attempt)
    try:
        # Hidden inputs go out only when all that a report may show has come back.
        for hidden in (False, True):
            observer.run_all([index for index, case in enumerate(exercise.cases) if case.hidden == hidden])
    finally:
        observer.close()
    return observer.seen


class _Observer:
    def __init__(self, exercise: ProgramKey, attempt: Attempt) -> None:
        self._exercise, self._attempt = exercise, attempt
        self._files = _working_files(exercise, attempt)
        self._reply_bytes = OUTCOME_BYTES + BYTES_PER_ITEM * exercise.room * (2 + len(exercise.writes))
        self._child: Child | None = None
        self._second_tries = 0
        self._lost_groups: set[int] = set()
        self.seen = [NOT_RUN] * len(exercise.cases)

    def run_all(self, waiting: list[int]) -> None:
        cases = self._exercise.cases
        at_once = max(1, FILE_SIZE // self._reply_bytes)
        while waiting := [index for index in waiting if cases[index].group not in self._lost_groups]:
            try:
                for ran in self._ask([cases[index] for index in waiting[:at_once]]):
                    self.seen[waiting.pop(0)] = ran
            except TryAgain:
                self.close()
                self._second_tries += 1
            except Stopped as stop:
                self.close()
                ChildStarter(self._attempt, []).check_own_code(stop.failure)
                self.seen[waiting[0]] = Ran([], 1, stop.failure)
                self._lost_groups.add(cases[waiting[0]].group)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _ask(self, cases: Sequence[RunCase]) -> Iterator[Ran]:
        """Each case's run, until the child is no longer as good as new."""
        exercise = self._exercise
        child = self._child = self._child or Child(self._attempt.runner, self._files, self._second_tries < SECOND_TRIES)
        request = Runs(
            **asdict(self._attempt.load),
            runs=[case.run for case in cases],
            fakes=exercise.fakes,
            writes=exercise.writes,
            room=exercise.room,
        )
        replies = child.ask(request, self._reply_bytes)
        for _ in cases:
            while not isinstance(reply := next(replies), Ran):
                if reply is not None:
                    raise Stopped("garbled")
                if child.on_step > exercise.seconds:
                    raise child.overrun()
            yield Ran(reply.pieces, reply.status, reply.failure, reply.files)
            if reply.is_last:
                self.close()
                return


def _working_files(exercise: ProgramKey, attempt: Attempt) -> dict[str, bytes]:
    """Without what the student's own trials left behind: a case may need a file not to be there."""
    own, named = attempt.own_files, set(exercise.writes)
    for case in exercise.cases if own else ():
        named.update(case.run.argv, case.run.files, case.run.stdin.split("\n"))
    return {name: content for name, content in own.items() if name not in named} | attempt.key.files
