"""A model submission: entropy, information gain, the best split, and a tree of depth 2."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np


def entropy(y):
    """The entropy of the labels, in bits. Only classes that occur are counted, so no share is 0."""
    shares = [count / len(y) for count in Counter(y).values()]
    return sum(-p * math.log2(p) for p in shares)


def information_gain(parent, left, right):
    """How much entropy the split removes. Each side counts by its share of the examples."""
    remaining = (len(left) * entropy(left) + len(right) * entropy(right)) / len(parent)
    return entropy(parent) - remaining


def split_gain(X, y, feature, threshold):
    """The gain of sending left the rows whose `feature` is at most `threshold`."""
    left = [label for row, label in zip(X, y, strict=True) if row[feature] <= threshold]
    right = [label for row, label in zip(X, y, strict=True) if row[feature] > threshold]
    return information_gain(y, left, right)


def best_split(X, y):
    """The `(feature, threshold)` with the highest gain, or None if no feature has two values."""
    X, y = np.asarray(X).tolist(), np.asarray(y).tolist()  # on small data, lists are quicker than arrays
    candidates = [
        (feature, (low + high) / 2)
        for feature, column in enumerate(zip(*X, strict=True))
        for low, high in pairwise(sorted(set(column)))
    ]
    return max(candidates, key=lambda split: split_gain(X, y, *split), default=None)


def fit_tree(X, y, depth=2):
    """A tree with at most `depth` splits between its root and any leaf."""
    split = best_split(X, y) if depth > 0 else None
    if split is None:
        return {"label": np.bincount(y).argmax()}
    feature, threshold = split
    left = X[:, feature] <= threshold
    return {
        "feature": feature,
        "threshold": threshold,
        "left": fit_tree(X[left], y[left], depth - 1),
        "right": fit_tree(X[~left], y[~left], depth - 1),
    }


def predict(tree, X):
    """The label of the leaf that each row reaches."""
    labels = []
    for row in X:
        node = tree
        while "label" not in node:
            node = node["left"] if row[node["feature"]] <= node["threshold"] else node["right"]
        labels.append(node["label"])
    return np.array(labels)


def entropy_bits(y):
    """The debugging exercise, mended: the starter has `np.log` where `np.log2` belongs."""
    _, counts = np.unique(y, return_counts=True)
    shares = counts / counts.sum()
    return -np.sum(shares * np.log2(shares))
