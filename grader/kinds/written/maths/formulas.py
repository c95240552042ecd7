"""Reads a typed formula: its label, limits, loops and remarks aside, what value has it at each probe?"""

import math
import re
from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from grader.kinds.written.key import Notation, Probes, Spelling
from grader.kinds.written.maths.columns import BARE, RUNNING
from grader.kinds.written.maths.parser import WORDS, Parser
from grader.kinds.written.maths.symbols import squash
from grader.kinds.written.maths.tidy import NotUnderstood, chain, tidy, with_size_bars

Values = Sequence[float | None]  # at each probe; None where the formula does not speak of it

# Only limits that take in every term are dropped. Any others stay, and send the formula to a person.
_END = r"(?:\|\w+\||\w+)"
_FROM = r"\w+ ?= ?[01]"
_RANGE = rf"{_FROM} ?(?:to|\.\.+|…|,) ?{_END}"
_SET = r"\w+ in (?:\{[\w ,+-]+\}|\w+(?: ?\(\w+\))?)"
_TOP = rf"(?: ?\^ ?(?:[{{(] ?{_END} ?[}})]|\w))?"
_LIMITS = (
    rf"sum ?(?:_ ?[{{(] ?\w+ ?= ?0 ?[}})] ?\^ ?[{{(]\w+ ?- ?1[}})]"
    rf"|_ ?[{{(] ?(?:{_RANGE}|{_FROM}|{_SET}|\w+) ?[}})]{_TOP}"
    rf"|[{{(\[](?:{_RANGE}|{_SET})[}})\]]|(?:_|from )?(?:{_RANGE}|{_FROM}{_TOP})"
    rf"|_(?:[a-z]+\b|[a-z]){_TOP}|over (?:all |each |the )?(?:{_SET}|\w+)|(?=of\b))(?: ?of\b)?"
)
_ITERABLE = r"(?:[\w.]+(?:\((?:[\w ,]*|¦\w+¦)\))?|[(\[]\w+, ?\w+[)\]])"
_LOOP = (
    rf" for \w+(?:, ?\w+)* in (?!range\([2-9]|range\(\w+,){_ITERABLE}"
    r"(?: if [\w\[\]]+(?: ?(?:>|!=) ?0)?)? ?(?=[)\]])"
)
_REMARK = r"[,;]? \(?(?:where|with|for|over|summed|in bits|bits)\b| \((?=base |sum\b ?\))|[,;] (?=0 ?\*? ?log)"
_PASSED_OVER = r"\[\w+ ?(?:>|!=) ?0\]|, ?axis ?= ?(?:0|-1)(?=\))|(?<=\w\()[A-Z] ?= ?(?=[a-z])"  # p[p > 0], P(X = x)
_SPOKEN = (
    *((" times ", "*"), (" divided by ", "/"), ("minus ", "-"), ("negative ", "-"), (" plus ", "+")),
    *(("Sum", "sum"), ("SUM", "sum"), ("the sum", "sum"), ("sum ^", "sum^"), ("sum i ", "sum ")),
)
_LABEL = r"[A-Za-z][\w ]*(?:[({\[][\w ,|;]*[)}\]])?"


class Reading(Struct, frozen=True):
    values: list[float | None]
    used: set[int]
    doubtful: bool
    bare: bool  # an indexed symbol stands in it with neither an index nor a sum


def agree(ours: Values, theirs: Values) -> bool:
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a is not None and b is not None]
    return bool(pairs) and all(math.isclose(a, b, rel_tol=1e-5, abs_tol=1e-12) for a, b in pairs)


def sides(text: str) -> tuple[list[str], str]:
    """The tidied expressions in `label = a = b, where ...`, and the closing remark."""
    text = with_size_bars(tidy(text)).removeprefix("return ")
    text = text.replace("^{+}", "_+").replace("^{-}", "_-")
    if "+" in text or "-" in text:
        text = _signs_as_subscripts(text)
    for words, sign in _SPOKEN:
        text = text.replace(words, sign)
    if "sum^" in text:
        text = re.sub(r"sum(\^(?:\{[^{}]*\}|\w))(_(?:\{[^{}]*\}|\w))", r"sum\2\1", text)
    if "=" in text and "," in text:
        text = re.sub(rf", ?{_RANGE}(?=\))", "", text)
    if re.search(r"sum ?(?:[_{\[]|\(?\w+ ?=|\(\w+ in |from|over|of)", text):
        text = re.sub(_LIMITS, "sum ", text)
    if " for " in text:
        text = re.sub(_LOOP, "", text)
    if "=" in text or ">" in text:
        text = re.sub(_PASSED_OVER, "", text)
    remark = ""
    if (found := re.search(_REMARK, text)) and text.count("(", 0, found.start()) == text.count(")", 0, found.start()):
        text, remark = text[: found.start()], text[found.end() :]
    links = chain(" ".join(text.split()))
    if len(links) > 1:
        links = [link for link in links if not re.fullmatch(_LABEL, link)] or links[-1:]
    return links, remark


def read(side: str, notation: Notation, probes: Probes, *, loose: bool = False) -> Reading:
    parser = Parser(side, notation, probes, loose=loose)
    column = parser.read()
    if column.free == RUNNING and "sum" in side:
        raise NotUnderstood("an index stands outside its sum")
    written_out = parser.written_out or column.free == BARE  # outside a sum, `p` is the first term
    members = len(notation.members)
    starts = accumulate(probes.terms, initial=0)
    values = [
        None if written_out and members and count != members else column.cells[start]
        for count, start in zip(probes.terms, starts, strict=False)
    ]
    # With an index and no sum, the sum may be understood; beside `m_A`, a bare `m` may mean the whole.
    doubtful = column.free == RUNNING or (column.free == BARE and parser.written_out)
    return Reading(values, parser.used, parser.doubtful or doubtful, column.free == BARE)


def relettered(side: str, notation: Notation, symbol: int) -> Notation:
    """A notation in which the first name in `side` is the one symbol that there is."""
    functions = {*WORDS} - {"pi", "e"}
    names = (name for name in re.findall(r"[^\W\d_]+", side) if name.lower() not in functions)
    stem = (squash(next(names, "?")),)
    spellings = [Spelling(symbol, (stem,))]
    if notation.indexed[symbol]:
        spellings.append(Spelling(symbol, (stem, None)))
    return replace(notation, spellings=tuple(spellings))


def _signs_as_subscripts(text: str) -> str:
    """`p+ * log(p+)` names a class by its sign. It shows by a sign that has nothing to act on."""
    if not re.search(r"[A-Za-z][-+](?: ?[)*/]|$)", text):
        return text
    return re.sub(r"(?<=[A-Za-z])([-+])(?=[ )*/+-]|log|ln|$)", r"_\1", text)
