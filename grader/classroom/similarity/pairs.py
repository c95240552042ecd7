"""Find the pairs that share most of what few others wrote, in time that grows with the class and not its square."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from operator import and_

from msgspec import Struct

from grader.classroom.similarity.model import Answers, Author

COMMON = 0.6  # what this share of a class writes counts for nothing
UNSHARED = 0.3  # the weight of what no one else has, so that a few added lines do not hide a copy
UNSEEN = 15  # students added to the class, as a small one says little about what is common

RAREST = 6  # fingerprints of each answer that are looked up in the index
HOLDERS = 12  # authors taken from the index for each
CANDIDATES = 10  # for each author, those who are then compared in full

# Evidence is about 1 for a ten-line answer that only the two wrote.
SHARPNESS = 3  # so that half an overlap counts for an eighth of a whole one
SHORT = 12  # an answer with this many fingerprints, about three lines, counts half
LONG = 28  # past this many shared fingerprints as rare as the rarest, evidence grows with length
WRONG_OUTPUT = 0.55  # the evidence in a wrong output that only the two give
CHANCE = 0.08  # less than this in an exercise is not counted
TELLING = 0.5  # a pair needs this much in one exercise
SHARES = (1, 1, 0.4, 0.2)  # for its strongest exercises in turn; more would let chance add up in a long assignment
ENOUGH = 1.05  # in all, which is a similarity of 0.65
MOST = 5.0  # which is a similarity of 0.99


class Match(Struct, frozen=True):
    """What two authors share in one exercise."""

    exercise: str
    evidence: float
    overlap: float  # from 0 to 1, weighed by rarity
    rarest: int | None  # of the fingerprints that they share
    same_wrong_output: int  # how many give it, these two included; 0 if they share none


class Pair(Struct, frozen=True):
    student: Author
    other: Author
    similarity: float  # from 0 to 1
    matches: list[Match]


class AlikeGroup(Struct, frozen=True):
    """Three or more whom pairs link in the same exercises."""

    authors: list[Author]
    exercises: list[str]


class ClassComparison(Struct, frozen=True):
    pairs: list[Pair]  # the most alike first
    weights: dict[str, dict[int, float]]  # by exercise and fingerprint, from 0 for the common to 1 for the rare
    students: int  # how many were compared
    earlier: int


class FingerprintIndex:
    """Who holds each fingerprint in one exercise, and so how rare it is. An author is a position in the list."""

    def __init__(self, exercise: str, authors: Sequence[Author], starter: set[int]) -> None:
        self.exercise = exercise
        answers = [author.answers.get(exercise) for author in authors]
        self.held = [answer.fingerprints() - starter if answer else set() for answer in answers]
        self.outputs = [answer.wrong_output if answer else "" for answer in answers]
        self.holders: dict[int, list[int]] = {}
        self.givers: dict[str, list[int]] = {}
        for author, held in enumerate(self.held):
            for fingerprint in held:
                self.holders.setdefault(fingerprint, []).append(author)
            if self.outputs[author]:
                self.givers.setdefault(self.outputs[author], []).append(author)
        self.rarity = _rarities(len(authors), answered=sum(map(bool, self.held)))
        self.weights = {each: self.rarity[len(holders)] for each, holders in self.holders.items()}
        self.sizes = [sum(map(self.weights.__getitem__, held)) for held in self.held]
        self._shared = {each for each, holders in self.holders.items() if len(holders) > 1 and self.weights[each]}
        self._bits: dict[int, int] = {}
        self.suspects = {author for author in range(len(authors)) if self._most_evidence(author) >= TELLING}

    def _most_evidence(self, author: int) -> float:
        """No match of this author's has more than one with a twin who holds just what this author shares."""
        weights = [self.weights[each] for each in self.held[author] & self._shared]
        evidence = WRONG_OUTPUT * self.rarity[len(self.givers.get(self.outputs[author], ()))] ** SHARPNESS
        if weights:
            overlap = 2 * sum(weights) / (self.sizes[author] + sum(weights))
            evidence += overlap**SHARPNESS * max(max(weights), sum(weights) / LONG) * _substance(len(self.held[author]))
        return evidence

    def neighbours(self, author: int) -> list[list[int]]:
        """Those who hold each of the rarest things that this author shares with anyone."""
        shared = sorted(self.held[author] & self._shared, key=self.weights.__getitem__, reverse=True)
        found = [self.holders[fingerprint][:HOLDERS] for fingerprint in shared[:RAREST]]
        givers = self.givers.get(self.outputs[author], [])
        return [*found, givers, givers] if len(givers) <= HOLDERS else found

    def match(self, one: int, other: int) -> Match | None:
        shared = self.held[one] & self.held[other]
        weight = sum(map(self.weights.__getitem__, shared))
        givers = len(self.givers.get(self.outputs[one], ())) if self.outputs[one] == self.outputs[other] else 0
        overlap, evidence, rarest = 0.0, 0.0, None
        if givers:
            # Two who each leave `return 0` are wrong alike, and that says nothing.
            shorter = min(len(self.held[one]), len(self.held[other]))
            evidence += WRONG_OUTPUT * self.rarity[givers] ** SHARPNESS * _substance(shorter)
        if weight:
            overlap = 2 * weight / (self.sizes[one] + self.sizes[other])
            # The rarest thing that they share bounds how many others can have written the same answer.
            rarest = max(shared, key=self.weights.__getitem__)
            length = _substance(len(shared)) * max(1, weight / self.weights[rarest] / LONG)
            evidence += overlap**SHARPNESS * self.weights[rarest] * length
        return Match(self.exercise, evidence, overlap, rarest, givers) if evidence >= CHANCE else None

    def holder_bits(self, fingerprint: int) -> int:
        """Its holders as the bits of a number, which makes them quick to intersect."""
        if fingerprint not in self._bits:
            self._bits[fingerprint] = sum(1 << author for author in self.holders[fingerprint])
        return self._bits[fingerprint]


