"""A notebook as the reference and as the starter, with variables, tables and a cell's figure as the answers."""

import base64
import json

import pytest

from grader.assignments import load_key, public, read_submission
from grader.errors import SpecError
from grader.platforms.engine import Wheel
from grader.platforms.handouts import student
from grader.results.tables import shown_tables
from grader.submission.model import Files
from grader.values.compare import difference
from grader.values.convert import to_value
from grader.values.model import Comparison

CELLS = {
    "setup": "%matplotlib inline\nimport otter\nimport pandas as pd\nimport matplotlib.pyplot as plt\n"
    "grader = otter.Notebook()",
    "first": "## Question 1",
    "rain": "rain = pd.DataFrame({'mm': [731, 52, 9]}, index=['Oslo', 'Rome', 'Cairo'])\ngrader.check('q1')",
    "second": "## Question 2",
    "inches": "inches = rain / 25\nwet = True",
    "third": "## Question 10\n```\n# not a heading\n```",
    "bars": "plt.bar(rain.index, rain.mm)\nplt.show()",
}
MISTAKES = """
mistakes:
  - {id: tenths, change: {in: inches, from: '25', to: '2.5'}, credit: 0.5, hint: Units.}
  - {id: lying, change: {in: solution.ipynb, from: plt.bar, to: plt.barh}, credit: 0.5, hint: Upright.}
"""


def notebook(**changes):
    cells = []
    for text in filter(None, (CELLS | changes).values()):
        for each in [text] if isinstance(text, str) else text:
            code = {"cell_type": "code", "outputs": [{"output_type": "stream", "name": "stdout", "text": "731"}]}
            cells.append({"source": each, "metadata": {}} | ({"cell_type": "markdown"} if "## " in each else code))
    return json.dumps({"cells": cells})


def exercise(name, call, more=""):
    groups = "groups: [{name: all, points: 2, cases: [{}]}]"
    return f"id: {name}\ntitle: {name}\nkind: function\nprompt: Do it.\ncall: {call}\n{groups}\n{more}"


FILES = {
    "assignment.yaml": f"id: rain\ntitle: Rain\nreference: solution.ipynb\npackages: [pandas, matplotlib]{MISTAKES}",
    "solution.ipynb": notebook(),
    "starter/lab.ipynb": notebook(rain="rain = ...", inches="inches = ...\nwet = ...", bars="# Draw here."),
    "1.yaml": exercise("rain", "rain"),
    "2.yaml": exercise("inches", "inches", "uses: [rain]"),
    "3.yaml": exercise("wet", "wet"),
    "4.yaml": exercise("bars", 'drawn("Question 10")', "plot: true\nuses: [rain]"),
}


@pytest.fixture(scope="module")
def folder(write, tmp_path_factory):
    return write(tmp_path_factory.mktemp("rain"), FILES)


@pytest.fixture(scope="module")
def results(grade, folder):
    return lambda **changes: grade({"lab.ipynb": notebook(**changes)}, folder)["exercises"]


def scores(results):
    return [result["score"] for result in results.values()]


@pytest.mark.parametrize(
    "changes",
    [
        {"bars": ["rain.mm.plot.bar()", "rain.plot()"], "setup": "import pandas as pd"},
        {"third": None, "inches": ["inches = rain / 25\nwet = True", "rain.plot()"]},
        {"third": ["## Question 10", "## My chart"]},
        {"more": ["rain['wet'] = rain.mm > 50\ninches = 3", "del inches"]},
    ],
    ids=["pandas draws it", "no heading", "a heading of their own", "later cells change the variables"],
)
def test_right_work_has_full_marks_and_no_picture(results, changes):
    graded = results(**changes)
    assert scores(graded) == [2, 2, 2, 2]
    assert not graded["bars"]["picture"]


