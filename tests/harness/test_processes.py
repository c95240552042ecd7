"""One submission, one score: under load, with another runner, on a cluster, and when processes are killed."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options

BATCH = ["batch", "-a", "twice", "--unconfined"]
CHECK = [sys.executable, "-m", "grader", "check", "-a", "twice"]
RIGHT = "def double(x):\n    return 2 * x\n"
# While it loads, it waits for the test to remove a file that it leaves in its scratch folder.
GATED = f"""
import os, time
gate = f"gate-{{os.getpid()}}"
open(gate, "w").close()
while os.path.exists(gate):
    time.sleep(0.01)
{RIGHT}"""
SETTINGS = "id: twice\ntitle: Twice\nreference: private/solution.py\nsupport: private/support.py\nload_seconds: 60\n"


@pytest.fixture(autouse=True)
def beside_the_assignment(twice, right, write, tmp_path, monkeypatch):
    twice({"assignment.yaml": SETTINGS})
    write(right, {"cy/solution.py": "def double(x):\n    return x * x\n", "di/solution.py": "def double(x:"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(write(tmp_path / "tmp", {})))


@pytest.fixture
def usual_grades(cli):
    assert cli(*BATCH, "class", "-o", "usual").returncode == 0
    return Path("usual/grades.csv").read_bytes()


def gates():
    return [Path(folder, name) for folder, _, names in os.walk("tmp") for name in names if name.startswith("gate-")]


def waiting_child():
    """The process that is held at a gate, once there is one."""
    return psutil.Process(int(until(gates)[0].name.removeprefix("gate-")))


def open_gates_until(condition):
    def opened():
        for gate in gates():
            gate.unlink(missing_ok=True)
        return condition()

    until(opened)


def result_in(folder):
    return json.loads(Path(folder, "result.json").read_bytes())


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


def test_the_plain_runner_gives_the_same_grades(cli, usual_grades):
    cli(*BATCH, "class", "-o", "plain", env={"GRADER_RUNNER": "subprocess"})
    assert Path("plain/grades.csv").read_bytes() == usual_grades
    assert result_in("plain/students/ada")["confinement"] in ("none", "job")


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
def test_the_plain_runner_survives(monkeypatch, twice, as_submission, code, words):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    same = Path("twice/double.yaml").read_text(encoding="utf-8").replace("double", "same")
    key = load_key(str(twice({"same.yaml": same, "private/solution.py": f"{RIGHT}def same(x): return x"})))
    with closing(Grader(replace(key, search=False), Options())) as grader:
        result = grader(as_submission(f"def same(x): return x\ndef double(x):\n    {code}"))
    assert [each.score for each in result.exercises] == [0, 4]
    assert words in result.exercises[0].message


def test_busy_cores_change_no_grade(cli, twice, write, tmp_path, usual_grades):
    twice()  # with the usual time for loading
    slow = "import time\nstart = time.process_time()\nwhile time.process_time() - start < 0.6: pass\n"
    work = write(tmp_path / "slow", {"solution.py": f"def double(x):\n    return 2 * x\n{slow}"})
    spin = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(3 * os.cpu_count())]
    try:
        cli(*BATCH, "class", "-o", "busy")
        cli("check", work, "-a", "twice", "-o", tmp_path)
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    assert (tmp_path / "busy/grades.csv").read_bytes() == usual_grades
    assert not any("time" in note["message"] for note in json.loads((tmp_path / "result.json").read_bytes())["notes"])


@pytest.mark.needs_linux
@pytest.mark.parametrize("runner", ["fork", "subprocess"])
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, 9], ids=["Ctrl-C", "term", "kill"])
def test_a_stopped_grader_leaves_no_process(write, tmp_path, runner, blow):
    work = write(tmp_path / "stuck", {f"{name}.py": "open('gate-0', 'w').close()\nx = 9**9**9" for name in "ab"})
    command = [sys.executable, "-m", "grader", *BATCH, work, "-o", tmp_path / "out", "-j", "2"]
    env = os.environ | {"GRADER_RUNNER": runner}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, start_new_session=True) as grader:
        until(lambda: len(gates()) == 2)
        family = psutil.Process(grader.pid).children(recursive=True)
        (os.killpg if blow == signal.SIGINT else os.kill)(grader.pid, blow)
        assert b"Traceback" not in grader.stderr.read()
    until(lambda: all(map(is_gone, family)))
    assert runner != "fork" or not os.listdir("tmp")


@pytest.mark.needs_linux
@pytest.mark.parametrize("victim", ["server", "child", "worker"])
def test_a_killed_process_is_a_clean_retry(write, tmp_path, victim):
    work = write(tmp_path / "work", {"gated/solution.py": GATED, "other/solution.py": RIGHT})
    command = [sys.executable, "-m", "grader", *BATCH, work, "-o", "out", "-j", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grader:
        child = waiting_child()
        {"child": child, "server": child.parent(), "worker": child.parent().parent()}[victim].kill()
        until(lambda: is_gone(child))
        open_gates_until(lambda: grader.poll() is not None)
    result = result_in("out/students/gated")
    assert (result["score"], result["notes"]) == (4, [])


@pytest.mark.needs_linux
@pytest.mark.parametrize("victim", ["server", "child", "worker"])
def test_a_killed_process_is_a_clean_retry_in_a_check(write, tmp_path, victim):
    work = write(tmp_path / "work", {"solution.py": GATED})
    with subprocess.Popen([*CHECK, work], stdout=subprocess.DEVNULL) as grader:
        child = waiting_child()
        (worker,) = (each for each in psutil.Process(grader.pid).children() if each != child.parent())
        {"child": child, "server": child.parent(), "worker": worker}[victim].kill()
        until(lambda: is_gone(child))
        open_gates_until(lambda: grader.poll() is not None)
    result = result_in("feedback")
    assert (result["score"], result["notes"], os.listdir("tmp")) == (4, [], [])


@pytest.mark.needs_linux
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, 9], ids=["Ctrl-C", "term", "kill"])
def test_a_stopped_check_leaves_no_process(write, tmp_path, blow):
    work = write(tmp_path / "stuck", {"solution.py": "open('gate-0', 'w').close()\nx = 9**9**9"})
    with subprocess.Popen([*CHECK, work], stderr=subprocess.PIPE, start_new_session=True) as grader:
        until(gates)
        family = psutil.Process(grader.pid).children(recursive=True)
        (os.killpg if blow == signal.SIGINT else os.kill)(grader.pid, blow)
        assert b"Traceback" not in grader.stderr.read()
    until(lambda: all(map(is_gone, family)))
    assert not os.listdir("tmp")


def test_a_check_prints_the_score_so_far_once_and_first(write, tmp_path):
    work = write(tmp_path / "slip", {"solution.py": "def double(x):\n    return 3 * x\n"})
    printed = subprocess.run([*CHECK, work], capture_output=True, text=True, encoding="utf-8", check=False).stdout
    assert printed.count("so far") == 1
    assert printed.index("so far") < printed.index("One small edit")


FATAL_JOB = """
import os
from functools import partial
from grader.harness.options import Options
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


