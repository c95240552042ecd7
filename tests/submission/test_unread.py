import csv

import pytest

from grader.assignments import load_key
from grader.platforms.notebook import make_notebook

MEAN = "def mean(x):\n    return x\n"
REST = "def variance(x):\n    return x\n\ndef buggy(x):\n    return x\n"
STUB = "def mean(x):\n    pass\n"
CODE = {"solution.py": MEAN + REST}
ANSWERS = {"answers.yaml": "spread: 7\n"}
STARTER = {"solution.py": STUB, "answers.yaml": "spread:\n", "tasks.html": "", "README.md": "", "slides.pdf": ""}
RTF = "{\\rtf1\\ansi spread: 7\\par}"


def text_cell(source, kind="markdown"):
    return {"cell_type": kind, "source": source}


@pytest.mark.parametrize(
    "name", ["solution.docx", "solution.py.rtf", "lab.pdf", "Lab 1.html", "IMG_1.HEIC", "shot.png", "lab.md", "a.7z"]
)
@pytest.mark.parametrize("beside", [{}, STARTER])
def test_a_document_in_place_of_the_work_is_named(read, name, beside):
    assert f"`{name}` was not read" in read({name: "", **beside}).unread


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({**ANSWERS, "lab.pdf": ""}, "your code"),
        ({**ANSWERS, "solution.java": ""}, "your code"),
        ({**STARTER, **CODE, "answers.docx": ""}, "your written answers"),
        ({**CODE, "essay.pdf": ""}, "your written answers"),
        ({**CODE, "answers.md": ""}, "your written answers"),
        ({**STARTER, **ANSWERS, "lab.ipynb": "{"}, "your code"),
        ({**ANSWERS, "solution.py": f"import tools\n{MEAN}{REST}", "tools.py": RTF}, "your code"),
    ],
)
def test_a_file_that_may_hold_the_missing_half_is_named(read, files, advice):
    assert advice in read(files).unread


@pytest.mark.parametrize("name", ["solution.py", "answers.yaml"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RTF, "rich text"),
        (b"PK\x03\x04\x14\x00\x06\x00", "Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Word"),
        (b"%PDF-1.7\n", "PDF"),
        ("\ufeff\n<!DOCTYPE html>\n<html>", "web page"),
    ],
)
def test_a_renamed_document_is_known_by_its_content(read, name, content, cause):
    unread = read({**CODE, **ANSWERS, name: content}).unread
    assert f"`{name}` was not read" in unread
    assert cause in unread


@pytest.mark.parametrize(
    "files",
    [
        {},
        STARTER,
        {**STARTER, "feedback/report.html": "", "~$answers.docx": "", "requirements.txt": ""},
        {**STARTER, **CODE},
        {**STARTER, **ANSWERS},
        {**CODE, **ANSWERS, "lab.pdf": "", "answers.docx": "", "old.rar": "", "old.ipynb": "{", "IMG_1.jpg": ""},
        {**CODE, "solution.pdf": "", "plot.png": "", "notes.txt": ""},
        {**ANSWERS, "answers.pdf": ""},
        {"solution.py": MEAN, **ANSWERS, "report.pdf": ""},
    ],
)
def test_harmless_extras_hold_no_one_back(read, files):
    assert read(files).unread is None


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        (text_cell(MEAN), "Markdown"),
        (text_cell(MEAN, "raw"), "raw"),
        (text_cell(f"Here's my answer:\n```python\n{MEAN}```"), "Markdown"),
        (text_cell("import statistics\nmean = statistics.mean"), "Markdown"),
        (f"%%script false\n{MEAN}", "`%%script`"),
    ],
)
@pytest.mark.parametrize("other", [STUB, "mean = ...", ""])
def test_a_definition_that_is_only_in_a_cell_that_does_not_run_is_pointed_out(read, notebook, cell, kind, other):
    work = read({"lab.ipynb": notebook(other, REST, cell)})
    assert f"Your code for `mean` is in cell 3 of `lab.ipynb`, which is a {kind} cell" in work.unread


@pytest.mark.parametrize("first_line", ["%%writefile answers.yaml\n", ""])
def test_answers_in_a_text_cell_are_pointed_out(read, notebook, first_line):
    work = read({"lab.ipynb": notebook(MEAN, text_cell(f"{first_line}spread: 7"))})
    assert "Your written answers are in cell 2" in work.unread


@pytest.mark.parametrize(
    "text",
    [
        f"Fill this in:\n```python\n{STUB}```",
        "Recall that\n\nmean = sum / n\n\nfor any list.",
        "def buggy(x):\n    return x + 1",
        "def variance(x):\n    return 'an earlier try'",
        "The spread is wide: say why.",
    ],
)
def test_text_that_only_speaks_of_the_work_holds_no_one_back(read, notebook, text):
    assert read({"lab.ipynb": notebook(text_cell(text), STUB, "def variance(x):\n    return x")}).unread is None


def test_the_handouts_own_notebook_holds_no_one_back(read, lab):
    assert read({**STARTER, "lab.ipynb": make_notebook(load_key(str(lab)), "a.whl", b"")}).unread is None


def test_batch_holds_the_student_and_check_gives_the_cause(cli, lab, write, notebook, tmp_path):
    files = {
        "word/solution.docx": "",
        "markdown/lab.ipynb": notebook(text_cell(MEAN), REST),
        "whole/lab.ipynb": notebook(MEAN, REST),
        "whole/lab.pdf": "",
    }
    students = write(tmp_path / "class", files)
    cli("batch", students, "-a", lab, "-o", tmp_path / "out", "-j", "1", "--unconfined")
    rows = csv.DictReader((tmp_path / "out/grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["student"]: row["status"] for row in rows} == {
        "word": "unreadable",
        "markdown": "unreadable",
        "whole": "final",
    }
    shown = cli("check", students / "markdown", "-a", lab, "-o", tmp_path / "feedback").stdout
    assert "which is a Markdown cell" in " ".join(shown.split())
