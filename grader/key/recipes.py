"""The ways to make the reference commit a known mistake, alone or with others."""

import __future__

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from grader.key.cases import MOST_TOGETHER
from grader.key.changes import BadChange, ReferenceEdit, edit_for, edited, places_in
from grader.key.notebooks import execute
from grader.key.reference import Reference
from grader.spec.model import Change, Mistake
from grader.spelling import did_you_mean


class Recipe(Struct, frozen=True):
    """How one variant of a mistake is made: by an edit of the reference, or with stand-ins."""

    mistake: Mistake
    rank: int  # its place among the mistake's variants
    label: str  # for messages to the author
    names: frozenset[str]  # the top-level names that it alters
    edit: ReferenceEdit | None = None
    instead: dict[str, str] = {}  # a function of the reference: the support function that takes its place


class DoesNotLoad(Exception):
    """The edited reference fails before anything is called."""


def recipes_in(reference: Reference) -> list[Recipe]:
    """Those of every mistake that lies in this file of the reference."""
    found = []
    for mistake in reference.assignment.settings.mistakes:
        edits = [(change, edit) for change in mistake.changes if (edit := _edit_in(reference, change))]
        for rank, (change, edit) in enumerate(edits):
            names = reference.outline.bound_on(*_lines_of(reference.source, edit))
            found.append(Recipe(mistake, rank, f"`{' '.join(change.new.split())}`", frozenset(names), edit=edit))
        for rank, instead in enumerate(mistake.stand_ins, len(edits)):
            if names := instead.keys() & _replaceable(reference):
                found.append(Recipe(mistake, rank, ", ".join(instead.values()), frozenset(names), instead=instead))
    return found


def source_with(reference: Reference, recipes: Sequence[Recipe]) -> str | None:
    """The reference's file with their edits; None if two of them change the same text."""
    return edited(reference.source, [recipe.edit for recipe in recipes if recipe.edit])


def combinable(reference: Reference, recipes: Sequence[Recipe], size: int) -> Iterator[tuple[Recipe, ...]]:
    """Each set of `size` mistakes that one student could make, those of the first-listed variants first."""
    assert size <= MOST_TOGETHER

    def agree(first: Recipe, second: Recipe) -> bool:
        if first.mistake is second.mistake:
            return False
        if first.edit and second.edit:
            return source_with(reference, [first, second]) is not None
        return first.names.isdisjoint(second.names)

    pairs = {(a, b) for a, b in combinations(range(len(recipes)), 2) if agree(recipes[a], recipes[b])}
    sets: list[tuple[int, ...]] = sorted(pairs)
    for _ in range(size - 2):
        longer = ((*each, new) for each in sets for new in range(each[-1] + 1, len(recipes)))
        sets = [each for each in longer if all((old, each[-1]) in pairs for old in each[:-1])]
    for each in sorted(sets, key=lambda each: sum(recipes[index].rank for index in each)):
        yield tuple(recipes[index] for index in each)


@contextmanager
def committing(reference: Reference, recipes: Sequence[Recipe]) -> Iterator[None]:
    """While it is entered, the loaded reference makes these mistakes. Raises DoesNotLoad."""
    names, original = reference.names, dict(reference.names)
    try:
        if changed := frozenset().union(*(recipe.names for recipe in recipes if recipe.edit)):
            try:
                _load_edited(reference, recipes, changed)
            except Exception as error:
                raise DoesNotLoad(reference.explain(error)) from None
        for recipe in recipes:
            names.update({name: reference.helper(recipe.instead[name]) for name in recipe.names & {*recipe.instead}})
        yield
    finally:
        names.clear()
        names.update(original)


