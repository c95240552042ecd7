"""The sandbox's service that searches for a repair of a program. It runs in a child."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec

from grader.diagnosis.repair.meter import Cut, cut
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.quests import pursue
from grader.kinds.program.compare import fault_in
from grader.kinds.program.key import ProgramKey
from grader.kinds.program.outputs import known_output
from grader.sandbox.child import program as running
from grader.sandbox.child.calls import NoKeyboard
from grader.sandbox.child.leftovers import Leftovers
from grader.sandbox.child.loader import Loader
from grader.sandbox.child.terminal import Terminal
from grader.sandbox.wire import Failure, Ran

_decode = msgspec.msgpack.Decoder(ProgramKey).decode


class _Cases:
    """Runs candidates on an exercise's practice cases. The output of any variant that it has will do too."""

    def __init__(self, exercise: ProgramKey, program: Program, names: dict[str, Any]) -> None:
        self._exercise, self._program, self._names = exercise, program, names
        self._folder, self._leftovers, self._fakes = os.getcwd(), Leftovers(), running.Fakes(exercise.fakes)
        self._own_import = names["__builtins__"]["__import__"]
        names.update(__name__="__main__", __builtins__=names["__builtins__"] | {"__import__": self._import})
        self._verdicts: dict[tuple[int, bytes], bool] = {}  # most candidates do just what an earlier one did
        running.skip_pauses()

    def is_right(self, index: int) -> bool:
        meter = sys.gettrace()
        sys.settrace(None)  # only the student's code is metered, as all that is traced runs slowly
        exercise, run = self._exercise, self._exercise.cases[index].run
        terminal = Terminal(run.stdin, exercise.room, lambda _: cut())
        self._names["__builtins__"].update(input=terminal.input, open=terminal.open)
        self._fakes.forget()
        running.set_scene(run, exercise.file, terminal, self._folder)
        status, raised = 0, None
        with terminal:
            sys.settrace(meter)
            try:
                self._program.run_script()
            except SystemExit as ending:
                status = running.exit_status(ending, terminal)
            except (Exception, Cut) as error:
                status, raised = 1, error
            meter = sys.gettrace()  # None if the run was cut
            sys.settrace(None)
        is_right = self._judge(index, Ran(terminal.pieces, status, _failure(raised), self._take_files()))
        sys.settrace(meter)
        if raised and not is_right:
            raise raised  # its place guides the search
        return is_right

    def _take_files(self) -> dict[str, str]:
        for name in [name for name in self._names if not name.startswith("__")]:
            del self._names[name]  # which closes the script's files
        files = running.written_files(self._folder, self._exercise.writes, self._exercise.room)
        self._leftovers.remove_new_files()
        return files

    def _judge(self, index: int, ran: Ran) -> bool:
        exercise, seen = self._exercise, (index, msgspec.msgpack.encode(ran))
        if seen not in self._verdicts:
            is_known = not ran.failure and known_output(exercise, index, ran) is not None
            self._verdicts[seen] = is_known or fault_in(exercise, exercise.cases[index], ran) is None
        return self._verdicts[seen]

    def _import(self, name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> Any:
        return self._fakes.find(name, fromlist, level) or self._own_import(name, scope, None, fromlist, level)


def _failure(raised: BaseException | None) -> Failure | None:
    if raised is None:
        return None
    return Failure("exception", "EOFError" if isinstance(raised, NoKeyboard) else type(raised).__name__)


def _read_cases(data: bytes, program: Program, loader: Loader) -> tuple[int, Callable[[int], bool]]:
    exercise = _decode(data)
    return len(exercise.cases), _Cases(exercise, program, loader.names).is_right


serve = partial(pursue, _read_cases)
