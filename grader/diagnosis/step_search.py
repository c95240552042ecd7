"""The sandbox's service that searches for a repair of code whose cases are lists of steps."""

import math
from collections.abc import Callable
from functools import partial
from types import CodeType
from typing import Any

import msgspec

from grader.diagnosis.repair.meter import Failed
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.quests import pursue
from grader.diagnosis.steps import Step
from grader.sandbox.child.calls import Capture, describe, seed_generators
from grader.sandbox.child.loader import Loader

TOLERANCE = 1e-9

_decode = msgspec.msgpack.Decoder(list[list[Step]]).decode


def _read_cases(data: bytes, program: Program, loader: Loader) -> tuple[int, Callable[[int], bool]]:
    cases = [[(step, compile(step.expression, "<step>", "eval")) for step in steps] for steps in _decode(data)]
    answers = {step.wanted: eval(step.wanted) for steps in cases for step, _ in steps if step.wanted}
    origins = {file: (file, None) for file in program.files}

    def goes_right(step: Step, code: CodeType, values: dict[str, Any]) -> bool:
        try:
            got = values[f"_{len(values)}"] = eval(code, loader.names, values)
        except Exception as error:
            values[f"_{len(values)}"] = None
            if any(kind.__name__ == step.raises for kind in type(error).__mro__):
                return True
            if frames := describe(error, origins).frames:
                raise Failed(type(error).__name__, (frames[-1].file, frames[-1].line)) from None
            return False
        return not step.raises and (step.wanted is None or _is_near(got, answers[step.wanted]))

    def is_right(index: int) -> bool:
        values: dict[str, Any] = {}
        seed_generators()
        with Capture():
            return all(goes_right(step, code, values) for step, code in cases[index])

    return len(cases), is_right


def _is_near(got: Any, wanted: Any) -> bool:
    if isinstance(wanted, float) and isinstance(got, int | float):
        return math.isclose(got, wanted, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return (got == wanted) is True


serve = partial(pursue, _read_cases)
