# Running counts in place of masks, and predictions as floats.
import numpy as np


def bits(counts):
    p = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return -(p * np.log2(p, out=np.zeros_like(p), where=p > 0)).sum(axis=-1)


def entropy(y):
    return bits(np.bincount(y, minlength=1))


def information_gain(parent, left, right):
    return entropy(parent) - np.average([entropy(left), entropy(right)], weights=[left.size, right.size])


def best_split(X, y):
    n, onehot, found = len(y), np.eye(y.max() + 1)[y], []
    for j, column in enumerate(X.T):
        order = column.argsort()
        x, below = column[order], onehot[order].cumsum(axis=0)
        cuts = np.flatnonzero(np.diff(x))
        if cuts.size:
            rest = (cuts + 1) * bits(below[cuts]) + (n - cuts - 1) * bits(below[-1] - below[cuts])
            i = cuts[rest.argmin()]
            found.append((rest.min(), j, x[i : i + 2].mean()))
    return min(found)[1:] if found else None


def fit_tree(X, y, depth=2):
    split = best_split(X, y) if depth else None
    if split is None:
        return (np.bincount(y).argmax(),)
    low = X[:, split[0]] < split[1]
    return (*split, fit_tree(X[low], y[low], depth - 1), fit_tree(X[~low], y[~low], depth - 1))


def predict(tree, X):
    if len(tree) == 1:
        return np.full(len(X), float(tree[0]))
    return np.where(X[:, tree[0]] < tree[1], predict(tree[2], X), predict(tree[3], X))


def entropy_bits(y):
    p = np.unique(y, return_counts=True)[1] / len(y)
    return -p @ np.log(p) / np.log(2)
