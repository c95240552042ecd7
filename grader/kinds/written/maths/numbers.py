"""Reads a typed number: a decimal, a fraction, a percentage or arithmetic, with words around it."""

import math
import re

from msgspec import Struct

from grader.kinds.written.key import Notation, Probes
from grader.kinds.written.maths.parser import WORDS, Parser
from grader.kinds.written.maths.tidy import NotUnderstood, chain, tidy

_LITERAL = re.compile(r"[-+]?(?=\.?[0-9])[0-9]{0,30}(?:\.([0-9]{0,30}))?( ?%)?")
_SPELLED = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_SPELLED |= {"seven": "7", "eight": "8", "nine": "9", "ten": "10", "half": "0.5"}
# Words that change a number cannot be passed over as a unit can.
_MEANINGFUL = {*WORDS, *_SPELLED, "not", "or", "than", "least", "most", "under", "over", "above", "below"}
_MEANINGFUL |= {"squared", "cubed", "root", "twice", "hundred", "thousand", "million", "billion", "k"}
_MEANINGFUL |= {"third", "thirds", "quarter", "quarters", "halves", "plus"}


class Number(Struct, frozen=True):
    value: float
    decimals: int | None = None  # how many places were typed; None for arithmetic
    percent: bool = False  # typed with its sign


def read_number(text: str) -> list[list[Number]]:
    """Each number of the chain `a = b = c`, in all its readings (`1,000` has two)."""
    if literal := _literal(text):
        return [[literal]]
    text, links = _without_remarks(tidy(_with_point(text.partition("#")[0]))), []
    for side in chain(text):
        problem = None
        try:
            links.append(_readings(side))
        except NotUnderstood as error:
            problem = error
    # A closing label (`0.5 = p`) is harmless; closing arithmetic that cannot be read is not.
    if problem and (not links or any(sign.isdigit() for sign in side)):
        raise problem
    return links


def _literal(text: str) -> Number | None:
    if not (found := _LITERAL.fullmatch(text)):
        return None
    number, decimals = float(text.rstrip("% ")), len(found[1] or "")
    return Number(number / 100, decimals + 2, True) if found[2] else Number(number, decimals)


def _with_point(text: str) -> str:
    """No one multiplies by a lone 0, so the raised dot of `0·5` is a decimal point."""
    return re.sub(r"(?<![\d.,])0·(?=\d)", "0.", text) if "·" in text else text


def _without_remarks(text: str) -> str:
    """`3/8 (37.5%)` says one thing twice, and `0.5 (by symmetry)` or `0.5, since ...` gives a reason."""
    if " " not in text:
        return text
    text = re.split(r"(?<=\S),? (?:because|since|as|to \d+ (?:d|pl|s)|\(?rounded to)", text)[0]
    if not (found := re.fullmatch(r"(.*\d(?: ?%| [a-z]{3,})?)(?: \((.*)\)|(?:,? or|,(?=[^()]*$)) (.*))", text)):
        return text
    said, aside = found[1], found[2] or found[3] or ""
    if re.search(r"(?:log|ln)[_ ]?\d+$", said):
        return text
    said = _without_remarks(said)
    try:
        ours, theirs = _readings(chain(said)[-1])[0], _readings(chain(aside)[-1])[0]
        if math.isclose(ours.value, theirs.value, rel_tol=0.01):
            return f"{said} = {aside}"
    except NotUnderstood:
        pass
    words = set(re.findall(r"[a-z][a-z.]+", aside.lower()))
    return said if found[2] and words - {*WORDS} and "or" not in words else text


def _readings(side: str) -> list[Number]:
    side = _without_words(side)
    if " " in side and (mixed := re.fullmatch(r"(-?)(\d+) (\d+/\d+)", side)):
        side = f"{mixed[1]}({mixed[2]} + {mixed[3]})"
    if "," not in side and " " not in side and "'" not in side and "_" not in side and side.count(".") < 2:
        return [_evaluate(side)]
    try:
        return [_evaluate(side)]
    except NotUnderstood as error:
        problem = error
    readings = []
    for grouping, point in (("[, '_]", "."), ("[. '_]", ",")):
        grouped = rf"(?<![\d.,])[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+(?!\d)"
        plain = re.sub(grouped, lambda found: re.sub(r"\D", "", found[0]), side)
        try:
            readings.append(_evaluate(re.sub(rf"[{point}](?=\d)", ".", plain)))
        except NotUnderstood:
            continue
    if not readings:
        raise problem
    return readings


def _without_words(side: str) -> str:
    """Without the sentence before the number and the unit after it."""
    if not any(sign.isalpha() for sign in side):
        return side
    side = side.lower()
    for phrase, sign in (
        ("per cent", "%"),
        ("percent", "%"),
        (" out of ", "/"),
        ("minus ", "-"),
        ("negative ", "-"),
    ):
        side = side.replace(phrase, sign)
    side = re.sub(r"(?<=[\d)]) ?x ?(?=[\d(]|log)", "*", side)
    words = re.sub(r"^(\d+) of (?=\d)", r"\1/", side).split()
    if not any(sign.isdigit() for sign in side):
        words = [_SPELLED.get(word, word) for word in words]
    while len(words) > 1 and _idle(words[0]):
        del words[0]
    while len(words) > 1 and _idle(words[-1]):
        del words[-1]
    side = " ".join(words).lstrip("€£").rstrip(",")
    glued = re.fullmatch(r"(.*\d)([a-z°]+)", side)
    return glued[1] if glued and _idle(glued[2]) else side


def _idle(word: str) -> bool:
    """A plain word, or a unit such as `m/s^2`."""
    found = re.fullmatch(r"°?([a-z]*)(?:[/*'(-]?[a-z]\)?|\^\{?-?\d\}?)*[.,]?", word) if len(word) < 25 else None
    return bool(found and (found[1] or word == "°") and found[1] not in _MEANINGFUL)


def _evaluate(text: str) -> Number:
    if literal := _literal(text):
        return literal
    value = Parser(" ".join(text.split()), Notation(), Probes([1], [])).read().cells[0]
    if not math.isfinite(value):
        raise NotUnderstood("its value is undefined or too large")
    return Number(value, None, "%" in text)
