"""The answer key's records for written parts. In each, a `right` of None means that it is withheld."""

from msgspec import Struct, field

from grader.key.model import ExerciseKey, MarkablePart, Rubric
from grader.submission.names import ANSWERS


class PartMistake(Struct, frozen=True, array_like=True):
    """How a known mistake shows in one part."""

    mistake: str
    credit: float
    values: list[float | str | list[float | None]]  # a wrong number, option or value per probe, for each variant
    always: bool = True  # no variant of it gives the right answer here
    others: dict[str, float] = {}  # the mistakes that go with it to give these values, each with its credit

    @property
    def credits(self) -> dict[str, float]:
        return {self.mistake: self.credit, **self.others}

    @property
    def mistakes(self) -> tuple[str, ...]:
        return (self.mistake, *self.others)


class BasePart(Struct, frozen=True, kw_only=True, tag_field="type", omit_defaults=True):
    name: str
    points: float


class NumberKey(BasePart, frozen=True, kw_only=True, tag="number"):
    right: float | None
    places: int | None = None
    tolerance: float | None = None
    relative_tolerance: float | None = None
    percent: bool = False
    unit: str = ""
    follows: str | None = None
    mistakes: list[PartMistake] = field(default=[], name="slips")


class ChoiceKey(BasePart, frozen=True, kw_only=True, tag="choice"):
    options: dict[str, list[str]]  # each with its synonyms
    right: list[str] | None
    follows: str | None = None
    mistakes: list[PartMistake] = field(default=[], name="slips")


class NamesKey(BasePart, frozen=True, kw_only=True, tag="names"):
    count: int
    right: dict[str, list[str]] | None  # each with its synonyms
    others: list[str] = []


class Spelling(Struct, frozen=True, array_like=True):
    """One way to write a symbol: a run of words, each in any of its forms. None stands for the index."""

    symbol: int
    words: tuple[tuple[str, ...] | None, ...]  # in lower case, with no brackets or underscores
    initial: str = ""  # as the author wrote it, to tell `N` from `n`


class Notation(Struct, frozen=True):
    """The names that a formula may use."""

    indexed: tuple[bool, ...] = ()  # by symbol
    spellings: tuple[Spelling, ...] = ()
    running: tuple[str, ...] = ()  # names of a sum's index
    members: tuple[tuple[str, ...], ...] = ()  # the names of each term of a sum that is written out
    log_base: float | None = None


class Probes(Struct, frozen=True):
    """The points at which formulas are compared."""

    terms: list[int]  # how many terms a sum has, at each probe
    columns: list[list[float]]  # by symbol: a cell for each term of each probe; NaN where it has no value


class FormulaKey(BasePart, frozen=True, kw_only=True, tag="formula"):
    notation: Notation
    right: str | None
    probes: Probes
    values: list[float | None] = []  # of the right formula, at each probe that it speaks of
    only_symbol: int | None = None  # where the right formula has just one, any letter may stand for it
    mistakes: list[PartMistake] = field(default=[], name="slips")


class TextKey(BasePart, frozen=True, kw_only=True, tag="text"):
    rubric: Rubric = ""


PartKey = NumberKey | ChoiceKey | NamesKey | FormulaKey | TextKey


class WrittenKey(ExerciseKey, frozen=True, kw_only=True, tag="written"):
    parts: list[PartKey]

    @property
    def file(self) -> str:
        return ANSWERS

    @property
    def markable_parts(self) -> list[MarkablePart]:
        return [
            MarkablePart(part.name, part.points, by_hand=True, rubric=part.rubric)
            if isinstance(part, TextKey)
            else MarkablePart(part.name, part.points)
            for part in self.parts
        ]

    @property
    def known_mistakes(self) -> set[str]:
        computed = [part for part in self.parts if isinstance(part, NumberKey | ChoiceKey | FormulaKey)]
        return {known.mistake for part in computed for known in part.mistakes}

    @property
    def needs(self) -> None:
        return None
