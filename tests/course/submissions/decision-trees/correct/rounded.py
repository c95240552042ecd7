# Everything is rounded to four places, each term too.
import numpy as np


def entropy(y):
    return round(sum(round(-p * np.log2(p), 4) for p in np.unique(y, return_counts=True)[1] / len(y)), 4)


def information_gain(parent, left, right):
    after = round(len(left) / len(parent) * entropy(left), 4) + round(len(right) / len(parent) * entropy(right), 4)
    return round(entropy(parent) - after, 4)


def best_split(X, y):
    table = {}
    for j in range(X.shape[1]):
        u = np.unique(X[:, j])
        for a, b in zip(u, u[1:]):
            table[j, round((a + b) / 2, 4)] = information_gain(y, y[X[:, j] <= a], y[X[:, j] >= b])
    return max(table, key=table.get, default=None)


def fit_tree(X, y, depth=0):
    split = best_split(X, y)
    if split is None or depth >= 2:
        return {"leaf": max(set(y), key=list(y).count)}
    m = X[:, split[0]] <= split[1]
    return {"split": split, "sides": [fit_tree(X[s], y[s], depth + 1) for s in (m, ~m)]}


def predict(tree, X):
    result = []
    for x in X:
        node = tree
        while "leaf" not in node:
            node = node["sides"][int(x[node["split"][0]] > node["split"][1])]
        result += [node["leaf"]]
    return result


def entropy_bits(y):
    return round(entropy(y), 4)
