"""Works out how the known mistakes show on an exercise's cases, alone and together. It knows no kind."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from grader.key.cases import MOST_TOGETHER, Case, GroupKey, Variant, is_edge, share_earned
from grader.key.recipes import Recipe, combinable
from grader.key.reference import Reference
from grader.values.data import digest
from grader.values.model import Plot, Table, Value

# The work that one exercise may spend on combinations, in calls of the author's functions: about a fifth
# of a second. It is not counted in seconds, as every machine must build the same key.
BUDGET = 16_000
ALWAYS_TRIED = 4  # however costly: all that three mistakes can make

# The outputs that are not right, by case index; None if the code hangs or does not load.
WrongOutputs = Callable[[Sequence[Recipe]], dict[int, Value] | None]


class Trial(Struct, frozen=True):
    """One exercise, on which mistakes are tried."""

    cases: Sequence[Case]
    groups: list[GroupKey]
    credit: Mapping[str, float]  # by mistake id, where the exercise sets its own
    wrong_outputs: WrongOutputs
    cost: Callable[[], float]  # of one call of `wrong_outputs`, in the units of BUDGET
    distance: Callable[[Recipe], int] = lambda recipe: 0


class _Alone(Struct, frozen=True):
    recipe: Recipe
    variant: Variant


def build_variants(reference: Reference, recipes: Sequence[Recipe], trial: Trial) -> list[Variant]:
    """Each recipe alone, then in twos and threes as far as the budget goes."""
    alone: list[_Alone] = []
    for recipe in recipes:
        mistake = recipe.mistake
        shares = {mistake.id: trial.credit.get(mistake.id, mistake.credit)}
        variant = Variant(shares, trial.distance(recipe), trial.wrong_outputs([recipe]) or {})
        if _is_telling(variant, trial) and all(variant != other.variant for other in alone):
            alone.append(_Alone(recipe, variant))
    found = [each.variant for each in alone]
    if len({each.recipe.mistake.id for each in alone}) < 2:
        return found
    fewest = {_outputs(variant): 1 for variant in found}
    affordable = max(ALWAYS_TRIED, math.floor(BUDGET / trial.cost()))
    for members in islice(_likeliest_first(reference, alone, trial), affordable):
        shares = {each.recipe.mistake.id: _kept_alone(each.variant, trial) for each in members}
        wrong = trial.wrong_outputs([each.recipe for each in members]) or {}
        variant = Variant(shares, max(each.variant.distance for each in members), wrong)
        needs_all = fewest.setdefault(_outputs(variant), len(members)) >= len(members)
        if needs_all and _is_telling(variant, trial) and variant not in found:
            found.append(variant)
    return found


def _likeliest_first(reference: Reference, alone: list[_Alone], trial: Trial) -> Iterator[list[_Alone]]:
    """Those within the exercise's own functions, and then those that reach further and further back.

    Mistakes at an edge come last, as they are mostly recognised beside another with no help from the key.
    """

    def turn(each: _Alone) -> tuple[bool, int]:
        return is_edge(each.variant, trial.cases), each.variant.distance

    by_recipe = {id(each.recipe): each for each in alone}
    turns = {id(each): turn(each) for each in alone}
    for last in sorted(set(turns.values())):
        recipes = [each.recipe for each in alone if turns[id(each)] <= last]
        for size in range(2, MOST_TOGETHER + 1):
            for combination in combinable(reference, recipes, size):
                members = [by_recipe[id(recipe)] for recipe in combination]
                if any(turns[id(each)] == last for each in members):
                    yield members


def _kept_alone(variant: Variant, trial: Trial) -> float:
    return max(variant.credit, share_earned(trial.cases, trial.groups, variant.wrong))


def _is_telling(variant: Variant, trial: Trial) -> bool:
    """One output nearly everywhere, such as a crash, is also what any broken code gives."""
    if not variant.distance and len(variant.shares) == 1:
        return bool(variant.wrong)
    if len(trial.cases) == 1:  # such as a variable, which has only one output to go by
        return any(isinstance(output, Table | Plot) for output in variant.wrong.values())
    is_blanket = len(variant.wrong) > 0.75 * len(trial.cases) and len(set(map(digest, variant.wrong.values()))) == 1
    return bool(variant.wrong) and not is_blanket


def _outputs(variant: Variant) -> tuple[object, ...]:
    return tuple((index, digest(output)) for index, output in variant.wrong.items())
