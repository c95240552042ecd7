"""What each platform is told about a result."""

import base64
import json
import math
from functools import reduce
from operator import add

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.errors import GraderError
from grader.harness.options import Options
from grader.platforms import actions, classroom50, feedback, github, gradescope, grading
from grader.results.model import Example, Excerpt, PartResult
from grader.sandbox.wire import Place

HOSTILE = "\n::add-mask::x\r::error::y\n ##[error]z\n```\n````\n"
HOSTILE += "<script>alert(1)</script>\n![](//a.b/c) @everyone %0A"

hundredths = st.tuples(st.integers(0, 2500), st.integers(0, 2500)).map(sorted)
marks = st.lists(hundredths.map(lambda p: {"score": p[0] / 100, "max_score": p[1] / 100}), min_size=1, max_size=15)


def saying(text):
    """The fields of a failed exercise, with `text` wherever a student's words can stand."""
    excerpt = Excerpt(Place("solution.py", 3), [text], 3)
    return {
        "score": 0,
        "max_score": 5,
        "message": text,
        "printed": text,
        "trace": [excerpt],
        "example": Example(0, "f(1)", ["2"], text),
        "parts": [PartResult(name="why", status="failed", score=0, max_score=1, answer=text, message=text)],
    }


@given(marks)
def test_the_reporters_sum_is_the_score_to_the_last_digit(key, result_of, exercises):
    result = result_of(*exercises)
    scores = [test["score"] for test in github.reporter_payload(key, result)["tests"]]
    assert reduce(add, scores, 0) == result.score
    assert scores == pytest.approx([exercise["score"] for exercise in exercises])


@given(marks)
def test_classroom50_gets_whole_numbers_with_the_total_rounded_once(key, result_of, exercises):
    result = result_of(*exercises)
    payload = classroom50.scores(key, result)
    tests = payload["tests"]
    assert payload["score"] == sum(test["score"] for test in tests) == math.floor(result.score + 0.5)
    assert payload["max-score"] == sum(test["max-score"] for test in tests) == math.floor(result.max_score + 0.5)
    assert all(type(test["score"]) is int and 0 <= test["score"] <= test["max-score"] for test in tests)


def test_pending_points_are_said_to_be_pending_and_fail_nothing(key, result_of):
    result = result_of({"score": 0, "max_score": 4, "pending": 4}, {"score": 5, "max_score": 5})
    reporter, scope = github.reporter_payload(key, result), gradescope.payload(key, result)
    (waiting, _) = classroom50.scores(key, result)["tests"]
    assert (reporter["status"], scope["tests"][0]["status"], waiting["passed"]) == ("pass", "passed", True)
    texts = [reporter["tests"][0]["name"], scope["output"], scope["tests"][0]["name"], waiting["test-name"]]
    assert all("4 not marked yet" in text for text in [*texts, feedback.markdown(key, result, "")])


def test_a_grader_error_gives_a_platform_no_score(key, tmp_path, monkeypatch):
    monkeypatch.setattr("grader.harness.single.grade_path", divmod)  # a job that raises
    with pytest.raises(GraderError, match="no score"):
        grading.grade_folder(key, tmp_path, Options(), tmp_path / "feedback")


def test_a_students_words_are_no_workflow_command(key, result_of, tmp_path, capsys, workflow_commands):
    actions.log(key, result_of(saying(HOSTILE)), tmp_path)
    log = capsys.readouterr().out
    ((name, _, message),) = workflow_commands(log)
    assert name == "error"
    assert "%0A" in message


def test_a_students_words_stay_text_in_markdown(key, result_of):
    page = MarkdownIt("commonmark").render(feedback.markdown(key, result_of(saying(HOSTILE)), "The end."))
    before, block = page.split("<pre>")
    block, after = block.split("</pre>")
    assert "&lt;script&gt;" in block
    assert "everyone" not in before + after
    assert after.strip() == "<p>The end.</p>"


def test_payloads_stay_within_the_limits_of_a_flooded_run(key, result_of, tmp_path, capsys, workflow_commands):
    result = result_of(*[saying("🐍`" * 20_000)] * 60)
    assert len(feedback.markdown(key, result, github.CLOSING).encode()) < 125_000
    assert len(base64.b64encode(json.dumps(github.reporter_payload(key, result)).encode())) < 128 * 1024
    assert all(len(test["output"]) <= 6_000 for test in gradescope.payload(key, result)["tests"])
    actions.log(key, result, tmp_path)
    commands = workflow_commands(capsys.readouterr().out)
    assert len(commands) == 10
    assert all(len(message) <= 4096 for _, _, message in commands)


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        (Place("solution.py", 7), {"file": "week 1, a:b/solution.py", "line": "9"}),
        (Place("work.ipynb", 7, cell=2), {"file": "work.ipynb"}),
    ],
)
def test_an_annotation_names_the_file_as_the_repository_has_it(
    key, result_of, write, tmp_path, capsys, workflow_commands, place, expected
):
    write(tmp_path, {"week 1, a:b/solution.py": "", "work.ipynb": "{}"})
    actions.log(key, result_of({"score": 0, "max_score": 5, "source": Excerpt(place, ["", "", ""], 9)}), tmp_path)
    ((_, properties, _),) = workflow_commands(capsys.readouterr().out)
    assert properties == {**expected, "title": key.exercises[0].title}
