"""Dates as platforms write them and people type them."""

import pytest

from grader.classroom.dates import BadTime, read_time


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-15 14:03",
        "2027-02-15T14:03:59.999",
        "2027/2/15 2:03 pm",
        "Monday, 15 February 2027, 2:03\u202fPM",
        "Monday, February 15, 2027, 2:03 p.m.",
        "Feb 15, 2027 203 PM",
        "15 February, 2027 1403",
        "Feb 15th 2027 at 14:03",
        "2/15/2027 14:03",
        "15.02.2027 14:03:00",
    ],
)
def test_one_minute_has_many_spellings(text):
    assert read_time(text).isoformat() == "2027-02-15T14:03:00"


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2027-02-15", "23:59:00"),
        ("2027-02-15 12:05 AM", "00:05:00"),
        ("2027-02-15 12 pm", "12:00:00"),
        ("2027-02-15T14-03-59Z", "14:03:00+00:00"),
        ("2027-02-15 14:03-05:00", "14:03:00-05:00"),
        ("2027-02-15 14:03:59.120000000 +05:30", "14:03:00+05:30"),
    ],
)
def test_noon_midnight_and_offsets_are_kept(text, time):
    assert read_time(text).isoformat() == f"2027-02-15T{time}"


@pytest.mark.parametrize(
    "text",
    [
        "03/02/2027",
        "15/02/27",
        "Feb 15",
        "Montag, 1. Februar 2027, 14:03",
        "2027-02-30",
        "2027-02-15 14:03 CST",
        "46433",
    ],
)
def test_what_is_not_certain_is_not_guessed(text):
    with pytest.raises(BadTime, match=text):
        read_time(text)
