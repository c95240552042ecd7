"""The sandbox's service that searches for a repair of code that is called on cases."""

from collections.abc import Callable
from functools import partial
from types import CodeType
from typing import Any

import msgspec
from msgspec import Struct

from grader.diagnosis.repair.meter import Failed, Paused
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.quests import pursue
from grader.sandbox.child.calls import run_case
from grader.sandbox.child.loader import Loader
from grader.sandbox.wire import Routine
from grader.values.compare import among
from grader.values.model import Comparison, Value


class Practice(Struct, frozen=True):
    routine: Routine
    comparison: Comparison
    cases: list[tuple[dict[str, Value], list[Value]]]  # the inputs of each, and the outputs that will do


_PLAIN = (type(None), bool, int, float, str, list, tuple, dict, set)
_decode = msgspec.msgpack.Decoder(Practice).decode


def _read_cases(data: bytes, program: Program, loader: Loader) -> tuple[int, Callable[[int], bool]]:
    practice = _decode(data)
    origins = {file: (file, None) for file in program.files}

    def counted(meter: Paused, call: CodeType, scope: dict[str, Any]) -> object:
        meter.resume()
        result = None
        try:
            result = eval(call, scope)
        finally:
            # A generator or an object of the student's runs more of their code when it is read.
            if type(result) in _PLAIN and not practice.routine.object:
                meter.pause()
        return result

    def is_right(index: int) -> bool:
        inputs, answers = practice.cases[index]
        with Paused() as meter:
            if practice.routine.setup:  # which may call the student's code
                meter.resume()
            outcome = run_case(practice.routine, loader.names, inputs, origins, evaluate=partial(counted, meter))
            if among(outcome.output, answers, practice.comparison):
                return True
        if outcome.failure and outcome.failure.frames:
            last = outcome.failure.frames[-1]
            raise Failed(outcome.failure.type, (last.file, last.line))
        return False

    return len(practice.cases), is_right


serve = partial(pursue, _read_cases)
