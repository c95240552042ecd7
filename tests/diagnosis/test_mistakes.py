"""Known mistakes, written as edits, are named alone and together."""

from itertools import combinations
from math import prod

import pytest

from grader.assignments import load_key, public
from grader.errors import SpecError
from grader.key.store import HANDOUT_KEY, pack

RIGHT = """\
FEE = 3


def net(price):
    return price * 0.8


def bill(prices):
    if not prices:
        return 0
    return sum(net(price) for price in prices) + FEE


def shared(prices, people):
    return bill(prices) / people
"""
SETTINGS = """\
id: bills
title: Bills
reference: solution.py
support: support.py
seed: 5
share_written_answers: true
mistakes:
  - {id: no-fee, change: {in: solution.py, from: FEE = 3, to: FEE = 0}, credit: 0.9, hint: a}
  - {id: largest, change: {in: bill, from: sum, to: max}, credit: 0.5, hint: b}
  - {id: added-tax, instead: {net: gross}, credit: 0.6, hint: c}
  - {id: none-if-empty, change: {in: bill, from: return 0, to: return}, credit: 0.1, hint: d}
  - {id: times, change: [{in: shared, from: /, to: "*"}], credit: 0.4, hint: e}
"""
FILES = {
    "assignment.yaml": SETTINGS,
    "solution.py": RIGHT,
    "support.py": "def gross(price):\n    return price * 1.2\n",
    "1.yaml": """\
{id: bill, title: Bill, kind: function, prompt: p, call: bill(prices), inputs: {prices: plain}, groups: [
  {name: some, points: 8, cases: [{prices: [10, 20]}, {prices: [5, 7, 1]}, {prices: [4, 4]}]},
  {name: none, points: 2, cases: [{prices: []}]}]}
""",
    "2.yaml": """\
{id: shared, title: Shared, kind: function, prompt: p, call: "shared(prices, 4)", inputs: {prices: plain}, uses: [bill],
  groups: [{name: some, points: 10, cases: [{prices: [10, 20]}, {prices: [5, 7, 1]}]}]}
""",
    "3.yaml": """\
{id: by-hand, title: By hand, kind: written, prompt: p, parts: {
  first: {type: number, points: 10, value: "bill([10, 50])"},
  second: {type: number, points: 5, value: "bill([30, 70])"}}}
""",
}
# How a student commits each, and the share that it keeps alone.
SLIPS = {
    "no-fee": (" + FEE", "", 0.9),
    "largest": ("sum(", "max(", 0.5),
    "added-tax": ("0.8", "1.2", 0.6),
    "none-if-empty": ("return 0", "return None", 0.8),
}


def committing(*mistakes):
    source = RIGHT
    for mistake in mistakes:
        source = source.replace(*SLIPS[mistake][:2])
    return source


@pytest.fixture(scope="module", params=["private", "public"])
def assignment(request, write, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("bills"), FILES)
    if request.param == "private":
        return folder
    return write(tmp_path_factory.mktemp("handout"), {HANDOUT_KEY: pack(public(load_key(str(folder))))})


def test_up_to_three_are_named_together_and_keep_the_product_of_their_shares(grade, assignment):
    for mistakes in (each for size in (1, 2, 3) for each in combinations(SLIPS, size)):
        exercises = grade({"solution.py": committing(*mistakes)}, assignment)["exercises"]
        assert sorted(exercises["bill"]["mistakes"]) == sorted(mistakes)
        assert exercises["bill"]["score"] == pytest.approx(10 * prod(SLIPS[each][2] for each in mistakes), abs=0.01)
        assert exercises["shared"]["score"] == 10


def test_four_together_or_an_unknown_one_among_them_get_no_name(grade, assignment):
    for source in (committing(*SLIPS), committing("none-if-empty").replace("0.8", "0.7")):
        assert not grade({"solution.py": source}, assignment)["exercises"]["bill"].get("mistakes")


def test_beside_a_carried_mistake_only_the_new_one_is_charged(grade, assignment):
    shared = grade({"solution.py": committing("largest").replace(" / ", " * ")}, assignment)["exercises"]["shared"]
    assert (shared["score"], shared["mistakes"], shared["carried"]) == (4, ["times"], ["bill"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "in: bill, from: sum",
            "in: bil, from: sum",
            r"assignment.yaml:9: the reference has no `bil`. Did you mean `bill`",
        ),
        ("from: sum", "from: min", "assignment.yaml:9: `min` does not occur in `bill`"),
        ("from: sum", "from: prices", "assignment.yaml:9: `prices` occurs 3 times"),
        ("instead: {net: gross}, ", "", "assignment.yaml:10: say what the mistake is"),
    ],
)
def test_a_change_that_does_not_fit_is_a_spec_error(write, tmp_path, old, new, message):
    with pytest.raises(SpecError, match=message):
        load_key(str(write(tmp_path, FILES | {"assignment.yaml": SETTINGS.replace(old, new)})))


@pytest.mark.parametrize(
    ("first", "second", "score", "mistakes"),
    [(40, 56, 4.5 + 5, ["no-fee", "largest"]), (43, 56, 5 + 4.5, ["largest", "no-fee"]), (41, 57, 0, [])],
)
def test_written_values_show_mistakes_together_each_charged_once(grade, assignment, first, second, score, mistakes):
    answers = f"by-hand:\n  first: {first}\n  second: {second}\n"
    result = grade({"answers.yaml": answers}, assignment)["exercises"]["by-hand"]
    assert (result["score"], result["mistakes"]) == (score, mistakes)
