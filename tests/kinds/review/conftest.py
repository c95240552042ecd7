"""Assignments with review exercises, and notebooks as students leave them."""

import json

import pytest
import yaml

REFERENCE = "def mean(xs):\n    return sum(xs) / len(xs)\n"
MEAN = {
    "id": "mean",
    "kind": "function",
    "call": "mean(xs)",
    "inputs": {"xs": "plain"},
    "groups": [{"name": "all", "points": 2, "cases": [{"xs": [1, 2, 6]}, {"xs": [4, 5]}]}],
}


@pytest.fixture(scope="session")
def assignment(write, tmp_path_factory):
    """`assignment(reviews, starter_cells)`: the folder of an assignment that asks for `mean` and these reviews."""

    def make(reviews, starter=None, files=()):
        made = {"assignment.yaml": "id: hw\ntitle: Homework\nreference: solution.py\n", "solution.py": REFERENCE}
        for number, spec in enumerate([MEAN, *({"kind": "review", "points": 4} | each for each in reviews)]):
            wording = {"title": spec["id"].title(), "prompt": f"Please do the {spec['id']} now."}
            made[f"{number}.yaml"] = yaml.safe_dump(wording | spec)
        if starter:
            made["starter/lab.ipynb"] = json.dumps({"cells": starter})
        return write(tmp_path_factory.mktemp("assignment"), made | dict(files))

    return make
