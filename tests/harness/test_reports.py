"""Every output follows from pytest's reports, in the commands and in a user's own run."""

import csv
import json
import xml.etree.ElementTree as ET

import pytest
from msgspec.structs import replace

from grader.cli import main

WHY = "{id: why, title: Why, kind: written, prompt: Why, parts: {why: {type: text, points: 1, rubric: Any}}}"
WRONG = {"solution.py": "print('loading')\ndef double(x):\n    return 3 * x\n", "answers.yaml": "why: Because"}


class Meddler:
    def __init__(self, change):
        self.change = change

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self):
        report = yield
        report.result = report.result and self.change(report.result)
        return report


def to_one_point(result):
    return replace(result, score=1, status="partial", message="Changed by a hook.")


@pytest.fixture
def meddle(monkeypatch):
    """Add a plugin, which changes the result on each report, to the commands' pytest run."""
    run = pytest.main
    return lambda change: monkeypatch.setattr(
        pytest, "main", lambda words, plugins: run(words, [*plugins, Meddler(change)])
    )


def result_in(folder):
    return json.loads((folder / "result.json").read_bytes())


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run(*words):
    return main(list(map(str, words)))


def test_an_altered_report_alters_all_that_check_writes(twice, right, meddle, tmp_path, capsys):
    meddle(to_one_point)
    assert run("check", right / "ada", "-a", twice(), "-o", tmp_path) == 1
    assert "Score: 1/4" in capsys.readouterr().out
    assert result_in(tmp_path)["score"] == 1
    assert b"Changed by a hook." in (tmp_path / "report.html").read_bytes()


def test_an_altered_report_alters_the_class_files(twice, right, meddle, tmp_path):
    meddle(to_one_point)
    assert run("batch", right, "-a", twice(), "-o", tmp_path / "out", "--unconfined", "-j", 1) == 0
    rows = csv.DictReader((tmp_path / "out/grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["double"] for row in rows] == ["1", "1"]
    assert result_in(tmp_path / "out/students/bob")["score"] == 1


def test_a_dropped_report_gives_no_score_and_is_graded_again(twice, right, meddle, monkeypatch, tmp_path):
    (right / "bob").rename(tmp_path / "bob")
    words = ["batch", right, "-a", twice(), "-o", tmp_path / "out", "--unconfined"]
    meddle(lambda result: None)
    assert run(*words) == 3
    assert result_in(tmp_path / "out/students/ada")["score"] is None
    monkeypatch.undo()
    assert run(*words) == 0
    assert result_in(tmp_path / "out/students/ada")["score"] == 4


def test_a_users_plugin_alters_the_feedback(twice, right, pytester):
    words = [twice(), f"--submission={right / 'ada'}", "--feedback=out"]
    pytester.runpytest_inprocess(*words, plugins=[Meddler(to_one_point)]).stdout.fnmatch_lines(["Score: 1/4"])
    assert result_in(pytester.path / "out")["score"] == 1


@pytest.mark.parametrize(
    ("shared", "own"), [([], ["--feedback=theirs", "-n2"]), (["-k", "double"], ["--feedback", "theirs"])]
)
def test_feedback_is_what_check_writes(twice, write, pytester, tmp_path, shared, own):
    assignment, work = twice({"why.yaml": WHY}), write(tmp_path / "ada", WRONG)
    run("check", work, "-a", assignment, "-o", "ours", *shared)
    pytester.runpytest_subprocess(*own, assignment, f"--submission={work}", *shared)
    assert files_in(pytester.path / "theirs") == files_in(pytester.path / "ours") != {}


def test_a_lost_point_fails_and_one_that_waits_for_a_person_is_skipped(twice, write, pytester, tmp_path):
    words = [twice({"why.yaml": WHY}), f"--submission={write(tmp_path / 'ada', WRONG)}"]
    pytester.runpytest_inprocess(*words, "--junitxml=out.xml").assert_outcomes(failed=1, skipped=1)
    double, why = ET.parse("out.xml").iter("testcase")
    assert (double.get("name"), why.get("name")) == ("double", "why")
    assert double.find("failure").text.startswith("0/4")


def test_a_run_that_stops_early_publishes_no_score(twice, write, pytester, tmp_path):
    words = [twice({"why.yaml": WHY}), f"--submission={write(tmp_path / 'ada', WRONG)}"]
    done = pytester.runpytest_inprocess(*words, "-x", "--feedback=out")
    assert (done.ret, files_in(pytester.path / "out")) == (1, {})
    done.stdout.no_fnmatch_line("Score*")
