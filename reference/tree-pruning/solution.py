"""A model submission for the tree-pruning assignment."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def information(p):
    return -np.log2(p)


def entropy_of(probabilities):
    return sum(p * information(p) for p in probabilities if p > 0)


def goes_left(split, value):
    return value <= split["threshold"]


def classify(tree, point):
    while "label" not in tree:
        tree = tree["left"] if goes_left(tree, point[tree["feature"]]) else tree["right"]
    return tree["label"]


def accuracy(tree, X, y):
    return sum(classify(tree, point) == label for point, label in zip(X, y, strict=True)) / len(y)


def majority(y):
    counts = Counter(y.tolist())
    return max(counts, key=counts.get)


def prune_singletons(tree, X, y):
    if "label" in tree:
        return tree
    left = goes_left(tree, X[:, tree["feature"]])
    if min(left.sum(), (~left).sum()) <= 1:
        return {"label": majority(y)}
    return {
        **tree,
        "left": prune_singletons(tree["left"], X[left], y[left]),
        "right": prune_singletons(tree["right"], X[~left], y[~left]),
    }


def shares(labels):
    return [labels.count(label) / len(labels) for label in sorted(set(labels))]


def label_entropy(labels):
    # Not through `entropy_of`: its mistakes would grow arbitrary trees, which another fault might match.
    return -sum(share * math.log2(share) for share in shares(labels))


def best_split(X, y):
    """`(gain, split)`, or None if these points have one label or cannot be told apart."""
    before, options = label_entropy(y.tolist()), []
    if before == 0:
        return None
    for feature, column in enumerate(X.T):
        order = column.argsort()
        labels = y[order].tolist()
        for size, (low, high) in enumerate(pairwise(column[order].tolist()), 1):
            if low < high:
                left, right = labels[:size], labels[size:]
                after = len(left) * label_entropy(left) + len(right) * label_entropy(right)
                options.append((before - after / len(y), {"feature": feature, "threshold": (low + high) / 2}))
    return max(options, key=lambda option: option[0], default=None)


def divide(split, X, y):
    left = goes_left(split, X[:, split["feature"]])
    return {"left": (X[left], y[left]), "right": (X[~left], y[~left])}


def grow(X, y, max_depth):
    X, y = np.asarray(X), np.asarray(y)
    best = best_split(X, y) if max_depth > 0 else None
    if best is None:
        return {"label": majority(y)}
    _, split = best
    return split | {side: grow(*points, max_depth - 1) for side, points in divide(split, X, y).items()}


def grow_leaves(X, y, max_leaves):
    splittable = []

    def new_leaf(X, y):
        leaf = {"label": majority(y)}
        if best := best_split(X, y):
            gain, split = best
            splittable.append((len(y) * gain, leaf, split, divide(split, X, y)))
        return leaf

    root = new_leaf(X, y)
    for _ in range(max_leaves - 1):
        if splittable:
            splittable.sort(key=lambda entry: entry[0])
            _, node, split, sides = splittable.pop()
            node.clear()
            node |= split | {side: new_leaf(*points) for side, points in sides.items()}
    return root


def count_leaves(tree):
    return 1 if "label" in tree else count_leaves(tree["left"]) + count_leaves(tree["right"])


def simplest_tree(trees, X, y, min_accuracy):
    accurate = [index for index, tree in enumerate(trees) if accuracy(tree, X, y) >= min_accuracy]
    return min(accurate, key=lambda index: count_leaves(trees[index]), default=None)


def gini(y):
    return 1 - sum(share**2 for share in shares(list(y)))


def fit_sklearn(X, y):
    return DecisionTreeClassifier(criterion="gini", max_depth=3, random_state=0).fit(X, y)
