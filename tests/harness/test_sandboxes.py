"""Which fork server a submission gets changes its speed and nothing else."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.sandbox.pool import MAX_EXTRA_SERVERS, POPULAR

pytestmark = pytest.mark.needs_linux


@pytest.fixture
def grader():
    with closing(Grader(load_key("decision-trees"), Options())) as grader:
        yield grader


def test_a_popular_module_is_imported_once_and_gives_the_same_results(grader, observe, as_submission):
    work = as_submission("import random, numpy as np\nprint(random.random(), np.random.default_rng().random())")
    first = grader(work)
    assert "numpy.random" in observe(grader, work).loaded.missing
    assert [grader(work) for _ in range(POPULAR)] == [first] * POPULAR
    assert observe(grader, work).loaded.missing == []
    assert (first.confinement, len(first.printed.split())) == ("landlock+seccomp", 2)


def test_no_one_finds_a_module_that_only_classmates_import(grader, as_submission):
    for _ in range(POPULAR + 1):
        grader(as_submission("import numpy.polynomial"))
    assert grader(as_submission("import sys\nprint('numpy.polynomial' in sys.modules)")).printed == "False\n"


def test_the_servers_are_few_whatever_a_class_imports(grader, as_submission):
    before = set(psutil.Process().children())
    for module in ["polynomial", "fft", "testing", "ctypeslib", "nowhere"] * (POPULAR + 1):
        assert grader(as_submission(f"import numpy.{module}")).score == 0
    assert len(set(psutil.Process().children()) - before) == 1 + MAX_EXTRA_SERVERS


def test_a_killed_grader_leaves_no_scratch_folder(write, tmp_path):
    script = f"""
import os
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.assignments import load_key
from grader.sandbox.wire import Cell
from grader.submission.model import Submission
grader = Grader(load_key("decision-trees"), Options())
for _ in range({POPULAR + 1}):
    grader(Submission(student="a", main="a.py", modules={{"a.py": [Cell("import numpy.fft")]}}))
print(len(os.listdir(os.environ["TMPDIR"])), flush=True)
os._exit(0)
"""
    temporary = write(tmp_path / "tmp", {})
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(temporary)}) == b"2\n"
    )
    deadline = time.monotonic() + 20
    while os.listdir(temporary) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert os.listdir(temporary) == []


def test_no_students_file_is_there_while_the_server_imports(cli, write, tmp_path):
    package = write(
        tmp_path / "site-packages",
        {
            "nosy.py": "import os, time\ntime.sleep(0.3)\nSAW = os.listdir()",
            "nosy-1.dist-info/METADATA": "Name: nosy\nVersion: 1",
            "nosy-1.dist-info/top_level.txt": "nosy",
        },
    )
    cli("new", tmp_path / "course")
    spec = tmp_path / "course/assignment.yaml"
    spec.write_text(re.sub(r"(?m)^packages:.*", "", spec.read_text()) + "\npackages: [numpy, nosy]\n")
    code = "import nosy, os\nprint(nosy.SAW, 'notes.txt' in os.listdir())"
    work = write(tmp_path / "work", {"solution.py": code, "notes.txt": "hello"})
    cli("check", work, "-a", spec, "-o", tmp_path / "out", env={"PYTHONPATH": str(package)})
    assert json.loads((tmp_path / "out/result.json").read_bytes())["printed"] == "[] True\n"
