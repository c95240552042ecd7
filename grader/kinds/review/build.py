"""Checks a review exercise, and builds its key."""

import ast
import re
from typing import Any

from msgspec.structs import replace

from grader.errors import SpecError
from grader.key.build import Building
from grader.kinds.review.key import ALL_CODE, AnswerPlace, ReviewKey
from grader.kinds.review.slots import cell_in_starter, slot_in_handout, slot_in_starter
from grader.kinds.review.spec import FIELDS_OF, ReviewExercise
from grader.kinds.rubrics import build_rubric
from grader.spec.checks import STUDENTS_FILE, Checking
from grader.spec.model import Assignment
from grader.spelling import did_you_mean
from grader.submission.listing import Unreadable
from grader.submission.names import SOLUTION, split_name
from grader.submission.saved_cells import PICTURES, saved_cells


def check_review(spec: ReviewExercise, checking: Checking) -> None:
    add = checking.problems.add
    optional = {field for fields in FIELDS_OF.values() for field in fields}
    for field in sorted(optional.difference(FIELDS_OF.get(spec.of, optional))):  # `of` may be missing or misspelt
        if getattr(spec, field):
            add((field,), f"a review of {spec.of} has no `{field}`. Remove it, or change `of`.")
    if spec.call:
        _check_call(spec, checking)
    elif spec.file and spec.of == "figure":
        add(("file",), "`file` says whose functions `call` uses. Add `call`, or remove it.")
    if spec.cell and spec.under:
        add(("under",), "give either `cell` or `under`.")
    if spec.file and not re.fullmatch(STUDENTS_FILE, spec.file):
        add(("file",), f"`{spec.file}` cannot be a student's file. Write it like `fuel.py` or `shop/cart.py`.")
    if spec.picture and split_name(spec.picture)[1] not in PICTURES:
        add(("picture",), f"a picture's name ends in one of {', '.join(PICTURES)}.")
    try:
        build_rubric(spec.rubric, spec.points)
    except ValueError as problem:
        add(("rubric",), f"{problem}.")


def _check_call(spec: ReviewExercise, checking: Checking) -> None:
    if spec.cell or spec.under or spec.picture:
        checking.problems.add(("call",), "`call` draws the figure, so leave out `cell`, `under` and `picture`.")
    try:
        ast.parse(spec.call.strip(), mode="eval")
    except SyntaxError as error:
        checking.problems.add(("call",), f"`call` must be one Python expression: {error.msg}.")


def build_review(spec: ReviewExercise, building: Building) -> ReviewKey:
    assignment = building.reference.assignment
    shared: dict[str, Any] = building.basics(spec) | {"of": spec.of, "rubric": build_rubric(spec.rubric, spec.points)}
    if spec.call:
        spec = replace(spec, functions=_functions_called(spec, building))
    if spec.of == "code" or spec.call:
        file, signatures = _code_to_read(spec, assignment, building)
        return ReviewKey(**shared, file=file, signatures=signatures, call=spec.call.strip())
    notebook, slot = _place_in_notebook(spec, assignment)
    return ReviewKey(**shared, file=notebook, slot=slot, picture=spec.picture)


def _functions_called(spec: ReviewExercise, building: Building) -> list[str]:
    assignment = building.reference.assignment
    where = assignment.origins[spec.id].at("call")
    if "matplotlib" not in assignment.settings.packages:
        raise SpecError(f"{where}: a figure needs `matplotlib` among the `packages` of assignment.yaml.")
    defined = {name for each in building.reference.each_file for name in _signatures(each.source)}
    mentioned = (node.id for node in ast.walk(ast.parse(spec.call.strip())) if isinstance(node, ast.Name))
    if called := [name for name in dict.fromkeys(mentioned) if name in defined]:
        return called
    raise SpecError(f"{where}: `call` uses no function of the reference.")


def _code_to_read(spec: ReviewExercise, assignment: Assignment, building: Building) -> tuple[str, dict[str, str]]:
    """The file, and the signature of each function, as the reference has it."""
    files = list(dict.fromkeys(each.file for each in assignment.code_exercises))
    references = {file: building.reference.about(file) for file in files} or {SOLUTION: building.reference}
    where = assignment.origins[spec.id]
    if spec.file and spec.file not in references:
        if files and not (assignment.folder / assignment.settings.reference).is_dir():
            hint = did_you_mean(spec.file, files, "For several files, `reference` must be a folder.")
            raise SpecError(f"{where.at('file')}: no other exercise is about `{spec.file}`. {hint}")
        return spec.file, {name: name for name in spec.functions}
    if not spec.functions:
        return spec.file or (ALL_CODE if len(files) > 1 else next(iter(references))), {}
    known: list[str] = []
    for file in [spec.file] if spec.file else references:
        signatures = _signatures(references[file].source)
        if signatures.keys() >= set(spec.functions):
            return file, {name: signatures[name] for name in spec.functions}
        known += signatures
    lacking = [name for name in spec.functions if name not in known]
    if not lacking:
        raise SpecError(f"{where.at('functions')}: these are in several files. Make an exercise for each file.")
    hint = did_you_mean(lacking[0], known, "Name top-level functions or classes.")
    raise SpecError(f"{where.at('functions')}: the reference does not define `{lacking[0]}`. {hint}")


def _signatures(source: str) -> dict[str, str]:
    found = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            names = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
            found[node.name] = f"{node.name}({', '.join(names)})"
        elif isinstance(node, ast.ClassDef):
            found[node.name] = node.name
    return found


def _place_in_notebook(spec: ReviewExercise, assignment: Assignment) -> tuple[str, AnswerPlace]:
    where = assignment.origins[spec.id].at("under" if spec.under else "cell")
    starters = sorted((assignment.folder / "starter").glob("*.ipynb"))
    for path in starters:
        try:
            cells = saved_cells(path.read_bytes())
            answer = cell_in_starter(spec, cells)
        except (Unreadable, ValueError) as problem:
            raise SpecError(f"{where}: in starter/{path.name}, {problem}.") from None
        if answer:
            return path.name, slot_in_starter(answer, cells)
    is_named = bool(spec.cell or spec.under)
    if starters and (is_named or not spec.picture):
        raise SpecError(
            f"{where}: starter/{starters[0].name} has no cell for this answer. "
            f"Tag the cell `{spec.cell or spec.id}`, or give `under` some words of the question above it."
        )
    if is_named:
        raise SpecError(f"{where}: this names a cell of the students' notebook. Put that notebook in starter/.")
    return starters[0].name if starters else f"{assignment.settings.id}.ipynb", slot_in_handout(spec, assignment)