def test_a_folder_of_notebooks_can_be_the_reference(grade, write, tmp_path):
    files = {
        "assignment.yaml": "{id: labs, title: Labs, reference: reference}",
        "reference/one.ipynb": lab("%time total = 120"),
        "reference/two.ipynb": lab("total = 340"),
        "1.yaml": exercise("one", "total", "file: one.py"),
        "2.yaml": exercise("two", "total", "file: two.py"),
    }
    work = {"one.ipynb": lab("total = 120"), "two.ipynb": lab("total = 120")}
    assert scores(grade(work, write(tmp_path / "labs", files))["exercises"]) == [2, 0]
    graded = grade({"two.ipynb": lab("name = 'two.ipynb'\ntotal = 1")}, tmp_path / "labs")["exercises"]
    assert graded["one"]["status"] == "missing"
    assert graded["two"]["source"]["start"]["file"] == "two.ipynb"
    files["1.yaml"] = exercise("one", "total", "file: one.ipynb")
    with pytest.raises(SpecError, match=r"write `one\.py`"):
        load_key(str(write(tmp_path / "misnamed", files)))


def test_variables_are_missing_where_no_code_is_handed_in(grade, folder):
    graded = grade({"notes.txt": "Sorry."}, folder)["exercises"]
    assert {result["status"] for result in graded.values()} == {"missing"}


def test_statements_that_only_lack_a_skipped_ones_result_get_no_note(grade, folder):
    more = ["extra = pd.read_csv('gone.csv')", "half = extra / 2", "half.head()", "never_defined"]
    missing_file, missing_name = grade({"lab.ipynb": notebook(more=more)}, folder)["notes"]
    assert "gone.csv" in missing_file["message"] and "never_defined" in missing_name["message"]


def test_a_guess_in_each_cell_earns_nothing(results):
    assert scores(results(more="wet = False")) == [2, 2, 0, 2]


def test_mistakes_in_variables_and_in_figures_are_named(results):
    graded = results(inches="inches = rain / 2.5\nwet = True", bars="rain.mm.plot.barh()", more="inches = 0")
    assert [graded[name]["mistakes"] for name in ("inches", "bars")] == [["tenths"], ["lying"]]
    assert base64.b64decode(graded["bars"]["picture"]).startswith(b"\x89PNG")


def test_a_wrong_table_is_charged_once_and_shown_without_the_answer(results):
    graded = results(rain=CELLS["rain"].replace("731", "365") + "\nrain['mm'] *= 2", more="inches['x'] = 1")
    assert scores(graded) == [0, 2, 2, 2]
    rain = graded["rain"]
    assert rain["message"] == "`rain` gives `730` at row `'Oslo'`, column `'mm'`, which is not the right value."
    assert rain["your_table"]["rows"][rain["your_table"]["row"]] == ["Oslo", "730"]
    assert rain["source"]["start"]["cell"] == 3
    assert "731" not in json.dumps(graded)


def test_a_missing_row_is_not_named(results):
    graded = results(rain=CELLS["rain"].replace("Cairo", "Giza"))
    assert "lacks a row" in graded["rain"]["message"]
    assert "Cairo" not in json.dumps(graded)


def test_a_figure_of_another_question_is_not_taken_for_an_attempt(results):
    bars = results(inches=["inches = rain / 25", "rain.plot()"], bars="plt.bra(rain.index, rain.mm)")["bars"]
    assert bars["message"].startswith("Nothing is drawn under `Question 10`. The statement at lab.ipynb, cell 8")
    assert not bars["picture"]


def test_the_handout_is_the_authors_notebook_without_its_outputs(folder):
    key = load_key(str(folder))
    files = student(key, Wheel("grader.whl", b""))
    cells = json.loads(files["lab.ipynb"])["cells"]
    assert "solution.py" not in files
    assert "inches = ...\nwet = ..." in ["".join(cell["source"]) for cell in cells]
    assert not any(cell.get("outputs") for cell in cells)
    assert "Cairo" not in repr(public(key))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"solution.ipynb": notebook(inches="wet = True\ninches = 1 / 0")}, "solution.ipynb, cell 5, line 2: Zero"),
        ({"solution.ipynb": "{"}, "is not a notebook"),
        ({"4.yaml": exercise("bars", 'drawn("Question 3")', "plot: true")}, "no heading or comment"),
        ({"4.yaml": exercise("bars", 'drawn("Question 1")', "plot: true")}, "the reference draws nothing"),
        ({"4.yaml": exercise("bars", 'drawn("Question 10")')}, "Add `plot: true`"),
    ],
)
def test_the_author_is_told_what_is_wrong(write, tmp_path, changes, words):
    with pytest.raises(SpecError, match=words):
        load_key(str(write(tmp_path, FILES | changes)))


