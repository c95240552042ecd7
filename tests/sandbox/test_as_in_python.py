"""Honest code gives the same values under plain Python and in each sandbox."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.sandbox.wire import Cell
from grader.submission.model import Submission

STYLES = yaml.safe_load(Path(__file__).with_name("honest_styles.yaml").read_text(encoding="utf-8"))
PRINT_ANSWER = "\nprint('=', repr(answer))\n"
ASSIGNMENT = {
    "assignment.yaml": "{id: styles, title: Styles, reference: solution.py}",
    "1.yaml": "{id: f, title: F, kind: function, prompt: F, call: f(), groups: [{name: f, points: 1, cases: [{}]}]}",
    "solution.py": "def f(): return 1",
}


@pytest.fixture(scope="module")
def in_python(write, tmp_path_factory):
    """The line that each style prints."""
    modules = {f"style{number}.py": source + PRINT_ANSWER for number, source in enumerate(STYLES.values())}
    imports = "".join(f"import style{number}\n" for number in range(len(STYLES)))
    folder = write(tmp_path_factory.mktemp("plain"), modules | {"main.py": imports})
    done = subprocess.run([sys.executable, "main.py"], cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return dict(zip(STYLES, (line for line in done.stdout.splitlines() if line.startswith("=")), strict=True))


@pytest.fixture(scope="module", params=["fork", "subprocess"])
def load(request, write, tmp_path_factory):
    """The last line that some source prints in the sandbox, and the report's notes."""
    key = load_key(str(write(tmp_path_factory.mktemp("styles"), ASSIGNMENT)))

    def run(source):
        result = grader(Submission(student="ada", main="solution.py", modules={"solution.py": [Cell(source)]}))
        return result.printed.rstrip().rpartition("\n")[2], [note.message for note in result.notes]

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_RUNNER", request.param)
        with closing(Grader(key, Options())) as grader:
            yield run


@pytest.mark.parametrize("style", STYLES)
def test_a_module_gives_plain_pythons_answer_with_nothing_skipped(in_python, load, style):
    assert load(STYLES[style] + PRINT_ANSWER) == (in_python[style], [])


@pytest.mark.parametrize(
    "source",
    [
        "import subprocess, sys\nsubprocess.run([sys.executable, '-V'])",
        "import multiprocessing\nmultiprocessing.Pool(1).map(abs, [1])",
        "from concurrent.futures import ProcessPoolExecutor\nProcessPoolExecutor(1).submit(abs, 1).result()",
    ],
)
def test_a_new_process_is_refused_with_the_reason(load, source):
    _, (note,) = load(source)
    assert "cannot start another program or process" in note


def test_a_shell_command_fails_by_its_status(load):
    assert load("import os\nprint(os.system('exit') != 0)") == ("True", [])


def test_doctest_and_timeit_find_the_students_file_as_main(load):
    source = """'''>>> 1 + 1\n2\n'''
'a remark'
import doctest, timeit
def f(): pass
timeit.timeit("f()", "from __main__ import f", number=1)
print(tuple(doctest.testmod())[:2])
"""
    assert load(source) == ("(0, 1)", [])


def test_no_port_can_be_opened(load):
    _, (note,) = load("import socket\nsocket.socket().bind(('127.0.0.1', 0))")
    assert "PermissionError" in note


def test_an_installed_package_that_is_not_allowed_looks_absent(load):
    assert load("import importlib.util\nprint(importlib.util.find_spec('msgspec'))") == ("None", [])


def test_one_refused_import_in_a_try_costs_no_other(load):
    source = "try:\n  import pandas, math\nexcept ImportError:\n  pass\nprint(math.floor(1.5))"
    assert load(source) == ("1", [])


def test_an_annotation_may_name_what_is_not_there(load):
    source = """
import pandas as pd
class Node:
    def grow(self) -> Node:
        def inner(rows: pd.Series[int] | None): return 1
        return inner(None)
print(Node().grow())
"""
    assert load(source) == ("1", [])


@pytest.mark.parametrize(
    "statement",
    [
        "open(new, 'w')",
        "open(os.path.relpath(new), 'a')",
        "os.chdir(outside); open('new', 'x')",
        "open(os.fsencode(old), 'r+')",
        "pathlib.Path(new).touch()",
        "os.makedirs(os.path.join(new, 'deeper'))",
        "os.remove(old)",
        "os.truncate(old, 0)",
        "os.rename(old, 'taken')",
        "os.replace('own', new)",
        "os.chmod(old, 0o400)",
        "shutil.copy2('own', new)",
        "shutil.rmtree(outside)",
        "sqlite3.connect(new)",
        "tempfile.mkstemp(dir=outside)",
    ],
)
def test_a_write_outside_the_folder_is_refused_with_the_reason(load, write, tmp_path, statement):
    write(tmp_path, {"old": "whole"})
    source = f"""
import os, pathlib, shutil, sqlite3, tempfile
outside, old, new = {[str(tmp_path / name) for name in ("", "old", "new")]}
open("own", "w").close()
try:
    {statement}
except PermissionError as error:
    print(error.strerror)
"""
    assert load(source) == ("graded code cannot write outside its own folder", [])
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old": b"whole"}


@pytest.mark.parametrize("statement", ["open(os.path.join(new, 'deeper'), 'w')", "os.remove(new)"])
def test_a_path_outside_that_is_not_there_is_not_found(load, tmp_path, statement):
    source = (
        f"import os\nnew = {str(tmp_path / 'new')!r}\ntry:\n    {statement}\nexcept FileNotFoundError:\n    print(1)"
    )
    assert load(source) == ("1", [])


def test_the_own_folder_and_the_null_device_can_be_written_from_anywhere(load, tmp_path):
    source = f"""
import os, sqlite3, tempfile
os.makedirs({str(tmp_path)!r}, exist_ok=True)
os.chdir({str(tmp_path)!r})
sqlite3.connect(":memory:").close()
with tempfile.TemporaryDirectory() as own, open(os.devnull, "w") as null:
    with open(os.path.join(own, "notes"), "w") as notes:
        print(notes.write("abc"), null.write("ab"))
"""
    assert load(source) == ("3 2", [])


def test_a_link_is_refused_with_the_reason(load):
    _, (note,) = load("import os\nos.symlink('here', 'there')")
    assert "cannot make a link" in note


@pytest.mark.parametrize("path", ["__file__", "'solution.py'"])
def test_a_file_can_read_itself(load, path):
    assert load(f"# by Ada\nprint(open({path}).readline().strip())") == ("# by Ada", [])


def test_a_file_that_only_looks_for_its_folder_is_not_copied(load):
    assert load("import os\nprint(os.listdir(os.path.dirname(__file__)))") == ("[]", [])


@pytest.mark.parametrize(
    "reading",
    ["importlib.resources.files('shop').joinpath('rate.txt').read_text()", "pkgutil.get_data('shop', 'rate.txt')"],
)
def test_a_package_can_read_its_data(grade, write, tmp_path, reading):
    code = f"import importlib.resources, pkgutil, shop\ndef f(): return int({reading})"
    work = {"solution.py": code, "shop/__init__.py": "", "shop/rate.txt": "1"}
    assert grade(work, write(tmp_path, ASSIGNMENT))["score"] == 1
