"""similarity.html: the most alike pairs side by side, with what they share marked."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from grader.classroom.similarity.fingerprints import WORD
from grader.classroom.similarity.model import Author, FingerprintedAnswer, Passage
from grader.classroom.similarity.pairs import ClassComparison, Match, Pair, find_groups
from grader.key.model import Key
from grader.report.html import page

TEMPLATE = Path(__file__).with_name("templates") / "similarity.html"
PAIRS_SHOWN = 40  # similarity.csv has them all
GROUPS_SHOWN = 20
MEMBERS_SHOWN = 30
LINES_SHOWN = 150  # of one answer
MOST_CHARACTERS = 400_000  # of students' work; later pairs are listed without it
RARE = 0.5  # the weight from which a match is marked as rare


class MarkedText(Struct, frozen=True):
    """A line of code, or a run of prose."""

    text: str
    mark: str  # "rare", "common", or "" if the other side lacks it
    line: int | None = None


class Side(Struct, frozen=True):
    author: Author
    places: list[tuple[str, list[MarkedText]]]
    lines_left_out: int


class SideBySide(Struct, frozen=True):
    match: Match
    sides: list[Side]


def render_similarity(key: Key, comparison: ClassComparison) -> str:
    shown, room = [], MOST_CHARACTERS
    for pair in comparison.pairs[:PAIRS_SHOWN]:
        views = []
        for match in pair.matches:
            sides = _sides(pair, match, comparison) if room > 0 else []
            room -= sum(len(piece.text) + 30 for side in sides for _, pieces in side.places for piece in pieces)
            views.append(SideBySide(match, sides))
        shown.append((pair, views))
    return page(
        TEMPLATE,
        key=key,
        titles={exercise.id: exercise.title for exercise in key.exercises},
        comparison=comparison,
        shown=shown,
        groups=find_groups(comparison.pairs),
        groups_shown=GROUPS_SHOWN,
        members_shown=MEMBERS_SHOWN,
        report=lambda author: f"students/{quote(author.id)}/report.html",
    )


def _sides(pair: Pair, match: Match, comparison: ClassComparison) -> list[Side]:
    authors = (pair.student, pair.other)
    one, other = (author.answers.get(match.exercise, FingerprintedAnswer([])) for author in authors)
    weights = comparison.weights[match.exercise]  # they leave out the starter's code
    shared = {each: weights[each] for each in one.fingerprints() & other.fingerprints() if each in weights}
    return [_side(pair.student, one, shared), _side(pair.other, other, shared)]


def _side(author: Author, answer: FingerprintedAnswer, shared: Mapping[int, float]) -> Side:
    pieces = [(passage.place, piece) for passage in answer.passages for piece in _pieces(passage, shared)]
    places = [
        (place, [piece for _, piece in found]) for place, found in groupby(pieces[:LINES_SHOWN], lambda each: each[0])
    ]
    return Side(author, places, max(0, len(pieces) - LINES_SHOWN))


def _pieces(passage: Passage, shared: Mapping[int, float]) -> list[MarkedText]:
    marks: dict[int, str] = {}  # by line or word
    for span in passage.spans:
        # The first fingerprint is of the statement in its place; a call that they share is not enough.
        if span.fingerprints[0] in shared:
            is_rare = max(shared.get(each, 0) for each in span.fingerprints) >= RARE
            marks.update(dict.fromkeys(range(span.first, span.last + 1), "rare" if is_rare else "common"))
    if passage.line is not None:
        lines = enumerate(passage.text.split("\n"))
        return [MarkedText(text, marks.get(at, ""), passage.line + at) for at, text in lines if text.strip()]
    cuts = [0, *[word.start() for word in WORD.finditer(passage.text)][1:], len(passage.text)]
    runs = groupby(range(len(cuts) - 1), lambda at: marks.get(at, ""))
    return [MarkedText("".join(passage.text[cuts[at] : cuts[at + 1]] for at in words), mark) for mark, words in runs]
