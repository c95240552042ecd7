"""The key of a function exercise: how it is called, its cases, and how each mistake shows in them."""

import ast
import builtins
import re
from collections.abc import Iterator

import msgspec

from grader.errors import SpecError
from grader.key.build import Building
from grader.key.cases import Case, GroupKey
from grader.key.portable import to_lend
from grader.key.reference import Reference
from grader.key.source import globals_read, globals_written
from grader.kinds.function.build_check import check_of, code_of_check
from grader.kinds.function.cases import build_cases, comparison_of
from grader.kinds.function.key import FunctionKey, lent_name
from grader.kinds.function.plots import PLOT_ROOM, PLOT_SECONDS, aspects_of, drawn_names
from grader.kinds.function.spec import FunctionExercise
from grader.kinds.function.variants import variants_in
from grader.sandbox.wire import Routine, heading_in
from grader.spelling import did_you_mean
from grader.values.compare import among
from grader.values.convert import toolbox
from grader.values.model import MAX_ROOM
from grader.values.parts import size
from grader.values.rebuild import packages_to_rebuild
from grader.values.show import kind_of

CROSSING_SPEED = 25  # megabytes a second, on a slow machine
CROSSING_COPIES = 6  # of a case's inputs or answer, that a child may hold at once
SPARE_ROOM = 500_000  # the most that is allowed for extra keys and columns
# Each function asked for so far: its exercise, and what that exercise uses.
Owners = dict[str, tuple[str, dict[str, str]]]


def build_function(exercise: FunctionExercise, building: Building, by_file: dict[str, Owners]) -> FunctionKey:
    """Adds to `by_file` even if it then fails, so that one bad case brings no errors in later exercises."""
    reference = building.reference
    routine = _routine(reference, exercise)
    owners = by_file.setdefault(exercise.file, {})
    # Two files may each ask for a `convert`. One that a file imports from another is that one's.
    for file, theirs in by_file.items():
        imported = [name for name in theirs if name not in reference.outline.defined]
        if file != exercise.file:
            owners |= {name: theirs[name] for name in imported if name in (*reference.names, *exercise.uses)}
    # In `f(deque(x))` the exercise is `f`: what the reference only imports from a library is not asked for.
    own = [name for name in routine.names if reference.is_own(name)] or routine.names
    # Nor is a class that only serves to make the inputs.
    called = {name for source in _calls(exercise) for name in globals_read(source)}
    asked = [name for name in own if name in called] or own
    functions = [name for name in asked if name not in owners]
    if problems := list(_unknown_names(reference, exercise, routine)):
        owners.update(dict.fromkeys({*functions, *globals_read(exercise.call)}, (exercise.id, {})))
        raise SpecError(*problems, *_missing_helpers(reference, exercise))
    uses = _uses(reference, exercise, owners)
    owners.update(dict.fromkeys(functions, (exercise.id, uses)))
    functions = functions or [name for name in asked if name not in uses] or asked
    # To lend a function that holds this exercise's own would give the answer away.
    answers = {name for name in functions if callable(reference.names.get(name))}
    earlier = {name: owner for name, (owner, _) in owners.items() if owner != exercise.id}
    lendable = {name: owner for name, owner in earlier.items() if not answers & reference.outline.reach([name])}
    uses = {name: owner for name, owner in lendable.items() if name in uses}
    may_use = {
        name: owner for name, owner in lendable.items() if name not in uses and callable(reference.names.get(name))
    }
    cases, problems = build_cases(reference, exercise, routine)
    if problems:
        raise SpecError(*dict.fromkeys(problems))
    largest = max((max(case.input_size, *map(size, case.accepted)) for case in cases), default=0)
    # What it takes to get a large case across is the grader's cost, so it comes on top of the limits.
    megabytes = 8 * largest // 2**20
    seconds = routine.seconds + megabytes // CROSSING_SPEED
    routine = msgspec.structs.replace(
        routine, seconds=seconds, room=_room(largest) + (PLOT_ROOM if routine.plot else 0)
    )
    check_code = code_of_check(reference, exercise)
    building.preload |= _packages_needed(routine, cases)
    building.memory_mb = max(building.memory_mb, exercise.limits.memory_mb + CROSSING_COPIES * megabytes)
    files = {each.id: each.file for each in reference.assignment.code_exercises}
    for name, owner in (uses | may_use).items():
        if lent_name(files[owner], name) not in building.lendable:
            building.lendable[lent_name(files[owner], name)] = to_lend(reference.about(files[owner]), name)
    is_read, answer_kind = _effect_of_read(reference, exercise, routine, cases)
    return FunctionKey(
        **building.basics(exercise),
        routine=routine,
        functions=functions,
        signatures={name: reference.outline.signature(name, _all_calls(reference)) for name in routine.names},
        comparison=comparison_of(exercise),
        groups=[GroupKey(group.name, group.points, group.per_case) for group in exercise.groups],
        cases=cases,
        variants=variants_in(reference, exercise, routine, cases, [[name] for name in uses] + [functions]),
        uses=uses,
        may_use=may_use,
        reference_calls=sorted(reference.outline.reach(routine.names).intersection(may_use)),
        lend_as=exercise.lend_as,
        arrays=_array_arguments(exercise, functions),
        outermost=_called(ast.parse(exercise.call.strip(), mode="eval").body),
        returns=exercise.returns,
        check_source=check_code.source,
        check_imports=list(check_code.imports),
        share_check=exercise.share_check,
        is_read=is_read,
        answer_kind=answer_kind,
        figure=exercise.figure,
    )


