"""Builds a formula part's key: its notation, its probe points, and the formulas' values there."""

import math
import random
import re
from collections.abc import Callable, Mapping

from grader.kinds.written.key import FormulaKey, Notation, PartMistake, Probes, Spelling
from grader.kinds.written.maths.columns import CLOSED, RUNNING, member
from grader.kinds.written.maths.formulas import Reading, agree, read, sides
from grader.kinds.written.maths.parser import Parser
from grader.kinds.written.maths.symbols import squash
from grader.kinds.written.maths.tidy import NotUnderstood, tidy, with_size_bars
from grader.kinds.written.spec import FormulaPart, Symbol

INDEX = "i"
INDEX_NAMES = ("i", "j", "k", "c", "v", "x", "y", "t", "xi", "xj", "xk", "ci", "cj", "ck", "yi", "yk")
MAX_TERMS = 20
PROBES = 8


class PartProblem(Exception):
    """An author's error, at a place within one part."""

    def __init__(self, cause: str, *place: str) -> None:
        super().__init__(cause)
        self.place = place


def build_formula(name: str, part: FormulaPart, credits: Callable[[], Mapping[str, float]]) -> FormulaKey:
    notation = _notation(part)
    probes = _probes(part, notation)
    right = _read(part.answer, notation, probes, "answer")
    if not all(value is None or math.isfinite(value) for value in right.values):
        raise PartProblem("the answer has no value at some probe points; narrow a symbol's `between`", "answer")
    mistakes = []
    for mistake, forms in part.wrong.items():
        if mistake not in credits():
            raise PartProblem(f"assignment.yaml declares no mistake `{mistake}`", "wrong", mistake)
        texts = [forms] if isinstance(forms, str) else forms
        values = [_read(text, notation, probes, "wrong", mistake).values for text in texts]
        if any(agree(form, right.values) for form in values):
            raise PartProblem(f"the formula for `{mistake}` equals the right one", "wrong", mistake)
        mistakes.append(PartMistake(mistake, credits()[mistake], [*values]))
    return FormulaKey(
        name=name,
        points=part.points,
        notation=notation,
        right=part.answer,
        probes=probes,
        values=right.values,
        only_symbol=min(right.used) if len(right.used) == 1 else None,
        mistakes=mistakes,
    )


def _read(text: str, notation: Notation, probes: Probes, *place: str) -> Reading:
    try:
        return read(sides(text)[0][-1], notation, probes)
    except NotUnderstood as error:
        raise PartProblem(f"cannot read `{text}`: {error}. Is each symbol declared?", *place) from None


def _words(spelling: str) -> list[str]:
    try:
        words = re.findall(r"[^\W_]+|[^\w\s(){}\[\]]", with_size_bars(tidy(spelling)))
    except NotUnderstood:
        words = []
    if not words:
        raise PartProblem(f"`{spelling}` cannot be the spelling of a symbol", "symbols")
    return words


def _notation(part: FormulaPart) -> Notation:
    def forms(word: str) -> tuple[str, ...]:
        written = ("".join(_words(form)) for form in (word, *part.words.get(word, ())))
        return tuple(dict.fromkeys(map(squash, written)))

    def spell(symbol: int, words: list[str], indexed: bool) -> Spelling:
        slots = tuple(None if indexed and word == INDEX else forms(word) for word in words)
        return Spelling(symbol, slots, words[0][0])

    if part.log_base is not None and not 1 < part.log_base < math.inf:
        raise PartProblem("`log_base` must be greater than 1", "log_base")
    indexed = tuple(INDEX in _words(name) and name != INDEX for name in part.symbols)
    plain: list[Spelling] = []
    subscripted: list[Spelling] = []
    shortened: list[Spelling] = []
    owners: dict[tuple[str, ...], str] = {}
    for number, (name, symbol) in enumerate(part.symbols.items()):
        for text in (name, *symbol.spellings):
            words = _words(text)
            if (owner := owners.setdefault(tuple(words), name)) != name:
                raise PartProblem(f"`{text}` spells both `{owner}` and `{name}`", "symbols", name)
            if not indexed[number]:
                plain.append(spell(number, words, False))
            elif INDEX not in words:
                plain.append(spell(number, words, True))
                subscripted.append(spell(number, [*words, INDEX], True))
            else:
                subscripted.append(spell(number, words, True))
                if len(words) == 2:
                    shortened.append(spell(number, [word for word in words if word != INDEX], True))
    return Notation(
        indexed=indexed,
        spellings=(*plain, *subscripted, *shortened),  # the order settles ties
        running=tuple(dict.fromkeys((*INDEX_NAMES, *forms(INDEX)))),
        members=tuple(map(forms, part.members)),
        log_base=part.log_base,
    )


def _probes(part: FormulaPart, notation: Notation) -> Probes:
    if not part.terms or not all(1 <= count <= MAX_TERMS for count in part.terms):
        raise PartProblem(f"`terms` must list numbers from 1 to {MAX_TERMS}", "terms")
    counts = sorted({*part.terms, len(part.members)} - {0}) if any(notation.indexed) else [1]
    terms = counts * max(3, PROBES // len(counts))
    probes = Probes(terms, [[0.0] * sum(terms) for _ in part.symbols])
    for number, (name, symbol) in enumerate(part.symbols.items()):
        if symbol.equals is None:
            probes.columns[number] = _draw(name, symbol, notation.indexed[number], terms)
            continue
        try:
            parser = Parser(sides(symbol.equals)[0][-1], notation, probes)
            column = parser.read()
        except NotUnderstood as error:
            raise PartProblem(f"cannot read `{symbol.equals}`: {error}", "symbols", name) from None
        if max(parser.used, default=-1) >= number:
            raise PartProblem(f"`{name}` may use only the symbols above it", "symbols", name)
        if not notation.indexed[number] and column.free != CLOSED:
            if column.free == RUNNING or not part.members:
                raise PartProblem(f"`{name}` has no index, so it needs a sum or a member", "symbols", name)
            column = member(column, terms, 0, len(part.members))
        probes.columns[number] = column.cells
    return probes


def _draw(name: str, symbol: Symbol, indexed: bool, terms: list[int]) -> list[float]:
    low, high = symbol.between
    if not -math.inf < low <= high < math.inf:
        raise PartProblem("`between` must be [lowest, highest]", "symbols", name)
    if symbol.total is not None and (not indexed or low <= 0):
        raise PartProblem("`total` needs positive values and an indexed symbol, such as `p_i`", "symbols", name)
    rng = random.Random(name)
    cells: list[float] = []
    for count in terms:
        drawn = [rng.uniform(low, high) for _ in range(count)] if indexed else [rng.uniform(low, high)] * count
        scale = 1.0 if symbol.total is None else symbol.total / sum(drawn)
        cells += [value * scale for value in drawn]
    return cells
