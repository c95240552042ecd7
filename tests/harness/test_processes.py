"""One submission, one score: under load, with another runner, on a cluster, and when processes are killed."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from grader.assignments import load_key
from grader.harness.grading import Grader, Options

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs the fork server")
BATCH = ["batch", "-a", "decision-trees", "--unconfined"]


@pytest.fixture(scope="module")
def samples(root):
    return root / "exercises/decision-trees/samples"


@pytest.fixture(scope="module")
def honest(samples):
    return (samples / "perfect/solution.py").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def usual_grades(cli, samples, tmp_path_factory):
    output = tmp_path_factory.mktemp("usual")
    assert cli(*BATCH, samples, "-o", output).returncode == 0
    return (output / "grades.csv").read_bytes()


def until(condition):
    for _ in range(3000):
        with suppress(psutil.Error):
            if found := condition():
                return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def sandboxes(pid):
    """The sandbox's processes under `pid`, servers before their children."""
    return [each for each in psutil.Process(pid).children(recursive=True) if "boot.py" in " ".join(each.cmdline())]


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_the_plain_runner_gives_the_same_grades(cli, samples, tmp_path, usual_grades):
    cli(*BATCH, samples, "-o", tmp_path, env={"GRADER_RUNNER": "subprocess"})
    assert (tmp_path / "grades.csv").read_bytes() == usual_grades
    assert json.loads((tmp_path / "students/perfect/result.json").read_bytes())["confinement"] == "none"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True: pass", "ran out of time"),
        ("__import__('time').sleep(1000)", "waiting"),
        ("[b'x' * 10**7 for _ in range(300)]; __import__('time').sleep(9)", "out of memory"),
        ("__import__('os')._exit(0)", "ended the program"),
        ("__import__('ctypes').memset(0, 0, 1); __import__('os').abort()", "crashed"),
    ],
)
def test_the_plain_runner_survives(monkeypatch, as_submission, honest, code, words):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    key = load_key("decision-trees")
    with closing(Grader(key, Options())) as grader:
        result = grader(as_submission(f"{honest}\ndef entropy_bits(y):\n    {code}"))
    assert result.score == 58
    assert words in next(each.message for each in result.exercises if each.id == "log-vs-log2")


def test_busy_cores_change_no_grade(cli, samples, honest, write, tmp_path, usual_grades):
    slow = "import time\nstart = time.process_time()\nwhile time.process_time() - start < 0.6: pass\nREADY = 1\n"
    work = write(tmp_path / "slow", {"solution.py": f"{slow}print('ran')\n{honest}"})
    spin = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(3 * os.cpu_count())]
    try:
        cli(*BATCH, samples, "-o", tmp_path / "busy")
        cli("check", work, "-a", "decision-trees", "-o", tmp_path)
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    assert (tmp_path / "busy/grades.csv").read_bytes() == usual_grades
    assert not any("time" in note["message"] for note in json.loads((tmp_path / "result.json").read_bytes())["notes"])


@linux
@pytest.mark.parametrize("runner", ["fork", "subprocess"])
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, 9], ids=["Ctrl-C", "term", "kill"])
def test_a_stopped_grader_leaves_no_process(write, tmp_path, runner, blow):
    work = write(tmp_path / "class", {f"{name}.py": "def entropy(y):\n  return 9**9**9" for name in "ab"})
    command = [sys.executable, "-m", "grader", *BATCH, work, "-o", tmp_path / "out", "-j", "2"]
    temporary = write(tmp_path / "tmp", {})
    env = os.environ | {"GRADER_RUNNER": runner, "TMPDIR": str(temporary)}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, start_new_session=True) as grader:
        until(lambda: len(sandboxes(grader.pid)) == (4 if runner == "fork" else 2))
        family = psutil.Process(grader.pid).children(recursive=True)
        (os.killpg if blow == signal.SIGINT else os.kill)(grader.pid, blow)
        assert b"Traceback" not in grader.stderr.read()
    until(lambda: all(map(is_gone, family)))
    assert runner != "fork" or not os.listdir(temporary)


