"""Finds a declared symbol in a formula, however it is bracketed: `m_A`, `mA`, `m_{A}`, `m(A)`, `m[A]`."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from grader.key.maths.tidy import CLOSERS, OPENERS, SIZE_BAR
from grader.key.part_model import Notation, Spelling

_FILLER = OPENERS + CLOSERS + "_ "
_SQUASH = str.maketrans(SIZE_BAR + "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "|abcdefghijklmnopqrstuvwxyz", _FILLER)

Index = int | Literal["running"] | None  # a member of a sum that is written out, a sum's own index, or none


class Found(NamedTuple):
    end: int
    symbol: int
    subscript: Index


def squash(text: str) -> str:
    """What is left of a spelling without its case, brackets, underscores and spaces."""
    return text.translate(_SQUASH)


class Finder:
    def __init__(self, text: str, notation: Notation) -> None:
        self.text = text
        self.notation = notation
        self.flat = squash(text)
        self.places = [at for at, sign in enumerate(text) if sign not in _FILLER]

    def at(self, start: int, index_implied: bool) -> Found | None:
        """The longest symbol that starts here.

        `n` may be `N`, or `n_i` without its index: the latter only if `index_implied`. Other ties go to the
        same case, then to the earlier spelling.
        """
        first = len(squash(self.text[:start]))
        best: tuple[tuple[int, ...], Found] | None = None
        for spelling in self.notation.spellings:
            if spelling.words[0] is not None and not self.flat.startswith(spelling.words[0], first):
                continue
            same_case = spelling.initial == self.text[start]
            for last, index in self._matches(spelling, 0, first, None):
                bare = index is None and self.notation.indexed[spelling.symbol]
                rank = (last, same_case, bare) if index_implied else (last, not bare, same_case)
                if best is not None and rank <= best[0]:
                    continue
                if end := self._close(start, self.places[last - 1] + 1):
                    best = rank, Found(end, spelling.symbol, index)
        return best[1] if best else None

    def _matches(self, spelling: Spelling, word: int, at: int, index: Index) -> Iterator[tuple[int, Index]]:
        if word == len(spelling.words):
            yield at, index
            return
        choices: list[tuple[Index, tuple[str, ...]]]
        if (forms := spelling.words[word]) is not None:
            choices = [(index, forms)]
        else:
            choices = list(enumerate(self.notation.members))
            if len(spelling.words) > 1:  # a member's name may stand alone for a quantity; an index may not
                choices.append(("running", self.notation.running))
        for chosen, forms in choices:
            if self.flat.startswith(forms, at):
                for form in forms:
                    if self.flat.startswith(form, at):
                        yield from self._matches(spelling, word + 1, at + len(form), chosen)

    def _close(self, start: int, end: int) -> int | None:
        """Where the name ends once its brackets are closed, or None if this stretch is not one name."""
        name = self.text[start:end]
        if name.isalpha():
            return end
        # A space parts two letters (`p x`) and a bare sign is arithmetic (`p+q`), unlike `p_+` and `p(+)`.
        if re.search(r"(?<![A-Za-z]{2})\w (?![A-Za-z]{3})\w|[^_({\[ ] ?[-+]", name):
            return None
        depth = 0
        for sign in name:
            depth += (sign in OPENERS) - (sign in CLOSERS)
            if depth < 0:
                return None
        while depth:
            if end == len(self.text) or self.text[end] not in CLOSERS + " ":
                return None
            depth -= self.text[end] != " "
            end += 1
        return end
