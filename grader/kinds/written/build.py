"""Builds the key of a written exercise: each part's right answer, and what each known mistake gives."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from grader.errors import SpecError
from grader.key.cases import MOST_TOGETHER
from grader.key.recipes import DoesNotLoad, Recipe, combinable, committing, recipes_in
from grader.key.source import globals_read
from grader.kinds.rubrics import build_rubric
from grader.kinds.written.build_formula import PartProblem, build_formula
from grader.kinds.written.key import (
    ChoiceKey,
    FormulaKey,
    NamesKey,
    NumberKey,
    PartKey,
    PartMistake,
    Probes,
    TextKey,
)
from grader.kinds.written.rules import (
    FOLLOWS_NAMES,
    Elsewhere,
    close,
    compiled,
    follow,
    identifier,
    name_key,
    names_in,
    right_answer,
)
from grader.kinds.written.spec import ChoicePart, FormulaPart, NamesPart, NumberPart, Part

if TYPE_CHECKING:
    from grader.key.reference import Reference
    from grader.kinds.written.spec import WrittenExercise
    from grader.spec.model import Origin

MAX_COMBINATIONS = 16  # for one number: with more, a slip in arithmetic would too often hit one by chance


def build_parts(exercise: WrittenExercise, reference: Reference, origin: Origin, elsewhere: Elsewhere) -> list[PartKey]:
    """`elsewhere` holds the right answers of the exercises before this one."""

    def credits() -> dict[str, float]:
        return {each.id: exercise.credit.get(each.id, each.credit) for each in reference.assignment.settings.mistakes}

    parts: list[PartKey] = []
    problems = [] if exercise.parts else [f"{origin.at('parts')}: a written exercise needs at least one part"]
    for name, spec in exercise.parts.items():
        try:
            if not 0 <= spec.points < math.inf:
                raise PartProblem("`points` must be 0 or more", "points")
            if any(name_key(name) == name_key(other.name) for other in parts):
                raise PartProblem("its name differs from another part's only in case or separators")
            part = (
                build_formula(name, spec, credits) if isinstance(spec, FormulaPart) else _build(name, spec, reference)
            )
            if isinstance(part, NumberKey | ChoiceKey) and part.follows is not None and not problems:
                _check_follows(part, part.follows, parts, elsewhere)
            parts.append(part)
        except PartProblem as problem:
            problems.append(f"{origin.at('parts', name, *problem.place)}: part `{name}`: {problem}")
    if problems:
        raise SpecError(*problems)
    specs = exercise.parts.values()
    return [_with_mistakes(part, spec, reference, credits()) for part, spec in zip(parts, specs, strict=True)]


def without_answers(parts: list[PartKey]) -> list[PartKey]:
    """The parts with only what is needed to check an answer's form."""
    return [_without_answer(part) for part in parts]


def _without_answer(part: PartKey) -> PartKey:
    match part:
        case NumberKey() | ChoiceKey():
            return replace(part, right=None, follows=None, mistakes=[])
        case NamesKey():
            return replace(part, right=None, others=[])
        case FormulaKey():
            blank = Probes([1], [[1.0] for _ in part.probes.columns])
            return replace(part, right=None, probes=blank, values=[], mistakes=[])
        case TextKey():
            return replace(part, rubric="")


def _build(name: str, spec: Part, reference: Reference) -> PartKey:
    if isinstance(spec, NumberPart):
        return _number(name, spec, reference)
    if isinstance(spec, ChoicePart):
        return _choice(name, spec, reference)
    if isinstance(spec, NamesPart):
        if not 1 <= spec.count <= len(spec.names):
            raise PartProblem(f"`count` must be from 1 to {len(spec.names)}, the number of names", "count")
        names = _with_synonyms(spec.names, spec.synonyms, "names", spec.others)
        return NamesKey(name=name, points=spec.points, count=spec.count, right=names, others=spec.others)
    assert not isinstance(spec, FormulaPart)
    try:
        return TextKey(name=name, points=spec.points, rubric=build_rubric(spec.rubric, spec.points))
    except ValueError as problem:
        raise PartProblem(str(problem), "rubric") from None


def _number(name: str, spec: NumberPart, reference: Reference) -> NumberKey:
    if spec.places is not None and not 0 <= spec.places <= 15:
        raise PartProblem("`places` must be from 0 to 15", "places")
    for field in ("tolerance", "relative_tolerance"):
        if (tolerance := getattr(spec, field)) is not None and (not tolerance >= 0 or spec.places is not None):
            raise PartProblem(f"`{field}` must be 0 or more, and cannot go with `places`", field)
    value = _evaluate(spec.value, reference) if isinstance(spec.value, str) else spec.value
    right = _as_number(value, "value")
    part = NumberKey(
        name=name,
        points=spec.points,
        right=right,
        places=spec.places,
        tolerance=spec.tolerance,
        relative_tolerance=spec.relative_tolerance,
        percent=spec.percent,
        unit=spec.unit,
        follows=spec.follows,
    )
    if spec.expect is not None and not close(part, spec.expect, right):
        raise PartProblem(f"`expect` is {spec.expect:g}, but `value` gives {right:.10g}", "expect")
    return part


