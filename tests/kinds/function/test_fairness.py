"""Seeded properties of scoring, over small slips made in the perfect sample."""

import random
from contextlib import closing
from itertools import combinations

import pytest
from msgspec.structs import replace

from grader.assignments import load_key
from grader.diagnosis.mutants import mutants
from grader.harness.grading import Grader
from grader.harness.options import Options

SAMPLES = "exercises/decision-trees/samples"
FUNCTIONS = ["entropy", "information_gain", "best_split", "fit_tree"]  # each calls the one before it


@pytest.fixture(scope="module")
def key(private_cache):
    return load_key("decision-trees")


@pytest.fixture(scope="module")
def perfect(root):
    return (root / SAMPLES / "perfect/solution.py").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def slips(perfect):
    """Three for each function, each within one line."""
    found = [each for each in mutants(perfect) if each.source.count("\n") == perfect.count("\n")]
    draw = random.Random(1)
    return [slip for name in FUNCTIONS for slip in draw.sample([each for each in found if name in each.defines], 3)]


@pytest.fixture(scope="module")
def results(key, as_submission):
    """For each source, the results by exercise, with some exercises void."""

    def run(sources, void=()):
        exercises = [replace(each, void=each.id in void) for each in key.exercises]
        with closing(Grader(replace(key, exercises=exercises), Options())) as grader:
            return [{each.id: each for each in grader(as_submission(source)).exercises} for source in sources]

    return run


@pytest.fixture(scope="module")
def alone(results, slips):
    return dict(zip(slips, results(slip.source for slip in slips), strict=True))


def total(exercises):
    return sum(each.score for each in exercises.values())


def test_a_fault_in_a_void_exercise_is_carried(root, results, perfect):
    faulty = (root / SAMPLES / "unforeseen-bug/solution.py").read_text(encoding="utf-8")
    with_fault, without = results([faulty, perfect], void=["entropy"])
    assert total(with_fault) == total(without)
    assert with_fault["information-gain"].carried == ["entropy"]


@pytest.mark.parametrize("void", [["entropy"], ["information-gain", "best-split"]])
def test_voiding_fills_that_exercise_and_moves_no_other(results, alone, void):
    for before, after in zip(alone.values(), results((slip.source for slip in alone), void), strict=True):
        expected = {name: each.max_score if name in void else each.score for name, each in before.items()}
        assert {name: each.score for name, each in after.items()} == expected


def test_two_slips_never_outscore_either_alone_unless_the_outputs_are_right(results, alone, perfect):
    def both(first, second):
        lines = zip(*(source.split("\n") for source in (perfect, first.source, second.source)), strict=True)
        return "\n".join(other if one == right else one for right, one, other in lines)

    pairs = [pair for pair in combinations(alone, 2) if pair[0].defines != pair[1].defines]
    pairs = random.Random(2).sample(pairs, 25)
    for pair, together in zip(pairs, results(both(*pair) for pair in pairs), strict=True):
        for slip in pair:
            gained = [each for each in together.values() if each.score > alone[slip][each.id].score]
            undeserved = [each.id for each in gained if each.status != "passed" or each.carried]
            assert total(together) <= total(alone[slip]) or not undeserved, [each.change for each in pair]