def _effect_of_read(
    reference: Reference, exercise: FunctionExercise, routine: Routine, cases: list[Case]
) -> tuple[bool, str]:
    """Whether it alters a right answer, and what that answer is if it becomes another kind of thing."""
    practice = [case for case in cases if case.inputs and not case.hidden]
    if routine.read is None or routine.prints or routine.check or not practice:
        return False, ""
    outcomes = reference.run_each(msgspec.structs.replace(routine, read=None), [case.inputs for case in practice])
    pairs = [(each.value, case.accepted) for each, case in zip(outcomes, practice, strict=False) if not each.failure]
    altered = [(whole, read) for whole, read in pairs if not among(whole, read, comparison_of(exercise))]
    kinds = {kind_of(whole) for whole, _ in pairs}
    is_other_kind = len(kinds) == 1 and any(kind_of(whole) != kind_of(read[0]) for whole, read in altered)
    return bool(altered), kinds.pop() if is_other_kind else ""


def _all_calls(reference: Reference) -> list[ast.Call]:
    """Those that the assignment's exercises make."""
    exercises = [each for each in reference.assignment.exercises if isinstance(each, FunctionExercise)]
    sources = dict.fromkeys(source for exercise in exercises for source in _calls(exercise))
    return [node for source in sources for node in ast.walk(ast.parse(source.strip())) if isinstance(node, ast.Call)]


def _packages_needed(routine: Routine, cases: list[Case]) -> set[str]:
    """Those that a child needs whatever the student imports."""
    needed = set(packages_to_rebuild(value for case in cases for value in case.inputs.values()))
    steps = "\n".join([routine.setup, *(step for case in cases for step in case.steps)])
    if "np" in globals_read(f"({routine.call}\n), ({routine.read}\n)") or re.search(r"\bnp\.", steps):
        needed.add("numpy")
    return needed


def _room(largest: int) -> int:
    """Ample for any right answer, yet small enough that a runaway one is stopped early."""
    return max(Routine("", []).room, 2 * largest + min(30 * largest, SPARE_ROOM))


def _calls(exercise: FunctionExercise) -> list[str]:
    steps = [step for group in exercise.groups for case in group.cases if exercise.object for step in case["steps"]]
    return list(dict.fromkeys([exercise.call, *steps]))


def _routine(reference: Reference, exercise: FunctionExercise) -> Routine:
    listed = [case for group in exercise.groups for case in group.cases]
    code = [name for name, kind in exercise.inputs.items() if kind == "code"]
    sources = dict.fromkeys([*_calls(exercise), exercise.setup, *(case[name] for case in listed for name in code)])
    given = {*exercise.inputs, exercise.object}.union(*map(globals_written, sources))
    mentioned = [name for source in sources for name in globals_read(source) if name not in given]
    names = [name for name in dict.fromkeys(mentioned) if name in reference.names and name not in toolbox()]
    return Routine(
        call=exercise.call,
        names=names + drawn_names(reference, exercise),
        read=exercise.read,
        raises=list(dict.fromkeys([*exercise.raises, *(case["raises"] for case in listed if "raises" in case)])),
        prints=exercise.prints,
        plot=aspects_of(exercise),
        unchanged=exercise.unchanged,
        object=exercise.object,
        setup=exercise.setup,
        code=code,
        fields=exercise.fields,
        exact_type=exercise.exact_type,
        messages=exercise.exact_message,
        check=check_of(reference, exercise),
        seconds=exercise.limits.seconds + (PLOT_SECONDS if exercise.plot else 0),
        room=MAX_ROOM,
    )


