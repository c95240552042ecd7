"""What the values show, where no known mistake fits."""

import ast
import math
import re
from collections.abc import Mapping

from msgspec.structs import replace

from grader.kinds.function.example import fits
from grader.kinds.function.explain import subject
from grader.kinds.function.key import FunctionKey
from grader.results.model import Excerpt
from grader.sandbox.wire import Outcome
from grader.submission import outline
from grader.values.compare import among, difference, plot_mismatch, same
from grader.values.difference import Difference, describe
from grader.values.model import Plot, Raised, Table, Value
from grader.values.parts import LARGE, items, real_numbers, size, walk
from grader.values.show import as_python, kind_of

BY_HAND = 200  # the most items in a case that a student is asked to work through


def diagnose(exercise: FunctionKey, outcomes: Mapping[int, Outcome], shown: int, source: Excerpt | None) -> str:
    """`outcomes` holds only cases that the report may show; `shown` is the one that it will."""
    outcome, case = outcomes[shown], exercise.cases[shown]
    got, want, name = outcome.value, case.accepted[0], subject(exercise)
    if exercise.routine.object:
        return _first_wrong_step(exercise, case.steps, items(got) or [], items(want) or [])
    if isinstance(want, Raised):
        return f"{name} should raise `{want.exception}` on the case below, but it returns a value."
    if isinstance(got, Plot) and isinstance(want, Plot) and (unlike := plot_mismatch(got, want, exercise.comparison)):
        return about_plot(exercise, got, unlike.told)
    if exercise.routine.prints and exercise.routine.read is None and isinstance(want, str):
        return _first_wrong_line(name, got, want)
    if got is None:
        return _returns_none(exercise, outcomes, source)
    if case.accepted == [None]:
        return f"{name} should return `None` on the case below. Read again what the exercise says of such a case."
    if any(map(_is_hard_to_survey, (got, want))) and (found := nearest_difference(exercise, got, case.accepted)):
        pattern = _pattern(exercise, outcomes) if found.problem == "value" else None
        return f"On the case below, {name} {describe(found)}." + (f" It {pattern}" if pattern else "")
    if isinstance(got, str) and not isinstance(want, str) and got == as_python(want):
        return f"{name} gives the text `{got[:100]!r}`, where the value `{got[:100]}` itself is wanted."
    if not any(kind_of(got) == kind_of(answer) for answer in case.accepted):
        wanted = "`True` or `False`" if isinstance(want, bool) else kind_of(want)
        return f"{name} gives the wrong shape of answer: {kind_of(got)}, where {wanted} is wanted."
    if _has_nan(got) and not _has_nan(want):
        return f"{name} gives NaN (not a number) on the case below."
    wrong = {index: each.output for index, each in outcomes.items() if not _fits(exercise, index, each.output)}
    # On one case alone, two wrong numbers may be the right ones swapped by chance.
    is_enough = len(items(got) or ()) > 2 or len(wrong) > 1
    if (
        items(got)
        and is_enough
        and all(_fits(exercise, index, output, any_order=True) for index, output in wrong.items())
    ):
        return f"{name} gives the right items in the wrong order on the case below."
    if pattern := _pattern(exercise, outcomes):
        return f"{name} {pattern}"
    advice = "Work the one below by hand, step by step."
    if case.input_size > BY_HAND:
        advice = "The one below is large, so try a small input whose answer you know."
    return f"{name} is wrong on {len(wrong)} of {len(outcomes)} cases. {advice}"


def _fits(exercise: FunctionKey, index: int, output: Value, any_order: bool = False) -> bool:
    comparison = replace(exercise.comparison, any_order=True) if any_order else exercise.comparison
    return among(output, exercise.cases[index].accepted, comparison)


