"""An exercise's cases: their inputs, and every right answer to each."""

import hashlib
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

import numpy as np

from grader.key.model import Case
from grader.key.reference import Reference
from grader.sandbox.calls import seed_generators, tidy
from grader.sandbox.wire import Outcome, Routine
from grader.spec.model import CASE_FIELDS, FunctionExercise
from grader.values.compare import among, items, same
from grader.values.convert import MAX_DEPTH, MAX_ROOM, TooBig, plain, revive
from grader.values.model import Comparison, Value
from grader.values.show import as_python, clipped

REDRAWS = 20  # tries at a generated case that is not one already there


class BadCase(ValueError):
    """The author's fault; the caller knows the line."""


def comparison_of(exercise: FunctionExercise) -> Comparison:
    return Comparison(exercise.tolerance, exercise.relative_tolerance, exercise.any_order, exercise.extra_keys)


def build_cases(reference: Reference, exercise: FunctionExercise, routine: Routine) -> tuple[list[Case], list[str]]:
    """The cases, practice ones first, and the problems met."""
    origin = reference.assignment.origins[exercise.id]
    cases, problems = [], []
    for index, group in enumerate(exercise.groups):
        seen: set[str] = set()
        for number, listed in enumerate(group.cases):
            try:
                inputs = to_inputs(exercise, {name: v for name, v in listed.items() if name not in CASE_FIELDS})
                cases.append(_case(reference, exercise, routine, index, False, inputs))
                _check_expected(exercise, listed, cases[-1])
                seen.add(repr(inputs))
            except BadCase as problem:
                problems.append(f"{origin.at('groups', index, 'cases', number)}: {problem}")
        try:
            for hidden in (False, True):
                for inputs in _generated(reference, exercise, index, hidden, seen):
                    cases.append(_case(reference, exercise, routine, index, hidden, inputs))
        except BadCase as problem:
            problems.append(f"{origin.at('groups', index, 'generate')}: {problem}")
    return sorted(cases, key=lambda case: case.hidden), problems


def generate(
    reference: Reference, exercise: FunctionExercise, group_index: int, rng: np.random.Generator
) -> dict[str, Value]:
    how = exercise.groups[group_index].generate
    assert how
    made = _ask(reference, how.function, rng)
    wanted = {*exercise.inputs, *(["steps"] if exercise.object else [])}
    if not isinstance(made, Mapping) or not wanted <= set(made):
        raise BadCase(f"`{how.function}` must return a dict with the keys {sorted(wanted)}, not {clipped(repr(made))}")
    return to_inputs(exercise, made)


def to_inputs(exercise: FunctionExercise, values: Mapping[str, Any]) -> dict[str, Value]:
    inputs = {}
    for name, value in values.items():
        kind = exercise.inputs.get(name, "plain")
        try:
            inputs[name] = _convert(kind, value)
            revive(inputs[name])
        except BadCase as problem:
            raise BadCase(f"input `{name}` {problem}") from None
        except Exception as error:
            raise BadCase(f"input `{name}` is no {kind}: {clipped(repr(value))} ({error})") from None
    return inputs


def accepted(
    reference: Reference, exercise: FunctionExercise, routine: Routine, inputs: dict[str, Value]
) -> list[Value]:
    """The reference's answer, then each other one that `accept` lists."""
    answers = [_answer(reference.run(routine, inputs), inputs)]
    if exercise.accept:
        comparison = comparison_of(exercise)
        given = _crossing(_ask(reference, exercise.accept, **_revived(inputs)), f"`{exercise.accept}` ")
        if (listed := items(given, sets=True)) is None:
            raise BadCase(f"`{exercise.accept}` must return a list of answers, not {clipped(as_python(given))}")
        if not among(answers[0], listed, comparison):
            raise BadCase(
                f"`{exercise.accept}` does not list the reference's answer, {clipped(as_python(answers[0]))}, "
                f"for {_shown(inputs)}"
            )
        others = {repr(other): other for other in listed if not same(other, answers[0], comparison)}
        answers += others.values()
    return answers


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
            f"the reference is not deterministic: for {_shown(inputs)} it gave {clipped(as_python(answers[0]))}, then "
            f"{clipped(as_python(again))}. If students must draw the very same random numbers, set `seeded: true`"
        )
    data = None
    if exercise.figure_data:
        data = _crossing(_ask(reference, exercise.figure_data, **_revived(inputs)), f"`{exercise.figure_data}` ")
    return Case(group, hidden, inputs, answers, data)


