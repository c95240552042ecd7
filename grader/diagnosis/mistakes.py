"""Finds the known mistakes that a submission's outputs match."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Protocol

from grader.key.cases import MOST_TOGETHER, Case, GroupKey, Variant, is_edge, share_earned
from grader.values.compare import among, same
from grader.values.model import Comparison, Crash, Value

# These say that the code is unfinished or mistyped, whatever case they are met on.
_UNRELATED = {"NotImplementedError", "NameError", "ModuleNotFoundError", "ImportError"}
# A stand-in that raises a plain ArithmeticError stands for these alone.
_FAILED_CALCULATION = {"ValueError", "ZeroDivisionError", "OverflowError", "FloatingPointError", "RuntimeWarning"}


class WithCases(Protocol):
    """The key of any exercise that tries code on cases."""

    @property
    def cases(self) -> Sequence[Case]: ...

    @property
    def groups(self) -> list[GroupKey]: ...

    @property
    def variants(self) -> list[Variant]: ...

    @property
    def comparison(self) -> Comparison: ...


def matching(exercise: WithCases, wrong: dict[int, Value]) -> list[Variant]:
    """The variants that explain `wrong`, the submission's output on each case that it got wrong."""
    return _explaining(exercise, wrong, settled=set()) or list(_with_edges(exercise, wrong))


def credible(
    exercise: WithCases, variants: Sequence[Variant], charged: Collection[str], refuted: Collection[str]
) -> list[Variant]:
    """Without those that blame an earlier function for more than its own exercise shows.

    A student may write such a function anew, with a mistake, so one that is not `charged` can be named. But only
    alone, and not if it is `refuted`: that exercise shows otherwise, so these may be its outputs by chance.
    """
    own = {mistake for variant in exercise.variants if variant.distance == 0 for mistake in variant.mistakes}

    def is_credible(variant: Variant) -> bool:
        distant = set(variant.mistakes).difference(own, charged)
        return not distant or (len(variant.mistakes) == 1 and distant.isdisjoint(refuted))

    return list(filter(is_credible, variants))


def best(variants: Sequence[Variant], charged: Collection[str] = ()) -> Variant | None:
    """The fewest mistakes, nearest the exercise's own function. A wrong name is worse than none.

    Those that are `charged` in an exercise that this one builds on are known to be there, so they are not counted.
    """

    def rank(variant: Variant) -> tuple[int, int, int]:
        new = [mistake for mistake in variant.mistakes if mistake not in charged]
        return len(new), len(variant.mistakes), variant.distance

    least = min(map(rank, variants), default=None)
    likeliest = [variant for variant in variants if rank(variant) == least]
    names = {frozenset(variant.mistakes).difference(charged) for variant in likeliest}
    return min(likeliest, key=lambda variant: variant.credit) if len(names) == 1 else None


def alike(exercise: WithCases, got: Value, known: Value, exactly: bool = False) -> bool:
    """One crash is like another, unless the mistake spoils every case: then where it crashes proves nothing."""
    if not exactly and isinstance(got, Crash) and isinstance(known, Crash):
        if got.exception == known.exception:
            return True
        if known.exception == "ArithmeticError":
            return got.exception in _FAILED_CALCULATION
        return got.exception not in _UNRELATED
    return same(got, known, exercise.comparison)


def is_one_output(exercise: WithCases, outputs: Iterable[Value]) -> bool:
    """Many faults give the same, such as an empty list, so it is weak evidence of any."""
    first, *others = outputs
    return all(alike(exercise, first, other) for other in others)


def is_constant(exercise: WithCases, wrong: Mapping[int, Value]) -> bool:
    """Whether code with those `wrong` outputs gives one output, right or wrong, whatever its input is."""
    edges = [variant for variant in exercise.variants if is_edge(variant, exercise.cases)]
    return any(_gives_only(exercise, wrong, output, edges) for output in wrong.values())


def _gives_only(exercise: WithCases, wrong: Mapping[int, Value], output: Value, edges: list[Variant]) -> bool:
    """On most cases, and on all but edges such as no input: a guard decides those, whatever the rest does."""

    def gives(index: int) -> bool:
        if index in wrong:
            return alike(exercise, wrong[index], output)
        return among(output, exercise.cases[index].accepted, exercise.comparison)

    others = [edge for edge in edges if not alike(exercise, output, next(iter(edge.wrong.values())))]
    guarded = {index for edge in others for index in edge.wrong}
    every = range(len(exercise.cases))
    return all(gives(index) for index in every if index not in guarded) and 2 * sum(map(gives, every)) > len(every)


def _tied(exercise: WithCases) -> set[int]:
    return {index for index, case in enumerate(exercise.cases) if len(case.accepted) > 1}


def _explaining(exercise: WithCases, wrong: dict[int, Value], settled: set[int]) -> list[Variant]:
    """The cases that are `settled` are left out of it."""
    tied = _tied(exercise)
    free = tied | settled
    rest = {index: got for index, got in wrong.items() if index not in settled}
    fitting = [variant for variant in exercise.variants if (variant.wrong.keys() ^ rest.keys()) <= free]
    if not fitting:
        return []
    # The variants of a mistake differ in details, such as a tie-break, that a student may mix.
    kin = defaultdict(list)
    for variant in exercise.variants:
        kin[frozenset(variant.shares)].append(variant)

    @cache
    def explain(mistakes: frozenset[str], everywhere: bool) -> bool:
        return _explain(exercise, kin[mistakes], everywhere, rest, tied)

    return [each for each in fitting if explain(frozenset(each.shares), len(each.wrong) == len(exercise.cases))]


def _explain(
    exercise: WithCases, kin: list[Variant], everywhere: bool, wrong: dict[int, Value], tied: Collection[int]
) -> bool:
    """`everywhere` says that the mistake spoils every case."""
    evidence = 0
    for index, got in wrong.items():
        if any(index in other.wrong and alike(exercise, got, other.wrong[index], everywhere) for other in kin):
            evidence += 1
        elif index in tied:
            evidence -= 1
        else:
            return False
    return evidence > 0


def _with_edges(exercise: WithCases, wrong: dict[int, Value]) -> Iterator[Variant]:
    """A mistake at an edge, such as a crash on no input, decides its few cases whatever else is wrong.

    So it goes with any other, and the key need not hold each such pair.
    """
    edges = [variant for variant in exercise.variants if _shows_as_edge(exercise, variant, wrong)]
    for count in range(1, MOST_TOGETHER):
        for some in combinations(edges, count):
            settled = {index for edge in some for index in edge.wrong}
            for main in _explaining(exercise, wrong, settled):
                members = [main, *some]
                shares = {name: _kept_alone(exercise, each, name) for each in members for name in each.mistakes}
                if len(shares) == len(main.shares) + count <= MOST_TOGETHER:
                    yield Variant(shares, max(each.distance for each in members), wrong)


def _shows_as_edge(exercise: WithCases, variant: Variant, wrong: dict[int, Value]) -> bool:
    if not variant.wrong.keys() <= wrong.keys() or not is_edge(variant, exercise.cases):
        return False
    return all(alike(exercise, wrong[index], known) for index, known in variant.wrong.items())


def _kept_alone(exercise: WithCases, variant: Variant, mistake: str) -> float:
    if len(variant.shares) > 1:
        return variant.shares[mistake]
    return max(variant.credit, share_earned(exercise.cases, exercise.groups, variant.wrong))
