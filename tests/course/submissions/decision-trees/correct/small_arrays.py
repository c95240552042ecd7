# One-element arrays for numbers, an array for the pair, and a column of predictions.
import numpy as np


def entropy(y):
    p = np.unique(y, return_counts=True)[1].astype(np.float32) / max(len(y), 1)
    return -(p * np.log2(p)).sum(keepdims=True)


def information_gain(parent, left, right):
    return entropy(parent) - (len(left) * entropy(left) + len(right) * entropy(right)) / len(parent)


def best_split(X, y):
    rows = []
    for j, x in enumerate(X.T):
        u = np.unique(x)
        rows += [[j, t, information_gain(y, y[x <= t], y[x > t])[0]] for t in (u[:-1] + u[1:]) / 2]
    if rows:
        rows = np.array(rows)
        return rows[rows[:, 2].argmax(), :2]


def fit_tree(X, y, depth=2):
    split = best_split(X, y)
    if depth == 0 or split is None:
        return lambda x: np.bincount(y).argmax()
    j, t = int(split[0]), split[1]
    low, high = (fit_tree(X[m], y[m], depth - 1) for m in (X[:, j] <= t, X[:, j] > t))
    return lambda x: low(x) if x[j] <= t else high(x)


def predict(tree, X):
    return np.array([[tree(x)] for x in X])


def entropy_bits(y):
    return entropy(y)
