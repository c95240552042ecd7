"""The sandbox's service that searches for a repair of code that is called on cases."""

from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct

from grader.diagnosis.repair.meter import Failed, uncounted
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


_decode = msgspec.msgpack.Decoder(Practice).decode


def _read_cases(data: bytes, program: Program, loader: Loader) -> tuple[int, Callable[[int], bool]]:
    practice = _decode(data)
    origins = {file: (file, None) for file in program.files}

    def is_right(index: int) -> bool:
        inputs, answers = practice.cases[index]
        outcome = run_case(practice.routine, loader.names, inputs, origins)
        if uncounted(lambda: among(outcome.output, answers, practice.comparison)):
            return True
        if outcome.failure and outcome.failure.frames:
            last = outcome.failure.frames[-1]
            raise Failed(outcome.failure.type, (last.file, last.line))
        return False

    return len(practice.cases), is_right


serve = partial(pursue, _read_cases)
