"""Draws an exercise's generated cases from the author's support file."""

import hashlib
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, TypeVar

import numpy as np

from grader.key.reference import Reference
from grader.sandbox.child.calls import seed_generators

REDRAWS = 20  # tries at a generated case that is not one already there

Inputs = TypeVar("Inputs")


class BadCase(ValueError):
    """The author's fault; the caller knows the line."""


def draw_cases(
    origin: tuple[str, str, int],
    count: int,
    make: Callable[[np.random.Generator], Inputs],
    identify: Callable[[Inputs], bytes],
    seen: set[bytes],
) -> Iterator[tuple[Inputs, bool]]:
    """`count` practice cases, then as many hidden ones, each with whether it is hidden.

    `origin` is the exercise's id, the group's name and the assignment's seed.
    """
    exercise, group, seed = origin
    for hidden in (False, True):
        # Practice cases are public, so they owe nothing to the seed.
        stream = repr((exercise, group, seed if hidden else "practice"))
        rng = np.random.default_rng(list(hashlib.sha256(stream.encode()).digest()))
        seeds = Random(stream)
        for _ in range(count):
            for _ in range(REDRAWS):
                seed_generators(seeds.getrandbits(32))  # for a generator that draws from `random` or `np.random`
                inputs = make(rng)
                if identify(inputs) not in seen:
                    break
            seen.add(identify(inputs))
            yield inputs, hidden


def ask_support(reference: Reference, name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Call a function of the support file."""
    try:
        function = reference.helper(name)
    except LookupError as error:
        raise BadCase(str(error)) from None

    def whole() -> Any:
        made = function(*args, **kwargs)
        return list(made) if isinstance(made, Iterator) else made

    try:
        return reference.call(whole)
    except Exception as error:
        raise BadCase(f"`{name}` fails with {reference.explain(error)}") from None
