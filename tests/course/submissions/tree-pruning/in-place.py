"""Constructed: prunes in place and returns nothing; grows with scikit-learn, and `grow_leaves` calls `grow`."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def information(p):
    return np.log(1 / p) / np.log(2)


def entropy_of(probabilities):
    return float(np.dot(probabilities, [information(p) if p else 0 for p in probabilities]))


def classify(tree, point):
    while "threshold" in tree:
        tree = tree["left" if point[tree["feature"]] <= tree["threshold"] else "right"]
    return tree["label"]


def accuracy(tree, X, y):
    return np.array([[classify(tree, row) == label for row, label in zip(X, y)].count(True) / len(X)])


def vote(y):
    return "Red" if 2 * np.sum(y == "Red") >= len(y) else "Blue"


def prune_singletons(tree, X, y):
    stack = [(tree, X, y)]
    while stack:
        node, X, y = stack.pop()
        if "label" not in node:
            low = X[:, node["feature"]] <= node["threshold"]
            if 1 < low.sum() < len(y) - 1:
                stack += [(node["left"], X[low], y[low]), (node["right"], X[~low], y[~low])]
            else:
                node.clear()
                node["label"] = vote(y)


def grow(X, y, max_depth):
    if max_depth == 0:
        return {"label": vote(y)}
    model = DecisionTreeClassifier(criterion="entropy", max_depth=max_depth).fit(X, y)
    t = model.tree_

    def convert(i):
        if t.children_left[i] < 0:
            return {"label": model.classes_[t.value[i].argmax()]}
        left, right = convert(t.children_left[i]), convert(t.children_right[i])
        return {"right": right, "left": left, "threshold": t.threshold[i], "feature": t.feature[i]}

    return convert(0)


def total_bits(y):
    red = np.mean(y == "Red")
    return len(y) * entropy_of([red, 1 - red])


def grow_leaves(X, y, max_leaves):
    root = grow(X, y, 0)
    leaves = [(root, X, y)]
    while len(leaves) < max_leaves:
        offers = []
        for i, (_, X, y) in enumerate(leaves):
            stump = grow(X, y, 1)
            if "left" in stump:
                low = X[:, stump["feature"]] <= stump["threshold"]
                offers.append((total_bits(y) - total_bits(y[low]) - total_bits(y[~low]), i, stump, low))
        if not offers:
            break
        _, i, stump, low = max(offers)
        node, X, y = leaves.pop(i)
        node.clear()
        node.update(stump)
        leaves += [(node["left"], X[low], y[low]), (node["right"], X[~low], y[~low])]
    return root


def splits(tree):
    return 0 if "label" in tree else 1 + splits(tree["left"]) + splits(tree["right"])


def simplest_tree(trees, X, y, min_accuracy):
    good = [(splits(tree), i) for i, tree in enumerate(trees) if accuracy(tree, X, y) >= min_accuracy - 1e-9]
    return min(good)[1] if good else None


def gini(y):
    return 1 - ((np.unique(y, return_counts=True)[1] / len(y)) ** 2).sum()


def fit_sklearn(X, y):
    return DecisionTreeClassifier(max_depth=1).fit(X, y)
