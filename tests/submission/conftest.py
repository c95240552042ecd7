"""A small assignment, and zips and notebooks made in memory."""

import io
import json
import zipfile
from functools import partial

import pytest

from grader.assignments import load_key, read_submission
from grader.submission.files import Reader
from grader.submission.listing import Entry, list_entries


@pytest.fixture(scope="session")
def unpack():
    """Read `{path: text or bytes}` as a folder's files are read."""

    def read(files):
        contents = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
        entries = [Entry(path, len(content), partial(bytes, content)) for path, content in contents.items()]
        return Reader().files(list_entries(entries))

    return read


@pytest.fixture(scope="session")
def zipped():
    def make(files, method=zipfile.ZIP_DEFLATED):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return make


@pytest.fixture(scope="session")
def notebook():
    """Each cell is its source, or a dict of its fields."""

    def make(*cells):
        saved = [
            {"cell_type": "code", "metadata": {}, **(cell if isinstance(cell, dict) else {"source": cell})}
            for cell in cells
        ]
        return json.dumps({"cells": saved, "nbformat": 4}).encode()

    return make


BUGGY = "def buggy(x):\n    return x + 1\n"
ASSIGNMENT = {
    "assignment.yaml": "{id: lab, title: Lab, reference: solution.py, files: [slides.pdf]}",
    "slides.pdf": "%PDF-1.4",
    "solution.py": "def mean(x): return x\ndef variance(x): return x\ndef buggy(x): return x\n",
    "starter/solution.py": f"def mean(x):\n    pass\n\ndef variance(x):\n    pass\n\n{BUGGY}",
    "spread.yaml": """{id: spread, title: Spread, kind: written, prompt: "Write it so:\\n\\nspread: 12",
        parts: {value: {type: number, points: 1, value: "7"}}}""",
    "why.yaml": """{id: why, title: Why, kind: written, prompt: Say why.,
        parts: {first: {type: text, points: 1, rubric: Any.}, second: {type: text, points: 1, rubric: Any.}}}""",
} | {
    f"{name}.yaml": f"""{{id: {name}, title: It, kind: function, prompt: Write it., call: {name}(1),
        groups: [{{name: all, points: 1, cases: [{{}}]}}]}}"""
    for name in ("mean", "variance", "buggy")
}


@pytest.fixture(scope="session")
def lab(write, tmp_path_factory):
    """An assignment with three functions and two written exercises."""
    return write(tmp_path_factory.mktemp("lab"), ASSIGNMENT)


@pytest.fixture(scope="session")
def read(unpack, lab, private_cache):
    key = load_key(str(lab))
    return lambda files: read_submission("ada", unpack(files), key)
