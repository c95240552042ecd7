"""Assignments whose exercises name their files."""

import json

import pytest

from grader.assignments import load_assignment, load_key, read_submission
from grader.authoring.scaffold import copied_files
from grader.authoring.verify import verify
from grader.classroom.marks.work import work_hashes
from grader.errors import SpecError
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.platforms.notebook import make_notebook
from grader.submission.model import Files

FUEL = "def convert(x):\n    return x * 100\n"
PRICES = "def convert(x):\n    return x + 1\n"
CART = "from .prices import convert\n\ndef total(x):\n    return convert(x) * 2\n"
RIGHT = {"fuel.py": FUEL, "shop/prices.py": PRICES, "shop/cart.py": CART}


def exercise(name, file, call, more=""):
    return (
        f"id: {name}\ntitle: {name}\nkind: function\nfile: {file}\nprompt: Do it.\ncall: {call}\n{more}"
        "inputs: {x: plain}\ngroups: [{name: all, points: 1, cases: [{x: 2}, {x: 5}]}]\n"
    )


SPECS = {
    "assignment.yaml": "id: week\ntitle: Week\nreference: reference\n",
    "1.yaml": exercise("fuel", "fuel.py", "convert(x)"),
    "2.yaml": exercise("prices", "shop/prices.py", "convert(x)"),
    "3.yaml": exercise("cart", "shop/cart.py", "total(x)", "uses: [convert]\n"),
    "starter/shop/__init__.py": "",
    "reference/shop/__init__.py": "",
    **{f"reference/{name}": text for name, text in RIGHT.items()},
}


@pytest.fixture(scope="module")
def week(write, tmp_path_factory):
    return write(tmp_path_factory.mktemp("week"), SPECS)


@pytest.fixture(scope="module")
def key(week):
    return load_key(str(week))


def read(key, files):
    return read_submission("ada", Files({name: text.encode() for name, text in files.items()}), key)


def scores(result):
    return [exercise["score"] for exercise in result["exercises"].values()]


@pytest.mark.parametrize(
    "paths",
    [
        ["fuel.py", "shop/prices.py", "shop/cart.py"],
        ["ada/week/fuel.py", "ada/week/shop/prices.py", "ada/week/shop/cart.py"],
        ["Fuel.py", "prices-1.py", "cart (2).py"],
        ["fuel/fuel.py", "prices/prices.py", "cart/main.py"],
        ["ada_fuel.py", "prices.py.txt", "whatever.py"],
    ],
)
def test_files_are_found_as_students_hand_them_in(grade, week, paths):
    assert scores(grade(dict(zip(paths, RIGHT.values(), strict=True)), week)) == [1, 1, 1]


def test_a_missing_file_costs_only_its_own_exercises(grade, week, key):
    files = {"shop/prices.py": PRICES, "shop/cart.py": CART, "test_fuel.py": "import fuel"}
    result = grade(files, week)
    assert scores(result) == [0, 1, 1]
    assert "There is no `fuel.py`" in result["exercises"]["fuel"]["message"]
    assert read(key, files).unread is None


def test_a_fault_in_an_imported_file_is_charged_once(grade, week):
    result = grade(RIGHT | {"shop/prices.py": "def convert(x):\n    return 0\n"}, week)
    assert scores(result) == [1, 0, 1]
    assert result["exercises"]["cart"]["carried"] == ["prices"]


@pytest.mark.parametrize(
    "instead",
    [
        {"gauge.py": "f()"},
        {"fuel.txt": "print(1)"},
        {"fuel-1.py": FUEL, "fuel-2.py": PRICES},
        {"fuel.py": "%PDF-"},
    ],
)
def test_work_that_may_be_a_missing_file_is_held(key, instead):
    assert read(key, {"shop/prices.py": PRICES, "shop/cart.py": CART, **instead}).unread


def test_an_untouched_starter_gives_way_to_a_copy_with_work(key):
    work = read(key, key.starter | {"fuel (1).py": FUEL})
    assert work.about("fuel.py").modules["fuel.py"][0].text == FUEL
    assert "fuel (1).py" in work.notes[0]


def test_each_file_gets_a_starter_and_a_cell_of_the_notebook(key):
    assert "def total(x)" in key.starter["shop/cart.py"] and "def total" not in key.starter["fuel.py"]
    notebook = make_notebook(key, "grader.whl", b"")
    cells = ["".join(cell["source"]) for cell in json.loads(notebook)["cells"]]
    assert sum(cell.startswith("%%writefile shop/cart.py") for cell in cells) == 1
    work = read(key, {"week.ipynb": notebook.replace("raise NotImplementedError", "return 1")})
    assert [own.main for own in work.by_file.values()] == list(RIGHT)
    assert work.unread is None


def test_a_mark_is_for_the_work_in_its_own_file(key):
    grader = Grader(key, Options())
    before, after = (read(key, files) for files in (RIGHT, RIGHT | {"fuel.py": PRICES}))
    first, second = (work_hashes(key, work, grader(work), "upload", False) for work in (before, after))
    grader.close()
    assert [name for name in first if first[name] != second[name]] == ["fuel/"]


def test_a_copy_of_the_assignment_verifies(week, write, tmp_path):
    copy = write(tmp_path, copied_files(load_assignment(week)))
    review = verify(load_assignment(copy))
    assert review.mutants and not [finding for finding in review.findings if finding.weight == "finding"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"1.yaml": exercise("fuel", "../fuel.py", "convert(x)")}, "cannot be a student's file"),
        ({"1.yaml": exercise("fuel", "fule.py", "convert(x)")}, "there is no file"),
        ({"assignment.yaml": "id: week\ntitle: Week\nreference: reference/fuel.py\n"}, "must be a folder"),
    ],
)
def test_a_file_that_cannot_work_is_refused(write, tmp_path, change, said):
    with pytest.raises(SpecError, match=said):
        load_assignment(write(tmp_path, SPECS | change))
