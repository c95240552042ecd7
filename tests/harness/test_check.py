"""`grader check` and `pytest`, as their users run them."""

import json
import signal
import subprocess
import sys

import pytest

WRITTEN = "{id: one, title: One, kind: written, prompt: Why, parts: {why: {type: text, points: 1, rubric: Any}}}"


@pytest.fixture(scope="module")
def samples(root):
    return root / "exercises/decision-trees/samples"


def result_in(folder):
    return json.loads((folder / "result.json").read_bytes())


def test_pending_points_are_not_lost(cli, twice, right, write, tmp_path):
    work = write(right / "ada", {"answers.yaml": "one: Because"})
    done = cli("check", work, "-a", twice({"one.yaml": WRITTEN}), cwd=tmp_path)
    result = result_in(tmp_path / "feedback")
    assert (done.returncode, done.stderr) == (0, "")
    assert (result["score"], result["pending"], result["max_score"], result["cases"]) == (4, 1, 5, "all")
    assert "report.html" in done.stdout


def test_an_empty_folder_scores_nothing(cli, twice, write, tmp_path):
    assert cli("check", "-a", twice({"one.yaml": WRITTEN}), cwd=write(tmp_path / "empty", {})).returncode == 1
    result = result_in(tmp_path / "empty/feedback")
    assert (result["score"], result["pending"]) == (0, 0)
    assert {exercise["status"] for exercise in result["exercises"]} == {"missing"}


def test_only_chosen_exercises_count_and_a_fault_is_still_carried(cli, samples, tmp_path):
    done = cli(
        "check",
        samples / "natural-log",
        "-a",
        "decision-trees",
        "-k",
        "information or natural",
        "-o",
        tmp_path,
    )
    result = result_in(tmp_path)
    assert (done.returncode, result["score"], result["max_score"]) == (0, 10, 10)
    assert [(each["id"], each["carried"]) for each in result["exercises"]] == [("information-gain", ["entropy"])]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere", "-a", "decision-trees"], "nowhere"),
        (["-a", "decision-tree"], "decision-trees"),
        (["-a", "broken"], "assignment.yaml:2"),
        ([], "-a"),
        (["-a", "decision-trees", "-k", "nothing"], "best-split"),
        (["-a", "decision-trees", "-k", "a and"], "-k"),
        (["-a", "decision-trees", "-o", "broken/assignment.yaml"], "cannot write"),
    ],
)
def test_bad_usage_gets_one_message(cli, write, tmp_path, words, cause):
    write(tmp_path, {"broken/assignment.yaml": "id: broken\ntitle: a: b\n", "broken/one.yaml": WRITTEN})
    done = cli("check", *words, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_a_folder_named_like_a_bundled_assignment_is_not_taken_for_it(cli, write, tmp_path):
    mark = tmp_path / "was-run"
    spec = "id: mine\ntitle: Mine\nreference: solution.py\n"
    files = {"assignment.yaml": spec, "one.yaml": WRITTEN, "solution.py": f"open({str(mark)!r}, 'wb').close()"}
    write(tmp_path / "decision-trees", files)
    refused = cli("check", "-a", "decision-trees", cwd=tmp_path)
    assert (refused.returncode, mark.exists()) == (2, False)
    assert "./decision-trees" in refused.stderr
    cli("check", "-a", "./decision-trees", cwd=tmp_path)
    assert result_in(tmp_path / "feedback")["assignment"] == "mine"


def test_pytests_variables_change_nothing(cli, twice, right, tmp_path):
    env = {"PYTEST_ADDOPTS": "-k nothing --bad", "PYTEST_PLUGINS": "missing"}
    assert cli("check", right / "ada", "-a", twice(), "-o", tmp_path, env=env).returncode == 0


@pytest.mark.needs_posix
def test_watch_checks_again_on_a_save(twice, right, write):
    work = write(right / "ada", {"solution.py": "def double(x): return 0"})
    command = [sys.executable, "-m", "grader", "check", "-a", twice(), "--watch"]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, encoding="utf-8") as watcher:
        scores = (line for line in watcher.stdout if line.startswith("Score"))
        first = next(scores)
        (right / "bob/solution.py").replace(work / "solution.py")
        second = next(scores)
        watcher.send_signal(signal.SIGINT)
    assert (first, second, watcher.returncode) == ("Score: 0/4\n", "Score: 4/4\n", 130)


def test_pytest_names_a_missing_submission(pytester, root):
    run = pytester.runpytest_subprocess(root / "exercises/decision-trees", "--submission=nowhere")
    assert run.ret == 2
    assert "no submission at nowhere" in run.stdout.str() + run.stderr.str()


def test_the_plugin_is_inert_in_another_project(pytester):
    pytester.makeconftest("def pytest_addoption(parser): parser.addoption('--submission')")
    pytester.makepyfile(
        """
        import sys
        def test_theirs(request):
            assert request.config.getoption("submission") == "theirs"
            ours = [name for name in sys.modules if name.startswith("grader.")]
            assert ours == ["grader.harness", "grader.harness.plugin"]
        """
    )
    pytester.runpytest_subprocess("--submission=theirs").assert_outcomes(passed=1)
