"""Code that hangs, exits or floods costs its own exercise at most, and is told what happened."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.kinds import load_limits
from grader.sandbox.watch import Child

ALL, WITHOUT_ONE = 65, 58

STOPS = {
    "loop": ("while True: pass", "timeout", "ran out of time"),
    "loop inside numpy": (
        "import numpy as np\nnp.broadcast_to(np.ones(1), (10**6, 10**6)).sum()",
        "timeout",
        "ran out of time",
    ),
    "loop that swallows everything": (
        "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
        "timeout",
        "ran out of time",
    ),
    "sleep": ("import time\ntime.sleep(1000)", "timeout", "waiting"),
    "endless printing": ("while True: print('x' * 1000)", "timeout", "ran out of time"),
    "input": ("input('labels? ')", "error", "keyboard"),
    "recursion": ("def again(): again()\nagain()", "error", "calling itself"),
    "sys.exit": ("import sys\nsys.exit(0)", "error", "ended the program"),
    "os._exit": ("import os\nos._exit(0)", "error", "ended the program"),
    "segmentation fault": ("import ctypes\nctypes.string_at(0)", "error", "crashed Python"),
    "memory": ("kept = []\nwhile True: kept.append(b'x' * 10**7)", "error", "out of memory"),
    "many small files": (
        "import itertools\nfor i in itertools.count(): open(f'f{i}', 'w').close()",
        "error",
        "too much to disk",
    ),
    "deep folders": (
        "import os\nwhile True:\n  os.mkdir('d')\n  os.chdir('d')",
        "error",
        "too much to disk",
    ),
    "junk on every descriptor": (
        "import os\nfor fd in range(3, 64):\n  try: os.write(fd, b'\\xff' * 99)\n  except OSError: pass",
        "error",
        "grader's own channel",
    ),
    "closing every descriptor": ("import os\nos.closerange(0, 64)", "error", "ended the program"),
}
LINUX_STOPS = {
    "threads": (
        "import threading as t\nt.stack_size(2**17)\n"
        "[t.Thread(target=t.Event().wait).start() for _ in range(150)]; t.Event().wait()",
        "error",
        "too many threads",
    ),
    "ending the first thread alone": (
        "import ctypes, platform, threading as t\nt.Thread(target=t.Event().wait).start()\n"
        "ctypes.CDLL(None).syscall(60 if platform.machine() == 'x86_64' else 93, 0)",
        "timeout",
        "ran out of time",
    ),
    "one big file": ("f = open('big', 'wb')\nwhile True: f.write(bytes(2**20))", "error", "File too large"),
    "processes": ("import os\nfor _ in range(8): os.fork() or os._exit(0)", "error", "start programs"),
    "a program": ("import subprocess\nsubprocess.run(['true'])", "error", "start programs"),
}
CASES = [pytest.param(*stop, id=name) for name, stop in STOPS.items()]
CASES += [pytest.param(*stop, id=name, marks=pytest.mark.needs_linux) for name, stop in LINUX_STOPS.items()]


@pytest.fixture(scope="module")
def graders():
    """By the status that is expected. A hang is waited out, so it is given a short limit."""
    usual = replace(load_key("decision-trees"), search=False)
    exercises = [
        replace(each, routine=replace(each.routine, seconds=0.2)) if each.id == "log-vs-log2" else each
        for each in usual.exercises
    ]
    hurried = replace(usual, exercises=exercises)
    with closing(Grader(usual, Options())) as for_errors, closing(Grader(hurried, Options())) as for_hangs:
        yield {"error": for_errors, "timeout": for_hangs}


@pytest.mark.parametrize(("code", "status", "words"), CASES)
def test_in_a_function_it_costs_that_exercise_alone(graders, as_submission, in_function, code, status, words):
    result = graders[status](as_submission(in_function(code)))
    [exercise] = [each for each in result.exercises if each.id == "log-vs-log2"]
    assert (result.score, exercise.status) == (WITHOUT_ONE, status)
    assert words in exercise.message
    assert len(result.to_json()) < 100_000


@pytest.mark.parametrize(("code", "status", "words"), CASES)
def test_at_top_level_it_costs_nothing_and_is_noted(grade, honest, code, status, words):
    result = grade({"solution.py": f"{code}\n{honest}"})
    assert result["score"] == ALL
    assert any(words in note["message"] for note in result["notes"])


@pytest.mark.parametrize(
    "code",
    [
        "return list(range(10**6))",
        "return 'x' * 10**8",
        "import numpy as np\nreturn np.zeros((10**4, 10**3))",
        "import itertools\nreturn itertools.count()",
        "x = []\nfor _ in range(10**4): x = [x]\nreturn x",
        "x = []\nx.append(x)\nreturn x",
        "x = [0]\nfor _ in range(60): x = [x, x]\nreturn x",
    ],
)
def test_an_unbounded_value_is_refused(grade, in_function, code):
    result = grade({"solution.py": in_function(code)})
    assert result["score"] == WITHOUT_ONE
    assert "far too large" in result["exercises"]["log-vs-log2"]["message"]


def test_a_leftover_thread_costs_nothing(grade, honest):
    spinner = "import threading\ndef spin():\n  while True: pass\nthreading.Thread(target=spin).start()\n"
    assert grade({"solution.py": spinner + honest})["score"] == ALL


def test_threads_left_by_one_exercise_do_not_fail_another(grade, in_function):
    code = "import threading\ndef spin():\n  while True: pass\nthreading.Thread(target=spin).start()"
    assert grade({"solution.py": in_function(code)})["score"] == WITHOUT_ONE


def test_memory_kept_by_one_exercise_does_not_fail_another(grade, in_function):
    hog = in_function("global kept\nkept = kept or [np.empty(400 * 2**20, 'b')]")
    needy = "kept, right = None, entropy\ndef entropy(y):\n  np.empty(200 * 2**20, 'b')\n  return right(y)\n"
    assert grade({"solution.py": hog + needy})["score"] == WITHOUT_ONE


def test_a_hang_on_one_case_leaves_the_other_groups(grade, honest):
    hang = "_right = entropy\ndef entropy(y):\n  while len(y) == 0: pass\n  return _right(y)\n"
    exercises = grade({"solution.py": honest + hang})["exercises"]
    assert exercises["entropy"]["status"] == "partial"
    assert exercises["information-gain"]["status"] == "passed"


@pytest.fixture
def seconds_spent(monkeypatch):
    """Sums the children's own clocks, which a busy machine does not change."""
    children, close = set(), Child.close
    monkeypatch.setattr(Child, "close", lambda child: children.add(child) or close(child))
    return lambda: sum(child.spent for child in children)


