import pytest

DOUBLE = """
id: double
title: Double
kind: function
prompt: Double it.
call: double(x)
inputs: {x: plain}
groups:
  - {name: any, points: 4, cases: [{x: 1}], generate: {with: number, count: 3}}
"""
FILES = {
    "assignment.yaml": "id: twice\ntitle: Twice\nreference: private/solution.py\nsupport: private/support.py\n",
    "double.yaml": DOUBLE,
    "private/solution.py": "def double(x):\n    return x + x  # the model answer\n",
    "private/support.py": "def number(rng):\n    return {'x': int(rng.integers(10**9))}\n",
}


@pytest.fixture
def twice(write, tmp_path):
    """Write a small assignment with no seed, with these files changed, and give its folder."""
    return lambda changes=None: write(tmp_path / "twice", FILES | (changes or {}))


@pytest.fixture
def right(write, tmp_path):
    """A class of two, who are both right."""
    code = "def double(x):\n    return 2 * x\n"
    return write(tmp_path / "class", {"ada/solution.py": code, "bob/solution.py": code})