def _choice(name: str, spec: ChoicePart, reference: Reference) -> ChoiceKey:
    if len(spec.options) < 2:
        raise PartProblem("a choice needs at least two options", "options")
    options = _with_synonyms(spec.options, spec.synonyms, "options", [])
    if (spec.answer is None) == (spec.value is None):
        raise PartProblem("give either `answer` or `value`")
    if spec.value is None:
        right = _as_options(spec.answer, options, "answer")
    else:
        right = _as_options(_evaluate(spec.value, reference), options, "value")
    if spec.expect is not None and set(_as_options(spec.expect, options, "expect")) != set(right):
        raise PartProblem(f"`expect` is {spec.expect}, but the answer is {', '.join(right)}", "expect")
    return ChoiceKey(name=name, points=spec.points, options=options, right=right, follows=spec.follows)


def _with_synonyms(
    names: list[str], synonyms: Mapping[str, list[str]], field: str, others: list[str]
) -> dict[str, list[str]]:
    for name in synonyms:
        if name not in names:
            raise PartProblem(f"`{name}` has synonyms, but is not among the {field}", "synonyms", name)
    owners: dict[str, int] = {}
    for number, name in enumerate((*names, *others)):
        for spelling in (name, *synonyms.get(name, ())):
            if not spelling.strip() or owners.setdefault(name_key(spelling), number) != number:
                raise PartProblem(f"`{spelling}` is blank or listed twice, case and separators aside", field)
    return {name: synonyms.get(name, []) for name in names}


def _evaluate(expression: str, reference: Reference) -> object:
    try:
        return reference.evaluate(expression)
    except Exception as error:
        raise PartProblem(f"`{expression}` raises {type(error).__name__}: {error}", "value") from None


def _as_number(value: Any, field: str) -> float:
    try:
        number = math.nan if isinstance(value, str) else float(value.item() if hasattr(value, "item") else value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise PartProblem(f"`{field}` gives {value!r}, which is not a finite number", field)
    return number + 0.0  # no -0.0


def _as_options(value: object, options: Mapping[str, object], field: str) -> list[str]:
    chosen = {name_key(str(each)) for each in (value if isinstance(value, list | tuple | set) else [value])}
    if not chosen or not chosen <= set(map(name_key, options)):
        raise PartProblem(f"`{field}` gives {value!r}, but the options are {', '.join(options)}", field)
    return [option for option in options if name_key(option) in chosen]


def _is_right(part: NumberKey | ChoiceKey, value: object, field: str) -> bool:
    if isinstance(part, NumberKey):
        return part.right is not None and close(part, _as_number(value, field), part.right)
    return set(_as_options(value, part.options, field)) <= set(part.right or ())


def _check_follows(part: NumberKey | ChoiceKey, follows: str, earlier: list[PartKey], elsewhere: Elsewhere) -> None:
    answers = {identifier(other.name): right for other in earlier if (right := right_answer(other)) is not None}
    known = f"It may use `math` functions and the earlier numbers and choices: {', '.join(answers) or 'none'}"
    try:
        names = names_in(compiled(follows))
        value = follow(follows, answers, elsewhere)
    except Exception as error:
        raise PartProblem(f"`follows` raises {type(error).__name__}: {error}. {known}", "follows") from None
    if unknown := names - {*answers, *FOLLOWS_NAMES, "earlier"}:
        raise PartProblem(f"`follows` uses `{min(unknown)}`. {known}", "follows")
    if not names & {*answers, "earlier"}:
        raise PartProblem(f"`follows` uses no earlier part. {known}", "follows")
    if not _is_right(part, value, "follows"):
        raise PartProblem(f"on the right answers `follows` gives {value!r}, not {part.right}", "follows")


def _with_mistakes(part: PartKey, spec: Part, reference: Reference, credits: Mapping[str, float]) -> PartKey:
    """The part, with what its `value` gives under each known mistake, and under a few together."""
    expression = getattr(spec, "value", None)
    if not isinstance(part, NumberKey | ChoiceKey) or not isinstance(expression, str):
        return part
    outcomes: dict[tuple[str, ...], list[float | str | None]] = {}

    def try_out(recipes: Sequence[Recipe]) -> bool:
        """Whether they give a wrong answer that these same mistakes have not given yet."""
        value = None
        with suppress(DoesNotLoad), committing(reference, recipes):
            value = _wrong_answer(part, expression, reference)
        known = outcomes.setdefault(tuple(recipe.mistake.id for recipe in recipes), [])
        known.append(value)
        return value is not None and known.count(value) == 1

    reached = reference.outline.reach(globals_read(expression))
    telling = [recipe for recipe in recipes_in(reference) if recipe.names & reached and try_out([recipe])]
    if isinstance(part, NumberKey):  # among a few options, some combination would fit any
        together = (each for size in range(2, MOST_TOGETHER + 1) for each in combinable(reference, telling, size))
        for recipes in islice(together, MAX_COMBINATIONS):
            try_out(recipes)
    mistakes = []
    for (first, *others), values in outcomes.items():
        if wrong := [value for value in values if value is not None]:
            rest = {other: credits[other] for other in others}
            mistakes.append(PartMistake(first, credits[first], [*wrong], None not in values, rest))
    return replace(part, mistakes=mistakes)


def _wrong_answer(part: NumberKey | ChoiceKey, expression: str, reference: Reference) -> float | str | None:
    """None if the mistake now in place leaves the answer right, or gives none that a student could write."""
    try:
        value = _evaluate(expression, reference)
        if _is_right(part, value, "value"):
            return None
        if isinstance(part, NumberKey):
            return _as_number(value, "value")
        return next(each for each in _as_options(value, part.options, "value") if each not in (part.right or ()))
    except PartProblem:
        return None
