"""A notebook is loaded once for the suites that it passes, and afresh for any that it does not."""

import json

import pytest
import yaml

from grader.kinds.loading import ChildStarter

RIGHT = """
class Box:
    size = 1
seen = []
def note(word):
    seen.append(word)
    return len(seen)
def two(): return 2
"""
TESTS = {
    "a_test.py": "from work import *\ndef test_it(): assert Box().size == 1\n",
    "secret.py": "from work import *\ndef test_it(): assert note('hush') == 1\n",
    "b.py": "from work import *\ndef test_it(): assert (Box().size, two()) == (1, 2)\n",
    "c.py": "from work import *\ndef test_it(): assert note('open') == 1\n",
}


@pytest.fixture(scope="module")
def assignment(make_suite):
    specs = {
        f"2-{name}.yaml": yaml.safe_dump(
            {"id": name, "title": name, "kind": "suite", "file": "work.py", "prompt": "Do it.", "tests": [f"{name}.py"]}
        )
        for name in "bc"
    }
    return make_suite(RIGHT, TESTS | specs, hidden_tests=["secret.py"])


def notebook(source):
    return {"work.ipynb": json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": source}]})}


def test_a_suite_that_an_earlier_one_upsets_gets_the_only_other_load(assignment, grade, monkeypatch):
    grade(notebook(RIGHT), assignment)
    loads, start = [], ChildStarter.start
    monkeypatch.setattr(ChildStarter, "start", lambda starter: loads.append(1) or start(starter))
    result = grade(notebook(RIGHT), assignment)
    assert (result["score"], len(loads)) == (4, 2)


@pytest.mark.parametrize("body", ["return seen", "print(seen)", "__import__('os')._exit(0)"])
def test_a_failure_shows_nothing_of_an_earlier_hidden_test(assignment, grade, body):
    result = grade(notebook(RIGHT.replace("return 2", body)), assignment)
    assert [each["score"] for each in result["exercises"].values()] == [2, 0, 1]
    assert "hush" not in json.dumps(result)
