"""The manual, followed as a reader would follow it: its commands, its specs and its links."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from markdown_it import MarkdownIt

from grader.cli import parse
from grader.kinds import all_kinds
from grader.kinds.function.spec import InputKind
from grader.spec.convert import convert
from grader.spec.document import read_document
from grader.spec.model import Settings, any_of
from grader.spec.problems import Problems

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in sorted([ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")])}
TOKENS = {page: MarkdownIt("js-default").parse(path.read_text(encoding="utf-8")) for page, path in PAGES.items()}
TUTORIAL = "authoring.md"

# A command with one of these words never ends, is slow, or needs a cluster or a person's files. It is only parsed.
NOT_RUN = {"--watch", "mark", "bike-hire", "--cluster", "--worksheet", "--marks"}
# What an example that shows only some fields of a spec leaves out.
REST_OF_SETTINGS = {"id": "a", "title": "A", "reference": "solution.py"}
REST_OF_EXERCISE = {"id": "a", "title": "A", "prompt": "Do it."}


def blocks(page):
    """Each block of code: the file that the sentence before it ends by naming, its language and its text."""
    sentence = ""
    for token in TOKENS[page]:
        if token.type == "fence":
            named = re.search(r"`([^`\s]+\.\w+)`:$", sentence)
            yield named and named[1], token.info, token.content
        if token.type in ("fence", "inline"):
            sentence = token.content


def commands_in(text):
    lines = [line for line in text.splitlines() if re.match(r"(\S*/)?(grader|pytest) ", line)]
    return [(shlex.split(line, comments=True), line.endswith("exits with 1")) for line in lines]


def commands(page):
    return [command for _, language, text in blocks(page) if language == "sh" for command in commands_in(text)]


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def write_named_files(page, folder):
    for name, _, text in blocks(page):
        if name:
            append(folder / name, text)
    return folder


@pytest.fixture
def desk(tmp_path, write, monkeypatch):
    """A working folder with the files that the manual's commands name."""
    for name in ("exercises", "reference"):
        (tmp_path / name).symlink_to(ROOT / name)  # a copy would need a key of its own
    perfect = tmp_path / "exercises/decision-trees/samples/perfect"
    for folder in (".", "clones/ada", "2025/zoe"):
        shutil.copytree(perfect, tmp_path / folder, dirs_exist_ok=True)
    for archive in ("submissions", "2026"):
        shutil.make_archive(tmp_path / archive, "zip", tmp_path / "clones")
    tests = {"one.py": "ONE = 1\n", "test_one.py": "import one\n\ndef test_one():\n    assert one.ONE == 1\n"}
    write(tmp_path / "tests-folder", tests)
    write(tmp_path, {"gradebook.csv": "Student,ID,SIS Login ID,Section,Lab 1 (7)\nAda,4021,ada,A,\n"})
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_every_command_is_understood(page):
    for (program, *words), _ in commands(page):
        if program != "pytest":
            assert callable(parse(words).run)


@pytest.mark.needs_confinement
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) and page != TUTORIAL])
def test_the_commands_of_a_page_work_in_order(page, desk, command):
    for (program, *words), loses_points in commands(page):
        if program == "pytest":
            done = subprocess.run([sys.executable, "-m", "pytest", *words], capture_output=True, encoding="utf-8")
            assert done.returncode == loses_points, done.stdout + done.stderr
        elif program == "grader" and not NOT_RUN.intersection(words) and not needs_a_handout(words):
            status, output = command(*words)
            assert status == loses_points, f"{words}\n{output}"


def needs_a_handout(words):
    return words[0] == "check" and "-a" not in words


def test_the_tutorial_does_what_it_says(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    complaints = []
    for name, language, text in blocks(TUTORIAL):
        if language != "sh":
            append(tmp_path / name, text)
        for words, finds_gaps in commands_in(text):
            status, output = command(*words[1:])
            assert status == finds_gaps, output
            if finds_gaps:
                complaints.append(output)
    (complaint,) = complaints
    assert "`abs(b - a)` becomes `b - a`, keeps full marks" in complaint
    assert "no hidden case" in complaint
    assert "def swing(readings):" in (tmp_path / "handout" / "solution.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if "assignment.yaml" in [name for name, *_ in blocks(page)]])
def test_the_files_of_a_page_make_a_sound_assignment(page, command, tmp_path):
    status, output = command("verify", "-a", write_named_files(page, tmp_path))
    assert status == 0, output


def test_the_example_of_a_figure_is_drawn_in_the_report(command, write, tmp_path):
    folder = write_named_files("fields.md", tmp_path / "tour")
    work = write(tmp_path / "work", {"solution.py": "def peak(grid):\n    return 2\n"})
    command("check", work, "-a", folder, "-o", tmp_path / "feedback", "-k", "peak")
    assert "Row 2: 1 (yours)" in (tmp_path / "feedback" / "report.html").read_text(encoding="utf-8")


def unnamed_specs(page):
    return [text for name, language, text in blocks(page) if language == "yaml" and not name]


@pytest.mark.parametrize("page", [page for page in PAGES if unnamed_specs(page)])
def test_every_other_spec_loads(page, tmp_path):
    any_exercise = any_of(kind.spec_record for kind in all_kinds().values())
    path = tmp_path / "spec.yaml"
    for text in unnamed_specs(page):
        shown = re.findall(r"(?m)^(\w+):", text)
        record, rest = (any_exercise, REST_OF_EXERCISE) if "kind" in shown else (Settings, REST_OF_SETTINGS)
        left_out = [f"{field}: {value}\n" for field, value in rest.items() if field not in shown]
        path.write_text("".join([text, *left_out]), encoding="utf-8")
        problems = Problems(path)
        convert(read_document(path), record, problems)
        assert problems.messages() == [], text


def anchors(page):
    """GitHub's names for the headings of a page."""
    tokens = TOKENS[page]
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    spans = [span for token in TOKENS[page] for span in token.children or []]
    addresses = [span.attrs.get("href") or span.attrs.get("src") for span in spans]
    return [address for address in addresses if address and "://" not in address]


def test_every_link_leads_somewhere():
    broken = []
    for page, path in PAGES.items():
        for address in links(page):
            name, _, anchor = address.partition("#")
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors(target.name)):
                broken.append(f"{page}: {address}")
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {Path(address).name for address in links("README.md")} == {"README.md"}


def test_every_field_and_input_kind_is_described():
    schemas = [json.loads(path.read_bytes()) for path in ROOT.glob("docs/schema/*.json")]
    records = [record for schema in schemas for record in schema["definitions"].values()]
    names = {name for record in records for name in record["properties"]} | set(get_args(InputKind))
    text = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))
    assert {"call", "points", "int array"} <= names
    assert sorted(name for name in names if f"`{name}`" not in text) == []


def test_the_table_of_layers_names_every_package():
    rows = re.search(r"(?s)## Layers.*?\n## ", PAGES["development.md"].read_text(encoding="utf-8"))[0]
    named = {name for cell in re.findall(r"(?m)^\| (`.*?) \|", rows) for name in re.findall(r"`(\w+)[/.]", cell)}
    package = ROOT / "grader"
    modules = {path.relative_to(package).parts[0].removesuffix(".py") for path in package.rglob("*.py")}
    assert named == modules - {"__init__", "__main__"}
