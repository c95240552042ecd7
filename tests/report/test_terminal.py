import re

from hypothesis import given
from hypothesis import strategies as st

from grader.report.terminal import printable, render_terminal
from grader.results.model import Note


def test_the_terminal_gives_the_report_in_brief(key, result, wrong):
    text = render_terminal(key, result(mean=wrong, cases="practice"), colour=False)
    assert re.search(r"✗ mean +0/4 +Not right yet", text)
    for expected in (
        "Hint: A sample loses",
        "So: (s)/(n - 1)",
        "mean([1, 2, 3])",
        "Practice score: 6/10",
        "Fix first: The mean",
    ):
        assert expected in text


def test_colour_adds_nothing_but_colour(key, result, wrong):
    plain, coloured = (render_terminal(key, result(mean=wrong), colour) for colour in (False, True))
    assert coloured != plain
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == plain


def test_our_own_failure_shows_no_score(key, result):
    text = render_terminal(key, result(mean={"status": "grader_error", "score": None}), colour=False)
    assert "No score: the grader failed" in text


def test_a_students_text_cannot_command_the_terminal_or_flood_it(key, result, wrong):
    trick = "::error::\x1b[2J\r::stop-commands::x ##[error] \x9b\u202e" * 5_000
    hostile = result(student=trick, mean={**wrong, "message": trick}, notes=[Note(trick)] * 50)
    text = render_terminal(key, hostile, colour=False)
    assert text.replace("\n", "").isprintable()
    assert not re.search(r"(?m)^\s*::|##\[", text)
    assert len(text) < 10_000


@given(st.lists(st.sampled_from([*":#[ \t\n\r\x1b\x85\xa0\u2028a", "::", "##["])).map("".join))
def test_no_line_of_printable_text_is_a_workflow_command(text):
    assert not any(line.strip().startswith("::") or "##[" in line for line in printable(text).splitlines())


def test_ordinary_text_is_left_alone():
    assert printable("Zoë 李: x[::2]\n\tok") == "Zoë 李: x[::2]\n\tok"
