"""Which edits count as a step towards right code when they leave a known mistake."""

from types import SimpleNamespace

import pytest

from grader.diagnosis.headway import Headway
from grader.key.cases import Variant
from grader.values.model import Comparison

ALL = range(5)


def exercise(answers, *mistakes):
    return SimpleNamespace(
        cases=[SimpleNamespace(accepted=[answer]) for answer in answers],
        variants=[Variant({f"m{place}": 0.5}, 0, wrong) for place, wrong in enumerate(mistakes)],
        comparison=Comparison(),
    )


NUMBERS = exercise([-1, 10, 20, 30, 40], {0: 0}, {1: 11}, {2: 5, 3: 5}, {4: 41})
TRUTHS = exercise([True, True, False, False, False], {0: False, 1: False}, {0: None})


@pytest.mark.parametrize(
    ("exercise", "failed", "wrong", "is_made"),
    [
        (NUMBERS, ALL, dict.fromkeys(ALL), False),
        (NUMBERS, ALL, dict.fromkeys([1, 2, 3, 4]), False),
        (NUMBERS, ALL, dict.fromkeys(ALL) | {0: 0}, False),
        (TRUTHS, ALL, {0: False, 1: False}, False),
        (TRUTHS, ALL, {0: None, 1: False}, False),
        (NUMBERS, [0], {0: 0}, False),
        (NUMBERS, [4], {2: 7, 3: 8, 4: 9}, False),
        (NUMBERS, ALL, {0: 0}, True),
        (NUMBERS, ALL, {index: index for index in ALL}, True),
    ],
    ids=[
        "a constant",
        "behind a right guard",
        "behind a wrong guard",
        "a constant that is often right",
        "the same behind a wrong guard",
        "no case mended",
        "it fails mostly where the code was right",
        "only an edge is left",
        "a mistake that computes",
    ],
)
def test_an_edit_counts_only_if_the_code_then_computes_something(exercise, failed, wrong, is_made):
    assert Headway(exercise, failed).is_made(wrong) == is_made
