"""Cuts source into sections that stand alone, so that one which classmates share is looked into only once.

They share much: imports, the starter's code, and a notebook's given cells.
"""

import ast
import re
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import NamedTuple, TypeVar

from grader.submission import outline

LONGEST_SOURCE = 50_000  # characters; a longer one is left whole
LONGEST_KEPT = 2_000  # characters of a section
MOST_KEPT = 256

# An unindented line that does not go on with the statement above it. Strings are stepped over.
_START = re.compile(rf"{outline.PROSE}|(?P<start>\n)(?=[^\s)\]}}#])(?!(?:else|elif|except|finally)\b)")

T = TypeVar("T")


class Section(NamedTuple):
    offset: int  # the number of lines above it
    text: str


def once_for_each(study: Callable[[str], T]) -> Callable[[str], T]:
    """Keeps what `study` gives for a short text. No one may change that."""
    kept = lru_cache(MOST_KEPT)(study)
    return wraps(study)(lambda text: kept(text) if len(text) <= LONGEST_KEPT else study(text))


@once_for_each
def statements_of(text: str) -> list[ast.stmt] | None:
    """None if it is not Python."""
    return outline.parsed(text)


@lru_cache(maxsize=16)
def sections(source: str) -> list[Section]:
    """Together they hold its statements. There is only one, unless each is Python on its own."""
    whole = [Section(0, source)]
    if len(source) > LONGEST_SOURCE or "\r" in source:
        return whole
    found: list[Section] = []
    start = offset = 0
    for end in [*(match.end() for match in _START.finditer(source) if match["start"]), len(source)]:
        text = source[start:end]
        if statements_of(text) is not None:
            found.append(Section(offset, text))
            start, offset = end, offset + text.count("\n")
        elif end == len(source) or not text.startswith("@"):  # a decorator needs what follows
            return whole
    return found
