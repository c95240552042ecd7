"""The examples in docs/authoring.md and docs/fields.md, done as a reader would do them."""

import json
import re
import shlex
from typing import get_args

from grader.kinds.function.spec import InputKind

# A block of code, and the file that the line before it names, if it does.
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def page(root, name):
    return (root / "docs" / name).read_text(encoding="utf-8")


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def test_the_tutorial_does_what_it_says(root, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    complaints = []
    for name, language, text in BLOCK.findall(page(root, "authoring.md")):
        if language != "sh":
            append(tmp_path / name, text)
            continue
        for line in text.splitlines():
            status, output = command(*shlex.split(line, comments=True)[1:])
            assert status == line.endswith("exits with 1"), output
            complaints += [output] * status
    (complaint,) = complaints
    assert "`abs(b - a)` becomes `b - a`, keeps full marks" in complaint
    assert "no hidden case" in complaint
    assert "def swing(readings):" in (tmp_path / "handout" / "solution.py").read_text(encoding="utf-8")


def test_the_examples_of_the_fields_make_a_sound_assignment(root, command, write, tmp_path):
    folder = tmp_path / "tour"
    for name, _, text in BLOCK.findall(page(root, "fields.md")):
        append(folder / name, text)
    status, output = command("verify", "-a", folder)
    assert status == 0, output

    work = write(tmp_path / "work", {"solution.py": "def peak(grid):\n    return 2\n"})
    command("check", work, "-a", folder, "-o", tmp_path / "feedback")
    assert "Row 2: 1 (yours)" in (tmp_path / "feedback" / "report.html").read_text(encoding="utf-8")


def test_the_examples_of_programs_make_a_sound_assignment(root, command, tmp_path):
    for name, _, text in BLOCK.findall(page(root, "programs.md")):
        append(tmp_path / name, text)
    status, output = command("verify", "-a", tmp_path)
    assert status == 0, output


def test_every_field_and_input_kind_is_described(root):
    schemas = [json.loads(path.read_bytes()) for path in root.glob("docs/schema/*.json")]
    records = [record for schema in schemas for record in schema["definitions"].values()]
    names = {name for record in records for name in record["properties"]} | set(get_args(InputKind))
    text = "".join(path.read_text(encoding="utf-8") for path in root.glob("docs/*.md"))
    assert {"call", "points", "int array"} <= names
    assert sorted(name for name in names if f"`{name}`" not in text) == []
