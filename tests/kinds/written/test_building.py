import re

import pytest

from grader.errors import SpecError
from grader.kinds.written.starter import example_answer, model_answers

FIRST = "first: {type: number, points: 1, value: 4}"
FORMULA = "type: formula, symbols: {x: {}}"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("type: number, value: 'entropy([1, 1])', expect: 0.9", "`expect` is 0.9, but `value` gives 1"),
        ("type: number, value: 'entropi([1])'", "NameError"),
        ("type: number, value: '[1, 2]'", "not a finite number"),
        ("type: number, value: 1, places: 2, tolerance: 0.1", "cannot go with `places`"),
        ("type: number, value: 2, follows: first / 3", "on the right answers `follows` gives 1.33"),
        ("type: number, value: 2, follows: 'entropy([first])'", "earlier numbers and choices: first"),
        ("type: number, value: 2, follows: '2 if first else later'", "uses `later`"),
        ("type: number, value: 2, follows: '1 + 1'", "uses no earlier part"),
        ("type: number, value: 2, follows: 'first +'", "SyntaxError"),
        ("type: choice, options: [a, b]", "either `answer` or `value`"),
        ("type: choice, options: [a, b], answer: c", "the options are a, b"),
        ("type: choice, options: [a, b], answer: a, synonyms: {b: [A]}", "listed twice"),
        ("type: choice, options: [a, b], value: \"'a'\", expect: b", "`expect` is b"),
        ("type: names, names: [a, b], count: 3", "from 1 to 2"),
        ("type: names, names: [a], synonyms: {b: [c]}", "not among the names"),
        (f"{FORMULA}, answer: x + z", "Is each symbol declared?"),
        (f"{FORMULA}, answer: ln(-x)", "no value at some probe points"),
        (f"{FORMULA}, answer: x, wrong: {{typo: -x}}", "no mistake `typo`"),
        (f"{FORMULA}, answer: x, wrong: {{unweighted: 2x/2}}", "equals the right one"),
        ("type: formula, answer: a, symbols: {a: {equals: b}, b: {}}", "only the symbols above it"),
        ("type: formula, answer: a, symbols: {a: {total: 1}}", "an indexed symbol"),
        ("type: formula, answer: a, symbols: {a: {}, b: {spellings: [a]}}", "spells both"),
    ],
)
def test_a_broken_part_is_reported_with_its_line_and_cause(with_parts, fields, cause):
    with pytest.raises(SpecError, match=r"00\.yaml:7: .*" + re.escape(cause)):
        with_parts(FIRST, f"second: {{points: 1, {fields}}}")


def test_all_broken_parts_are_reported_at_once(with_parts):
    with pytest.raises(SpecError) as caught:
        with_parts("a: {type: number, points: 1, value: 1/0}", "b: {type: names, points: 1, names: []}")
    assert len(caught.value.problems) == 2


def test_the_hint_of_form_gives_nothing_away(key):
    hints = [example_answer(part) for exercise in key.exercises for part in exercise.parts]
    assert hints[0] == "a number in bits, to 3 decimal places"
    assert "one of: lower, equal, higher" in hints
    assert not re.search(r"0\.\d|max_|log", " ".join(hints))


def test_the_manuals_examples_build_and_its_answers_earn_their_points(root, build, mark):
    manual = (root / "docs" / "written-parts.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    key = build(*(block for block in blocks if block.startswith("id:")))
    assert len({type(part) for exercise in key.exercises for part in exercise.parts}) == 5
    (answers,) = (block for block in blocks if not block.startswith("id:"))
    for text in (answers, model_answers(key.exercises)):
        results = mark(key, text).values()
        assert all(each.score + each.pending == each.max_score for each in results)
        assert sum(each.pending for each in results) == 2
