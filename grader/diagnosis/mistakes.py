"""Finds the known mistakes that a submission's outputs match."""

from collections.abc import Collection, Sequence
from typing import Protocol

from grader.key.cases import Case, Variant
from grader.values.compare import same
from grader.values.model import Comparison, Crash, Value

# These say that the code is unfinished or mistyped, whatever case they are met on.
_UNRELATED = {"NotImplementedError", "NameError", "ModuleNotFoundError", "ImportError"}
# A stand-in that raises a plain ArithmeticError stands for these alone.
_FAILED_CALCULATION = {"ValueError", "ZeroDivisionError", "OverflowError", "FloatingPointError", "RuntimeWarning"}


class WithCases(Protocol):
    """The key of any exercise that tries code on cases."""

    @property
    def cases(self) -> list[Case]: ...

    @property
    def variants(self) -> list[Variant]: ...

    @property
    def comparison(self) -> Comparison: ...


def matching(exercise: WithCases, wrong: dict[int, Value]) -> list[Variant]:
    """The variants that explain `wrong`, the submission's output on each case that it got wrong."""
    tied = {index for index, case in enumerate(exercise.cases) if len(case.accepted) > 1}
    return [
        variant
        for variant in exercise.variants
        if (variant.wrong.keys() ^ wrong.keys()) <= tied and _explains(exercise, variant, wrong, tied)
    ]


def best(variants: Sequence[Variant]) -> Variant | None:
    """The one that lies nearest the exercise's own function. A wrong name is worse than none."""
    nearest = [variant for variant in variants if variant.distance == min(each.distance for each in variants)]
    return nearest[0] if len({variant.mistake for variant in nearest}) == 1 else None


def _explains(exercise: WithCases, variant: Variant, wrong: dict[int, Value], tied: Collection[int]) -> bool:
    # The variants of a mistake differ in details, such as a tie-break, that a student may mix.
    kin = [other for other in exercise.variants if other.mistake == variant.mistake]
    everywhere = len(variant.wrong) == len(exercise.cases)
    evidence = 0
    for index, got in wrong.items():
        if any(index in other.wrong and alike(exercise, got, other.wrong[index], everywhere) for other in kin):
            evidence += 1
        elif index in tied:
            evidence -= 1
        else:
            return False
    return evidence > 0


def alike(exercise: WithCases, got: Value, known: Value, exactly: bool = False) -> bool:
    """One crash is like another, unless the mistake spoils every case: then where it crashes proves nothing."""
    if not exactly and isinstance(got, Crash) and isinstance(known, Crash):
        if got.exception == known.exception:
            return True
        if known.exception == "ArithmeticError":
            return got.exception in _FAILED_CALCULATION
        return got.exception not in _UNRELATED
    return same(got, known, exercise.comparison)
