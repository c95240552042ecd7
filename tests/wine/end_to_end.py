"""The commands in a Windows Python under Wine, beside the same on Linux. `.ci/wine` builds that Python and runs this.

The file's name keeps it out of the suite. Wine enforces no access control and none of a job's caps.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
import urllib.request
from http.cookiejar import CookieJar
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[2]
HOME = ROOT / "build/wine"
SAMPLES = ROOT / "exercises/decision-trees/samples"
PATIENCE = 900  # seconds for one command, on a slow machine

PYTHONS = {"linux": [sys.executable], "windows": ["wine", HOME / "python/python.exe"]}
SETTINGS = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",  # numpy needs the real C library
    "PIP_NO_INDEX": "1",
}
MISBEHAVIOUR = {
    "hangs": "while True: pass",
    "floods": "hoard = [b'x' * 10**7 for _ in range(200)]; __import__('time').sleep(60)",
}


def start(system, *words, cwd):
    return subprocess.Popen(
        [*PYTHONS[system], *words],
        cwd=cwd,
        env=os.environ | SETTINGS | {"GRADER_CACHE": f"cache-{system}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252" if system == "windows" else "utf-8",
    )


def python(system, *words, cwd):
    """The status, and all that was printed."""
    with start(system, *words, cwd=cwd) as process:
        try:
            printed, _ = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    return process.returncode, printed


def grader(system, *words, cwd, status=0):
    ended, printed = python(system, "-m", "grader", *words, cwd=cwd)
    assert ended == status, printed
    return printed


def scores(path):
    result = json.loads(path.read_bytes())
    return {each["id"]: (each["score"], each["status"]) for each in result["exercises"]}


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def with_body(write, folder, body):
    right = (SAMPLES / "perfect/solution.py").read_text(encoding="utf-8")
    return write(folder, {"solution.py": f"{right}\n\ndef entropy_bits(y):\n    {body}\n"})


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


@pytest.fixture(scope="module", autouse=True)
def wine_server():
    """Wine's services start here, or they would hold the first command's pipe open."""
    quietly = {"env": os.environ | SETTINGS, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.call(["wineserver", "--persistent"], **quietly)
    subprocess.call(["wine", "wineboot"], **quietly)
    yield
    subprocess.call(["wineserver", "--kill"], **quietly)


@pytest.fixture(scope="module")
def course(tmp_path_factory, write):
    folder = tmp_path_factory.mktemp("my course")
    shutil.copytree(SAMPLES / "perfect", folder / "class/Zoë")
    shutil.copytree(SAMPLES / "natural-log", folder / "class/natural-log")
    shutil.copy(SAMPLES / "notebook-first-feature.ipynb", folder / "class")
    for name, body in MISBEHAVIOUR.items():
        with_body(write, folder / "class" / name, body)
    return folder


def batch(system, course, *words):
    deadline = ["--due", "2099-02-01 23:59", "--late", "10%/day"]
    return grader(system, "batch", "class", "-a", "decision-trees", "-o", system, *deadline, *words, cwd=course)


@pytest.fixture(scope="module")
def graded(course):
    batch("linux", course, "--unconfined")
    assert "without full confinement" in batch("windows", course, "--unconfined")
    return course


def test_check_gives_the_same_scores_in_readable_signs(course):
    for system in PYTHONS:
        words = ["check", "class/natural-log", "-a", "decision-trees", "-o", f"check-{system}"]
        printed = grader(system, *words, cwd=course, status=1)
    assert scores(course / "check-windows/result.json") == scores(course / "check-linux/result.json")
    assert "natural logarithm" in printed and "+ " in printed and "\\u" not in printed


def test_batch_refuses_and_gives_the_commands_for_wsl(course):
    printed = grader("windows", "batch", "class", "-a", "decision-trees", "-o", "refused", cwd=course, status=2)
    assert "read the answers" in printed and "wsl --install" in printed
    assert not (course / "refused/grades.csv").exists()


@pytest.mark.parametrize(("student", "words"), [("hangs", "out of time"), ("floods", "out of memory")])
def test_a_hang_or_a_flood_costs_the_same(graded, student, words):
    on_linux, on_windows = (graded / system / "students" / student / "result.json" for system in PYTHONS)
    assert scores(on_windows) == scores(on_linux)
    assert words in on_windows.read_text(encoding="utf-8")


def test_a_class_gets_the_same_grades_before_and_after_marks(graded):
    assert rows(graded / "windows/grades.csv") == rows(graded / "linux/grades.csv")
    for system in PYTHONS:
        marks = rows(graded / system / "marks.csv")
        with open(graded / system / "marks.csv", "w", encoding="utf-8-sig", newline="") as file:
            sheet = csv.DictWriter(file, list(marks[0]))
            sheet.writeheader()
            sheet.writerows(row | {"points": "3", "comment": "Très bien ✓"} for row in marks)
        assert "waiting for marks" not in batch(system, graded, "--unconfined")
    grades = rows(graded / "windows/grades.csv")
    assert grades == rows(graded / "linux/grades.csv")
    assert max(float(row["score"]) for row in grades) == 99


def test_the_marking_page_is_served(graded):
    with start("windows", "-m", "grader", "mark", "windows", "--no-browser", cwd=graded) as server:
        try:
            address = next(line.strip() for line in server.stdout if line.startswith("http://127.0.0.1"))
            handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(CookieJar())
            with urllib.request.build_opener(*handlers).open(address, timeout=PATIENCE) as page:
                assert b"overfitting" in page.read()
        finally:
            server.kill()


def test_a_handouts_own_command_installs_it_and_checks(course):
    grader("windows", "handout", "-a", "decision-trees", "-o", "handout", cwd=course)
    handout = shutil.copytree(SAMPLES / "natural-log", course / "handout", dirs_exist_ok=True)
    # This environment sees the packages that are there, so pip installs only the handout's grader, with no network.
    python("windows", "-m", "venv", "--system-site-packages", "--without-pip", ".venv", cwd=handout)
    status, printed = python("windows", ".grader/check.py", cwd=handout)
    assert status == 1, printed
    assert list(handout.glob(".venv/Lib/site-packages/exercise_grader-*handout*"))
    grader("linux", "check", "-o", "../handout-linux", cwd=handout, status=1)
    assert scores(handout / "feedback/result.json") == scores(course / "handout-linux/result.json")


def test_a_busy_child_ends_with_a_killed_grader(course, write):
    sign = course / "working"
    make_sign = f"__import__('ctypes').windll.kernel32.CreateDirectoryW('Z:{sign}', None)"  # `open` would refuse
    with_body(write, course / "stuck", f"{make_sign}; 9**9**9")
    with start("windows", "-m", "grader", "check", "stuck", "-a", "decision-trees", cwd=course) as process:
        until(lambda: sign.exists() or process.poll() is not None)
        assert children()
        process.kill()
    deadline = time.monotonic() + 30
    while children() and time.monotonic() < deadline:
        time.sleep(0.2)
    assert children() == []


def children():
    """Wine's processes are not their Windows parent's children, so they are known by their command."""
    script = str(HOME / "python/Lib/site-packages/grader/sandbox/boot.py").replace("/", "\\")
    return [each for each in psutil.process_iter(["cmdline"]) if script in " ".join(each.info["cmdline"] or [])]
