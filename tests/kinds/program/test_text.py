"""What the comparison of two texts forgives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.kinds.program.text import Leniency, first_difference

STRICT = Leniency()


@pytest.mark.parametrize(
    ("got", "wanted", "leniency", "is_same"),
    [
        ("a  \nb\t\n\n\n", "a\nb", STRICT, True),
        ("a\r\nb\r\n", "a\nb\n", STRICT, True),
        (" a", "a", STRICT, False),
        ("a\n\nb", "a\nb", STRICT, False),
        ("a", "a\nb", STRICT, False),
        ("1.0", "1", STRICT, False),
        ("STRASSE", "Straße", Leniency(case=True), True),
        ("x:1\n\ny", "x : 1 y", Leniency(spacing=True), True),
        ("12", "1 2", Leniency(spacing=True), False),
        ("$0.13!", "$0.12!", Leniency(tolerance=0.01), True),
        ("0.14", "0.12", Leniency(tolerance=0.01), False),
        ("-0.5", "0.5", Leniency(tolerance=0.01), False),
        ("-0.0 .5 1e3", "0 0.5 1000", Leniency(tolerance=0), True),
        ("1001", "1000", Leniency(relative_tolerance=0.01), True),
        ("1e999", "1", Leniency(relative_tolerance=0.01), False),
        ("It is 75% full", "75%", Leniency(pattern=r"\d+%"), True),
        ("175%", "75%", Leniency(pattern=r"\d+%"), False),
        ("74% 75% 76%", "75%", Leniency(pattern=r"\d+%"), False),
        ("Sum = 3", "total: 3", Leniency(pattern=r"[=:] (\d+)"), True),
    ],
)
def test_only_what_is_asked_for_is_forgiven(got, wanted, leniency, is_same):
    assert (first_difference(got, wanted, leniency) is None) == is_same


@given(st.text("a1.- \n\t", max_size=8), st.text("a1.- \n\t", max_size=8))
def test_by_default_texts_agree_just_if_their_stripped_lines_do(got, wanted):
    def stripped(text):
        return [line.rstrip() for line in text.rstrip().split("\n")]

    assert (first_difference(got, wanted, STRICT) is None) == (stripped(got) == stripped(wanted))
