"""Which pairs are listed, with fingerprints given as plain numbers."""

import random
from itertools import combinations

import pytest

from grader.classroom.similarity.model import Author, FingerprintedAnswer, MatchedSpan, Passage
from grader.classroom.similarity.page import PAIRS_SHOWN, render_similarity
from grader.classroom.similarity.pairs import TELLING, FingerprintIndex, compare_authors, find_groups


def answer(style, size=60, wrong_output=""):
    """Answers of one style are the same, and those of two share nothing."""
    spans = [MatchedSpan(line, line, [style * 1000 + line]) for line in range(size)]
    return FingerprintedAnswer([Passage("solution.py", 1, "code()\n" * size, spans)], wrong_output)


def compared(work, starter=None, exercises=("a", "b", "c")):
    authors = [Author(f"s{at}", "", "class", dict(zip(exercises, each, strict=False))) for at, each in enumerate(work)]
    return compare_authors(exercises, authors, starter or {})


def listed(work, starter=None):
    return [(pair.student.id, pair.other.id) for pair in compared(work, starter).pairs]


def others(count):
    return [[answer(100 + at)] * 3 for at in range(count)]


@pytest.mark.parametrize("classmates", [0, 5, 200])
def test_two_with_the_same_long_answer_are_listed_in_a_class_of_any_size(classmates):
    assert listed([[answer(1)], [answer(1)], *others(classmates)]) == [("s0", "s1")]


def test_one_short_answer_in_common_is_not_enough_but_two_rare_ones_are():
    assert listed([[answer(1, 20)], [answer(1, 20)], *others(30)]) == []
    assert listed([[answer(1, 20)] * 2, [answer(1, 20)] * 2, *others(30)]) == [("s0", "s1")]


@pytest.mark.parametrize("alike, rest", [(10, 0), (20, 40), (100, 300)])
def test_a_solution_that_much_of_the_class_writes_lists_no_one(alike, rest):
    assert listed([[answer(1, 30)] * 3] * alike + others(rest)) == []


def test_the_starters_code_counts_for_nothing():
    assert listed([[answer(1)], [answer(1)], *others(30)], starter={"a": answer(1)}) == []


def test_a_rare_wrong_output_counts_for_much_and_a_common_one_does_not():
    def wrong(students, size=60):
        return [[answer(at, size, "odd")] * 2 for at in range(students)] + others(30)

    assert listed(wrong(2)) == [("s0", "s1")]
    assert listed(wrong(10)) == []
    assert listed(wrong(2, size=4)) == []


def test_a_long_answer_is_found_though_a_quarter_of_it_is_new():
    assert listed([[answer(1, 400)], [answer(1, 300)], *others(30)]) == [("s0", "s1")]


def test_more_than_two_make_a_group_and_a_lone_pair_does_not():
    pairs = compared([[answer(1)] * 2] * 8 + [[answer(2)] * 2] * 2 + others(100)).pairs
    (group,) = find_groups(pairs)
    assert ([author.id for author in group.authors], group.exercises) == ([f"s{at}" for at in range(8)], ["a", "b"])
    assert (pairs[0].student.id, pairs[0].other.id) == ("s8", "s9")


@pytest.mark.parametrize("seed", range(3))
def test_a_copy_comes_first_wherever_it_stands_among_honest_work(seed):
    rng = random.Random(seed)
    work = [[answer(min(rng.randrange(12), rng.randrange(12)), 25) for _ in range(3)] for _ in range(150)]
    one, other = sorted(rng.sample(range(150), 2))
    work[one][1:] = work[other][1:] = [answer(50, 25)] * 2
    assert listed(work)[0] == (f"s{one}", f"s{other}")


@pytest.mark.parametrize("seed", range(5))
def test_no_telling_match_lies_outside_the_suspects(seed):
    rng = random.Random(seed)

    def author(number):
        start, length = rng.choice([0, 0, 0, 50, 100, 150, 200 + 60 * number]), rng.randrange(60)
        held = [MatchedSpan(0, 0, [start + each]) for each in range(length) if rng.random() < 0.95]
        found = FingerprintedAnswer([Passage("solution.py", 1, "", held)], rng.choice(["", "", *"abcdef"]))
        return Author(f"s{number}", "", "class", {"a": found})

    index = FingerprintIndex("a", [author(number) for number in range(14)], set())
    matches = {pair: index.match(*pair) for pair in combinations(range(14), 2)}
    telling = {each for pair, match in matches.items() if match and match.evidence >= TELLING for each in pair}
    assert set() < telling <= index.suspects


def test_the_list_and_the_page_stay_small_when_everyone_copies(key):
    work = [[answer(at // 2, 200)] for at in range(300)]
    comparison = compared(work, exercises=["double"])
    page = render_similarity(key, comparison)
    assert len(comparison.pairs) == 150
    assert page.count("<details") == PAIRS_SHOWN
    assert len(page) < 1_000_000