def problems_of_mistakes(files: Sequence[Reference]) -> Iterator[str]:
    """Each `change` or `instead` that does not fit the reference, whose files are given."""
    assignment = files[0].assignment
    for index, mistake in enumerate(assignment.settings.mistakes):
        for number, change in enumerate(mistake.changes):
            place = ("change", number) if isinstance(mistake.change, list) else ("change",)
            try:
                _check_change(files, change)
            except BadChange as problem:
                yield f"{assignment.origin.at('mistakes', index, *place, problem.field)}: {problem}"
        for name, helper in (pair for instead in mistake.stand_ins for pair in instead.items()):
            where = assignment.origin.at("mistakes", index, "instead", name)
            if not any(name in _replaceable(file) for file in files):
                hint = did_you_mean(name, files[0].outline.defined)
                yield f"{where}: {files[0].path.name} does not define `{name}`. {hint}".strip()
            try:
                files[0].helper(helper)
            except LookupError as error:
                yield f"{where}: {error}"


def as_edit(reference: Reference, recipe: Recipe) -> Recipe | None:
    """For a file that is run as a script: the same mistake, with its stand-ins written into the source."""
    places = places_in(reference.source)
    if recipe.edit or not recipe.names <= places.keys():
        return recipe if recipe.edit else None
    lines = []
    for name in sorted(recipe.names):
        helper = recipe.instead[name]
        source = reference.support_outline.extract(helper)
        lines.append(
            f"{name} = (lambda own: exec({source!r}, own) or own[{helper!r}])({{'__builtins__': __builtins__}})"
        )
    end = min(max(places[name][1] for name in recipe.names), len(reference.source))
    return replace(recipe, edit=ReferenceEdit(end, end, "\n".join(["", *lines, ""])))


def _replaceable(reference: Reference) -> set[str]:
    return {*reference.names, *(name for name in places_in(reference.source) if "." not in name)}


def _check_change(files: Sequence[Reference], change: Change) -> None:
    homes = [file for file in files if _holds(file, change)]
    if not homes:
        known = [place for file in files for place in (*places_in(file.source), *_file_names(file))]
        advice = did_you_mean(change.place, known, "Give a function, `Class.method`, a variable, or a file's name.")
        raise BadChange(f"the reference has no `{change.place}`. {advice}", "in")
    # Two files may each have a `main`: the change is to those that have its text.
    if not any(_edit_in(file, change) for file in homes):
        edit_for(homes[0].source, change)


def _edit_in(reference: Reference, change: Change) -> ReferenceEdit | None:
    try:
        return edit_for(reference.source, change) if _holds(reference, change) else None
    except BadChange:
        return None


def _holds(reference: Reference, change: Change) -> bool:
    return change.place in (_file_names(reference) if change.is_in_file else places_in(reference.source))


def _file_names(reference: Reference) -> set[str]:
    """What the author calls the file, and what students do."""
    assignment = reference.assignment
    files = {exercise.file for exercise in assignment.code_exercises}
    return {reference.path.name, *(file for file in files if assignment.reference_for(file) == reference.path)}


def _lines_of(source: str, edit: ReferenceEdit) -> tuple[int, int]:
    return source.count("\n", 0, edit.start) + 1, source.count("\n", 0, edit.end) + 1


def _load_edited(reference: Reference, recipes: Sequence[Recipe], changed: frozenset[str]) -> None:
    """Only the changed functions are defined anew, if nothing else has kept hold of them."""
    if not reference.outline.only_called(changed):
        reference.call(execute, source_with(reference, recipes), reference.path, reference.names)
        return
    source = edited(_only(reference.source, changed), [recipe.edit for recipe in recipes if recipe.edit])
    assert source is not None
    code = compile(source, reference.path, "exec", __future__.annotations.compiler_flag)
    reference.call(exec, code, reference.names)


@lru_cache(maxsize=64)
def _only(source: str, names: frozenset[str]) -> str:
    """With blanks for all but these definitions, so that they keep their places."""
    text = re.sub(r".", " ", source)
    for start, end in (places_in(source)[name] for name in names):
        text = text[:start] + source[start:end] + text[end:]
    return text
