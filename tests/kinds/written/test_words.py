import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.kinds.written.word_answers import judge_choice, judge_names


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "lower",
            "Lower.",
            "LOWER",
            "ｌｏｗｅｒ",
            "'lower'",
            "**lower**",
            "less",
            "it goes down",
            "<",
            "[lower]",
        ),
        *("The gain is lower than before", "lower, because the entropy of the sides is higher"),
        *("lower (0.082 < 1)", "Lower - the sides are not pure", "0.082 is lower", "comparison = lower"),
    ],
)
def test_an_option_is_found_alone_or_in_a_sentence(part, typed):
    assert part("split-3.5", "comparison", typed).status == "passed"


@pytest.mark.parametrize(
    "typed",
    [
        *("higher", "not lower", "lower or higher", "lower, equal, higher", "lower/higher", "slower", "7"),
        *("higher, because the entropy is lower", "lower (or equal)", "[lower, higher]"),
    ],
)
def test_a_wrong_denied_or_hedged_option_fails(part, typed):
    assert part("split-3.5", "comparison", typed).status == "failed"


def test_any_of_several_right_options_will_do(with_parts, part):
    key = with_parts("c: {type: choice, points: 1, options: [pre, post, never], answer: [pre, post]}")
    typed = ["pre", "Post-pruning", "pre or post", "never", "pre or never"]
    assert [part("q", "c", each, key).score for each in typed] == [1, 1, 1, 0, 0]


def test_options_that_look_like_blanks_numbers_or_each_other_stay_apart(with_parts, part):
    options = ["null", "1", "-1", "1.5", "15", "C", "C++", "O(n)", "O(n^2)", ">", "no"]
    key = with_parts(
        *(f"p{at}: {{type: choice, points: 1, options: {options}, answer: '{o}'}}" for at, o in enumerate(options))
    )
    for at, option in enumerate(options):
        assert [typed for typed in options if part("q", f"p{at}", typed, key).score] == [option]


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("max_depth, min_samples_leaf", 4),
        ("[max_depth, 'ccp_alpha']", 4),
        ("max_depth and min_samples_leaf.", 4),
        ("max_depth min_samples_leaf", 4),
        ("max_depth/ccp_alpha", 4),
        ("Max Depth; minSamplesLeaf", 4),
        ("`max_depth` & `max-leaf-nodes`", 4),
        ("max_depth=3, min_samples_split = 10", 4),
        ("DecisionTreeClassifier(max_depth=3, min_samples_split=10)", 4),
        ("1. max_depth 2. ccp_alpha", 4),
        ("(max_depth, ccp_alpha)", 4),
        ("I would use the maximum depth, and also ccp_alpha", 4),
        ("Two hyperparameters: max_depth and ccp_alpha", 4),
        ("max_depth (how deep, at most), ccp_alpha (pruning, whatever the criterion)", 4),
        ("max_depth limits depth, ccp_alpha controls pruning", 4),
        ("max_depth caps tree height and ccp_alpha prunes weak branches", 4),
        ("\n    - max_depth\n    - ccp_alpha", 4),
        ("\n  - max_depth: caps height, width, everything\n  - ccp_alpha - prunes", 4),
        ("\n    max_depth: caps height\n    ccp_alpha: prunes", 4),
        ("\n    max_depth\n    ccp_alpha", 4),
        ("max_depth, ccp_alpha, max_leaf_nodes", 4),
        ("max_depth", 2),
        ("max_depth, Max_Depth, maximum depth", 2),
        ("max_depth, learning_rate", 2),
        ("max_depth, ccp_alpha, gini", 2),
        ("I would set criterion and max_depth and ccp_alpha", 2),
        ("max_depth, criterion, splitter", 0),
        ("criterion, splitter, max_depth, min_samples_leaf, max_features, random_state", 0),
        ("gini verbose max_depth alpha min_samples_leaf seed", 0),
        ("max_depth, ccp_alpha (criterion, splitter)", 0),
        ("depth, leaves", 0),
    ],
)
def test_names_earn_their_share_and_listing_everything_does_not_win(part, typed, score):
    result = part("words", "limits", typed)
    assert result.score == score, result.message


def test_text_waits_for_a_person_unless_it_is_blank(key, mark):
    written, blank = (mark(key, f"words:\n  why: {text}\n")["words"] for text in ("It fits noise.", ""))
    assert (written.status, written.pending, written.parts[0].answer) == ("pending", 4, "It fits noise.")
    assert (blank.status, blank.pending) == ("missing", 0)


@given(st.text(min_size=1))
def test_random_text_earns_nothing(key, text):
    assert judge_names(key.exercises[2].parts[1], text).share == 0
    assert judge_choice(key.exercises[1].parts[3], text.replace("<", ""), None).share == 0
