# Counter, a list for the pair, and the last of any tie.
from collections import Counter
from math import log2


def entropy(y):
    return sum(n / len(y) * log2(len(y) / n) for n in Counter(y.tolist()).values())


def information_gain(parent, left, right):
    return entropy(parent) - sum(len(side) * entropy(side) for side in (left, right)) / len(parent)


def best_split(X, y):
    scored = []
    for j in range(X.shape[1]):
        values = sorted(set(X[:, j]))
        for t in [(a + b) / 2 for a, b in zip(values, values[1:])]:
            scored.append((information_gain(y, y[X[:, j] <= t], y[X[:, j] > t]), j, t))
    return list(max(scored)[1:]) if scored else None


def fit_tree(X, y, depth=2):
    split = depth and best_split(X, y)
    if not split:
        return max((n, label) for label, n in Counter(y).items())[1]
    low = X[:, split[0]] <= split[1]
    return {"split": split, True: fit_tree(X[low], y[low], depth - 1), False: fit_tree(X[~low], y[~low], depth - 1)}


def predict(tree, X):
    def one(node, x):
        return one(node[bool(x[node["split"][0]] <= node["split"][1])], x) if isinstance(node, dict) else node

    return tuple(one(tree, x) for x in X)


entropy_bits = entropy
