"""What is kept of a submission so that it can be compared without reading it again."""

from typing import Literal

from msgspec import Struct


class MatchedSpan(Struct, frozen=True, array_like=True, gc=False):
    """A statement of code, or a word of prose. Its fingerprints are numbers that a disguise leaves the same."""

    first: int  # line or word of its passage, from 0
    last: int
    fingerprints: list[int]


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """A top-level statement, or the answer to one part."""

    place: str  # "lab.ipynb, cell 3", or the part's name
    line: int | None  # where it starts there; None for prose
    text: str
    spans: list[MatchedSpan]


class FingerprintedAnswer(Struct, frozen=True, array_like=True, gc=False):
    """One submission's work on one exercise."""

    passages: list[Passage]
    wrong_output: str = ""  # equal for answers that are wrong in the same unnamed way

    def fingerprints(self) -> set[int]:
        return {each for passage in self.passages for span in passage.spans for each in span.fingerprints}


Answers = dict[str, FingerprintedAnswer]  # by exercise id


class Author(Struct, frozen=True):
    """Whose work it is."""

    id: str  # as similarity.csv has it
    name: str
    source: Literal["class", "earlier", "reference"]
    answers: Answers