def _generated(
    reference: Reference, exercise: FunctionExercise, index: int, hidden: bool, seen: set[str]
) -> Iterator[dict[str, Value]]:
    group, settings = exercise.groups[index], reference.assignment.settings
    if group.generate is None:
        return
    # Practice cases are public, so they owe nothing to the seed.
    stream = repr((exercise.id, group.name, settings.seed if hidden else "practice"))
    rng = np.random.default_rng(list(hashlib.sha256(stream.encode()).digest()))
    seeds = Random(stream)
    for _ in range(group.generate.count):
        for _ in range(REDRAWS):
            seed_generators(seeds.getrandbits(32))  # for a generator that draws from `random` or `np.random`
            inputs = generate(reference, exercise, index, rng)
            if repr(inputs) not in seen:
                break
        seen.add(repr(inputs))
        yield inputs


def _check_expected(exercise: FunctionExercise, listed: Mapping[str, Any], case: Case) -> None:
    answer, comparison = case.accepted[0], comparison_of(exercise)
    if "raises" in listed:
        expected = {"raises": listed["raises"]}
    elif "expect" not in listed:
        return
    elif exercise.object and isinstance(listed["expect"], list):
        expected = [s if isinstance(s, dict) and list(s) == ["raises"] else plain(s) for s in listed["expect"]]  # type: ignore[assignment]
    else:
        value = listed["expect"]
        expected = plain(tidy(str(value)) if exercise.prints and not exercise.read else value)
    if not any(same(_with_sets(expected, right), right, comparison) for right in case.accepted):
        raise BadCase(
            f"this case expects {clipped(as_python(expected))}, but the reference gives {clipped(as_python(answer))}"
        )


def _with_sets(expected: Value, right: Value) -> Value:
    """YAML has no sets, so a list stands for one wherever the answer has one."""
    match expected, right:
        case list(), {"set": members}:
            return {"set": [_with_sets(item, members[0] if members else None) for item in expected]}
        case list(), _ if len(others := items(right) or []) == len(expected):
            return list(map(_with_sets, expected, others))
        case {"dict": pairs}, {"dict": others}:
            by_key = {repr(key): value for key, value in others}
            return {"dict": [[key, _with_sets(value, by_key.get(repr(key)))] for key, value in pairs]}
    return expected


def _answer(outcome: Outcome, inputs: dict[str, Value]) -> Value:
    failure = outcome.failure
    if failure and not (failure.cause == "exception" and outcome.value):
        where = f" ({failure.frames[-1].file}:{failure.frames[-1].line})" if failure.frames else ""
        what = {
            "huge": f"the reference's value cannot cross the sandbox: {_TOO_BIG}",
            "shape": f"`read` raises {failure.type} on the reference's value",
            "changed": f"the reference changes `{failure.text}`, which is listed under `unchanged`",
        }.get(failure.cause, f"the reference raises {failure.type}: {failure.text}{where}")
        raise BadCase(f"for {_shown(inputs)} {what}")
    _check_crosses(outcome.value, "the reference ")
    return outcome.value


_TOO_BIG = f"it holds over {MAX_ROOM:,} items or is nested over {MAX_DEPTH} deep"


def _crossing(value: object, who: str = "") -> Value:
    try:
        converted = plain(value)
    except TooBig:
        raise BadCase(f"{who}gives a value that cannot cross the sandbox: {_TOO_BIG}") from None
    _check_crosses(converted, who)
    return converted


def _check_crosses(value: Value, who: str) -> None:
    if isinstance(value, dict) and "object" in value:
        raise BadCase(
            f"{who}gives a `{value['object']}` object, which cannot cross the sandbox; "
            "use numbers, text, lists, dicts, sets and arrays (`read` can take them from a result)"
        )
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_crosses(inner, who)


def _convert(kind: str, value: Any) -> Value:
    if kind == "function":
        if not isinstance(value, str) or not callable(revive({"function": value})):
            raise ValueError("write its source, such as `lambda x: x ** 2`")
        return {"function": value}
    if kind in ("set", "tuple"):
        items = [tuple(item) if kind == "set" and isinstance(item, list) else item for item in value]
        return _crossing(set(items) if kind == "set" else tuple(items))
    if kind == "plain":
        return _crossing(value)
    array = np.asarray(value, {"int array": np.int64, "float array": np.float64}.get(kind))
    if kind == "int array" and not np.array_equal(array, value):
        raise ValueError("not all of it is whole numbers")
    return _crossing(array)


def _ask(reference: Reference, name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Call a function of the support file."""
    try:
        function = reference.helper(name)
    except LookupError as error:
        raise BadCase(str(error)) from None

    def whole() -> Any:
        made = function(*args, **kwargs)
        return list(made) if isinstance(made, Iterator) else made

    try:
        return reference.call(whole)
    except Exception as error:
        raise BadCase(f"`{name}` fails with {reference.explain(error)}") from None


def _revived(inputs: dict[str, Value]) -> dict[str, Any]:
    return {name: revive(value) for name, value in inputs.items()}


def _shown(inputs: dict[str, Value]) -> str:
    return clipped(", ".join(f"{name}={as_python(value)}" for name, value in inputs.items())) or "this case"
