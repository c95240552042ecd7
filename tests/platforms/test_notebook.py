"""The notebook's cells, and what `check()` makes of a kernel's history."""

import base64
import json
import re
from types import SimpleNamespace
from xml.etree import ElementTree

import nbformat
import pytest
from msgspec.structs import replace

from grader.assignments import bundled, load_key
from grader.platforms.kernel import Report, as_notebook, keep_earlier_version
from grader.platforms.notebook import make_notebook, split_starter


@pytest.mark.parametrize("name", sorted(bundled()))
def test_the_notebook_is_valid_and_holds_the_whole_starter_and_every_figure(name):
    key = load_key(name)
    notebook = nbformat.reads(make_notebook(key, "engine.whl", b""), as_version=4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert {line for file in key.starter.values() for line in file.splitlines()} <= set(text.splitlines())
    pictures = [base64.b64decode(data) for data in re.findall(r"svg\+xml;base64,([^\"]+)", text)]
    texts = [key.introduction, *(exercise.prompt for exercise in key.exercises)]
    assert b"".join(pictures).count(b"<svg") == sum(text.html.count("<svg") for text in texts)
    assert pictures or not key.templates
    assert {ElementTree.fromstring(svg).tag for svg in pictures} <= {"{http://www.w3.org/2000/svg}svg"}


def test_a_variable_that_is_asked_for_stands_under_its_prompt(key):
    starter = "RATE = 2\n\n# Set it.\nentropy = None\n"
    assert split_starter(replace(key, starter={"solution.py": starter})) == (
        "RATE = 2\n\n",
        {"entropy": "# Set it.\nentropy = None\n"},
    )


def test_a_starter_that_does_not_parse_is_still_shared_out(key):
    starter = "import math\n\n# Fix me.\n@cache\ndef entropy(y)\n  return\n\n"
    starter += "def fit_tree(): ...\ndef predict(): ...\n"
    assert split_starter(replace(key, starter={"solution.py": starter})) == (
        "import math\n\n",
        {
            "entropy": "# Fix me.\n@cache\ndef entropy(y)\n  return\n\n",
            "depth-2-tree": "def fit_tree(): ...\ndef predict(): ...\n",
        },
    )


def test_a_failed_run_counts_until_it_is_corrected():
    broken, fixed, other = "def f(x)\n    return x + 1", "def f(x):\n    return x + 1", "y = 1 / 0"

    def sources(*history):
        return [cell["source"] for cell in as_notebook(history, {broken, other})["cells"]]

    assert sources(fixed, broken) == [fixed, broken]
    assert sources(broken, other, fixed) == ["", other, fixed]


def test_the_answers_cell_keeps_what_it_would_overwrite_unless_a_cell_wrote_that(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written = set()
    (tmp_path / "answers.yaml").write_bytes(b"entropy: by hand\r\n")
    for answer in ("entropy:", "entropy: 1", "entropy: 2"):
        keep_earlier_version(written, SimpleNamespace(raw_cell=f"%%writefile answers.yaml\n{answer}"))
        (tmp_path / "answers.yaml").write_bytes(f"{answer}\r\n".encode())
    copies = (tmp_path / ".earlier-versions").iterdir()
    assert [copy.read_bytes() for copy in copies] == [b"entropy: by hand\r\n"]


def test_the_inline_report_keeps_its_styles_and_its_links_to_itself(browser, cli, root, tmp_path):
    cli("check", root / "exercises/decision-trees/samples/natural-log", "-a", "decision-trees", "-o", tmp_path)
    result = json.loads((tmp_path / "result.json").read_bytes())
    frame = Report((tmp_path / "report.html").read_text(encoding="utf-8"), result).frame()
    (tmp_path / "host.html").write_text(f"<meta charset=utf-8><h1>Notebook</h1>{frame}", encoding="utf-8")
    page = browser.new_page()
    page.goto((tmp_path / "host.html").as_uri())
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"
    report = page.frames[1]
    report.locator("a[href^='#']:visible").last.click()
    report.wait_for_url(re.compile("^about:srcdoc#"))
    assert "natural logarithm" in report.locator("body").inner_text()
