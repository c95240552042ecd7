"""Runs the author's check in a confined child of its own, in which no code of the student's ever runs."""

from contextlib import closing
from functools import partial

from msgspec.structs import replace

from grader.key.verdicts import checked
from grader.kinds.attempts import Attempt
from grader.kinds.function.key import FunctionKey
from grader.kinds.loading import ChildStarter
from grader.sandbox.backends.base import SandboxBroke
from grader.sandbox.watch import Stopped, TryAgain
from grader.sandbox.wire import Calls, Cell, Load, Outcome, Routine
from grader.submission.model import Submission
from grader.values.model import Value

FILE = "check.py"


def with_verdicts(attempt: Attempt, exercise: FunctionKey, outcomes: list[Outcome]) -> list[Outcome]:
    """A runner has one child at a time, so the student's must have ended."""
    load = Load(
        main=FILE,
        modules={FILE: [Cell(exercise.check_source)]},
        allowed=[*attempt.load.allowed, "numpy"],
        preload=exercise.check_imports,
        names=[],
    )
    alone = replace(attempt, submission=Submission(student=""), load=load)
    with closing(ChildStarter(alone, [])) as loader:
        run = partial(_run, loader)
        pairs = zip(exercise.cases, outcomes, strict=True)
        return [checked(exercise.routine, case.inputs, outcome, run) for case, outcome in pairs]


def _run(loader: ChildStarter, routine: Routine, inputs: dict[str, Value]) -> Outcome:
    while True:
        if loader.child is None:
            _start(loader)
        child = loader.child
        assert child
        try:
            for reply in child.ask(Calls([routine], [(0, inputs)]), routine.reply_bytes):
                if isinstance(reply, Outcome):
                    return reply
                if child.on_step > routine.seconds:
                    raise child.overrun()
        except TryAgain:
            loader.prepare_second_try()
        except Stopped as stop:  # the reference's answer did not stop it, so this answer is the cause
            loader.close()
            return Outcome(failure=stop.failure)


def _start(loader: ChildStarter) -> None:
    try:
        failures = [skipped.failure for skipped in loader.start().skipped]
    except Stopped as stop:
        failures = [stop.failure]
    if failures:
        cause = f"{failures[0].type or failures[0].cause} {failures[0].text}".strip()
        raise SandboxBroke(f"the exercise's `check` does not load in the sandbox ({cause}).")
