"""The control run: no one is graded in a sandbox where the reference loses points."""

import shutil
import zlib
from contextlib import closing

import psutil
import pytest
from msgspec.structs import replace

from grader.assignments import load_key, public
from grader.cli import main
from grader.disk import engine_version
from grader.errors import ControlFailed
from grader.harness import control
from grader.harness.cluster import _Graders
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.key.store import pack
from grader.platforms import gradescope

RIGHT = "def double(x):\n    return 2 * x\n"
# It works where the key is built, but the assignment does not let students import this package.
BROKEN = {"private/solution.py": "def double(x):\n    import yaml\n    return yaml.safe_load(str(2 * x))\n"}


def score(key, submission):
    with closing(Grader(key, Options())) as grader:
        return grader(submission).score


@pytest.mark.parametrize("command", ["check", pytest.param("batch", marks=pytest.mark.needs_confinement)])
def test_a_command_says_what_the_reference_loses_and_grades_no_one(cli, twice, right, tmp_path, command):
    work = right / "ada" if command == "check" else right
    done = cli(command, work, "-a", twice(BROKEN), "-o", tmp_path / "out")
    assert (done.returncode, done.stdout) == (3, "")
    assert "double: 0 of 4" in done.stderr and "needs `yaml`" in done.stderr
    assert not [*tmp_path.rglob("result.json"), *tmp_path.rglob("grades.csv")]


def test_pytest_stops_with_no_verdict(pytester, twice, right):
    run = pytester.runpytest_subprocess(twice(BROKEN), f"--submission={right / 'ada'}")
    assert run.ret == 3
    assert "double: 0 of 4" in run.stdout.str() and "failed" not in run.stdout.str()


def test_a_cluster_worker_runs_its_own(twice, as_submission):
    graders = _Graders(engine_version(), pack(load_key(str(twice(BROKEN)))), Options())
    with pytest.raises(ControlFailed, match="double: 0 of 4"):
        graders.grade(as_submission(RIGHT))
    graders._timer.cancel()
    graders._close_idle()


def test_gradescope_gets_no_score_unless_its_key_has_no_reference(twice, write, tmp_path, monkeypatch):
    monkeypatch.setattr(gradescope, "_confine", lambda root: Options())
    key = load_key(str(twice(BROKEN)))
    root = write(tmp_path / "autograder", {"source/key": pack(key), "submission/solution.py": RIGHT})
    with pytest.raises(ControlFailed):
        gradescope.main(root)
    assert not (root / "results/results.json").exists()
    write(root, {"source/key": pack(replace(key, reference=None))})
    gradescope.main(root)
    assert b'"score": 4' in (root / "results/results.json").read_bytes()


def test_a_public_key_has_no_reference_and_so_no_control_run(twice, as_submission):
    key = load_key(str(twice(BROKEN)))
    assert b"safe_load" in zlib.decompress(pack(key))
    assert b"safe_load" not in zlib.decompress(pack(public(key)))
    assert score(public(key), as_submission(RIGHT)) == 4


def test_verify_reports_it_as_a_finding(twice, capsys):
    assert main(["verify", "-a", str(twice(BROKEN))]) == 1
    assert "the reference gets 0 of 4 in `double`" in capsys.readouterr().out


def test_a_pass_is_remembered_for_the_same_key_and_environment_alone(twice, as_submission, monkeypatch, tmp_path):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    key = load_key(str(twice()))
    with closing(Grader(key, Options(control=False))) as grader:
        passed, failed = grader(as_submission(RIGHT)), grader(as_submission(""))

    def is_run(key=key, sandbox="landlock"):
        graded = []
        control.run_control(key, lambda reference: graded.append(reference) or passed, sandbox)
        return bool(graded)

    with pytest.raises(ControlFailed):
        control.run_control(key, lambda _: failed, "landlock")
    assert (is_run(), is_run()) == (True, False)
    assert is_run(sandbox="none") and is_run(replace(key, version="other")) and is_run(replace(key, secret="other"))
    monkeypatch.setenv("GRADER_RUNNER", "other")
    assert is_run()
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    (tmp_path / "site-packages/numpy-9.0.dist-info").mkdir(parents=True)
    assert (is_run(), is_run()) == (True, False)


@pytest.mark.needs_linux
def test_it_leaves_nothing_of_the_reference_in_the_fork_server(twice, as_submission, monkeypatch, tmp_path):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    others = set(psutil.Process().children())
    with closing(Grader(load_key(str(twice())), Options())) as grader:
        assert grader(as_submission(RIGHT)).score == 4
        (server,) = set(psutil.Process().children()) - others
        memory = b""
        with open(f"/proc/{server.pid}/mem", "rb") as file:
            for region in server.memory_maps(grouped=False):
                if region.perms.startswith("rw"):
                    start, end = (int(bound, 16) for bound in region.addr.split("-"))
                    file.seek(start)
                    memory += file.read(end - start)
    assert len(list((tmp_path / "cache/controls").iterdir())) == 1
    assert b"double(x)" in memory  # the call, which the server does hold
    assert b"the model answer" not in memory


def test_correcting_a_file_that_the_reference_reads_regrades(cli, twice, right, tmp_path):
    code = "from pathlib import Path\nK = int((Path(__file__).parent / 'data/k.txt').read_text())\n"
    files = {"private/solution.py": f"{code}def double(x):\n    return K * x\n"}

    def grades(factor):
        folder = twice(files | {"private/data/k.txt": factor})
        assert "2 graded" in cli("batch", right, "-a", folder, "-o", tmp_path / "out", "--unconfined").stdout
        return (tmp_path / "out/students/ada/result.json").read_text(encoding="utf-8").split('"score": ')[1][0]

    assert (grades("3"), grades("2")) == ("0", "4")


def test_an_output_folder_keeps_its_hidden_cases_on_another_machine(cli, twice, right, write, tmp_path):
    practice = {case.inputs["x"] for case in public(load_key(str(twice()))).exercises[0].cases}
    write(right, {"bob/solution.py": f"def double(x):\n    return 2 * x if x in {practice} else 0\n"})

    def hidden_case(machine, output):
        env = {"GRADER_SECRET": machine, "GRADER_CACHE": str(tmp_path / machine)}
        shutil.rmtree(tmp_path / output / ".batch/students", ignore_errors=True)
        words = ["batch", right, "-a", twice(), "-o", tmp_path / output, "--reveal", "--unconfined"]
        assert "2 graded" in cli(*words, env=env).stdout
        return (tmp_path / output / "students/bob/result.json").read_bytes()

    assert hidden_case("mine", "out") == hidden_case("theirs", "out") != hidden_case("theirs", "fresh")
    secret = (tmp_path / "out/.batch/secret").read_bytes()
    holders = [path for path in (tmp_path / "out").rglob("*") if path.is_file() and secret in path.read_bytes()]
    assert {path.relative_to(tmp_path / "out").parts[0] for path in holders} == {".batch"}
