"""Growing and pruning decision trees. Replace each `raise` with your own code.

A tree is a leaf, {"label": "Red"}, or a split, {"feature": 0, "threshold": 3.5, "left": ..., "right": ...}.
`X`, `y`, `point` and `probabilities` are numpy arrays, not lists.
"""

import csv

import numpy as np


def load_red_blue():
    """The running example as `X, y`, to try your functions on."""
    with open("red-blue.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    X = np.array([[float(row["X"]), float(row["Y"])] for row in rows])
    y = np.array([row["Label"] for row in rows])
    return X, y


def information(p):
    """The bits of information in an event of probability `p`."""
    raise NotImplementedError


def entropy_of(probabilities):
    """The average information of the outcomes, in bits. Some probabilities may be 0."""
    raise NotImplementedError


def classify(tree, point):
    """The label of the leaf that `point` reaches."""
    raise NotImplementedError


def accuracy(tree, X, y):
    """The share of the points that `tree` labels rightly, from 0 to 1."""
    raise NotImplementedError


def prune_singletons(tree, X, y):
    """The tree with a majority leaf in place of each split that has a side of one point or none."""
    raise NotImplementedError


def grow(X, y, max_depth):
    """A tree grown by information gain, with at most `max_depth` splits on any path."""
    raise NotImplementedError


def grow_leaves(X, y, max_leaves):
    """A tree of at most `max_leaves` leaves, always splitting the leaf with the largest size times gain."""
    raise NotImplementedError


def simplest_tree(trees, X, y, min_accuracy):
    """The index of the tree with the fewest leaves that is accurate enough, or None."""
    raise NotImplementedError


def gini(y):
    """The Gini impurity of the class numbers `y`."""
    raise NotImplementedError


def fit_sklearn(X, y):
    """A fitted sklearn.tree.DecisionTreeClassifier that uses Gini impurity and has depth at most 3."""
    raise NotImplementedError