def test_a_large_table_is_cut_round_the_difference():
    import pandas as pd

    want = pd.DataFrame({f"c{column}": range(1000) for column in range(30)})
    got = want.copy()
    got.loc[500, "c20"] = -1
    values = to_value((0, got)), to_value((0, want))
    yours, expected = shown_tables(*values, difference(*values, Comparison()))
    assert (yours.header[yours.column], yours.rows[yours.row][0]) == ("c20", "500")
    assert [each.rows[each.row][each.column] for each in (yours, expected)] == ["-1", "500"]
    assert (len(yours.rows), len(yours.header), yours.rows[0][0]) == (11, 10, "…")


def test_a_plotting_function_is_repaired_and_pictured_only_on_a_practice_case(grade, write, tmp_path):
    right = "import matplotlib.pyplot as plt\ndef draw(n):\n    plt.plot([0, n + 1])\n    plt.show()\ndraw(1)\n"
    spec = exercise("draw", "draw(n)", "plot: true\ninputs: {n: plain}")
    files = {
        "assignment.yaml": "{id: draw, title: Draw, reference: solution.py, packages: [matplotlib]}",
        "solution.py": right,
        "1.yaml": spec.replace("[{}]", "[{n: 3}, {n: 50, hidden: true}]"),
    }
    folder = write(tmp_path, files)
    slip = grade({"solution.py": right.replace("+", "-")}, folder, search=True)["exercises"]["draw"]
    assert "shows `2` for the point at `1`, where `4` is wanted" in slip["message"]
    assert slip["repair"]["lines"] == [3]
    assert slip["picture"]
    only_hidden = grade({"solution.py": right.replace("n + 1", "4")}, folder)["exercises"]["draw"]
    assert (only_hidden["score"], only_hidden["picture"]) == (0, "")


@pytest.mark.parametrize("rain", ["rain = pd.DataFrame(", "rain = pandas.DataFrame()", "rain = ...", "rain = 'wet'"])
def test_a_variable_that_makes_later_cells_raise_is_charged_once(results, rain):
    assert scores(results(rain=rain)) == [0, 2, 2, 2]
    assert scores(results(rain=rain, inches="inches = rain / 24\nwet = True")) == [0, 0, 2, 2]


def lab(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source, "outputs": [{"text": "7654321"}]}]})


LABS = {
    "assignment.yaml": "{id: labs, title: Labs, reference: reference}",
    "reference/one.ipynb": lab("low = 120"),
    "reference/two.ipynb": lab("high = 340"),
    "starter/one.ipynb": lab("low = ...  # yours"),
    "1.yaml": exercise("low", "low", "file: one.py"),
    "2.yaml": exercise("high", "high", "file: two.py"),
}


def test_each_of_several_notebooks_is_handed_out_as_one(grade, write, tmp_path):
    files = student(load_key(str(write(tmp_path, LABS))), Wheel("grader.whl", b""))
    work = {name: files[name].decode() for name in files if "/" not in name and name.endswith((".py", ".ipynb"))}
    assert sorted(work) == ["one.ipynb", "two.ipynb"]
    assert "one.py" not in (files["README.md"] + files["tasks.html"]).decode()
    assert "7654321" not in work["one.ipynb"] and "low =" not in work["two.ipynb"]
    assert 'get_ipython(), "two.ipynb", "high")' in "".join(json.loads(work["two.ipynb"])["cells"][1]["source"])
    work["one.ipynb"] = work["one.ipynb"].replace("...  # yours", "120")
    work["two.ipynb"] = work["two.ipynb"].replace("high = None", "high = 340")
    assert scores(grade(work, tmp_path)["exercises"]) == [2, 2]


def test_a_notebook_that_is_lacking_or_damaged_is_asked_for_as_one(write, tmp_path):
    key = load_key(str(write(tmp_path, LABS)))
    work = read_submission("ada", Files({"one.ipynb": b"{", "two.ipynb": lab("high = 340").encode()}), key)
    assert work.about("one.py").no_code == "There is no `one.ipynb`. Hand in a notebook with that name."
    assert "`one.ipynb` was not read" in work.unread
