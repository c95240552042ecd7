"""All that the tree-pruning specs name: tie rules, generators, mistakes and the figures' data."""

import csv

from generators import *  # noqa: F403
from mistakes import *  # noqa: F403
from ties import *  # noqa: F403
from ties import grown
from trees import inputs_of, leaves_in, points_of, share_right


def red_blue(max_depth):
    """The 19 points and their entropy tree. Of the two equal last splits, this takes the one on Y."""
    with open("red-blue.csv", encoding="utf-8", newline="") as file:
        points = tuple((float(row["X"]), float(row["Y"]), row["Label"]) for row in csv.DictReader(file))
    return {"tree": grown(points, max_depth)[-1], **inputs_of(points)}


EXAMPLE_PATH = {
    "tree": {
        "feature": 0,
        "threshold": 3.5,
        "left": {"label": "Blue"},
        "right": {"feature": 1, "threshold": 5.5, "left": {"label": "Red"}, "right": {"label": "Blue"}},
    },
    "point": [8, 7],
}


def sizes_and_accuracies(trees, X, y, min_accuracy):
    return [[leaves_in(tree), share_right(tree, points_of(X, y))] for tree in trees]
