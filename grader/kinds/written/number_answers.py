"""Judges a typed number."""

import math

from grader.kinds.written.key import NumberKey
from grader.kinds.written.maths.numbers import Number, read_number
from grader.kinds.written.maths.tidy import NotUnderstood
from grader.kinds.written.rules import close, places_of
from grader.kinds.written.verdict import WITHHELD, Verdict

TOO_FEW_PLACES = 0.5


def judge_number(part: NumberKey, text: str, followed: object) -> Verdict:
    """`followed` is what the student's own earlier answers lead to, if anything."""
    try:
        links = [[_in_our_unit(part, number) for number in link] for link in read_number(text)]
    except NotUnderstood as error:
        return Verdict(0, f"This could not be read as a number: {error}. Write one number, or plain arithmetic.")
    if part.right is None:
        return Verdict(None, WITHHELD)
    share, number = _best(part, links, part.right)
    if share == 1:
        return Verdict(1, value=number.value)
    follows = 0.0
    if isinstance(followed, int | float) and abs(followed) < 1e300:
        follows = _best(part, links, float(followed))[0]
    if share:
        message = f"This is rounded too far, and keeps half. {_ask_for_places(part, part.right, text)}"
        return Verdict(share, message, number.value, follows=follows)
    mistakes = [
        (known, fit)
        for known in part.mistakes
        if (fit := max(_best(part, links, wrong)[0] for wrong in known.values if isinstance(wrong, float)))
    ]
    read_as = "" if number.decimals is not None and len(links[-1]) == 1 else f" It was read as {number.value:.6g}."
    is_short = number.decimals is not None and 0 < number.decimals < (part.places or 0)
    is_near = is_short and abs(number.value - part.right) < 10.0 ** -(number.decimals or 0)
    asked = f" {_ask_for_places(part, part.right, text)}" if is_near else ""
    return Verdict(0, f"This is not the right value.{read_as}{asked}", number.value, mistakes, follows)


def show_number(part: NumberKey, value: float) -> str:
    shown = f"{value:.10g}" if part.places is None else f"{value:.{part.places}f}"
    return f"{shown} {part.unit}".strip()


def _ask_for_places(part: NumberKey, right: float, typed: str) -> str:
    places = places_of(part, right)
    if part.unit != "%" and places >= 2 and (part.percent or "%" in typed):
        return f"Give {places} decimal places, or {places - 2} in a percentage."
    return f"Give {places} decimal places."


def _in_our_unit(part: NumberKey, number: Number) -> Number:
    if part.unit == "%" and number.percent:
        return Number(number.value * 100, None if number.decimals is None else number.decimals - 2)
    if part.percent and not number.percent and number.decimals is not None and 2 <= number.value <= 100:
        return Number(number.value / 100, number.decimals + 2)
    return number


def _best(part: NumberKey, links: list[list[Number]], target: float) -> tuple[float, Number]:
    """The share that the final number earns against `target`, in the reading that earns most."""
    share, number = max(((_share(part, each, target), each) for each in links[-1]), key=lambda pair: pair[0])
    if share == TOO_FEW_PLACES:  # `2/3 = 0.67` has given the exact value too
        for exact in (each for link in links[:-1] for each in link if close(part, each.value, target)):
            return 1, exact
    return share, number


def _share(part: NumberKey, number: Number, target: float) -> float:
    if close(part, number.value, target):
        return 1
    fewer = places_of(part, target) - 1
    if part.tolerance is not None or part.relative_tolerance is not None or fewer < 0 or not number.value:
        return 0
    short = (number.decimals or 0) <= fewer and math.isclose(number.value, round(number.value, fewer))
    return TOO_FEW_PLACES if short and abs(number.value - target) <= 0.5000001 * 10.0**-fewer else 0
