"""Finds a declared symbol in a formula, however it is bracketed: `m_A`, `mA`, `m_{A}`, `m(A)`, `m[A]`."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import chain
from typing import Literal

from msgspec import Struct

from grader.kinds.written.key import Notation, Spelling
from grader.kinds.written.maths.tidy import CLOSERS, OPENERS, SIZE_BAR

_FILLER = OPENERS + CLOSERS + "_ "
_SQUASH = str.maketrans(SIZE_BAR + "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "|abcdefghijklmnopqrstuvwxyz", _FILLER)

Index = int | Literal["running"] | None  # a member of a sum that is written out, a sum's own index, or none


class FoundSymbol(Struct, frozen=True):
    end: int
    symbol: int
    subscript: Index


def squash(text: str) -> str:
    """What is left of a spelling without its case, brackets, underscores and spaces."""
    return text.translate(_SQUASH)


@lru_cache(maxsize=256)
def _by_initial(notation: Notation) -> dict[str, list[Spelling]]:
    """The spellings that can start with each character, in their order."""
    table: dict[str, list[Spelling]] = {}
    for spelling in notation.spellings:
        forms = spelling.words[0] or (*notation.running, *chain.from_iterable(notation.members))
        for initial in {form[:1] for form in forms}:
            table.setdefault(initial, []).append(spelling)
    return table


class SymbolFinder:
    def __init__(self, text: str, notation: Notation) -> None:
        self.text = text
        self.notation = notation
        self.spellings = _by_initial(notation)
        self.flat = squash(text)
        self.places = [at for at, sign in enumerate(text) if sign not in _FILLER]
        self.members: list[tuple[Index, tuple[str, ...]]] = list(enumerate(notation.members))
        self.indices: list[tuple[Index, tuple[str, ...]]] = [*self.members, ("running", notation.running)]

    def at(self, start: int, index_implied: bool) -> FoundSymbol | None:
        """The longest symbol that starts here.

        `n` may be `N`, or `n_i` without its index: the latter only if `index_implied`. Other ties go to the
        same case, then to the earlier spelling.
        """
        first = bisect_left(self.places, start)
        best: tuple[tuple[int, ...], FoundSymbol] | None = None
        for spelling in self.spellings.get(self.flat[first : first + 1], ()):
            for last, index in self._matches(spelling, first):
                same_case = spelling.initial == self.text[start]
                bare = index is None and self.notation.indexed[spelling.symbol]
                rank = (last, same_case, bare) if index_implied else (last, not bare, same_case)
                if best is not None and rank <= best[0]:
                    continue
                if end := self._close(start, self.places[last - 1] + 1):
                    best = rank, FoundSymbol(end, spelling.symbol, index)
        return best[1] if best else None

    def _matches(self, spelling: Spelling, first: int) -> list[tuple[int, Index]]:
        """Where the spelling can end, and with which index."""
        starts = self.flat.startswith
        # A member's name may stand alone for a quantity; a sum's index may not.
        indices = self.indices if len(spelling.words) > 1 else self.members
        reached: list[tuple[int, Index]] = [(first, None)]
        for word in spelling.words:
            before, reached = reached, []
            for at, index in before:
                for chosen, forms in indices if word is None else ((index, word),):
                    if starts(forms, at):
                        for form in forms:
                            if starts(form, at):
                                reached.append((at + len(form), chosen))
            if not reached:
                break
        return reached

    def _close(self, start: int, end: int) -> int | None:
        """Where the name ends once its brackets are closed, or None if this stretch is not one name."""
        name = self.text[start:end]
        if name.isalpha():
            return end
        # A space parts two letters (`p x`) and a bare sign is arithmetic (`p+q`), unlike `p_+` and `p(+)`.
        if (" " in name or "+" in name or "-" in name) and re.search(
            r"(?<![A-Za-z]{2})\w (?![A-Za-z]{3})\w|[^_({\[ ] ?[-+]", name
        ):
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