def compare_authors(exercises: Sequence[str], authors: Sequence[Author], starter: Answers) -> ClassComparison:
    """The class comes first in `authors`."""
    given = set().union(*(answer.fingerprints() for answer in starter.values()))
    indexes = [FingerprintIndex(exercise, authors, given) for exercise in exercises]
    sources = Counter(author.source for author in authors)
    weights = {index.exercise: index.weights for index in indexes}
    return ClassComparison(_pairs(authors, indexes), weights, sources["class"], sources["earlier"])


def _pairs(authors: Sequence[Author], indexes: Sequence[FingerprintIndex]) -> list[Pair]:
    rarity = _rarities(len(authors), answered=len(authors))
    pairs = []
    for one, other in _candidates(authors, indexes):
        suspected = (index.match(one, other) for index in indexes if one in index.suspects and other in index.suspects)
        if not any(match and match.evidence >= TELLING for match in suspected):
            continue
        found = [(index, match) for index in indexes if (match := index.match(one, other))]
        # If many share all of it, then it is one common solution and not several coincidences.
        sharers = [index.holder_bits(match.rarest) for index, match in found if match.rarest is not None]
        limit = MOST * rarity[reduce(and_, sharers).bit_count() if sharers else 2] ** 2
        evidence = min(limit, _together([match for _, match in found]))
        if evidence >= ENOUGH:
            pairs.append(Pair(authors[one], authors[other], 1 - math.exp(-evidence), [match for _, match in found]))
    return sorted(pairs, key=lambda pair: -pair.similarity)


def _together(matches: list[Match]) -> float:
    """By square roots, as evidence in two exercises is less likely to be chance than as much in one."""
    strongest = sorted((match.evidence for match in matches), reverse=True)
    return sum(share * math.sqrt(evidence) for share, evidence in zip(SHARES, strongest, strict=False))


def _candidates(authors: Sequence[Author], indexes: Sequence[FingerprintIndex]) -> list[tuple[int, int]]:
    """The pairs that are worth comparing in full. Each starts with a student of the class."""
    candidates = set()
    for one, author in enumerate(authors):
        if author.source != "earlier":
            votes = Counter(chain.from_iterable(found for index in indexes for found in index.neighbours(one)))
            del votes[one]
            for other in sorted(votes, key=votes.__getitem__, reverse=True)[:CANDIDATES]:
                candidates.add((min(one, other), max(one, other)))
    return sorted((one, other) for one, other in candidates if authors[one].source == "class")


def find_groups(pairs: Sequence[Pair]) -> list[AlikeGroup]:
    """In the order of their most alike pairs."""
    authors = {author.id: author for pair in pairs for author in (pair.student, pair.other)}
    links = [(match.exercise, pair) for pair in pairs for match in pair.matches if match.evidence >= TELLING]
    linked: dict[tuple[str, str], list[str]] = {}  # by exercise and author; a group's members share one list
    for exercise, pair in links:
        ends = [linked.setdefault((exercise, author.id), [author.id]) for author in (pair.student, pair.other)]
        smaller, larger = sorted(ends, key=len)
        if smaller is not larger:
            larger += smaller
            linked.update({(exercise, member): larger for member in smaller})
    exercises: dict[frozenset[str], list[str]] = {}
    for (exercise, author), members in linked.items():
        if len(members) > 2 and author == members[0]:
            exercises.setdefault(frozenset(members), []).append(exercise)
    return [AlikeGroup([authors[each] for each in sorted(members)], found) for members, found in exercises.items()]


def _substance(fingerprints: int) -> float:
    """Near 0 for a line or two, which anyone might write, and near 1 from ten lines."""
    return fingerprints**2 / (fingerprints**2 + SHORT**2)


def _rarities(authors: int, answered: int) -> list[float]:
    """By the number who hold a thing: 1 for two, falling to 0 for what is common."""
    common = COMMON * (answered + UNSEEN)
    falling = [max(0, math.log(common / holders) / math.log(common / 2)) for holders in range(2, authors + 1)]
    return [0, UNSHARED, *falling]
