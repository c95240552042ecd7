import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.submission.listing import Unreadable
from grader.submission.magics import plain_python
from grader.submission.notebook import read_notebook


def run(data):
    names = {}
    for cell in read_notebook(data).cells:
        try:
            exec(cell.text, names)
        except NameError:
            continue
    return names


def ran(count, source):
    return {"source": source, "execution_count": count}


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("%matplotlib inline\nx = 1", "\nx = 1"),
        ("!echo it's (open\nx = 1\n!ls", "\nx = 1\n"),
        ("if colab:\n    !pip install x\ny = 1", "if colab:\n    pass\ny = 1"),
        ("%time f()\n_ = ok.grade('q1')\n>>> x = 1", "f()\n\nx = 1"),
        ("np.log?\n??f\nf??\n", "\n\n\n"),
        ("!pip install \\\n  numpy\nx = 1", "\n\nx = 1"),
        ("pip install numpy\n", "\n"),
        ("  x = 1\n  if x:\n    y = 2", "x = 1\nif x:\n  y = 2"),
        ("%run helpers.py\n", "from helpers import *\n"),
    ],
)
def test_ipython_lines_go_and_line_numbers_stay(typed, plain):
    assert plain_python(typed) == plain


@pytest.mark.parametrize(
    "source",
    [
        'text = """\n%d items\n!wow\nwhy?\n"""',
        "x = (7\n     % 2\n     != 0)",
        "x = 7 \\\n    % 2",
        "x = [')',  # )\n  1\n  % 2]",
        "x %= 2\ny = x != 3  # why?",
        "cd = 1\nls = [cd]",
        "time = 3\ntime in [3]\nrun if time else cat",
        'def f():\n    """\n    >>> f()\n    ... 1\n    """\n    ...',
        "grader.check(essay)",
    ],
)
def test_python_that_looks_like_ipython_is_kept(source):
    assert plain_python(source) == source


@given(
    st.lists(st.sampled_from([*"%!?\\\n\n '\"()#=x", '"""', "%%", "def ", ">>> ", "%time ", "%%timeit"])).map("".join)
)
def test_any_cell_keeps_its_number_of_lines(source):
    assert plain_python(source).count("\n") == source.count("\n")


@pytest.mark.parametrize(
    "piece", ["'", '"""\\', "(", " ", "x ", "!\\\n", "import (\n", "def f(\n", "a,", "\n%%", "\n>>> ", "_,"]
)
def test_odd_cells_take_linear_time(notebook, piece):
    start = time.process_time()
    read_notebook(notebook("x" + piece * 30_000))
    assert time.process_time() - start < 2


def test_cell_magics_keep_python_and_drop_other_languages(notebook):
    data = notebook({"cell_type": "markdown", "source": "# Hi"}, "%%time\r\nx = 1\r\n", "%%bash\nls -l", ["a", "=1"])
    assert [(cell.number, cell.text) for cell in read_notebook(data).cells] == [(2, "\nx = 1\n"), (4, "a=1")]


def test_cells_marked_to_be_skipped_are_left_out(notebook):
    data = notebook({"source": "a = 1", "metadata": {"tags": ["grader-skip"]}}, "# grader: skip\nb = 1", "c = 1")
    assert [cell.text for cell in read_notebook(data).cells] == ["c = 1"]


def test_writefile_makes_the_file_that_was_written_last(notebook):
    data = notebook(
        ran(5, "%%writefile /content/tools.py\nx = 'new'"),
        ran(2, "%%writefile tools.py\nx = 'old'"),
        ran(3, "%%writefile -a tools.py\ny = 1"),
        ran(4, "%%writefile 'my data.csv'\n1,2"),
    )
    written = {path: [cell.text for cell in cells] for path, cells in read_notebook(data).written.items()}
    assert written == {"tools.py": ["\nx = 'new'\n", "\ny = 1\n"], "my data.csv": ["1,2\n"]}


@pytest.mark.parametrize(
    ("counts", "last"),
    [((9, 2, 3), "upper"), ((2, 9, 3), "lower"), ((9, None, 3), "lower"), ((9, 2, 2), "lower")],
)
def test_execution_counts_decide_the_last_definition_where_they_can_be_believed(notebook, counts, last):
    sources = "def f(): return 'upper'", "def f(): return 'lower'", "pass"
    assert run(notebook(*map(ran, counts, sources)))["f"]() == last


@pytest.mark.parametrize("counts", [(3, 2, 1), (1, 2, 9), (None, None, None)])
def test_a_cell_runs_after_those_that_it_needs(notebook, counts):
    sources = "def f(x=BASE):\n    return x", "BASE = math.floor(2.5)", "import math"
    assert run(notebook(*map(ran, counts, sources)))["f"]() == 2


def test_an_import_cell_that_was_run_again_stays_first(notebook):
    assert run(notebook(ran(8, "from math import *"), ran(2, "BASE = floor(2.5)")))["BASE"] == 2


def test_a_trial_call_does_not_bring_back_an_old_definition(notebook):
    assert run(notebook("def f(): return 'old'\ng()", "def f(): return 'new'\ndef g(): pass"))["f"]() == "new"


def test_fifty_megabytes_of_output_are_passed_over(notebook):
    picture = {"data": {"image/png": "A" * 1_000_000}}
    assert run(notebook({"source": "x = 1", "outputs": [picture] * 50}))["x"] == 1


@pytest.mark.parametrize(
    "data", [b"", b"[]", b'{"cells": [{"source": "x"', b"<html>", b'{"a":' + b"[" * 100_000], ids=len
)
def test_what_is_no_notebook_is_refused(data):
    with pytest.raises(Unreadable, match="not a notebook"):
        read_notebook(data)


def test_half_an_emoji_in_an_output_costs_nothing():
    saved = rb'{"cells": [{"source": "x = r\"\ud83d\ude00 \\ud83d\"", "outputs": ["cut \ud83d"]}]}'
    assert run(saved)["x"] == "\U0001f600 \\ud83d"
