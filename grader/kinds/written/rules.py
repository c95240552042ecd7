"""What the build and the judge must agree on: when a number is close enough, and what `follows` gives."""

import math
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from types import CodeType
from unicodedata import normalize

from grader.kinds.written.key import ChoiceKey, NumberKey, PartKey, WrittenKey

# Numbers and options in other exercises, by exercise id and part name.
Elsewhere = Mapping[tuple[str, str], float | str]

_MATH: dict[str, object] = {name: value for name, value in vars(math).items() if not name.startswith("_")}
_MATH |= {function.__name__: function for function in (abs, min, max, round, sum, len, int, float)}
_SEPARATORS = str.maketrans("", "", " \t\n_-'\"`‘’“”")
FOLLOWS_NAMES = {**_MATH, "math": math}


def places_of(part: NumberKey, target: float) -> int:
    """The places that were asked for, or else three, and more where three significant digits need them."""
    if part.places is not None:
        return part.places
    return max(3, 2 - math.floor(math.log10(abs(target)))) if abs(target) > 1e-12 else 9


def close(part: NumberKey, number: float, target: float) -> bool:
    noise = 1e-12 * max(abs(target), abs(number))
    gap = abs(number - target) - noise
    if part.tolerance is not None or part.relative_tolerance is not None:
        return gap <= max(part.tolerance or 0, (part.relative_tolerance or 0) * abs(target))
    places = places_of(part, target)
    if places == 0:  # a count that is one out is wrong
        return gap <= 0.5
    return min(gap, abs(number - round(target, places)) - noise) <= 10.0**-places


def identifier(name: str) -> str:
    """How `follows` refers to a part."""
    return name.replace("-", "_")


@cache
def compiled(follows: str) -> CodeType:
    return compile(follows.strip(), "follows", "eval")


@cache
def names_in(code: CodeType) -> frozenset[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return frozenset(code.co_names).union(*inner)


def follow(follows: str, own: Mapping[str, float | str], elsewhere: Elsewhere) -> object:
    """Only the instructor's expression is run. A student's answers reach it as floats and option names."""

    def earlier(exercise: str, part: str) -> float | str:
        if (exercise, part) not in elsewhere:
            raise LookupError(f"no earlier exercise `{exercise}` has a number or choice `{part}`")
        return elsewhere[exercise, part]

    return eval(compiled(follows), {"__builtins__": FOLLOWS_NAMES, "earlier": earlier, **own})


def right_answer(part: PartKey) -> float | str | None:
    """As `follows` sees it. None for a part that it cannot use."""
    if isinstance(part, ChoiceKey) and part.right:
        return part.right[0]
    return part.right if isinstance(part, NumberKey) else None


def right_answers(exercises: Iterable[WrittenKey]) -> dict[tuple[str, str], float | str]:
    answers = {(exercise.id, part.name): right_answer(part) for exercise in exercises for part in exercise.parts}
    return {place: answer for place, answer in answers.items() if answer is not None}


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """A name without its case and separators: `maxDepth` is `max_depth`, but `C` is not `C++`."""
    key = normalize("NFKC", name).casefold().translate(_SEPARATORS)
    sign = "-" if name.startswith("-") and key[:1].isdigit() else ""
    return sign + key.rstrip(".") or name.strip()
