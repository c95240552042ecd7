"""`grader import`, on constructed folders and notebooks."""

import json

import pytest
import yaml

from grader.authoring.importing.folder import import_folder
from grader.authoring.importing.otter import _points

LEAP = "def is_leap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)\n"
LEAP_TEST = "from leap import is_leap\n\ndef test_usual():\n    assert is_leap(2024)\n"


def cell(source, kind="code", shown=None, **nbgrader):
    outputs = [{"output_type": "execute_result", "data": {"text/plain": shown}}] if shown else []
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": nbgrader}, "outputs": outputs}


def notebook(*cells):
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})


NBGRADER = notebook(
    cell("## Doubling\nWrite `double`.", "markdown"),
    cell(
        "def double(n):\n    ### BEGIN SOLUTION\n    return n + n\n    ### END SOLUTION",
        solution=True,
        grade_id="double",
    ),
    cell(
        "from nose.tools import assert_equal\nassert_equal(double(2), 4)\n"
        "### BEGIN HIDDEN TESTS\nassert double(351) == 702\n### END HIDDEN TESTS",
        grade=True,
        grade_id="values",
        points=3,
    ),
    cell("Write `quadruple` with `double`.", "markdown"),
    cell("def quadruple(n):\n    return double(double(n))", solution=True, grade_id="quadruple"),
    cell(
        "kept = double\ndouble = lambda n: 0\ntry:\n    assert_equal(quadruple(1), 0)\nfinally:\n    double = kept",
        grade=True,
        grade_id="calls-double",
        points=1,
    ),
    cell("Why is it even?", "markdown"),
    cell("Two divides it.", "markdown", grade=True, solution=True, grade_id="why", points=2),
    cell("### AUTOTEST undefined(1)", grade=True, grade_id="generated", points=5),
)
OTTER = notebook(
    cell("# ASSIGNMENT CONFIG\nsolutions_pdf: true", "raw"),
    cell("# BEGIN QUESTION\nname: q1\npoints: 4", "raw"),
    cell("**Question 1.** Write `halves`.", "markdown"),
    cell("# BEGIN SOLUTION", "raw"),
    cell("def halves(n):\n    half = n // 2 # SOLUTION\n    return [half, n - half] # SOLUTION"),
    cell("# END SOLUTION", "raw"),
    cell("# BEGIN TESTS", "raw"),
    cell("sum(halves(4)) == 4", shown="True"),
    cell("halves(6)", shown="[3, 3]"),
    cell(
        '""" # BEGIN TEST CONFIG\npoints: 2\nhidden: true\n""" # END TEST CONFIG\n'
        "def test_odd(halves):\n    assert halves(703) == [351, 352]\n\ntest_odd(halves) # IGNORE"
    ),
    cell("# END TESTS", "raw"),
    cell("# END QUESTION", "raw"),
    cell("```otter\n# BEGIN QUESTION\nname: q2\nmanual: true\npoints: 2\n```", "markdown"),
    cell("**Question 2.** Why do they differ for an odd number?", "markdown"),
    cell("# BEGIN SOLUTION", "raw"),
    cell("Two does not divide it.", "markdown"),
    cell("# END SOLUTION", "raw"),
    cell("# END QUESTION", "raw"),
)


@pytest.fixture
def imported(command, write, tmp_path, monkeypatch):
    """Import these files, and give what the command printed. The assignment is in `made`."""
    monkeypatch.chdir(tmp_path)

    def run(files):
        status, output = command("import", write(tmp_path / "source", files), "-o", "made")
        assert status == 0, output
        return output

    return run


def scores(result):
    return {name: (each["score"], each["pending"]) for name, each in result["exercises"].items()}


def specs_of(write, folder, files):
    made = import_folder(write(folder, files)).all_files()
    return made, [yaml.safe_load(text) for name, text in made.items() if name[0].isdigit()]


