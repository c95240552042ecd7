import pytest
from msgspec.structs import replace

BUGGY = "def buggy(x):\n    return x + 1\n"
STARTER = (
    'def mean(x: list[float]) -> float:\n    """The mean.\nReally."""\n    raise NotImplementedError\n\n'
    f"def variance(\n    x,\n):\n    pass  # to do\n\n{BUGGY}"
)
WORKED = f"def mean(x):\n    return sum(x) / len(x)\n\ndef variance(x):\n    return 0\n\n{BUGGY}"
OTHER = WORKED.replace("return 0", "return 1")
BLANK = "# Fill these in\nspread:  # a number\nwhy:\n  first:\n  second: ''\n"
FILLED = "spread: 7\nwhy:\n  first: noise\n  second:\n"


def code(work):
    return "".join(cell.text for cell in work.modules[work.main])


@pytest.mark.parametrize(
    "name", ["Solution.PY", "solution (1).py", "solution.py.txt", "solution.py.py", "hw3.py", "a/b/hw.txt"]
)
@pytest.mark.parametrize("beside", [{}, {"solution.py": STARTER}, {"setup.py": "import os", "notes.txt": "hi"}])
def test_a_solution_under_another_name_is_found_and_said_to_be(read, name, beside):
    work = read({name: WORKED, **beside})
    assert code(work) == WORKED
    assert f"Graded `{name}`" in work.notes[0]


@pytest.mark.parametrize("name", ["answers.yml", "Answers.YAML", "answers.yaml.txt", "answers.txt", "x/ada.yaml"])
@pytest.mark.parametrize("beside", [{}, {"answers.yaml": BLANK}, {"environment.yml": "name: hw"}])
def test_answers_under_another_name_are_found(read, name, beside):
    assert read({name: FILLED, **beside}).answers == FILLED


def test_a_wrapping_folder_makes_no_difference(read):
    files = {"solution.py": WORKED, "answers.yaml": FILLED}
    bare, wrapped = read(files), read({f"hw/hw/{name}": text for name, text in files.items()})
    # Only the files that a marker opens keep the paths under which they were handed in.
    assert wrapped == replace(bare, handed_in={f"hw/hw/{name}": content for name, content in bare.handed_in.items()})
    assert bare.notes == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(read, encoding, line_end):
    assert code(read({"solution.py": WORKED.replace("\n", line_end).encode(encoding)})) == WORKED


def test_an_untouched_starter_does_not_hide_the_work_beside_it(read, notebook):
    worked = notebook(WORKED, f"%%writefile answers.yaml\n{FILLED}")
    untouched = notebook(STARTER, f"%%writefile answers.yaml\n{BLANK}")
    in_notebook = read({"solution.py": STARTER, "answers.yaml": BLANK, "hw.ipynb": worked})
    in_files = read({"solution.py": WORKED, "answers.yaml": FILLED, "hw.ipynb": untouched})
    assert (in_notebook.main, in_notebook.answers.strip()) == ("hw.ipynb", FILLED.strip())
    assert (in_files.main, in_files.answers, in_files.notes) == ("solution.py", FILLED, [])


def test_what_the_starter_supplied_is_not_the_students_work(read, notebook):
    files = {"solution.py": STARTER, "hw.ipynb": notebook(STARTER.replace("x + 1", "x - 1"))}
    assert read(files).main == "hw.ipynb"


def test_a_solution_that_a_notebook_writes_is_graded(read, notebook):
    work = read(
        {
            "solution.py": STARTER,
            "hw.ipynb": notebook(f"%%writefile solution.py\n{WORKED}", "import solution"),
        }
    )
    assert (work.main, code(work)) == ("solution.py", "\n" + WORKED)
    assert "hw.ipynb" not in work.unused


def test_solution_py_wins_over_other_versions_and_the_student_is_told(read):
    work = read({"solution.py": WORKED, "solution (1).py": OTHER, "old/solution.py": OTHER})
    assert code(work) == WORKED
    assert "not `old/solution.py` and `solution (1).py`" in work.notes[0]
    assert work.unused.keys() == {"solution (1).py", "old/solution.py"}


@pytest.mark.parametrize("names", [("a.py", "b/b.py"), ("a/solution.py", "b/solution.py")])
def test_two_different_solutions_are_named_and_two_equal_ones_are_one(read, names):
    work = read({names[0]: WORKED, names[1]: OTHER, "answers.yaml": FILLED})
    assert work.main is None
    assert all(f"`{name}`" in work.no_code for name in names)
    assert work.answers == FILLED
    assert code(read({names[0]: WORKED, names[1]: "# A copy\n" + WORKED})) == WORKED


def test_two_different_answer_files_are_named(read):
    work = read({"answers (1).yaml": FILLED, "answers (2).yaml": FILLED.replace("7", "8")})
    assert work.answers is None
    assert "`answers (1).yaml` and `answers (2).yaml`" in work.no_answers


def test_a_solution_may_import_its_functions_and_gets_the_modules_and_data_it_names(read):
    work = read(
        {
            "hw/solution.py": "from stats.core import *\n",
            "hw/stats/__init__.py": "",
            "hw/stats/core.py": "import tools\n" + WORKED,
            "hw/tools.py": "rows = open('in/' + NAME + '.csv')",
            "hw/scratch.py": "import pandas",
            "hw/in/heights.csv": "1",
            "hw/README.md": "Hello",
        }
    )
    assert work.main == "solution.py"
    assert work.modules.keys() == {"solution.py", "stats/__init__.py", "stats/core.py", "tools.py"}
    assert work.data == {"in/heights.csv": b"1"}
    assert work.unused.keys() == {"hw/scratch.py", "hw/README.md"}


def test_a_file_that_only_tries_the_solution_is_not_taken_for_it(read):
    assert read({"a_test.py": "from hw import *\nprint(mean([1]))", "hw.py": WORKED}).main == "hw.py"


def test_a_syntax_error_does_not_hide_the_work(read):
    assert read({"solution.py": STARTER, "hw.py": "print('oops\n" + WORKED + "if\n"}).main == "hw.py"


def test_data_that_no_folder_could_hold_is_left_out(read):
    work = read({"solution.py": "open('a')", "a/b": "", "a/" + "c" * 300: ""})
    assert list(work.data) == ["a/b"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "There is no `solution.py`."),
        ({"solution.pdf": ""}, "Found `solution.pdf` instead"),
        ({"hw.rar": ""}, "only zip archives"),
        ({"hw.ipynb": "{"}, "`hw.ipynb` was not read: it is damaged"),
        ({"hw.zip": "junk", "answers.yaml": FILLED}, "`hw.zip` was not read: it is damaged"),
        ({"a.py": "", "b.py": ""}, "none of `a.py` and `b.py`"),
    ],
)
def test_the_reason_for_no_code_is_given(read, files, cause):
    work = read(files)
    assert work.main is None
    assert cause in work.no_code


def test_a_damaged_notebook_beside_the_starter_is_pointed_out(read):
    assert "`hw.ipynb` was not read" in read({"solution.py": STARTER, "hw.ipynb": "{"}).unread


def test_invisible_spaces_from_a_web_page_are_mended_outside_strings(read, notebook):
    pasted = "def mean(x):\u200b\n\xa0\xa0return\xa0'a\xa0b'\n"
    for files in ({"solution.py": pasted}, {"hw.ipynb": notebook(pasted)}):
        assert code(read(files)) == "def mean(x):\n  return 'a\xa0b'\n"


def test_a_notebook_that_was_renamed_to_py_is_still_a_notebook(read, notebook):
    assert code(read({"solution.py": notebook(WORKED)})) == WORKED
