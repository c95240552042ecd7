"""The records of cases and of known mistakes, for the kinds that try code on inputs."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader.key.model import CodeKey
from grader.values.model import Value, encode
from grader.values.parts import items, size

MOST_TOGETHER = 3  # known mistakes that are named for one answer


class Case(Struct, frozen=True, array_like=True):
    group: int
    hidden: bool
    inputs: dict[str, Value]
    accepted: list[Value]  # the reference's answer first; more than one is a tie
    figure_data: Value = None

    @property
    def steps(self) -> list[str]:
        """The lines that try an object, in an exercise that has one."""
        return [step for step in items(self.inputs.get("steps")) or [] if isinstance(step, str)]

    @property
    def input_size(self) -> int:
        return sum(map(size, self.inputs.values()))


class GroupKey(Struct, frozen=True):
    name: str
    points: float
    per_case: bool = False


class Variant(Struct, frozen=True):
    """One variant of a mistake, or of a few together, as it shows in one exercise."""

    shares: dict[str, float]  # by mistake id: its credit, or among several, the share that it keeps alone
    distance: int  # 0 if all lies in the exercise's own function; more, the further back in `uses`
    wrong: dict[int, Value]  # its output by case index, where that is not right

    @property
    def mistakes(self) -> list[str]:
        return list(self.shares)

    @property
    def credit(self) -> float:
        return math.prod(self.shares.values())

    def without(self, mistakes: Iterable[str]) -> "Variant":
        """What is left to pay for, once these are charged elsewhere."""
        paid = set(mistakes)
        shares = {mistake: share for mistake, share in self.shares.items() if mistake not in paid}
        return Variant(shares, self.distance, self.wrong)


class VariantsKey(CodeKey, frozen=True, kw_only=True):
    """The key of a code exercise in which known mistakes can show."""

    variants: list[Variant] = []  # noqa: RUF012 (msgspec copies it)

    @property
    def known_mistakes(self) -> set[str]:
        return {mistake for variant in self.variants for mistake in variant.shares}


def points_earned(cases: Sequence[Case], groups: list[GroupKey], wrong: Iterable[int]) -> dict[int, float]:
    """For each group that has cases, by code that is wrong on the cases with these indexes."""
    counts = Counter(case.group for case in cases)
    failed = Counter(cases[index].group for index in wrong)
    earned = {}
    for index, count in sorted(counts.items()):
        group = groups[index]
        is_lost = failed[index] and not group.per_case
        earned[index] = 0 if is_lost else group.points * (1 - failed[index] / count)
    return earned


def is_edge(variant: Variant, cases: Sequence[Case]) -> bool:
    """Whether it is one mistake that gives one output on a few cases, such as a crash on no input."""
    is_small = len(variant.shares) == 1 and 2 * len(variant.wrong) <= len(cases)
    return is_small and len(set(map(encode, variant.wrong.values()))) == 1


def share_earned(cases: Sequence[Case], groups: list[GroupKey], wrong: Iterable[int]) -> float:
    """The same, as a share of all the groups' points."""
    earned = sum(points_earned(cases, groups, wrong).values())
    return earned and earned / sum(group.points for group in groups)
