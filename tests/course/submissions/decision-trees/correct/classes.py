# Nodes as objects, and a named tuple with (None, None) for no split.
from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

MAX_DEPTH = 2


class Split(NamedTuple):
    feature: int | None = None
    threshold: float | None = None


@dataclass
class Node:
    label: int
    split: Split = Split()
    left: Node | None = None
    right: Node | None = None

    def decide(self, row):
        if self.left is None:
            return self.label
        return (self.right if row[self.split.feature] > self.split.threshold else self.left).decide(row)


def entropy(y: np.ndarray) -> float:
    if y.size == 0:
        return 0.0
    return float(-sum(p * np.log2(p) for p in np.bincount(y) / y.size if p > 0))


def information_gain(parent, left, right) -> float:
    return entropy(parent) - (left.size * entropy(left) + right.size * entropy(right)) / parent.size


def best_split(X, y) -> Split:
    best, most = Split(), -np.inf
    for feature in reversed(range(X.shape[1])):
        values = np.unique(X[:, feature])
        for threshold in values[:-1] + np.diff(values) / 2:
            high = X[:, feature] > threshold
            gain = information_gain(y, y[~high], y[high])
            if gain >= most:
                best, most = Split(feature, float(threshold)), gain
    return best


def fit_tree(X, y, depth=0) -> Node:
    labels, counts = np.unique(y, return_counts=True)
    node = Node(int(labels[counts.argmax()]))
    if depth < MAX_DEPTH and len(labels) > 1:
        node.split = best_split(X, y)
        if node.split.feature is not None:
            high = X[:, node.split.feature] > node.split.threshold
            node.left, node.right = fit_tree(X[~high], y[~high], depth + 1), fit_tree(X[high], y[high], depth + 1)
    return node


def predict(tree: Node, X):
    return np.apply_along_axis(tree.decide, 1, X)


def entropy_bits(y):
    return entropy(y)
