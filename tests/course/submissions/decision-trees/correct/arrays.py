import numpy as np


def entropy(y):
    _, counts = np.unique(y, return_counts=True)
    p = counts / len(y)
    return -np.sum(p * np.log2(p))


def information_gain(parent, left, right):
    n = len(parent)
    return entropy(parent) - len(left) / n * entropy(left) - len(right) / n * entropy(right)


def best_split(X, y):
    best, best_gain = None, -1
    for feature in range(X.shape[1]):
        values = np.unique(X[:, feature])
        for threshold in (values[:-1] + values[1:]) / 2:
            mask = X[:, feature] <= threshold
            gain = information_gain(y, y[mask], y[~mask])
            if gain > best_gain:
                best, best_gain = (feature, threshold), gain
    return best


def fit_tree(X, y, depth=0):
    majority = np.bincount(y).argmax()
    if depth == 2 or len(set(y)) == 1:
        return majority
    split = best_split(X, y)
    if split is None:
        return majority
    feature, threshold = split
    mask = X[:, feature] <= threshold
    return feature, threshold, fit_tree(X[mask], y[mask], depth + 1), fit_tree(X[~mask], y[~mask], depth + 1)


def predict(tree, X):
    labels = []
    for row in X:
        node = tree
        while isinstance(node, tuple):
            feature, threshold, left, right = node
            node = left if row[feature] <= threshold else right
        labels.append(node)
    return np.array(labels)


def entropy_bits(y):
    _, counts = np.unique(y, return_counts=True)
    shares = counts / counts.sum()
    return -np.sum(shares * np.log2(shares))
