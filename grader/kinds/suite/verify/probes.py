"""Tests that a suite lacks: its own calls with slightly other arguments, and what the reference gives for them."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Any

from msgspec.structs import replace

from grader.diagnosis.mutants import compared_numbers
from grader.key.reference import Reference
from grader.key.time_limit import Overrun, time_limit
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Plan
from grader.kinds.suite.recording import literal
from grader.sandbox.child.calls import Capture

MAX_PROBES = 150
MAX_LENGTH = 200  # characters of one, as a person is to paste it
PROBE_SECONDS = 0.05  # a call that takes the reference longer is no good as a test


def probes_for(exercise: SuiteKey, reference: Reference) -> list[str]:
    """Each is an `assert` that the reference passes. The shortest come first."""
    numbers = compared_numbers(reference.source)
    made = list(dict.fromkeys(step.expression for test in exercise.plan.tests for step in test.steps))
    varied = [_variations(call, numbers) for text in made if (call := _plain_call(text, exercise))]
    in_turn = dict.fromkeys(text for text in chain.from_iterable(zip_longest(*varied)) if text and text not in made)
    checked = (line for text in in_turn if len(text) < MAX_LENGTH and (line := _as_assert(text, reference)))
    return sorted(islice(checked, MAX_PROBES), key=len)


def as_suite(exercise: SuiteKey, probes: Sequence[str]) -> SuiteKey:
    """With the test `test_N` for the probe at N. Its plan is still to be made."""
    tests = "".join(f"def test_{index}():\n    {line}\n" for index, line in enumerate(probes))
    source = f"from pytest import approx\nfrom {exercise.suite.main[0]} import *\n{tests}"
    file = "probes_test.py"
    suite = replace(exercise.suite, files={file: source.encode()}, tests=[file], hidden=[])
    return replace(exercise, suite=suite, plan=Plan([]))


def _plain_call(expression: str, exercise: SuiteKey) -> ast.Call | None:
    """One of the student's functions, called with literals."""
    with suppress(SyntaxError):
        match ast.parse(expression, mode="eval").body:
            case ast.Call(ast.Name(name)) as call if name in exercise.asks_for:
                names = [node for node in ast.walk(call) if isinstance(node, ast.Name)]
                return call if len(names) == 1 else None
    return None


def _variations(call: ast.Call, numbers: list[float]) -> Iterator[str]:
    for index, argument in enumerate(call.args):
        for value in _near(ast.literal_eval(argument), numbers):
            arguments = [*call.args[:index], ast.parse(repr(value), mode="eval").body, *call.args[index + 1 :]]
            yield ast.unparse(ast.Call(call.func, arguments, call.keywords))


def _near(value: Any, numbers: list[float]) -> Iterator[Any]:
    """Values of the same sort, which the exercise most likely allows too: no new sign, and nothing empty."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        others = [*numbers, value + 1, value - 1, 2 * value, *(number + step for number in numbers for step in (-1, 1))]
        yield from (type(value)(other) for other in others if other * value > 0)
    elif isinstance(value, str | list | tuple) and value:
        items: Any = value
        yield from filter(None, (items[1:], items[:-1], items[::-1], items + items[-1:], items + items))
        if isinstance(value, str):
            yield from (value.upper(), value.lower(), value.title())
        elif isinstance(value, list):
            yield from ([first, *value[1:]] for first in islice(_near(value[0], numbers), 8))


def _as_assert(call: str, reference: Reference) -> str | None:
    try:
        with time_limit(PROBE_SECONDS), Capture():
            result = eval(call, dict(reference.names))
    except (Exception, Overrun, SystemExit):
        return None
    wanted = literal(result)
    if wanted is None or len(wanted) > MAX_LENGTH:
        return None
    return f"assert {call} == {f'approx({wanted})' if isinstance(result, float) else wanted}"
