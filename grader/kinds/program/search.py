"""The sandbox's service that searches for a repair of a program. It runs in a child."""

import os
from collections.abc import Callable
from functools import partial

import msgspec

from grader.diagnosis.repair.meter import cut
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


def _read_cases(data: bytes, program: Program, loader: Loader) -> tuple[int, Callable[[int], bool]]:
    """`data` is the exercise with its practice cases alone. The output of any variant that it has will do too."""
    exercise = _decode(data)
    folder, leftovers, names = os.getcwd(), Leftovers(), loader.names
    builtins = names["__builtins__"] = dict(names["__builtins__"])
    fakes, own_import = running.Fakes(exercise.fakes), builtins["__import__"]
    names["__name__"] = "__main__"
    running.skip_pauses()

    def import_(
        name: str, scope: object = None, _: object = None, fromlist: tuple[str, ...] = (), level: int = 0
    ) -> object:
        return fakes.find(name, fromlist, level) or own_import(name, scope, None, fromlist, level)

    def is_right(index: int) -> bool:
        case = exercise.cases[index]
        terminal = Terminal(case.run.stdin, exercise.room, lambda _: cut())
        builtins.update(input=terminal.input, open=terminal.open, __import__=import_)
        fakes.forget()
        running.set_scene(case.run, exercise.file, terminal, folder)
        status, raised = 0, None
        try:
            with terminal:
                program.run_script()
        except SystemExit as ending:
            status = running.exit_status(ending, terminal)
        except Exception as error:
            status, raised = 1, error
        finally:
            for name in [name for name in names if not name.startswith("__")]:
                del names[name]  # which closes its files
            files = running.written_files(folder, exercise.writes, exercise.room)
            leftovers.remove_new_files()
        kind = "EOFError" if isinstance(raised, NoKeyboard) else type(raised).__name__
        ran = Ran(terminal.pieces, status, Failure("exception", kind) if raised else None, files)
        if fault_in(exercise, case, ran) is None or (not raised and known_output(exercise, index, ran)):
            return True
        if raised:
            raise raised  # its place guides the search
        return False

    return len(exercise.cases), is_right


serve = partial(pursue, _read_cases)