def test_a_folder_of_tests_grades_with_its_hidden_ones(imported, grade, tmp_path):
    hidden = "from leap import is_leap\n\ndef test_century():\n    assert not is_leap(1900)\n"
    imported({"solution/leap.py": LEAP, "tests/test_leap.py": LEAP_TEST, "tests/test_leap_hidden.py": hidden})
    result = grade({"leap.py": "def is_leap(year):\n    return year % 4 == 0\n"}, tmp_path / "made")
    assert (result["score"], result["max_score"]) == (1, 2)
    assert "1900" not in json.dumps(result["exercises"])


def test_tests_may_import_any_module_of_a_package(imported, grade, tmp_path):
    package = {"dates/__init__.py": "", "dates/leap.py": LEAP, "dates/days.py": "def in_week():\n    return 7\n"}
    tests = LEAP_TEST.replace("from leap", "from dates.days import in_week\nfrom dates.leap")
    imported(package | {"test_leap.py": tests + "\ndef test_week():\n    assert in_week() == 7\n"})
    assert grade(package, tmp_path / "made")["score"] == 2
    assert grade(package | {"dates/days.py": "def in_week():\n    return 5\n"}, tmp_path / "made")["score"] == 1


def test_helpers_and_data_go_with_those_who_need_them(write, tmp_path):
    files = {
        "leap.py": "import calendar_rules\nYEARS = open('years.csv').read()\n",
        "calendar_rules.py": "",
        "years.csv": "2024",
        "tests/conftest.py": "",
        "tests/helpers.py": "",
        "tests/wanted.json": "[]",
        "tests/test_leap.py": "import helpers\nWANTED = 'wanted.json'\n" + LEAP_TEST,
        "grades.csv": "private",
    }
    made, (spec,) = specs_of(write, tmp_path, files)
    assert sorted(spec["tests"]) == ["tests/conftest.py", "tests/helpers.py", "tests/test_leap.py", "tests/wanted.json"]
    assert yaml.safe_load(made["assignment.yaml"])["files"] == ["years.csv"]
    assert "reference/calendar_rules.py" in made
    assert "grades.csv" not in made


def test_data_is_found_by_the_parts_of_its_path_and_hidden_data_stays_hidden(write, tmp_path):
    data = ("data/a.csv", "data/b.csv", "data/secret.csv", "data/c.json", "other/a.csv")
    files = {f"tests/{name}": "1" for name in data} | {
        "leap.py": LEAP,
        "tests/test_leap.py": LEAP_TEST + "    assert (HERE / 'data').glob('*.csv')",
        "tests/test_leap_hidden.py": LEAP_TEST + "    assert join(HERE, 'data', 'b.csv')",
    }
    _, (spec,) = specs_of(write, tmp_path, files)
    assert (spec["tests"][1:], spec["hidden_tests"][1:]) == (["tests/data/a.csv"], ["tests/data/b.csv"])


def test_a_file_without_weights_earns_nothing_beside_one_with_them(write, tmp_path):
    files = {"leap.py": LEAP, "test_a.py": LEAP_TEST, "test_b.py": LEAP_TEST.replace("def ", "@weight(2)\ndef ")}
    assert [spec.get("points") for spec in specs_of(write, tmp_path, files)[1]] == [0, None]


def test_autotest_lines_assert_what_the_solution_gives(imported, grade, tmp_path):
    source = notebook(
        cell("def test_statistic(n):\n    return n / 3", solution=True, grade_id="third"),
        cell("### AUTOTEST test_statistic(1); {test_statistic(3)};", grade=True, grade_id="shown", points=1),
        cell("n = 2103\n### HASHED AUTOTEST [test_statistic(n)]", grade=True, grade_id="hashed", points=2),
    )
    imported({"week.ipynb": source})
    assert "701" in (tmp_path / "made/tests/test_third_hidden.py").read_text(encoding="utf-8")
    for public in ("starter/week.ipynb", "tests/test_third.py"):
        assert "701" not in (tmp_path / "made" / public).read_text(encoding="utf-8")
    assert grade({"week.ipynb": source.replace("n / 3", "round(n / 3, 2) % 9")}, tmp_path / "made")["score"] == 1


