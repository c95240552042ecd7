"""Compares two texts word by word, and finds where they first differ."""

import math
import re
from typing import NamedTuple

from msgspec import Struct

_NUMBER = r"(?:(?<![\w.])[-+])?(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"(?P<number>{_NUMBER})|\w+|[^\S\n]+|[\s\S]")


class Leniency(Struct, frozen=True):
    """What is forgiven, beside blanks at the end of a line or of the text."""

    case: bool = False
    spacing: bool = False
    tolerance: float | None = None
    relative_tolerance: float | None = None
    pattern: str | None = None


class Token(NamedTuple):
    """A word, a number, a sign, a run of spaces or a line break."""

    text: str
    start: int
    is_number: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class TextDifference(NamedTuple):
    """A token is None where its text has ended."""

    agreed: int  # how many tokens come before it
    got: Token | None
    wanted: Token | None


def first_difference(got: str, wanted: str, leniency: Leniency) -> TextDifference | None:
    if got == wanted:
        return None
    ones, others = tokens(got, leniency), tokens(wanted, leniency)
    for index, (one, other) in enumerate(zip(ones, others, strict=False)):
        if not _same(one, other, leniency):
            return TextDifference(index, one, other)
    agreed = min(len(ones), len(others))
    if len(ones) == len(others):
        return None
    return TextDifference(agreed, _next_word(ones[agreed:]), _next_word(others[agreed:]))


def _next_word(rest: list[Token]) -> Token | None:
    return next((token for token in rest if not token.text.isspace()), rest[0] if rest else None)


def tokens(text: str, leniency: Leniency) -> list[Token]:
    """Those that are judged."""
    found: list[Token] = []
    for start, end in _judged_spans(text, leniency):
        for match in _TOKEN.finditer(text, start, end):
            word = match[0]
            is_trailing = word != "\n" and text[match.end() : match.end() + 1] == "\n"
            if not (word.isspace() and (leniency.spacing or is_trailing)):
                found.append(Token(word, match.start(), bool(match["number"])))
    return found


def search_flags(leniency: Leniency) -> re.RegexFlag:
    return re.MULTILINE | (re.IGNORECASE if leniency.case else re.UNICODE)


def _judged_spans(text: str, leniency: Leniency) -> list[tuple[int, int]]:
    text = text.rstrip()
    if leniency.pattern is None:
        return [(0, len(text))]
    pattern = re.compile(leniency.pattern, search_flags(leniency))
    groups = range(1, pattern.groups + 1) or [0]
    return [match.span(group) for match in pattern.finditer(text) for group in groups if match[group]]


def _same(got: Token, wanted: Token, leniency: Leniency) -> bool:
    if got.text == wanted.text or (leniency.case and got.text.casefold() == wanted.text.casefold()):
        return True
    absolute, relative = leniency.tolerance, leniency.relative_tolerance
    if not (got.is_number and wanted.is_number) or (absolute is None and relative is None):
        return False
    number, right = float(got.text), float(wanted.text)
    allowed = max(absolute or 0, (relative or 0) * abs(right))
    # In floats, 0.13 - 0.12 is a little over 0.01.
    return math.isfinite(right) and abs(number - right) <= allowed * (1 + 1e-9)
