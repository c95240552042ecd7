"""The key of a function exercise: how it is called, its cases, and how each mistake shows in them."""

import ast
import builtins

import msgspec

from grader.errors import SpecError
from grader.key.cases import build_cases, comparison_of
from grader.key.compare import same
from grader.key.model import Case, Form, FunctionKey, Group, Text
from grader.key.reference import Reference, forms, suggest
from grader.key.source import names_in
from grader.sandbox.values import MAX_ROOM, toolbox
from grader.sandbox.wire import Routine
from grader.spec.model import FunctionExercise

# Each function asked for so far: its exercise, and what that exercise uses.
Owners = dict[str, tuple[str, dict[str, str]]]


def build_function(reference: Reference, exercise: FunctionExercise, prompt: Text, owners: Owners) -> FunctionKey:
    """Adds to `owners` even if it then fails, so that one bad case brings no errors in later exercises."""
    routine = _routine(reference, exercise)
    uses = _uses(reference, exercise, owners)
    functions = [name for name in routine.names if name not in owners]
    owners.update(dict.fromkeys(functions, (exercise.id, uses)))
    functions = functions or [name for name in routine.names if name not in uses] or routine.names
    _check_lending(reference, exercise, functions, uses)
    cases, problems = build_cases(reference, exercise, routine)
    if problems:
        raise SpecError(*dict.fromkeys(problems))
    largest = max((len(repr(value)) for case in cases for value in (case.inputs, *case.accepted)), default=0)
    routine = msgspec.structs.replace(routine, room=min(MAX_ROOM, max(Routine("", []).room, 4 * largest)))
    return FunctionKey(
        id=exercise.id,
        title=exercise.title,
        prompt=prompt,
        points=sum(group.points for group in exercise.groups),
        void=exercise.void,
        routine=routine,
        functions=functions,
        signatures={name: reference.outline.signature(name) for name in routine.names},
        comparison=comparison_of(exercise),
        groups=[Group(group.name, group.points) for group in exercise.groups],
        cases=cases,
        forms=_forms(reference, exercise, routine, cases, [[name] for name in uses] + [functions]),
        uses=uses,
        lend_as=exercise.lend_as,
        figure=exercise.figure,
    )


def _routine(reference: Reference, exercise: FunctionExercise) -> Routine:
    listed = [case for group in exercise.groups for case in group.cases]
    inputs = {*exercise.inputs, *(name for case in listed for name in case), exercise.object}
    call = ast.parse(exercise.call.strip())
    steps = [ast.parse(step.strip()) for case in listed if exercise.object for step in case.get("steps", ())]
    mentioned = [name for tree in (call, *steps) for name in names_in(tree) if name not in inputs]
    names = [name for name in dict.fromkeys(mentioned) if name in reference.names and name not in toolbox()]
    where = reference.assignment.origins[exercise.id].at("call")
    called = [node.func.id for node in ast.walk(call) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]
    local = {node.arg for node in ast.walk(call) if isinstance(node, ast.arg)}
    local |= {node.id for node in ast.walk(call) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for name in called:
        if name not in {*names, *inputs, *local, *dir(builtins)}:
            hint = suggest(name, reference.outline.defined)
            raise SpecError(f"{where}: {reference.path.name} does not define `{name}`{hint}")
    if not names:
        raise SpecError(f"{where}: `call` uses nothing that {reference.path.name} defines, so it tests nothing")
    return Routine(
        call=exercise.call,
        names=names,
        read=exercise.read,
        raises=list(dict.fromkeys([*exercise.raises, *(case["raises"] for case in listed if "raises" in case)])),
        prints=exercise.prints,
        unchanged=exercise.unchanged,
        object=exercise.object,
        seconds=exercise.limits.seconds,
        room=MAX_ROOM,
    )


def _uses(reference: Reference, exercise: FunctionExercise, owners: Owners) -> dict[str, str]:
    """Those listed, and those that they use in turn, in the order of their exercises."""
    used = set(exercise.uses)
    for index, name in enumerate(exercise.uses):
        if name not in owners:
            where = reference.assignment.origins[exercise.id].at("uses", index)
            raise SpecError(f"{where}: no earlier exercise asks for `{name}`{suggest(name, owners)}")
        used.update(owners[name][1])
    return {name: owner for name, (owner, _) in owners.items() if name in used}


def _check_lending(
    reference: Reference, exercise: FunctionExercise, functions: list[str], uses: dict[str, str]
) -> None:
    for name in uses:
        if given_away := reference.outline.reach([name]).intersection(functions):
            where = reference.assignment.origins[exercise.id].at("uses")
            raise SpecError(
                f"{where}: lending `{name}` would give away `{min(given_away)}`, which this exercise asks for"
            )


def _forms(
    reference: Reference,
    exercise: FunctionExercise,
    routine: Routine,
    cases: list[Case],
    layers: list[list[str]],
) -> list[Form]:
    """`layers` are the used functions, earliest first, and then the exercise's own."""
    comparison, reachable = comparison_of(exercise), reference.outline.reach(routine.names)
    reaches = [reference.outline.reach(layer) for layer in layers]
    found: list[Form] = []
    for mistake in reference.assignment.settings.mistakes:
        replaced = reachable.intersection(mistake.instead)
        if not replaced:
            continue
        layer = max(next((i for i, reach in enumerate(reaches) if name in reach), 0) for name in replaced)
        for stand_ins in forms(mistake):
            wrong = {}
            with reference.standing_in(stand_ins):
                for index, case in enumerate(cases):
                    value = reference.run(routine, case.inputs).output
                    if value == {"error": "Overrun"}:
                        where = reference.assignment.origin.at("mistakes")
                        raise SpecError(f"{where}: a stand-in of `{mistake.id}` does not finish in `{exercise.id}`")
                    if not any(same(value, answer, comparison) for answer in case.accepted):
                        wrong[index] = value
            form = Form(mistake.id, exercise.credit.get(mistake.id, mistake.credit), len(layers) - 1 - layer, wrong)
            # One output nearly everywhere, such as a crash, is also what any broken code gives.
            blanket = len(wrong) > 0.75 * len(cases) and len(set(map(repr, wrong.values()))) == 1
            if wrong and form not in found and not (blanket and form.distance):
                found.append(form)
    return found
