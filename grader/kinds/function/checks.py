"""The rules for a function exercise's fields that can be checked without running anything."""

import ast
import keyword
import re
import warnings
from typing import Any

from grader.kinds.function.spec import CASE_FIELDS, RESERVED, FunctionExercise, InputKind
from grader.spec.checks import Checking, check_file, is_inside
from grader.spec.model import Exercise
from grader.spec.problems import Place, Problems, quote, suggest
from grader.spelling import closest, did_you_mean

STEPS = "steps"
MAX_CASES = 10_000


def _parse(source: str, mode: str) -> ast.AST:
    """Raises SyntaxError."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source.strip(), "<spec>", mode)  # finds what the parser lets by, such as `yield`
            return ast.parse(source.strip(), mode=mode)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "too deeply nested") from None


def names_in(expression: str) -> set[str] | None:
    """None if the expression does not parse."""
    try:
        return {node.id for node in ast.walk(_parse(expression, "eval")) if isinstance(node, ast.Name)}
    except SyntaxError:
        return None


def check_function(exercise: FunctionExercise, checking: Checking) -> None:
    problems = checking.problems
    _check_python(exercise.call, "eval", ("call",), problems)
    for index, shape in enumerate(exercise.lend_as):
        _check_python(shape, "eval", ("lend_as", index), problems)
    if exercise.read is not None:
        _check_python(exercise.read, "eval", ("read",), problems)
    _check_answer(exercise, problems)
    for name in exercise.inputs:
        _check_name(name, ("inputs", name), problems)
        if name in RESERVED or (name == STEPS and exercise.object):
            problems.add(("inputs", name), f"in a case, `{name}` has its own meaning. Rename this input.")
    if exercise.object is not None:
        _check_name(exercise.object, ("object",), problems)
    for index, name in enumerate(exercise.raises):
        _check_name(name, ("raises", index), problems)
    for index, name in enumerate(exercise.unchanged):
        if name not in exercise.inputs and problems.is_readable(("inputs",)):
            problems.add(("unchanged", index), f"{quote(name)} is no input. {suggest(name, exercise.inputs)}")
    if exercise.figure_data and exercise.figure is None and problems.is_readable(("figure",)):
        problems.add(("figure_data",), "`figure_data` is for a `figure`, and this exercise has none.")
    _check_groups(exercise, problems)
    if exercise.plot:
        _check_plot(exercise, problems)
    if exercise.figure and not is_inside(exercise.figure):
        problems.add(("figure",), "a figure must be inside the assignment's folder. Copy it to figures/.")
    elif exercise.figure is not None:
        check_file(checking.folder, exercise.figure, ("figure",), problems)
    if exercise.uses and problems.is_readable(("call",)):
        called = _called_by(checking.earlier)
        if called is not None:
            _check_uses(exercise, called, problems)


def _check_plot(exercise: FunctionExercise, problems: Problems) -> None:
    for field in ("read", "prints", "object", "accept", "check"):
        if getattr(exercise, field):
            problems.add((field,), f"`plot` judges the figure, so this exercise cannot have `{field}`.")
    if isinstance(exercise.plot, list) and "order" in exercise.plot and "data" not in exercise.plot:
        problems.add(("plot",), "`order` is that of the data. Add `data`.")


def _check_answer(exercise: FunctionExercise, problems: Problems) -> None:
    """The fields that say what a right answer is."""
    _check_python(exercise.setup, "exec", ("setup",), problems)
    for index, name in enumerate(exercise.fields):
        _check_name(name, ("fields", index), problems)
    low, high = exercise.at_least, exercise.at_most
    if low is not None and high is not None and low > high:
        problems.add(("at_most",), "`at_most` is below `at_least`, so no answer could be right.")
    if exercise.check or low is not None or high is not None:
        for field in ("accept", "exact_type"):
            if getattr(exercise, field):
                problems.add((field,), f"`{field}` has no effect beside a `check` or a threshold. Delete it.")
    if exercise.share_check and not exercise.check and problems.is_readable(("check",)):
        problems.add(("share_check",), "`share_check` is for a `check`, and this exercise has none.")


def _called_by(exercises: list[Exercise | None]) -> set[str] | None:
    """The names in their calls. None if one of those cannot be read."""
    called: set[str] = set()
    for exercise in exercises:
        if exercise is None:
            return None
        if isinstance(exercise, FunctionExercise):
            names = names_in(exercise.call)
            if names is None:
                return None
            called |= set(re.findall(r"\w+", exercise.setup))
            called |= names - exercise.inputs.keys()
    return called


def _check_uses(exercise: FunctionExercise, earlier: set[str], problems: Problems) -> None:
    for index, name in enumerate(exercise.uses):
        if name not in earlier:
            advice = did_you_mean(name, earlier, "Exercises come in their files' name order: number them.")
            problems.add(("uses", index), f"no earlier exercise calls a function {quote(name)}. {advice}")


def _check_groups(exercise: FunctionExercise, problems: Problems) -> None:
    names: set[str] = set()
    total = 0
    for index, group in enumerate(exercise.groups):
        place = ("groups", index)
        if group is None:
            continue
        if group.name in names:
            problems.add((*place, "name"), f"another group is named {quote(group.name)}. Choose another name.")
        names.add(group.name)
        if not group.cases and not group.generate and problems.is_readable((*place, "generate")):
            problems.add((*place, "cases"), "this group has no case. Give it `cases`, `generate` or both.")
        total += len(group.cases) + (2 * group.generate.count if group.generate else 0)
        for number, case in enumerate(group.cases):
            if not problems.is_full and problems.is_readable(("inputs",)):
                _check_case(exercise, case, (*place, "cases", number), problems)
    if total > MAX_CASES:
        problems.add(("groups",), f"an exercise may have {MAX_CASES:,} cases, and this one has {total:,}.")


def _check_case(exercise: FunctionExercise, case: dict[str, Any], place: Place, problems: Problems) -> None:
    needed = [*exercise.inputs, *([STEPS] if exercise.object else [])]
    lacking = [name for name in needed if name not in case]
    for name in case:
        if name in needed or name in CASE_FIELDS:
            continue
        if meant := closest(name, [*lacking, *CASE_FIELDS]):
            advice = f"Did you mean `{meant}`?"
            lacking = [other for other in lacking if other != meant]
        elif name == STEPS:
            advice = "For steps, name the value of `call` with `object`."
        else:
            advice = "Add it there, or delete it here."
        problems.add((*place, name), f"{quote(name)} is not among `inputs`. {advice}")
    for name in lacking:
        problems.add(place, f"this case lacks `{name}`. Give every input a value.")
    if not isinstance(exercise.notes_in(case).get("hidden", False), bool):
        problems.add((*place, "hidden"), "`hidden` is `true` or `false`. If it is an input, list it under `inputs`.")
    message = exercise.notes_in(case).get("message")
    if message is not None and not (exercise.exact_message and "raises" in case and isinstance(message, str)):
        advice = "It needs `raises` in the case, and `exact_message: true` in the exercise."
        problems.add((*place, "message"), f"`message` is the text of an exception. {advice}")
    if "raises" in case:
        _check_name(str(case["raises"]), (*place, "raises"), problems)
        if "expect" in case:
            problems.add(place, "a case has `expect` or `raises`, not both.")
    for name, kind in exercise.inputs.items():
        if name in case:
            _check_input(case[name], kind, (*place, name), problems)
    if exercise.object and STEPS in case:
        if not isinstance(case[STEPS], list) or not case[STEPS]:
            problems.add((*place, STEPS), "`steps` must be a list of Python lines.")
        else:
            for number, step in enumerate(case[STEPS]):
                _check_python(step, "exec", (*place, STEPS, number), problems)


def _check_input(value: object, kind: InputKind, place: Place, problems: Problems) -> None:
    if kind in ("function", "code"):
        _check_python(value, "eval", place, problems)
    elif kind in ("set", "tuple") and not isinstance(value, list):
        problems.add(place, f"write a {kind} as a list, such as `[1, 2]`.")
    elif kind in ("array", "int array", "float array") and _shape(value, kind, place, problems) is None:
        problems.add(place, "the rows of an array must be equally long. For uneven lists, use `plain`.")


def _shape(value: object, kind: InputKind, place: Place, problems: Problems) -> tuple[int, ...] | None:
    """None for uneven rows. An item that the array would change is a problem."""
    if isinstance(value, list):
        shapes = {_shape(item, kind, (*place, index), problems) for index, item in enumerate(value)} or {()}
        inner = shapes.pop()
        return None if shapes or inner is None else (len(value), *inner)
    whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
    if kind == "int array" and not whole:
        problems.add(place, f"an `int array` holds whole numbers, not {quote(str(value))}.")
    elif kind == "float array" and not isinstance(value, int | float):
        problems.add(place, f"a `float array` holds numbers, not {quote(str(value))}.")
    return ()


def _check_name(name: str, place: Place, problems: Problems) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        problems.add(place, f"{quote(name)} cannot be a name in Python. Use letters, digits and `_`.")


def _check_python(source: object, mode: str, place: Place, problems: Problems) -> None:
    if not isinstance(source, str):
        problems.add(place, "this must be Python source, as text. Put it in quotes.")
        return
    try:
        _parse(source, mode)
    except SyntaxError as error:
        what = "a Python expression" if mode == "eval" else "a line of Python"
        problems.add(place, f"{quote(source)} is not {what}: {error.msg}.")
