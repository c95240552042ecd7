"""A mistake's `change`, as an edit of source text."""

import pytest

from grader.key.changes import BadChange, edit_for, edited
from grader.spec.model import Change

SOURCE = '''\
RATE = 0.5  # é: half


def total(xs):
    """Is sum(xs) * RATE."""
    if len(xs) <= 0 or xs[0] < 0:  # not sum(xs)
        return 0
    return sum(xs) * RATE


class Cart:
    def total(self):
        return f"{sum(self.xs):.2f}"
'''


def edit(place, old, new):
    return edit_for(SOURCE, Change(place=place, old=old, new=new))


@pytest.mark.parametrize(
    ("place", "old", "new", "line"),
    [
        ("total", "sum( xs )*RATE", "max(xs)", "    return max(xs)"),
        ("total", "<", ">", "    if len(xs) <= 0 or xs[0] > 0:  # not sum(xs)"),
        ("total", "* RATE", "", "    return sum(xs) "),
        ("Cart.total", ".2f", ".1f", '        return f"{sum(self.xs):.1f}"'),
        ("shop.py", "0.5", "2", "RATE = 2  # é: half"),
        ("total", "return sum", "if xs[0]:\n    return 1\nreturn sum", "        return 1"),
        ("total", "return sum", "xs = xs[1:]\n    return sum", "    xs = xs[1:]"),
    ],
)
def test_text_is_found_as_whole_words_outside_comments_and_whatever_its_spacing(place, old, new, line):
    assert line in edited(SOURCE, [edit(place, old, new)]).split("\n")


def test_a_change_to_another_files_function_is_passed_over():
    assert edit("main", "0", "1") is None


@pytest.mark.parametrize(
    ("old", "new", "field", "message"),
    [
        ("min(xs)", "1", "from", "does not occur in `total`"),
        ("return", "yield", "from", r"occurs 2 times in `total` \(lines 7, 8\)"),
        ("sum(xs)", "sum(xs", "to", "no longer Python"),
        ("sum(xs)", "sum(xs)", "to", "has already"),
    ],
)
def test_a_change_that_does_not_fit_says_why(old, new, field, message):
    with pytest.raises(BadChange, match=message) as raised:
        edit("total", old, new)
    assert raised.value.field == field


def test_edits_combine_unless_they_alter_the_same_words():
    largest = edit("total", "sum(xs) * RATE", "max(xs) * RATE")
    divided = edit("total", "sum(xs) * RATE", "sum(xs) / RATE")
    assert "    return max(xs) / RATE\n" in edited(SOURCE, [largest, divided])
    assert edited(SOURCE, [largest, edit("total", "sum", "min")]) is None