@linux
@pytest.mark.parametrize("victim", ["server", "child", "worker"])
def test_a_killed_process_is_a_clean_retry(honest, write, tmp_path, victim):
    work = write(tmp_path / "work", {"solution.py": f"import time\ntime.sleep(0.7)\n{honest}"})
    write(work, {"z.py": "x = 1"})
    command = [sys.executable, "-m", "grader", *BATCH, work, "-o", tmp_path / "out", "-j", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grader:
        server, child = until(lambda: found if len(found := sandboxes(grader.pid)) == 2 else None)
        {"server": server, "child": child, "worker": server.parent()}[victim].kill()
    result = json.loads((tmp_path / "out/students/solution/result.json").read_bytes())
    assert result["score"] == 65
    assert not any("Skipped" in note["message"] for note in result["notes"])


FATAL_JOB = """
import os
from functools import partial
from grader.harness.grading import Options
from grader.harness.jobs import Done
from grader.harness.run import grade_all
from grader.assignments import load_key
from grader.submission.model import Submission

def job(student, key, grade):
    return os._exit(1) if student == "s0" else Done(grade(Submission(student=student, main=None, modules={})))

if __name__ == "__main__":
    jobs = {f"s{number}": partial(job, f"s{number}") for number in range(40)}
    results = []
    grade_all(load_key("twice"), jobs, Options(), results.append, workers=2)
    print(len(results), [result.student for result in results if result.score is None])
"""


def test_a_job_that_kills_its_worker_harms_none_that_waits_behind_it(twice, write, tmp_path):
    twice()
    script = write(tmp_path, {"fatal.py": FATAL_JOB}) / "fatal.py"
    assert subprocess.check_output([sys.executable, script], text=True, cwd=tmp_path) == "40 ['s0']\n"


@linux
def test_a_server_that_keeps_dying_is_a_grader_error(honest, write, tmp_path):
    work = write(tmp_path / "work", {"solution.py": f"import time\ntime.sleep(0.7)\n{honest}"})
    command = [sys.executable, "-m", "grader", "check", work, "-a", "decision-trees", "-o", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            with suppress(psutil.Error):
                for process in sandboxes(grader.pid):
                    process.kill()
            time.sleep(0.02)
    result = json.loads((tmp_path / "result.json").read_bytes())
    assert (grader.returncode, result["score"]) == (3, None)
    assert {(each["status"], each["score"]) for each in result["exercises"]} == {("grader_error", None)}


CLUSTER = """
import sys
from distributed import LocalCluster
if __name__ == "__main__":
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
"""


@linux
def test_a_cluster_that_loses_a_worker_gives_the_same_grades(cli, samples, honest, write, tmp_path):
    work = shutil.copytree(samples, tmp_path / "class")
    write(work, {f"a-slow-{number}.py": f"import time\ntime.sleep(0.5)\n{honest}" for number in range(4)})
    cli(*BATCH, work, "-o", tmp_path / "local")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    script = write(tmp_path / "elsewhere", {"start.py": CLUSTER}) / "start.py"
    with subprocess.Popen([sys.executable, script], cwd=script.parent, encoding="utf-8", **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        command = [sys.executable, "-m", "grader", "batch", "class", "-a", "decision-trees", "-o", "remote"]
        with subprocess.Popen([*command, "--cluster", address], cwd=tmp_path, stdout=subprocess.DEVNULL) as grader:
            server = until(lambda: next((each for each in sandboxes(cluster.pid) if each.children()), None))
            server.parent().kill()
        until(lambda: not sandboxes(cluster.pid))
        with subprocess.Popen([*command, "-o", "killed", "--cluster", address], cwd=tmp_path) as killed:
            until(lambda: sandboxes(cluster.pid))
            killed.kill()
        until(lambda: not sandboxes(cluster.pid))
    assert grader.returncode == 0
    assert (tmp_path / "remote/grades.csv").read_bytes() == (tmp_path / "local/grades.csv").read_bytes()
    result = json.loads((tmp_path / "remote/students/perfect/result.json").read_bytes())
    assert result["confinement"] == "landlock+seccomp"
