import msgspec
import pytest
from msgspec.structs import replace

from grader.kinds.written.build import without_answers
from grader.kinds.written.starter import model_answers


@pytest.fixture
def split(key, mark):
    def run(left, right, gain, comparison="", key=key):
        text = f"split-3.5:\n left: {left}\n right: {right}\n the-gain: {gain}\n comparison: {comparison}\n"
        result = mark(key, text)["split-3.5"]
        return [part.score for part in result.parts], result.mistakes

    return run


def test_the_model_answers_earn_every_automatic_point(key, mark):
    results = mark(key, model_answers(key.exercises)).values()
    assert [(each.status, each.score, each.pending) for each in results] == [
        ("passed", 4, 0),
        ("passed", 8, 0),
        ("pending", 4, 4),
        ("passed", 6, 0),
    ]


@pytest.mark.parametrize("starter", [True, False])
def test_the_starter_and_an_empty_file_are_missing_and_not_pending(key, mark, starter):
    results = mark(key, key.starter["answers.yaml"] if starter else "").values()
    assert {(each.status, each.score, each.pending) for each in results} == {("missing", 0, 0)}


def test_a_mistake_is_named_and_charged_once_where_it_costs_most(split):
    assert split(0.637, 0.562, 0.089, "lower") == ([1, 1, 2, 2], ["natural-log"])
    assert split(0.637, 0.562, "", "lower") == ([0.5, 1, 0, 2], ["natural-log"])


def test_each_form_of_a_mistake_is_named(split):
    assert split(0.918, 0.811, -0.744) == split(0.918, 0.811, 0.120) == ([1, 1, 0, 0], ["unweighted"])


def test_a_mistake_that_the_other_parts_contradict_is_not_named(split):
    assert split(0.918, 0.811, 0.089) == ([1, 1, 0, 0], [])
    assert split(0.637, 0.811, "") == ([0, 1, 0, 0], [])
    assert split(0.3, 0.4, 0.120) == ([0, 0, 0, 0], [])


def test_where_two_mistakes_match_neither_is_named(with_parts, mark):
    key = with_parts("x: {type: number, points: 1, value: 'int(entropy([1, 1]) == 1)'}")
    assert {known.mistake for known in key.exercises[0].parts[0].mistakes} == {"natural-log", "missing-minus"}
    assert mark(key, "q: 0")["q"].mistakes == []


def test_one_wrong_option_names_no_mistake_but_two_do(with_parts, mark):
    choice = "{type: choice, points: 1, options: [up, down], value: \"'up' if entropy([1, 2]) > 0 else 'down'\"}"
    key = with_parts(f"a: {choice}", f"b: {choice}")
    assert mark(key, "q:\n a: down")["q"].mistakes == []
    both = mark(key, "q:\n a: down\n b: down")["q"]
    assert (both.mistakes, both.score) == (["missing-minus"], 1.25)


def test_an_exercise_sets_its_own_credit(with_parts, mark):
    key = with_parts("x: {type: number, points: 4, value: 'entropy([4, 2])'}", more="credit: {natural-log: 0}\n")
    result = mark(key, "q: 0.637")["q"]
    assert (result.status, result.score, result.mistakes) == ("failed", 0, ["natural-log"])


def test_a_part_that_follows_from_the_students_own_numbers_earns_its_points(split):
    assert split(0.5, 0.811, 0.308) == ([0, 1, 4, 0], [])
    assert split(0.5, 0.811, 0.128) == ([0, 1, 4, 0], [])
    assert split(0.5, 0.811, 0.4) == ([0, 1, 0, 0], [])
    assert split(0.918, 0.811, 1.7, "higher") == ([1, 1, 0, 2], [])


def test_nothing_follows_from_zeros_or_blanks(split):
    assert split(0, 0, 0.985) == split("", "", 0.985) == split("", 0, 0.985) == ([0, 0, 0, 0], [])


def test_follows_may_use_choices_and_survives_answers_outside_its_domain(with_parts, mark):
    key = with_parts(
        "side: {type: choice, points: 1, options: [up, down], answer: up}",
        "square: {type: number, points: 1, value: 4}",
        "root: {type: number, points: 1, value: 2, follows: \"sqrt(square) * (1 if side == 'up' else -1)\"}",
    )
    assert mark(key, "q:\n side: down\n square: 9\n root: -3")["q"].score == 1
    assert mark(key, "q:\n side: down\n square: -9\n root: -3")["q"].score == 0


def test_a_void_exercise_gives_everyone_its_points(with_parts, mark):
    key = with_parts("x: {type: number, points: 1, value: 2}", "why: {type: text, points: 2}", more="void: true\n")
    for text in ("", "q:\n x: 7\n why: Because."):
        result = mark(key, text)["q"]
        assert (result.status, result.score, result.pending) == ("passed", 3, 0)


WRONG = """
by-hand: 0.92
split-3.5: {left: 5, right: x, comparison: higher}
words: {limits: depth}
formulas: {entropy: p}
"""
SECRETS = ["0.918", "0.811", "lower", "max_depth", "log2"]


def test_right_answers_show_only_when_revealed(key, mark):
    plain, revealed = (msgspec.json.encode(mark(key, WRONG, reveal)).decode() for reveal in (False, True))
    assert [secret for secret in SECRETS if secret in plain] == []
    assert [secret for secret in SECRETS if secret in revealed] == SECRETS


def test_parts_without_answers_are_checked_for_form_and_pending(key, mark):
    exercises = [replace(exercise, parts=without_answers(exercise.parts)) for exercise in key.exercises]
    packed = msgspec.json.encode(exercises).decode()
    assert [word for word in ("0.918", "0.985", "max_depth", "log2", "noise", "natural") if word in packed] == []
    public = replace(key, exercises=exercises)
    assert all(each.pending == each.max_score for each in mark(public, model_answers(key.exercises), True).values())
    statuses = [part.status for part in mark(public, WRONG)["split-3.5"].parts]
    assert statuses == ["pending", "failed", "missing", "pending"]
