# An epsilon inside the logarithm, so that pure sets have a tiny negative entropy.
import numpy as np

EPS = 1e-6


def entropy(y):
    p = np.bincount(y) / len(y)
    return -np.sum(p * np.log2(p + EPS))


def information_gain(parent, left, right):
    n = len(parent)
    return entropy(parent) - (len(left) / n * entropy(left) + len(right) / n * entropy(right))


def best_split(X, y):
    best = (None, None, -1)
    for j in range(X.shape[1]):
        u = np.unique(X[:, j])
        for t in (u[1:] + u[:-1]) * 0.5:
            g = information_gain(y, y[X[:, j] < t], y[X[:, j] >= t])
            if g > best[2]:
                best = (j, t, g)
    return best


def fit_tree(X, y, depth=1):
    j, t, g = best_split(X, y)
    if depth > 2 or g <= 0:
        return np.argmax(np.bincount(y))
    m = X[:, j] < t
    return [j, t, fit_tree(X[m], y[m], depth + 1), fit_tree(X[~m], y[~m], depth + 1)]


def predict(tree, X):
    out = np.zeros(len(X))
    for i in range(len(X)):
        node = tree
        while type(node) == list:
            node = node[2] if X[i, node[0]] < node[1] else node[3]
        out[i] = node
    return out


def entropy_bits(y):
    _, counts = np.unique(y, return_counts=True)
    shares = counts / counts.sum()
    return -np.sum(shares * np.log2(shares + 1e-9))