def _returns_none(exercise: FunctionKey, outcomes: Mapping[int, Outcome], source: Excerpt | None) -> str:
    name, cases = subject(exercise), exercise.cases
    unanswered = [index for index, each in outcomes.items() if each.output is None and not _fits(exercise, index, None)]
    if all(any(_was_printed(exercise, outcomes[i].printed, want) for want in cases[i].accepted) for i in unanswered):
        return f"{name} prints the answer but does not return it. Use `return` in place of `print`."
    sentences = [f"{name} returns `None` on the case below."]
    if any(None in case.accepted for case in cases):
        sentences.append("That case has an answer: check when you decide that there is none.")
    if source and _may_run_off_its_end(source):
        sentences.append("Check that every path through it ends in a `return`.")
    return " ".join(sentences)


def _may_run_off_its_end(source: Excerpt) -> bool:
    def ends(body: list[ast.stmt]) -> bool:
        if body and isinstance(last := body[-1], ast.If):
            return ends(last.body) and ends(last.orelse)
        return bool(body) and isinstance(body[-1], ast.Return | ast.Raise)

    statements = outline.parsed("\n".join(source.lines)) or []
    return any(isinstance(each, ast.FunctionDef) and not ends(each.body) for each in statements)


def about_plot(exercise: FunctionKey, got: Plot, mismatch: str) -> str:
    if not got.panels:
        return f"{subject(exercise)} draws nothing."
    return f"Your plot {mismatch}."


def _pattern(exercise: FunctionKey, outcomes: Mapping[int, Outcome]) -> str | None:
    """A rule that turns every right number into the student's."""
    pairs: list[tuple[float, float]] = []
    for index, outcome in outcomes.items():
        given, wanted = real_numbers(outcome.output), real_numbers(exercise.cases[index].accepted[0])
        if len(exercise.cases[index].accepted) == 1 and wanted:
            if len(given) != len(wanted):
                return None
            pairs += zip(given, wanted, strict=True)
    if len({want for _, want in pairs if want}) < 2 or not all(math.isfinite(got + want) for got, want in pairs):
        return None
    got, want = max(pairs, key=lambda pair: abs(pair[1]))
    slack = max(exercise.comparison.tolerance or 0, 1e-6 * abs(want))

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
        return f"is off by a constant factor: each answer is {got / want:.4g} times the right one."
    if holds(1, got - want):
        return f"is off by a constant: each answer is {abs(got - want):.4g} too {'high' if got > want else 'low'}."
    # Any code that gives only 0 or 1 would pass for rounding.
    for places in range(6) if len({got for got, _ in pairs}) > 2 else ():
        if all(abs(g - round(w, places)) < 1e-12 for g, w in pairs):
            return f"rounds its answer to {places} decimal places, which is too few. Return it unrounded."
    return None


def _is_hard_to_survey(value: Value) -> bool:
    """Whether it is large or holds a table, so that a student needs to be told where to look."""
    is_large = size(value) > LARGE if isinstance(value, str) else not fits(value)
    return is_large or any(isinstance(part, Table) for part in walk(value))


def nearest_difference(exercise: FunctionKey, got: Value, answers: list[Value]) -> Difference | None:
    """From the reference's answer, unless another right one differs only in order."""
    found = [each for answer in answers if (each := difference(got, answer, exercise.comparison))]
    return min(found, key=lambda each: each.problem != "order", default=None)


def _has_nan(value: Value) -> bool:
    return any(map(math.isnan, real_numbers(value)))


def _was_printed(exercise: FunctionKey, printed: str, want: Value) -> bool:
    """Whether the printing ends with the answer. What is printed on the way may hold it by chance."""
    if wanted := real_numbers(want):
        found = [float(text) for text in re.findall(r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?", printed)][-len(wanted) :]
        tolerance = exercise.comparison.tolerance or 5e-3
        pairs = zip(found, wanted, strict=False)
        return len(found) == len(wanted) and all(math.isclose(f, w, abs_tol=tolerance) for f, w in pairs)
    return bool(printed) and printed.rstrip().endswith(want.rstrip() if isinstance(want, str) else as_python(want))


def _first_wrong_step(exercise: FunctionKey, steps: list[str], got: list[Value], want: list[Value]) -> str:
    for count, (step, given, wanted) in enumerate(zip(steps, got, want, strict=False), 1):
        if not same(given, wanted, exercise.comparison):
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
