"""Reads one tidied expression, and works out its value at every probe point as it goes."""

import math
import operator
import re
from collections.abc import Callable

from grader.kinds.written.key import Notation, Probes
from grader.kinds.written.maths.columns import BARE, CLOSED, RUNNING, ProbeColumn, apply, member, per_probe
from grader.kinds.written.maths.symbols import FoundSymbol, SymbolFinder
from grader.kinds.written.maths.tidy import CLOSERS, OPENERS, NotUnderstood

MAX_DEPTH = 25


def _choose(n: float, k: float) -> float:
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


_FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{prefix + name: getattr(math, "a" + name) for name in ("sin", "cos", "tan") for prefix in ("a", "arc")},
    **dict.fromkeys(["lg", "ld", "lb"], math.log2),
    **dict.fromkeys(["float", "float64", "float32", "array"], float),
    "abs": abs,
    "square": lambda x: x * x,
    "factorial": lambda x: math.gamma(x + 1),
}
_PAIRS: dict[str, Callable[[float, float], float]] = {
    **{"pow": math.pow, "power": math.pow, "min": min, "max": max, "comb": _choose, "binom": _choose},
    **{"frac": operator.truediv, "multiply": operator.mul, "dot": operator.mul},
    "round": lambda x, places: round(x, int(places)),
}
_CONSTANTS = {"pi": math.pi, "e": math.e}
WORDS = (*_FUNCTIONS, *_PAIRS, *_CONSTANTS, "log", "ln", "sum", "nansum", "mean")
_LONGEST_FIRST = tuple(sorted(WORDS, key=len, reverse=True))
_NUMBER = re.compile(r"(?:[0-9]+(?:\.(?![a-z]{3}\()[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_BASE = r" ?(?:_ ?)?(?:base[ _]?)?(?:[{\[(] ?(\d+|e) ?[}\])]|(10|\d(?![\d.])|(?<=_)e))"


class Parser:
    """With `loose`, `sum(x)^2` squares each term, `1/2n` divides by both, and `log(2, x)` has base 2."""

    def __init__(self, text: str, notation: Notation, probes: Probes, *, loose: bool = False) -> None:
        self.text = text
        self.notation = notation
        self.probes = probes
        self.loose = loose
        self.finder = SymbolFinder(text, notation) if notation.spellings else None
        self.cells = sum(probes.terms)
        self.at = 0
        self.depth = 0
        self.in_bars = False
        self.index_implied = False  # under a sum in which no index has been written
        self.used: set[int] = set()  # symbols
        self.written_out = False  # it names single terms, so it speaks of sums of one length only
        self.doubtful = False  # it may hold a name that we took for a product

    def read(self) -> ProbeColumn:
        column = self._expression()
        if self._peek():
            raise self._stuck()
        return column

    def _peek(self) -> str:
        if (sign := self.text[self.at : self.at + 1]) != " ":
            return sign
        self.at += 1
        return self.text[self.at : self.at + 1]

    def _take(self, sign: str) -> bool:
        self._peek()
        found = self.text.startswith(sign, self.at)
        self.at += len(sign) * found
        return found

    def _stuck(self) -> NotUnderstood:
        if not self._peek():
            return NotUnderstood("it stops early, or a bracket is not closed")
        start = self.at
        while start and self.text[start].isalpha() and self.text[start - 1].isalpha():
            start -= 1
        return NotUnderstood(f"the trouble starts at `{self.text[start : start + 20]}`")

    def _constant(self, value: float) -> ProbeColumn:
        return ProbeColumn([value] * self.cells)

    def _expression(self) -> ProbeColumn:
        column = self._product()
        while (sign := self._peek()) in ("+", "-"):
            self.at += 1
            column = apply(operator.add if sign == "+" else operator.sub, column, self._product())
        return column

    def _product(self, first: ProbeColumn | None = None) -> ProbeColumn:
        column = first or self._signed()
        while True:
            if (sign := self._peek()) in ("*", "/", "@") or self.text.startswith((".log", ".ln"), self.at):
                self.at += 1
                other = self._signed()
                while self.loose and sign == "/" and self._adjoins():
                    other = apply(operator.mul, other, self._power())
                column = apply(operator.truediv if sign == "/" else operator.mul, column, other)
                column = self._total(column) if sign == "@" else column
            elif self._adjoins():
                self._skip_times()
                column = apply(operator.mul, column, self._power())
            else:
                return column

    def _skip_times(self) -> None:
        """An `x` between two factors is a multiplication sign, where no symbol is called that."""
        if self.text.startswith(" x ", self.at - 1) and not (self.finder and self.finder.at(self.at, False)):
            self.at += 1

    def _adjoins(self) -> bool:
        """Whether a factor follows with no sign before it."""
        sign = self._peek()
        return self._operand() and not sign.isdigit() and sign != "."

    def _operand(self) -> bool:
        sign = self._peek()
        if sign == "|":
            return not self.in_bars
        return bool(sign) and (sign.isalnum() or sign in "([{.¦")

    def _signed(self) -> ProbeColumn:
        negative = False
        while (sign := self._peek()) in ("+", "-"):
            self.at += 1
            negative ^= sign == "-"
        column = self._power()
        return apply(operator.neg, column) if negative else column

    def _power(self) -> ProbeColumn:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise NotUnderstood("it is nested too deeply")
        column = self._suffixes(self._atom())
        self.depth -= 1
        return column

    def _suffixes(self, column: ProbeColumn) -> ProbeColumn:
        while self._peek() in (".", "%", "!", "^"):
            if self._take(".sum()"):
                column = self._total(column)
            elif self._take(".dot"):
                column = self._total(apply(operator.mul, column, self._power()))
            elif self._take("%"):
                column = apply(operator.truediv, column, self._constant(100))
            elif self._take("!"):
                column = apply(_FUNCTIONS["factorial"], column)
            elif self._take("^"):
                column = apply(math.pow, column, self._signed())
            else:
                break
        return column

    def _atom(self) -> ProbeColumn:
        sign = self._peek()
        if sign and sign in OPENERS:
            return self._arguments(1)[0]
        if number := _NUMBER.match(self.text, self.at):
            self.at = number.end()
            return self._constant(float(number[0]))
        found = self.finder.at(self.at, self.index_implied) if self.finder and sign and sign != "_" else None
        word = self._word()
        if found and found.end >= self.at + len(word):
            return self._symbol(found)
        if word:
            self.at += len(word)
            return self._call(word)
        if not self._take("|"):
            raise self._stuck()
        outside, self.in_bars = self.in_bars, True
        column = self._expression()
        self.in_bars = outside
        if not self._take("|"):
            raise self._stuck()
        self.doubtful = True  # the bars may mean the size of something
        return apply(abs, column)

    def _word(self) -> str:
        ahead = self.text[self.at : self.at + 9].lower()
        if not ahead.startswith(_LONGEST_FIRST):
            return ""
        return next(word for word in _LONGEST_FIRST if ahead.startswith(word))

    def _arguments(self, most: int) -> list[ProbeColumn]:
        opener = self._peek()
        if not opener or opener not in OPENERS:
            raise self._stuck()
        self.at += 1
        outside, self.in_bars = self.in_bars, False
        columns = [self._expression()]
        while len(columns) < most and self._take(","):
            columns.append(self._expression())
        self.in_bars = outside
        if not self._take(CLOSERS[OPENERS.index(opener)]):
            raise self._stuck()
        return columns

    def _symbol(self, found: FoundSymbol) -> ProbeColumn:
        self.at = found.end
        self.used.add(found.symbol)
        self.index_implied &= found.subscript is None
        after = self.text[self.at : self.at + 1]
        if self.text[self.at - 1].isalnum() and (after == "(" or (after.isalpha() and len(self._word()) < 2)):
            self.doubtful = True
        column = ProbeColumn(self.probes.columns[found.symbol])
        if isinstance(found.subscript, int):
            self.written_out = True
            return member(column, self.probes.terms, found.subscript, len(self.notation.members))
        self.written_out |= any(map(math.isnan, column.cells))
        if self.notation.indexed[found.symbol]:
            return ProbeColumn(column.cells, RUNNING if found.subscript else BARE)
        return column

    def _call(self, word: str) -> ProbeColumn:
        if word in _CONSTANTS:
            self.doubtful = True  # it may be the student's name for something else
            return self._constant(_CONSTANTS[word])
        if word in ("log", "ln"):
            return self._logarithm(math.e if word == "ln" else self.notation.log_base or math.e)
        if word in ("sum", "nansum"):
            outside, self.index_implied = self.index_implied, not self.loose
            column = self._sum()
            self.index_implied = outside
            return column
        if word == "mean":
            if (column := self._arguments(1)[0]).free == CLOSED:
                raise NotUnderstood("`mean` has nothing to run over")
            return per_probe(lambda cells: sum(cells) / len(cells), column, self.probes.terms)
        if word in _PAIRS:
            pair = self._arguments(2)
            pair = pair if len(pair) == 2 else pair + self._arguments(1)
            column = apply(_PAIRS[word], *pair)
            return self._total(column) if word == "dot" else column
        if word == "sqrt" and self._peek() == "[" and re.match(r"\[\d\] ?\{", self.text[self.at :]):
            degree = self._arguments(1)[0]
            return apply(lambda x, n: math.pow(x, 1 / n), self._argument(), degree)
        return apply(_FUNCTIONS[word], self._argument())

    def _argument(self) -> ProbeColumn:
        """What a function is applied to: `(x)`, `x`, or `1/x` with no space in it."""
        if self._peek() in ("(", "[", "{"):
            return self._arguments(1)[0]
        column = self._power()
        slash = self.at
        if self.text[slash - 1] != " " and self._take("/"):
            if self.text[self.at : self.at + 1] != " " and len(self._word()) < 2:
                return apply(operator.truediv, column, self._power())
            self.at = slash
        return column

    def _logarithm(self, base: float) -> ProbeColumn:
        start = self.at
        if written := re.compile(_BASE).match(self.text, start):
            self.at = written.end()
            # In `log(2)(p)` the 2 is a base; in `log(p) / log 2` it is the argument.
            if self._operand() and (self._word() not in ("log", "ln", "sum") or "_" in written[0]):
                name = written[1] or written[2]
                base = math.e if name == "e" else float(name)
            else:
                self.at = start
        columns = self._arguments(2) if self._peek() == "(" else [self._argument()]
        if self.loose and re.match(r" ?\( ?(?:2|10) ?,", self.text[start:]):
            columns.reverse()
        return apply(math.log, columns[0], columns[1] if len(columns) == 2 else self._constant(base))

    def _sum(self) -> ProbeColumn:
        """A sum runs to the end of the product: `sum(n_i / N) * m_i` has no other meaning."""
        if self.loose or not self.text.startswith("(", self.at):
            return self._total(self._product())
        start = self.at
        body = self._arguments(1)[0]
        if self.text[start : self.at] == "(1)":
            return per_probe(sum, body, self.probes.terms)
        return self._total(body if self._peek() == "^" else self._product(body))

    def _total(self, column: ProbeColumn) -> ProbeColumn:
        # `sum(a + b)`, with no index inside, is a sum that has been written out already.
        return column if column.free == CLOSED else per_probe(sum, column, self.probes.terms)
