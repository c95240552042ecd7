"""Entropy, information gain and decision trees. Replace each `raise` with your own code."""

import numpy as np


def entropy(y):
    """The entropy of the labels `y`, in bits."""
    raise NotImplementedError


def information_gain(parent, left, right):
    """The gain, in bits, of dividing the labels `parent` into `left` and `right`."""
    raise NotImplementedError


def best_split(X, y):
    """The `(feature, threshold)` with the highest gain, or None if no feature has two values."""
    raise NotImplementedError


def fit_tree(X, y):
    """A tree of depth at most 2, in any form that your `predict` understands."""
    raise NotImplementedError


def predict(tree, X):
    """A label for each row of `X`."""
    raise NotImplementedError


def entropy_bits(y):
    """The entropy of the labels `y`, in bits. This function has a bug: find it and fix it."""
    _, counts = np.unique(y, return_counts=True)
    shares = counts / counts.sum()
    return -np.sum(shares * np.log(shares))
