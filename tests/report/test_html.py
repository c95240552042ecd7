import json
import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.report import markup
from grader.report.html import render_report, render_tasks, write_report
from grader.results.model import Adjustment, Example, Excerpt, Note, PartResult
from grader.sandbox.wire import Place


def text_of(html):
    return unescape(re.sub(r"<[^>]*>", "", html.split("</style>")[-1]))


def test_a_wrong_answer_shows_its_hint_case_source_and_task(key, result, wrong):
    html = render_report(key, result(mean=wrong))
    for expected in (
        "Score 6 / 10",
        "Fix first: The mean",
        "A sample loses one degree of freedom.",
        "mean([1, 2, 3])",
        "hw.ipynb, cell 3, line 8",
        "Confinement: landlock+seccomp",
    ):
        assert expected in text_of(html)
    assert text_of(re.search(r'<mark data-line="8">.*?</mark>', html, re.S)[0]) == "    return 41\n"
    assert "<mfrac>" in html


def test_the_cause_of_other_failures_is_the_one_to_fix_first(key, result, wrong):
    blocked = {**wrong, "fix_first": ["mean"]}
    html = render_report(key, result(why={"status": "failed", "score": 0}, mean=wrong, variance=blocked))
    assert "Fix first: The mean" in text_of(html)
    assert '<a href="#exercise-mean">' in html.split('id="exercise-variance"')[1]


def test_a_carried_fault_links_to_where_it_was_charged(key, result, wrong):
    html = render_report(key, result(mean=wrong, variance={"carried": ["mean"]}))
    assert '<a href="#exercise-mean">' in html.split('id="exercise-variance"')[1]


def test_a_practice_score_is_labelled(key, result):
    assert "Practice score 10" in text_of(render_report(key, result(cases="practice")))
    assert "Practice" not in text_of(render_report(key, result()))


def test_pending_points_are_not_something_to_fix(key, result):
    part = PartResult(name="why", status="pending", score=0, max_score=2, answer="It memorises.")
    text = text_of(render_report(key, result(why={"status": "pending", "score": 0, "pending": 2, "parts": [part]})))
    assert "2 more points are pending" in text
    assert "It memorises." in text
    assert "Nothing to fix" in text


def test_a_marker_is_heard(key, result):
    part = PartResult(name="why", status="partial", score=1, max_score=2, comment="Name the noise.")
    marked = result(
        why={"status": "partial", "score": 1, "parts": [part]},
        mean={"comment": "Regraded."},
        adjustments=[Adjustment(-1.5, "A day late.")],
    )
    for expected in ("Name the noise.", "Regraded.", "-1.5. A day late.", "Score 7.5"):
        assert expected in text_of(render_report(key, marked))


def test_our_own_failure_is_loud_and_shows_no_score(key, result):
    text = text_of(render_report(key, result(mean={"status": "grader_error", "score": None})))
    assert "The grader failed" in text
    assert "No score" in text
    assert "Nothing to fix" not in text


@pytest.mark.parametrize(("value", "drawn"), [(41, "6 2 42"), ("text", "6 2 nothing"), (None, "6 2 nothing")])
def test_a_figure_is_drawn_with_the_students_value_or_without_it(key, result, wrong, value, drawn):
    example = Example(0, "mean([1, 2, 3])", ["2"], "?", value=value)
    assert f">{drawn}</text>" in render_report(key, result(mean={**wrong, "example": example}))


@pytest.mark.parametrize("filler", ["&", "1 ", "😀", "`a"])
def test_a_flood_in_every_field_leaves_the_page_under_a_megabyte(key, result, wrong, filler):
    flood = filler * 10_000
    source = Excerpt(Place(flood, 1), [flood[:900]] * 90)
    part = PartResult(name="why", status="failed", score=0, max_score=2, answer=flood, message=flood)
    flooded = {
        **wrong,
        "message": flood,
        "printed": flood,
        "source": source,
        "trace": [Excerpt(Place("a.py", 1), [flood])] * 100,
        "parts": [part],
        "example": Example(0, flood, [flood] * 9, flood, value=flood, printed=flood),
    }
    html = render_report(key, result(mean=flooded, variance=flooded, notes=[Note(flood)] * 200, printed=flood))
    assert len(html.encode()) < 1_000_000
    assert "more characters" in html
    assert "A sample loses one degree of freedom." in html


def test_report_and_result_are_written_to_a_new_folder(key, result, tmp_path):
    folder = tmp_path / "a" / "b"
    write_report(key, result(student="Zoë"), folder)
    assert sorted(path.name for path in folder.iterdir()) == ["report.html", "result.json"]
    assert json.loads((folder / "result.json").read_bytes())["score"] == 10
    assert "Zoë" in (folder / "report.html").read_text(encoding="utf-8")


def test_the_tasks_page_says_where_each_answer_goes(key):
    text = " ".join(text_of(render_tasks(key)).split())
    for expected in ("All about spread.", "under why in answers.yaml", "mean(x) in solution.py"):
        assert expected in text


@given(st.lists(st.sampled_from([*"<>&\"'#\\\n 1.a²", '"""', "def", "</i>", "&lt;"])).map("".join))
def test_highlighting_changes_no_character_and_closes_its_tags_on_each_line(source):
    html = str(markup.python(source))
    assert unescape(re.sub(r'<i class="[kncs]">|</i>', "", html)) == source
    assert "<" not in re.sub(r'<i class="[kncs]">[^<\n]*</i>', "", html)


def test_backticks_mark_code_and_a_stray_one_stays():
    assert markup.message("`<b>` and ` <i>") == "<code>&lt;b&gt;</code> and ` &lt;i&gt;"


def test_one_students_right_answer_is_not_shown_to_the_next(key, result):
    for answer, other in (("noise", "chance"), ("chance", "noise")):
        part = PartResult(name="why", status="passed", score=2, max_score=2, answer=answer)
        text = text_of(render_report(key, result(why={"parts": [part]})))
        assert answer in text
        assert other not in text