def test_a_job_that_kills_its_worker_harms_none_that_waits_behind_it(write, tmp_path):
    script = write(tmp_path, {"fatal.py": FATAL_JOB}) / "fatal.py"
    assert subprocess.check_output([sys.executable, script], text=True) == "40 ['s0']\n"


DYING_WORKERS = """
import os, threading
if __name__ != "__main__":
    os._exit(1)  # a worker that is spawned imports this file first

from functools import partial
from grader.harness.options import Options
from grader.harness.run import grade_all
from grader.assignments import load_key

key = load_key("twice")
threading.Thread(target=threading.Event().wait, daemon=True).start()  # with a second thread, workers are not forked
more_than_a_pipe_holds = partial(print, "x" * 2**20)
results = []
grade_all(key, dict.fromkeys(["s0", "s1"], more_than_a_pipe_holds), Options(), results.append, workers=2)
print([result.score for result in results])
"""


@pytest.mark.needs_posix
def test_a_worker_that_dies_as_it_starts_is_a_grader_error(write, tmp_path):
    script = write(tmp_path, {"dying.py": DYING_WORKERS}) / "dying.py"
    assert subprocess.check_output([sys.executable, script], text=True, timeout=30) == "[None, None]\n"


SLOW_JOB = """
import os, time
from functools import partial
from grader.harness.options import Options
from grader.harness.jobs import Done
from grader.harness.run import grade_all
from grader.harness.whole import grader_error
from grader.assignments import load_key

def job(student, key, grade):
    deadline = time.monotonic() + 30
    while student == "s0" and time.monotonic() < deadline and not os.path.exists("others-done"):
        time.sleep(0.02)
    return Done(grader_error(key, student, "it is only a stand-in."))

def write(result):
    students.append(result.student)
    if len(students) == len(jobs) - 1:
        open("others-done", "w").close()

if __name__ == "__main__":
    jobs = {f"s{number}": partial(job, f"s{number}") for number in range(40)}
    students = []
    grade_all(load_key("twice"), jobs, Options(), write, workers=2)
    print(len(students), len(set(students)), students[-1])
"""


def test_no_job_waits_behind_a_slow_one(write, tmp_path):
    script = write(tmp_path, {"slow.py": SLOW_JOB}) / "slow.py"
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["40", "40", "s0"]


@pytest.mark.needs_linux
def test_a_server_that_keeps_dying_is_a_grader_error(write, tmp_path):
    work = write(tmp_path / "work", {"solution.py": GATED})
    command = [sys.executable, "-m", "grader", "check", work, "-a", "twice"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grader:
        for _ in range(2):
            child = waiting_child()
            gate = gates()[0]
            child.parent().kill()
            until(partial(is_gone, child))
            gate.unlink(missing_ok=True)
    result = result_in("feedback")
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


@pytest.mark.needs_linux
def test_a_cluster_that_loses_a_worker_gives_the_same_grades(right, write, tmp_path, usual_grades):
    write(right, {"ada/solution.py": GATED})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    script = write(tmp_path / "elsewhere", {"start.py": CLUSTER}) / "start.py"
    with subprocess.Popen([sys.executable, script], cwd=script.parent, encoding="utf-8", **pipes) as cluster:
        command = [sys.executable, "-m", "grader", *BATCH, "class", "--cluster", cluster.stdout.readline().strip()]
        with subprocess.Popen([*command, "-o", "remote"], stdout=subprocess.DEVNULL) as grader:
            waiting_child().parent().parent().kill()
            open_gates_until(lambda: grader.poll() is not None)
        until(lambda: not sandboxes(cluster.pid))
        with subprocess.Popen([*command, "-o", "killed"]) as killed:
            waiting_child()
            killed.kill()
        open_gates_until(lambda: not sandboxes(cluster.pid))
    assert grader.returncode == 0
    assert Path("remote/grades.csv").read_bytes() == usual_grades
    assert result_in("remote/students/ada")["confinement"] == "landlock+seccomp"
