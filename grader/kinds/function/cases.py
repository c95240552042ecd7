"""An exercise's cases: their inputs, and every right answer to each."""

import reprlib
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.key import verdicts
from grader.key.cases import Case
from grader.key.draws import BadCase, ask_support, draw_cases
from grader.key.reference import Reference
from grader.kinds.function.plots import as_answer
from grader.kinds.function.spec import FunctionExercise
from grader.sandbox.child.calls import tidy
from grader.sandbox.wire import Outcome, Routine
from grader.values.compare import among, same
from grader.values.convert import TooBig, to_value
from grader.values.data import digest, read_like
from grader.values.model import (
    MAX_DEPTH,
    MAX_ROOM,
    Array,
    Checked,
    Comparison,
    Function,
    List,
    Opaque,
    Plot,
    Raised,
    Value,
)
from grader.values.parts import items, walk
from grader.values.rebuild import rebuild
from grader.values.show import as_python, clipped


def comparison_of(exercise: FunctionExercise) -> Comparison:
    return Comparison(
        exercise.tolerance, exercise.relative_tolerance, exercise.any_order, exercise.extra_keys, exercise.exact_type
    )


def build_cases(reference: Reference, exercise: FunctionExercise, routine: Routine) -> tuple[list[Case], list[str]]:
    """The cases, practice ones first, and the problems met."""
    origin = reference.assignment.origins[exercise.id]
    cases, problems = [], []
    for index, group in enumerate(exercise.groups):
        seen: set[bytes] = set()
        for number, listed in enumerate(group.cases):
            try:
                notes = exercise.notes_in(listed)
                inputs = to_inputs(exercise, {name: value for name, value in listed.items() if name not in notes})
                cases.append(_case(reference, exercise, routine, index, notes.get("hidden", False), inputs))
                _check_expected(exercise, notes, cases[-1])
                seen.add(digest(inputs))
            except BadCase as problem:
                problems.append(f"{origin.at('groups', index, 'cases', number)}: {problem}")
        try:
            stream = exercise.id, group.name, reference.assignment.settings.seed
            count = group.generate.count if group.generate else 0
            make = partial(generate, reference, exercise, index)
            for inputs, hidden in draw_cases(stream, count, make, digest, seen):
                cases.append(_case(reference, exercise, routine, index, hidden, inputs))
        except BadCase as problem:
            problems.append(f"{origin.at('groups', index, 'generate')}: {problem}")
    return sorted(cases, key=lambda case: case.hidden), problems


def generate(
    reference: Reference, exercise: FunctionExercise, group_index: int, rng: np.random.Generator
) -> dict[str, Value]:
    how = exercise.groups[group_index].generate
    assert how
    made = ask_support(reference, how.function, rng)
    wanted = {*exercise.inputs, *(["steps"] if exercise.object else [])}
    if not isinstance(made, Mapping) or not wanted <= set(made):
        raise BadCase(f"`{how.function}` must return a dict with the keys {sorted(wanted)}, not {reprlib.repr(made)}")
    return to_inputs(exercise, made)


def to_inputs(exercise: FunctionExercise, values: Mapping[str, Any]) -> dict[str, Value]:
    inputs = {}
    for name, value in values.items():
        kind = exercise.inputs.get(name, "plain")
        try:
            inputs[name] = _convert(kind, value)
            if kind != "code" and not isinstance(inputs[name], Array):
                rebuild(inputs[name])  # what fails here would fail in every child
        except BadCase as problem:
            raise BadCase(f"input `{name}` {problem}") from None
        except Exception as error:
            raise BadCase(f"input `{name}` is no {kind}: {reprlib.repr(value)} ({error})") from None
    return inputs


def accepted(
    reference: Reference, exercise: FunctionExercise, routine: Routine, inputs: dict[str, Value]
) -> list[Value]:
    """The reference's answer, then each other one that `accept` lists."""
    answers = [as_answer(_answer(reference.run(routine, inputs), inputs))]
    if isinstance(verdict := answers[0], Checked) and not verdict.passed:
        raise BadCase(f"for {_shown(inputs)} {_why_rejected(reference, routine, inputs, verdict)}")
    if exercise.accept:
        comparison = comparison_of(exercise)
        given = _crossing(
            ask_support(reference, exercise.accept, **_rebuilt(exercise, inputs)), f"`{exercise.accept}` ", routine
        )
        if (listed := items(given, sets=True)) is None:
            raise BadCase(f"`{exercise.accept}` must return a list of answers, not {_brief(given)}")
        if not among(answers[0], listed, comparison):
            raise BadCase(
                f"`{exercise.accept}` does not list the reference's answer, {_brief(answers[0])}, for {_shown(inputs)}"
            )
        others = {digest(other): other for other in listed if not same(other, answers[0], comparison)}
        answers += others.values()
    return answers


def _why_rejected(reference: Reference, routine: Routine, inputs: dict[str, Value], verdict: Checked) -> str:
    check = routine.check
    assert check
    if verdict.reached is not None:
        return f"the reference reaches {verdict.reached:g}, where {verdicts.wanted(check)} is wanted"
    if verdict.message != verdicts.UNUSABLE:
        return f"the reference's answer, {_brief(verdict)}, is not accepted. {verdict.message}".strip()
    said = reference.run_check(*verdicts.request(routine, inputs, verdict.answer))
    if said.failure:
        return f"`{check.function}` fails with {said.failure.type}: {said.failure.text}"
    return (
        f"`{check.function}` gives {_brief(said.value)}. It must give True or None for a right answer, and False or "
        "a message for a wrong one; a number needs `at_least` or `at_most`"
    )


