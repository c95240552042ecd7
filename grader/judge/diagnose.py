"""What the values show, where no known mistake fits."""

import math
import re
from collections.abc import Mapping

from msgspec.structs import replace

from grader.judge.explain import subject
from grader.key.model import FunctionKey
from grader.sandbox.wire import Outcome
from grader.values.compare import among, items, number, same, scalar
from grader.values.model import Value
from grader.values.show import as_python


def diagnose(task: FunctionKey, outcomes: Mapping[int, Outcome], smallest: int) -> str:
    """`outcomes` holds only cases that the report may show; `smallest` is the one that it will."""
    outcome, case = outcomes[smallest], task.cases[smallest]
    got, want, name = outcome.value, case.accepted[0], subject(task)
    if task.routine.object:
        return _first_wrong_step(task, case.inputs["steps"], items(got) or [], want)
    if isinstance(want, dict) and "raises" in want:
        return f"{name} should raise `{want['raises']}` on the case below, but it returns a value."
    if task.routine.prints and task.routine.read is None:
        return _first_wrong_line(name, got, want)
    if got is None:
        if _was_printed(task, outcome.printed, want):
            return f"{name} prints the answer but does not return it. Use `return` in place of `print`."
        advice = "Check that every path through it ends in a `return`."
        if any(None in each.accepted for each in task.cases):
            advice = f"That case has an answer: check when you decide that there is none. {advice}"
        return f"{name} returns `None` on the case below. {advice}"
    if case.accepted == [None]:
        return f"{name} should return `None` on the case below. Read again what the task says of such a case."
    if _has_nan(got) and not _has_nan(want):
        return f"{name} gives NaN (not a number) on the case below. Look for a division by zero or a function of 0."
    if not any(_kind(got) == _kind(answer) for answer in case.accepted):
        return f"{name} gives the wrong shape of answer: {_kind(got)}, where {_kind(want)} is wanted."
    if items(got) and among(got, case.accepted, replace(task.comparison, any_order=True)):
        return f"{name} gives the right items in the wrong order on the case below."
    if pattern := _pattern(task, outcomes):
        return f"{name} {pattern}"
    count = sum(not among(each.output, task.cases[index].accepted, task.comparison) for index, each in outcomes.items())
    return (
        f"{name} is wrong on {count} of {len(outcomes)} cases. Work the smallest, below, by hand and compare each step."
    )


def _pattern(task: FunctionKey, outcomes: Mapping[int, Outcome]) -> str | None:
    """A rule that turns every right number into the student's."""
    pairs: list[tuple[float, float]] = []
    for index, outcome in outcomes.items():
        given, wanted = _numbers(outcome.output), _numbers(task.cases[index].accepted[0])
        if len(task.cases[index].accepted) == 1 and wanted:
            if len(given) != len(wanted):
                return None
            pairs += zip(given, wanted, strict=True)
    if len({want for _, want in pairs if want}) < 2 or not all(math.isfinite(got + want) for got, want in pairs):
        return None
    got, want = max(pairs, key=lambda pair: abs(pair[1]))
    slack = max(task.comparison.tolerance or 0, 1e-6 * abs(want))

    def holds(factor: float, offset: float) -> bool:
        return all(abs(g - (factor * w + offset)) <= slack * max(1, abs(factor)) for g, w in pairs)

    if holds(1, 0):
        return None
    if len({got for got, _ in pairs}) == 1:
        return f"gives {got:g} whatever its input is. Check that the result depends on the arguments."
    if holds(-1, 0):
        return (
            "has the wrong sign: each answer is minus the right one. Look for a lost minus or a reversed subtraction."
        )
    if holds(got / want, 0):
        return f"is off by a constant factor: each answer is {got / want:.4g} times the right one. Check the units."
    if holds(1, got - want):
        return f"is off by a constant: each answer is {abs(got - want):.4g} too {'high' if got > want else 'low'}."
    # Any code that gives only 0 or 1 would pass for rounding.
    for places in range(6) if len({got for got, _ in pairs}) > 2 else ():
        if all(abs(g - round(w, places)) < 1e-12 for g, w in pairs):
            return f"rounds its answer to {places} decimal places, which is too few. Return it unrounded."
    return None


def _numbers(value: Value) -> list[float]:
    if (inner := items(value)) is not None:
        return [each for item in inner for each in _numbers(item)]
    found = scalar(value)
    return [float(found)] if type(found) in (int, float) else []


def _has_nan(value: Value) -> bool:
    return any(map(math.isnan, _numbers(value)))


def _was_printed(task: FunctionKey, printed: str, want: Value) -> bool:
    if wanted := _numbers(want):
        found = [float(text) for text in re.findall(r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?", printed)]
        return all(any(math.isclose(f, w, abs_tol=task.comparison.tolerance or 5e-3) for f in found) for w in wanted)
    return bool(printed) and (want if isinstance(want, str) else as_python(want)) in printed


def _kind(value: Value) -> str:
    if number(value) is not None:
        return "a number"
    if (inner := items(value)) is not None:
        widths = {len(row) if (row := items(item)) is not None else None for item in inner}
        if len(widths) == 1 and None not in widths:
            return f"a table of {len(inner)} by {widths.pop()}"
        return f"a sequence of {len(inner)} item{'s' * (len(inner) != 1)}"
    if isinstance(value, dict):
        return f"a `{value['object']}` object" if "object" in value else f"a {next(iter(value))}"
    return "`None`" if value is None else "text"


def _first_wrong_step(task: FunctionKey, steps: list[str], got: list[Value], want: list[Value]) -> str:
    for count, (step, given, wanted) in enumerate(zip(steps, got, want, strict=False), 1):
        if not same(given, wanted, task.comparison):
            shown = as_python(given, 6)[:100]
            return f"Step {count} below, `{step}`, gives `{shown}`, where `{as_python(wanted, 6)[:100]}` is wanted."
    return "The steps below give the wrong values."


def _first_wrong_line(name: str, got: Value, want: str) -> str:
    if not got or not isinstance(got, str):
        return f"{name} prints nothing on the case below. This exercise judges what is printed, so use `print`."
    given, wanted = got.split("\n"), want.split("\n")
    for count, (line, right) in enumerate(zip(given, wanted, strict=False), 1):
        if line != right:
            return f"{name} prints `{line[:100]}` as line {count}, where `{right[:100]}` is wanted."
    return f"{name} prints {len(given)} lines on the case below, where {len(wanted)} are wanted."