def _called(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def _array_arguments(exercise: FunctionExercise, functions: list[str]) -> dict[str, list[bool]]:
    """For each of the functions that `call` gives nothing but inputs, by position."""
    found = {}
    for node in ast.walk(ast.parse(exercise.call.strip())):
        if isinstance(node, ast.Call) and not node.keywords and (name := _called(node)) in functions:
            inputs = [exercise.inputs.get(ast.unparse(argument)) for argument in node.args]
            if None not in inputs:
                found[str(name)] = [str(kind).endswith("array") for kind in inputs]
    return found


def _unknown_names(reference: Reference, exercise: FunctionExercise, routine: Routine) -> Iterator[str]:
    at, file = reference.assignment.origins[exercise.id].at, reference.path.name
    known = {*routine.names, *exercise.inputs, *toolbox(), *dir(builtins), *globals_written(exercise.setup)}
    if any(map(heading_in, routine.names)):
        known.add("drawn")
    if routine.plot and "matplotlib" not in reference.assignment.settings.packages:
        yield f"{at('plot')}: a plot needs `matplotlib` among the `packages` of assignment.yaml"
    for name in _unknown(exercise.setup, known | _class_members(exercise.setup)):
        yield f"{at('setup')}: {file} does not define `{name}`, and it is no input. {did_you_mean(name, known)}".strip()
    unknown = _unknown(exercise.call, known)
    for name in unknown:
        hint = did_you_mean(name, {*reference.outline.defined, *exercise.inputs})
        yield f"{at('call')}: {file} does not define `{name}`, and it is no input. {hint}".strip()
    if not unknown and not routine.names:
        yield f"{at('call')}: `call` uses nothing that {file} defines, so it tests nothing"
    for name in _unknown(exercise.read or "", known | {"result", "printed"}):
        hint = did_you_mean(name, known | {"result", "printed"})
        rule = "`read` may use `result`, `printed` and the names in `call`"
        yield f"{at('read')}: {rule}, but not `{name}`. {hint}".strip()


def _class_members(source: str) -> set[str]:
    """The body of a class reads these as it reads global names."""
    bodies = [node.body for node in ast.walk(ast.parse(source.strip())) if isinstance(node, ast.ClassDef)]
    return {"__annotations__"}.union(*(globals_written(ast.Module(body, [])) for body in bodies))


def _missing_helpers(reference: Reference, exercise: FunctionExercise) -> Iterator[str]:
    """For when no case can be run, which would meet them."""
    at = reference.assignment.origins[exercise.id].at
    helpers = [(at("accept"), exercise.accept), (at("figure_data"), exercise.figure_data)]
    helpers += [(at("groups", i, "generate"), g.generate.function) for i, g in enumerate(exercise.groups) if g.generate]
    for where, helper in helpers:
        try:
            if helper:
                reference.helper(helper)
        except LookupError as error:
            yield f"{where}: {error}"


def _unknown(expression: str, known: set[str]) -> list[str]:
    return [name for name in globals_read(expression) if name not in known | globals_written(expression)]


def _uses(reference: Reference, exercise: FunctionExercise, owners: Owners) -> dict[str, str]:
    """Those listed, and those that they use in turn, in the order of their exercises."""
    used = set(exercise.uses)
    for index, name in enumerate(exercise.uses):
        if name not in owners:
            where = reference.assignment.origins[exercise.id].at("uses", index)
            raise SpecError(f"{where}: no earlier exercise asks for `{name}`. {did_you_mean(name, owners)}".strip())
        used.update(owners[name][1])
    return {name: owner for name, (owner, _) in owners.items() if name in used}