@pytest.mark.parametrize(("top", "is_starter"), [("def is_leap(year): pass\n", True), (LEAP + "\n", False)])
def test_another_version_is_the_starter_unless_it_is_the_solution(write, tmp_path, top, is_starter):
    made, _ = specs_of(write, tmp_path, {"solution/leap.py": LEAP, "leap.py": top, "leap_test.py": LEAP_TEST})
    assert ("starter/leap.py" in made) == is_starter


def test_examples_in_docstrings_become_an_exercise_each(write, tmp_path):
    code = 'def f(n):\n    """Double it.\n\n    >>> f(2)\n    4\n    """\n    return 2 * n\n\ndef g(): pass\n'
    made, (spec,) = specs_of(write, tmp_path, {"hw.py": code})
    assert (spec["id"], spec["file"], spec["prompt"]) == ("f", "hw.py", "Write `f`. Double it.\n")
    assert b">>> f(2)\n4" in made[spec["tests"][0]]


def test_an_nbgrader_notebook_keeps_its_points_and_says_what_it_left(imported, grade, tmp_path):
    assert "`generated` (5 points) has an AUTOTEST line" in imported({"week.ipynb": NBGRADER})
    starter = (tmp_path / "made/starter/week.ipynb").read_text(encoding="utf-8")
    assert not [secret for secret in ("n + n", "double(double", "351", "Two divides") if secret in starter]

    right = grade({"week.ipynb": NBGRADER}, tmp_path / "made")
    assert scores(right) == {"double": (3, 0), "quadruple": (1, 0), "why": (0, 2)}
    wrong = NBGRADER.replace("n + n", "n * n").replace("double(double(n))", "4 * n").replace("Two divides it.", "")
    assert scores(grade({"week.ipynb": wrong}, tmp_path / "made")) == dict.fromkeys(right["exercises"], (0, 0))


def test_an_otter_notebook_keeps_its_points_and_hides_its_answers(imported, grade, tmp_path):
    assert "`solutions_pdf`" in imported({"lab.ipynb": OTTER})
    starter = (tmp_path / "made/starter/lab.ipynb").read_text(encoding="utf-8")
    assert not [secret for secret in ("n // 2", "n - half", "703", "not divide") if secret in starter]

    work = starter.replace("half = ...", "pass").replace("    ...", "    return [n - n // 2, n // 2]")
    work = work.replace("_Type your answer here, replacing this text._", "One is left over.")
    assert scores(grade({"lab.ipynb": work}, tmp_path / "made")) == {"q1": (2, 0), "q2": (0, 2)}


@pytest.mark.parametrize(
    ("total", "own", "shares"),
    [
        (None, [None, None], [0.5, 0.5]),
        (None, [2, None], [2, 0]),
        (None, [0, None], [0, 1]),
        (5, [1, None, None], [1, 2, 2]),
        ([1, 3], [None, None], [1, 3]),
        ({"each": 2}, [None, None], [2, 2]),
    ],
)
def test_points_are_shared_by_otters_rules(total, own, shares):
    assert _points(total, own) == shares


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"leap.py": LEAP}, "found no solution with tests"),
        ({"a.ipynb": notebook(cell("x = 1"))}, "neither nbgrader's"),
        ({"a.ipynb": notebook(cell("grader = otter.Notebook()"))}, "a copy that Otter made"),
        ({"a.ipynb": notebook(cell("```\nBEGIN QUESTION\nname: q1\n```", "markdown"))}, "old format"),
        ({"a.ipynb": "{"}, "cannot be read as a notebook"),
        ({"a.ipynb": OTTER, "b.ipynb": OTTER}, "several notebooks"),
    ],
)
def test_what_cannot_be_imported_is_refused_and_nothing_is_written(command, write, tmp_path, files, words):
    status, output = command("import", write(tmp_path / "source", files), "-o", tmp_path / "made")
    assert (status, words in output, (tmp_path / "made").exists()) == (2, True, False)


