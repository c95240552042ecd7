"""A written exercise and its five types of part, as an author writes them."""

from typing import Annotated

from msgspec import Meta, Struct

from grader.kinds.rubrics import RubricItem
from grader.spec.model import Exercise


class PartSpec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type"):
    points: float


class NumberPart(PartSpec, frozen=True, kw_only=True, tag="number"):
    """A number, typed as a decimal, a fraction, a percentage or arithmetic.

        variance:  {type: number, points: 2, value: "variance([1, 2, 6])", expect: 7.0, places: 3}
        deviation: {type: number, points: 1, value: "variance([1, 2, 6]) ** 0.5", follows: "variance ** 0.5"}

    `value` is a number, or Python in the reference's names; each known mistake is tried on it.
    `follows` is Python over the student's earlier parts (hyphens as underscores) and `math`.
    """

    value: str | float
    expect: float | None = None
    places: int | None = None  # one unit in the last is tolerated; one place too few keeps half
    tolerance: float | None = None  # in place of `places`
    relative_tolerance: float | None = None
    follows: str | None = None
    percent: bool = False  # the value is a share, so a bare 37.5 means 37.5%
    unit: str = ""


class ChoicePart(PartSpec, frozen=True, kw_only=True, tag="choice"):
    """One of the options.

        skew:
          type: choice
          points: 1
          options: [left, none, right]
          synonyms: {none: [symmetric], right: [positive]}
          answer: right       # or a list, any of which is right
          follows: "'right' if mean > median else 'left' if mean < median else 'none'"

    In place of `answer`, `value` computes it (or a list) in the reference's names, and `expect` checks that.
    """

    options: list[str]
    synonyms: dict[str, list[str]] = {}
    answer: str | list[str] | None = None
    value: str | None = None
    expect: str | list[str] | None = None
    follows: str | None = None


class NamesPart(PartSpec, frozen=True, kw_only=True, tag="names"):
    """`count` distinct names from a list, each worth an equal share. A wrong extra name cancels a right one.

        robust:
          type: names
          points: 2
          count: 2
          names: [median, trimmed mean, interquartile range]
          synonyms: {interquartile range: [IQR]}
          others: [mean, range, variance]   # likely wrong names, noticed even inside a sentence

    Case, spaces, hyphens and underscores in a name do not matter.
    """

    names: list[str]
    count: int = 1
    synonyms: dict[str, list[str]] = {}
    others: list[str] = []


class Symbol(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A quantity in a formula. With the word `i` in its name (`x_i`, `f(i)`) it has one value per term."""

    spellings: list[str] = []  # case, brackets and underscores do not matter; `len(x)` is `|x|`
    between: tuple[float, float] = (0.5, 3.0)  # where probe values are drawn
    total: float | None = None  # what an indexed symbol's values add up to
    equals: str | None = None  # a formula over the symbols above it


class FormulaPart(PartSpec, frozen=True, kw_only=True, tag="formula"):
    """Any formula that has the value of `answer` at every probe point.

        pooled:
          type: formula
          points: 3
          answer: sum(n_i / N * m_i)
          symbols:
            m_i: {}                                              # m_k, m[j], mean(A), mu_1, ...
            n_i: {between: [2, 30], spellings: ["|i|", "|S_i|"]} # n_k, |A|, len(first), |S_j|, ...
            N:   {equals: sum(n_i), spellings: ["|S|"]}
            w_i: {equals: n_i / N}
          words:                 # other ways to write a word, in every name and spelling
            m: [mean, mu]
            i: [group]           # beside the usual letters i, j, k, c, v, x, ...
            A: [first, "1"]
            B: [second, "2"]
          members: [A, B]        # the sum may be written out over these, in place of `i`
          terms: [2, 3, 5]       # how many terms a sum has at the probe points
          wrong:                 # by mistake id; a list for several forms
            unweighted: (m_A + m_B) / 2

    Under a sum the index may be left off (`sum(w * m)`); outside one, that means the first member.
    """

    answer: str
    symbols: dict[str, Symbol]
    words: dict[str, list[str]] = {}
    members: list[str] = []
    terms: tuple[int, ...] = (2, 3, 5)
    log_base: float | None = None  # of a bare `log`; by default e. `ln` and `np.log` are always natural
    wrong: dict[str, str | list[str]] = {}


class TextPart(PartSpec, frozen=True, kw_only=True, tag="text"):
    """Prose, which waits for a person. Its rubric is a note that only the marker sees, or a list of items.

    why: {type: text, points: 4, rubric: "2 for naming outliers, 2 for saying what they do to the mean."}
    """

    rubric: str | list[RubricItem] = ""


Part = NumberPart | ChoicePart | NamesPart | FormulaPart | TextPart


class WrittenExercise(Exercise, frozen=True, kw_only=True, tag="written"):
    """Questions that are answered in answers.yaml."""

    parts: Annotated[dict[str, Part], Meta(description="The questions, by name.")]

    @property
    def total_points(self) -> float:
        return sum(part.points for part in self.parts.values())
