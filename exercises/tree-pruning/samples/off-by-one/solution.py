"""Constructed sample: comparisons that are wrong only at the boundary."""

import copy
import heapq
import itertools

import numpy as np
from sklearn import tree as sktree


def information(p):
    return -np.log2(p + 1e-12)


def entropy_of(probabilities):
    p = probabilities[probabilities > 0]
    return np.sum(p * information(p))


def classify(tree, point):
    node = tree
    while "left" in node:
        node = node["right"] if point[node["feature"]] >= node["threshold"] else node["left"]
    return np.str_(node["label"])


def accuracy(tree, X, y):
    return np.mean(np.array([classify(tree, x) for x in X]) == y)


def leaf(y):
    names, counts = np.unique(y, return_counts=True)
    return {"label": names[::-1][counts[::-1].argmax()], "counts": counts, "n": len(y)}


def prune_singletons(tree, X, y):
    def visit(node, here):
        if "left" not in node:
            return node
        low = X[:, node["feature"]] <= node["threshold"]
        node["left"], node["right"] = visit(node["left"], here & low), visit(node["right"], here & ~low)
        sizes = np.array([np.sum(here & low), np.sum(here & ~low)])
        return leaf(y[here]) if np.any(sizes < 2) else node

    return visit(copy.deepcopy(tree), np.ones(len(y), dtype=bool))


def H(y):
    return entropy_of(np.unique(y, return_counts=True)[1] / y.size)


def search(X, y):
    if np.all(y == y[0]):
        return None
    found = []
    for j in np.arange(X.shape[1]):
        v = np.unique(X[:, j])
        for t in (v[:-1] + v[1:]) / 2:
            m = X[:, j] <= t
            found.append((H(y) - m.mean() * H(y[m]) - (~m).mean() * H(y[~m]), j, t))
    return max(found) if found else None


def grow(X, y, max_depth, depth=0):
    node = leaf(y)
    if depth <= max_depth and (best := search(X, y)):
        node["gain"], node["feature"], node["threshold"] = best
        m = X[:, best[1]] <= best[2]
        node["left"] = grow(X[m], y[m], max_depth, depth + 1)
        node["right"] = grow(X[~m], y[~m], max_depth, depth + 1)
    return node


def grow_leaves(X, y, max_leaves):
    heap, ticket = [], itertools.count()

    def add(rows, parent):
        node = {**leaf(y[rows]), "parent": parent}
        if best := search(X[rows], y[rows]):
            heapq.heappush(heap, (-best[0] * rows.size / y.size, next(ticket), node, rows, best))
        return node

    root, count = add(np.arange(y.size), None), 1
    while heap and count < max_leaves:
        _, _, node, rows, (_, j, t) = heapq.heappop(heap)
        m = X[rows, j] <= t
        node.update(feature=j, threshold=t, left=add(rows[m], node), right=add(rows[~m], node))
        count += 1
    return root


def nodes(tree):
    return 1 + sum(nodes(tree[side]) for side in ("left", "right") if side in tree)


def simplest_tree(trees, X, y, min_accuracy):
    scores = np.array([accuracy(tree, X, y) for tree in trees])
    sizes = np.array([nodes(tree) for tree in trees])
    good = np.flatnonzero(scores > min_accuracy)[::-1]
    return good[sizes[good].argmin()] if good.size else None


def gini(y):
    p = np.bincount(y) / y.size
    return np.sum(p * (1 - p))


def fit_sklearn(X, y):
    return sktree.DecisionTreeClassifier(criterion="gini", max_depth=3, random_state=42).fit(X, y)