DOCUMENTED = """from operator import neg
from units import TEN
SIGNS = {}
SIGNS["minus"] = neg

def pair(a, b):
    '''>>> pair(1, 2)
    [1, 2]
    '''
    return [a, b]

def trick(values):
    return sum(values)

def total(values, sign):
    '''Add them up.

    >>> from samples import ONE
    >>> total(pair(ONE, TEN), SIGNS["minus"])
    -11
    '''
    "*** YOUR CODE HERE ***"
    return sign(trick(values))

class Box:
    def __init__(self):
        self.count = 0

    def fill(self):
        '''>>> Box().fill()
        1
        '''
        # BEGIN SOLUTION
        return self.count + 1
"""


def test_a_starter_made_from_docstrings_gives_what_the_examples_need_and_no_answer(imported, grade, tmp_path):
    said = imported({"hw.py": DOCUMENTED, "units.py": "TEN = 10\n", "samples.py": "ONE = 1\n"})
    assert "gives students your `SIGNS`, `pair`" in said
    assert "lacks your `trick`" in said
    starter = (tmp_path / "made/starter/hw.py").read_text(encoding="utf-8")
    assert "Add them up." in starter
    assert not [secret for secret in ("trick", "count + 1") if secret in starter]

    untouched = grade({"hw.py": starter}, tmp_path / "made")["exercises"]
    assert (list(untouched), untouched["total"]["status"]) == (["total", "Box"], "missing")
    work = starter.replace("raise NotImplementedError", "return sign(sum(values))", 1)
    work = work.replace("raise NotImplementedError", "return 1 + self.count")
    assert grade({"hw.py": work}, tmp_path / "made")["score"] == 2


@pytest.mark.parametrize("places", [["rules.py"], ["solution/rules.py", "student/rules.py"], ["solution/rules.py"]])
def test_a_module_that_is_no_part_of_the_work_is_given(imported, grade, tmp_path, places):
    code = "import rules\n" + LEAP
    said = imported({"solution/leap.py": code, "test_leap.py": LEAP_TEST} | dict.fromkeys(places, "STEP = 4\n"))
    if places == ["solution/rules.py"]:
        assert "rules.py is taken as part of the solution" in said
    else:
        assert grade({"leap.py": code.replace("% 4 ", "% rules.STEP ")}, tmp_path / "made")["score"] == 1


def test_a_test_is_not_hidden_by_the_name_of_what_it_tests(write, tmp_path):
    test = LEAP_TEST.replace("from leap", "from secret_code")
    files = {"secret_code.py": LEAP, "test_secret_code.py": test, "test_secret_code_private.py": test}
    _, (spec,) = specs_of(write, tmp_path, files)
    assert spec["id"] == "secret-code"
    assert (spec["tests"], spec["hidden_tests"]) == (["test_secret_code.py"], ["test_secret_code_private.py"])


def test_tests_that_are_left_out_are_listed_with_the_reason(write, tmp_path):
    files = {
        "leap.py": LEAP,
        "test_leap.py": LEAP_TEST,
        "test_script.py": "import subprocess\n@weight(2)\ndef test_runs(): pass\n",
        "tests/q1.py": "test = {\n  'suites': [{'cases': [{'code': '>>> 1'}]}]\n}\n",
    }
    said = " ".join(import_folder(write(tmp_path, files)).left_out)
    assert "left out, and so are its points. To grade a script" in said
    assert "tests/q1.py is in OK's format" in said


def test_an_otter_question_with_no_text_takes_the_cell_before_it(imported, tmp_path):
    cells = json.loads(OTTER)["cells"]
    imported({"lab.ipynb": notebook(cells[0], cells[2], cells[1], *cells[3:])})
    assert "Write `halves`" in (tmp_path / "made/01-q1.yaml").read_text(encoding="utf-8")
