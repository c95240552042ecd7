"""Zips and notebooks made in memory."""

import io
import json
import zipfile
from functools import partial

import pytest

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
