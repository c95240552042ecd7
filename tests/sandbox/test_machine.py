"""The machine's fault is never the student's, and a student cannot pass their own off as the machine's."""

import errno
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.sandbox import clock, scratch, space
from grader.sandbox.watch import Child

ALL, WITHOUT_ONE = 65, 58
MB = 2**20
BY_HAND = "raise OSError(28, 'No space left on device')"


@pytest.fixture
def run(as_submission):
    """Grades with a sandbox that is started only now, after the test has arranged the machine."""

    def grade(source, key=None):
        with closing(Grader(key or load_key("decision-trees"), Options())) as grader:
            return grader(as_submission(source))

    return grade


@pytest.fixture
def before_right_answer(in_function):
    return lambda code: in_function(f"{code}\nreturn entropy(y)")


def message(result):
    return next(each.message for each in result.exercises if each.id == "log-vs-log2")


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    """Makes the temporary folder a disk of 8 MB. The function that it gives leaves just so many bytes free."""
    disk = tmp_path / "disk"
    disk.mkdir()
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("only root can mount a disk")
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], check=False).returncode:
        pytest.skip("this container mounts nothing")
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    yield lambda free: (disk / "ballast").write_bytes(bytes(8 * MB - free))
    subprocess.run(["umount", "--lazy", disk], check=True)


WRITERS = {
    "a log": (0, "with open('log', 'a') as log: log.write('called')"),
    "a hidden error": (0, "try:\n  with open('log', 'a') as log: log.write('.')\nexcept OSError: return 0"),
    "a file that is gone again": (
        2 * MB,
        "import tempfile\nwith tempfile.TemporaryFile() as f: f.write(bytes(3 << 20))",
    ),
}


@pytest.mark.parametrize(("free", "code"), WRITERS.values(), ids=WRITERS)
def test_a_full_disk_is_a_grader_error_until_there_is_room(
    small_disk, run, before_right_answer, monkeypatch, free, code
):
    monkeypatch.setattr("grader.sandbox.watch.FLOOD_SECONDS", 0)
    small_disk(free)
    result = run(before_right_answer(code))
    assert (result.score, result.exercises[0].status) == (None, "grader_error")
    assert "is full" in message(result)
    small_disk(8 * MB)
    assert run(before_right_answer(code)).score == ALL


def test_a_full_disk_holds_up_no_code_that_writes_nothing(small_disk, run, honest):
    small_disk(0)
    assert run(honest).score == ALL


def test_a_disk_too_full_for_the_plain_runners_replies_is_a_grader_error(small_disk, run, honest, monkeypatch):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    small_disk(0)
    assert run(honest).score is None


def test_a_small_disk_is_no_excuse_for_an_error_raised_by_hand(small_disk, run, in_function):
    small_disk(2 * MB)
    assert run(in_function(BY_HAND)).score == WITHOUT_ONE


def test_an_error_raised_by_hand_is_the_students(grade, in_function):
    assert grade({"solution.py": in_function(BY_HAND)})["score"] == WITHOUT_ONE


def test_a_complaint_is_believed_if_the_grader_finds_no_room_either(run, in_function, monkeypatch):
    monkeypatch.setattr("grader.sandbox.watch.FLOOD_SECONDS", 0)
    monkeypatch.setattr(space.Space, "_takes_a_file", lambda _: False)  # as under a quota
    assert run(in_function(BY_HAND)).score is None


HOARDS = {
    "open": "kept.append(file)",
    "mapped": "assert libc.mmap(0, 4096, 1, 1, file.fileno(), 0) != -1\n  file.close()",
}


@pytest.mark.needs_linux
@pytest.mark.parametrize("keep", HOARDS.values(), ids=HOARDS)
def test_deleted_files_that_are_kept_count_against_the_limit(run, in_function, monkeypatch, keep):
    monkeypatch.setattr(space, "MAX_SCRATCH", 2 * MB)
    code = f"""
import ctypes, tempfile, time
kept, libc = [], ctypes.CDLL(None)
for _ in range(4):
  file = tempfile.TemporaryFile(buffering=0)
  file.write(bytes(2**20))
  {keep}
time.sleep(0.5)
return entropy(y)
"""
    result = run(in_function(code))
    assert result.score == WITHOUT_ONE
    assert "too much to disk" in message(result)


@pytest.mark.parametrize("runner", ["fork", "subprocess"])
def test_a_child_that_is_killed_in_a_call_gets_a_second_try(run, before_right_answer, monkeypatch, runner):
    monkeypatch.setenv("GRADER_RUNNER", runner)
    killed, wait = [], Child._check_floods

    def kill_once(child):
        sign = os.path.join(child.runner.setup.scratch, "calling")
        if not killed and os.path.exists(sign):
            killed.append(psutil.Process(child.runner.pid).kill())
        wait(child)

    monkeypatch.setattr(Child, "_check_floods", kill_once)
    code = "import os, time\nif not os.path.exists('calling'):\n  open('calling', 'w').close()\n  time.sleep(0.3)"
    assert run(before_right_answer(code)).score == ALL
    assert killed


