"""One mistake is charged once in all the written exercises, and a further one never pays."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.assignments import load_key
from grader.errors import SpecError
from grader.kinds.written.answers.read import read_answers
from grader.kinds.written.judge import judge_written
from grader.kinds.written.key import WrittenKey

# Each part's right answer, then what the natural logarithm gives, then what other known mistakes give.
ANSWERS = {
    ("entropy-by-hand", "entropy"): ["0.918", "0.637", "-0.918"],
    ("gain-at-3.5", "parent"): ["1", "0.693", "-1"],
    ("gain-at-3.5", "left"): ["0", "0"],
    ("gain-at-3.5", "right"): ["0", "0"],
    ("gain-at-3.5", "gain"): ["1", "0.693", "0"],
    ("gain-variant", "left"): ["0.918", "0.637", "-0.918"],
    ("gain-variant", "right"): ["0.918", "0.637", "-0.918"],
    ("gain-variant", "gain"): ["0.082", "0.057", "0.918", "-0.837"],
    ("gain-variant", "comparison"): ["lower", "lower", "higher"],
}
RIGHT = {place: each[0] for place, each in ANSWERS.items()}
NATURAL = {place: each[1] for place, each in ANSWERS.items()}
BY_HAND = ["entropy-by-hand", "gain-at-3.5", "gain-variant"]
sheets = st.fixed_dictionaries({place: st.sampled_from([*each, "", "0.4321"]) for place, each in ANSWERS.items()})


@pytest.fixture(scope="module")
def judged(private_cache):
    key = load_key("decision-trees")

    def run(sheet, void=()):
        exercises = [replace(each, void=each.id in void) for each in key.exercises if isinstance(each, WrittenKey)]
        text = "".join(
            f"{name}:\n" + "".join(f"  {part}: {typed}\n" for (owner, part), typed in sheet.items() if owner == name)
            for name in BY_HAND
        )
        results = judge_written(exercises, read_answers(text, key), key.hints, False)
        return [results[name] for name in BY_HAND]

    return run


def scores(results):
    return [result.score for result in results]


def test_one_wrong_logarithm_in_three_exercises_is_charged_once(judged):
    results = judged(NATURAL)
    assert scores(results) == [2.5, 8, 8]
    assert [each.mistakes for each in results] == [["natural-log"], [], []]
    assert [each.carried for each in results] == [[], ["entropy-by-hand"], ["entropy-by-hand"]]


@pytest.mark.parametrize("void", [(), ("gain-at-3.5",)])
def test_a_comparison_may_follow_from_a_number_in_another_exercise(judged, void):
    higher = RIGHT | {("gain-variant", "comparison"): "higher"}
    assert judged(higher, void)[2].score == 6
    assert judged(higher | {("gain-at-3.5", "gain"): "0"}, void)[2].score == 8
    assert judged(higher | {("gain-at-3.5", "gain"): ""}, void)[2].score == 6


def test_repeating_a_mistake_in_a_void_exercise_does_not_excuse_it(judged):
    once = NATURAL | {("entropy-by-hand", "entropy"): "0.918"}
    void = ["entropy-by-hand"]
    assert sum(scores(judged(NATURAL, void))) == sum(scores(judged(once, void))) == 20


@given(sheets, st.sets(st.sampled_from(BY_HAND)), st.sampled_from(BY_HAND))
def test_voiding_never_lowers_the_total(judged, sheet, void, another):
    assert sum(scores(judged(sheet, {*void, another}))) >= sum(scores(judged(sheet, void)))


@given(sheets, st.sets(st.sampled_from(BY_HAND)), st.sampled_from(list(ANSWERS)))
def test_leaving_a_right_answer_out_never_raises_the_total(judged, sheet, void, place):
    with_it, without = (judged(sheet | {place: typed}, void) for typed in (RIGHT[place], ""))
    assert sum(scores(without)) <= sum(scores(with_it))


@given(st.sets(st.sampled_from(list(ANSWERS))), st.sets(st.sampled_from(BY_HAND)), st.sampled_from(list(ANSWERS)))
def test_leaving_out_a_part_that_shows_a_mistake_never_raises_the_total(judged, blanks, void, place):
    sheet = NATURAL | dict.fromkeys(blanks, "")
    assert sum(scores(judged(sheet | {place: ""}, void))) <= sum(scores(judged(sheet, void)))


def test_follows_may_name_only_a_part_of_an_earlier_exercise(with_parts):
    with pytest.raises(SpecError, match="no earlier exercise `q` has a number or choice `x`"):
        with_parts("x: {type: number, points: 1, value: 2, follows: \"earlier('q', 'x')\"}")