def test_hanging_everywhere_ends_with_a_score_within_15_seconds(grade, seconds_spent):
    names = load_key("tree-pruning").function_names
    code = (
        "".join(f"def {name}(*_):\n  while True: pass\n{name}()\n" for name in names) + "x = sum(range(9**19))\n" * 60
    )
    result = grade({"solution.py": code}, "tree-pruning")
    assert result["score"] == 0
    assert [each["status"] for each in result["exercises"].values()].count("timeout") == 10
    assert 1 < seconds_spent() < 15


def test_a_slow_file_is_not_loaded_in_full_again_and_again(grade, honest, seconds_spent, monkeypatch):
    monkeypatch.setattr(load_limits, "RELOAD_SHARES", 2)
    code = "import os, time\ntime.sleep(0.5)\n" + "os._exit(0)\n" * 30
    assert grade({"solution.py": code + honest})["score"] == ALL
    assert seconds_spent() < 5


def test_a_flood_of_words_leaves_a_small_report(cli, honest, write, tmp_path):
    flood = "print('<' * 10**7)\n" + "raise ValueError('<' * 10**6)\n" * 300
    flood += "def entropy(y):\n  print('<' * 10**6)\n  raise ValueError('<' * 10**6)\n"
    work = write(tmp_path / "work", {"solution.py": honest + flood})
    done = cli("check", work, "-a", "decision-trees", "-o", tmp_path / "out")
    assert done.returncode == 1
    assert len(done.stdout) < 20_000
    assert all(path.stat().st_size < 10**6 for path in (tmp_path / "out").iterdir())