@pytest.mark.needs_posix
def test_a_child_that_kills_itself_is_no_grader_error(run, in_function, monkeypatch):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    monkeypatch.setattr("grader.kinds.loading.SECOND_TRIES", 1)
    assert run(in_function("import os\nos.kill(os.getpid(), 9)")).score == WITHOUT_ONE


@pytest.mark.needs_posix
def test_code_that_removes_its_own_folder_is_graded(run, honest, monkeypatch):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    assert run(f"import os\nos.rmdir(os.getcwd())\n{honest}").score == ALL


def test_the_graders_own_exception_in_a_child_is_a_grader_error(run, honest):
    key = load_key("decision-trees")
    case = next(each for each in key.exercises if each.id == "entropy").cases[0]
    original, case.inputs["y"] = case.inputs["y"], {"no such kind": 1}
    try:
        result = run(honest, key)
    finally:
        case.inputs["y"] = original
    assert result.score is None
    assert "without the student's code" in message(result)


@pytest.mark.needs_linux
@pytest.mark.parametrize(("work", "is_idle"), [("while True: pass", False), ("time.sleep(60)", True)])
def test_a_process_sleeps_only_if_all_its_threads_do(work, is_idle):
    code = f"import threading, time\ndef work():\n  print(flush=True)\n  {work}\nthreading.Thread(target=work).start()"
    with subprocess.Popen([sys.executable, "-S", "-c", code], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            if is_idle:
                while not clock._all_threads_sleep(process.pid):
                    time.sleep(0.01)
            watch = clock.Clock(process.pid)  # its first look counts no CPU time, as on a busy core
            time.sleep(clock.TICK)
            assert watch.look()
        finally:
            process.kill()
    assert (watch.is_idle, watch.spent >= clock.TICK) == (is_idle, is_idle)


@pytest.mark.needs_linux
def test_a_child_that_is_ending_still_counts_for_the_memory_that_it_had():
    code = "import sys; print(flush=True); input(); kept = b'x' * 10**8; print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        watch = clock.Clock(process.pid)
        for _ in range(2):
            process.stdout.readline()
            watch.look()
            os.write(process.stdin.fileno(), b"\n")
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        watch.look()
    assert watch.memory_gained > 0.9 * 10**8


@pytest.mark.needs_linux
def test_ruled_folders_are_held_open_for_as_long_as_the_sandbox_lives(as_submission):
    def held():
        return {os.path.realpath(entry.path) for entry in os.scandir("/proc/self/fd")}

    packages = os.path.realpath(os.path.dirname(os.path.dirname(psutil.__file__)))
    before = len(held())
    with closing(Grader(load_key("decision-trees"), Options())) as grader:
        grader(as_submission("x = 1"))
        (runner,) = grader.sandbox.pool._runners.values()
        assert {packages, runner.setup.scratch} <= held()
    assert len(held()) == before


REFUSING = """
import errno, runpy, seccompy, sys
calls = seccompy.Filter(default=seccompy.Action.ALLOW)
calls.errno(sys.argv.pop(1), errno.EPERM)
calls.load()
runpy.run_module("grader", run_name="__main__")
"""


@pytest.mark.needs_linux
@pytest.mark.parametrize("call", ["landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self"])
def test_any_refusal_of_landlock_means_that_it_is_not_there(honest, write, tmp_path, call):
    work = write(tmp_path / "work", {"solution.py": honest})
    check = ["check", work, "-a", "decision-trees", "-o", tmp_path]
    subprocess.run([sys.executable, "-c", REFUSING, call, *check], capture_output=True, check=False)
    result = json.loads((tmp_path / "result.json").read_bytes())
    assert (result["score"], result["confinement"]) == (ALL, "seccomp")


@pytest.mark.parametrize("name", ["x" * 300, "nul\0.csv", "data.csv/inner", "deep/" * 250 + "x"], ids=len)
def test_a_file_that_cannot_have_its_name_is_left_out(tmp_path, name):
    scratch.fill(str(tmp_path), {"data.csv": b"1", name: b"2", "last.csv": b"3"}, None)
    assert sorted(os.listdir(tmp_path)) == ["data.csv", "last.csv"]


def test_names_that_windows_forbids_are_left_out_and_a_full_disk_is_not_hidden(tmp_path, monkeypatch):
    def open_as_on_windows(path, mode):
        if code := {"which split?.csv": errno.EINVAL, "big.csv": errno.ENOSPC}.get(os.path.basename(path)):
            raise OSError(code, os.strerror(code))
        return open(path, mode)

    monkeypatch.setattr(scratch, "open", open_as_on_windows, raising=False)
    monkeypatch.setattr(scratch, "sys", SimpleNamespace(platform="win32"))
    names = ["which split?.csv", "c:notes.txt", "data/AUX.csv", "console.csv"]
    scratch.fill(str(tmp_path), dict.fromkeys(names, b""), None)
    assert os.listdir(tmp_path) == ["console.csv"]
    with pytest.raises(OSError, match="No space"):
        scratch.fill(str(tmp_path), {"big.csv": b""}, None)