def _case(
    reference: Reference,
    exercise: FunctionExercise,
    routine: Routine,
    group: int,
    hidden: bool,
    inputs: dict[str, Value],
) -> Case:
    answers = accepted(reference, exercise, routine, inputs)
    again = _answer(reference.run(routine, inputs, seed=0 if exercise.seeded else 1), inputs)
    if not among(again, answers, comparison_of(exercise)):
        raise BadCase(
            f"the reference is not deterministic: for {_shown(inputs)} it gave {_brief(answers[0])}, then "
            f"{_brief(again)}. If students must draw the very same random numbers, set `seeded: true`"
        )
    data = None
    if exercise.figure_data:
        data = _crossing(
            ask_support(reference, exercise.figure_data, **_rebuilt(exercise, inputs)), f"`{exercise.figure_data}` "
        )
    return Case(group, hidden, inputs, answers, data)


def _check_expected(exercise: FunctionExercise, listed: Mapping[str, Any], case: Case) -> None:
    if "raises" not in listed and "expect" not in listed:
        return
    expected = _expected(exercise, listed)
    comparison = replace(comparison_of(exercise), exact_type=False)  # YAML has no tuple
    if not any(same(read_like(expected, right), right, comparison) for right in case.accepted):
        raise BadCase(f"this case expects {_brief(expected)}, but the reference gives {_brief(case.accepted[0])}")


def _expected(exercise: FunctionExercise, listed: Mapping[str, Any]) -> Value:
    if "raises" in listed:
        return Raised(listed["raises"], listed.get("message"))
    written = listed["expect"]
    if exercise.object and isinstance(written, list):
        return List([_expected_of_step(step) for step in written])
    return to_value(tidy(str(written)) if exercise.prints and not exercise.read else written)


def _expected_of_step(written: object) -> Value:
    if isinstance(written, dict) and set(written) - {"message"} == {"raises"}:
        return Raised(written["raises"], written.get("message"))
    return to_value(written)


def _answer(outcome: Outcome, inputs: dict[str, Value]) -> Value:
    failure = outcome.failure
    if failure and not (failure.cause == "exception" and isinstance(outcome.value, Raised)):
        where = f" ({failure.frames[-1].file}:{failure.frames[-1].line})" if failure.frames else ""
        what = {
            "huge": f"the reference's value cannot cross the sandbox: {_TOO_BIG}",
            "shape": f"`read` raises {failure.type} on the reference's value",
            "changed": f"the reference changes `{failure.text}`, which is listed under `unchanged`",
        }.get(failure.cause, f"the reference raises {failure.type}: {failure.text}{where}")
        raise BadCase(f"for {_shown(inputs)} {what}")
    if isinstance(outcome.value, Plot) and not outcome.value.panels:
        raise BadCase(f"for {_shown(inputs)} the reference draws nothing")
    _check_crosses(outcome.value, "the reference ")
    return outcome.value


_PLAIN = Routine("", [])
_TOO_BIG = f"it holds over {MAX_ROOM:,} items or is nested over {MAX_DEPTH} deep"


def _crossing(value: object, who: str = "", routine: Routine = _PLAIN) -> Value:
    try:
        converted = to_value(value, fields=routine.fields, exact_type=routine.exact_type)
    except TooBig:
        raise BadCase(f"{who}gives a value that cannot cross the sandbox: {_TOO_BIG}") from None
    _check_crosses(converted, who)
    return converted


def _check_crosses(value: Value, who: str) -> None:
    for part in walk(value):
        if isinstance(part, Opaque):
            raise BadCase(
                f"{who}gives a `{part.type_name}` object, which cannot cross the sandbox; use numbers, text, "
                "dates, lists, dicts, sets, arrays and tables. `fields` or `read` can take those from a result, "
                "and a `code` input can make an object"
            )


def _convert(kind: str, value: Any) -> Value:
    if kind == "code":
        compile(value.strip(), "<input>", "eval")
        return Function(value)
    if kind == "function":
        if not isinstance(value, str) or not callable(rebuild(Function(value))):
            raise ValueError("write its source, such as `lambda x: x ** 2`")
        return Function(value)
    if kind in ("set", "tuple"):
        items = [tuple(item) if kind == "set" and isinstance(item, list) else item for item in value]
        return _crossing(set(items) if kind == "set" else tuple(items))
    if kind == "plain":
        return _crossing(value)
    array = np.asarray(value, {"int array": np.int64, "float array": np.float64}.get(kind))
    if kind == "int array" and not np.array_equal(array, value):
        raise ValueError("not all of it is whole numbers")
    return _crossing(array)


def _rebuilt(exercise: FunctionExercise, inputs: dict[str, Value]) -> dict[str, Any]:
    """A `code` input is given as its text."""
    return {name: as_python(v) if exercise.inputs.get(name) == "code" else rebuild(v) for name, v in inputs.items()}


def _brief(value: Value) -> str:
    return as_python(value, limit=200)


def _shown(inputs: dict[str, Value]) -> str:
    return clipped(", ".join(f"{name}={_brief(value)}" for name, value in inputs.items())) or "this case"
