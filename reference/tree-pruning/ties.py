"""Every right answer to a case. The sums are done afresh here, so that no stand-in changes them."""

import math
from functools import lru_cache, partial
from itertools import pairwise

from trees import SIDES, distinct, join, leaves_in, points_of, share_right, sides_of

TIE = 5e-4  # gains this close are equal: wide enough for entropies that were rounded to four places


@lru_cache(maxsize=4096)
def bits(counts):
    return sum(count * math.log2(sum(counts) / count) for count in counts if count) / sum(counts)


@lru_cache(maxsize=4096)
def impurity(counts):
    return 1 - sum(count**2 for count in counts) / sum(counts) ** 2


@lru_cache(maxsize=16384)
def gain(left, right, measure=bits, weights=None):
    """From each side's count of each label."""
    both = tuple(a + b for a, b in zip(left, right, strict=True))
    a, b = weights or (sum(left) / sum(both), sum(right) / sum(both))
    return measure(both) - (a * measure(left) + b * measure(right))


gini_gain = partial(gain, measure=impurity)
unweighted_gain = partial(gain, weights=(0.5, 0.5))


@lru_cache(maxsize=1024)
def scored_splits(points, score=gain):
    """`(score, split)` at each midpoint; none if the points have one label."""
    labels = [point[-1] for point in points]
    names = sorted(set(labels))
    found = []
    for feature in range(len(points[0]) - 1 if len(names) > 1 else 0):
        left, right = [0] * len(names), [labels.count(name) for name in names]
        ordered = sorted((point[feature], names.index(point[-1])) for point in points)
        for (low, label), (high, _) in pairwise(ordered):
            left[label] += 1
            right[label] -= 1
            if low < high:
                split = {"feature": feature, "threshold": (low + high) / 2}
                found.append((score(tuple(left), tuple(right)), split))
    return found


def best_splits(points, score=gain):
    options = scored_splits(points, score)
    top = max((value for value, _ in options), default=0)
    return [(value, split) for value, split in options if value >= top - TIE]


def majorities(points):
    labels = [point[-1] for point in points]
    most = max(map(labels.count, labels))
    return [{"label": label} for label in sorted(set(labels)) if labels.count(label) == most]


def pruned(tree, points):
    if "label" in tree:
        return [tree]
    left, right = sides_of(tree, points)
    if min(len(left), len(right)) <= 1:
        return majorities(points)
    lefts, rights = pruned(tree["left"], left), pruned(tree["right"], right)
    return [{**tree, "left": a, "right": b} for a in lefts for b in rights]


def grown(points, depth):
    options = best_splits(points) if depth > 0 else []
    trees = majorities(points) if all(value <= TIE for value, _ in options) else []
    for _, split in options:
        lefts, rights = (grown(part, depth - 1) for part in sides_of(split, points))
        trees += [join(split, left, right) for left in lefts for right in rights]
    return distinct(trees)


def assembled(splits, leaves, path=()):
    """The trees with these splits and with leaves for these points, both given by path from the root."""
    if path in leaves:
        return majorities(leaves[path])
    lefts, rights = (assembled(splits, leaves, (*path, side)) for side in SIDES)
    return [join(splits[path], left, right) for left in lefts for right in rights]


def after_split(leaves, path, split):
    parts = zip(SIDES, sides_of(split, leaves[path]), strict=True)
    return {other: leaves[other] for other in leaves if other != path} | {(*path, s): p for s, p in parts}


def grown_best_first(splits, leaves, max_leaves):
    total = sum(map(len, leaves.values()))
    options = [
        (value * len(part) / total, path, split)
        for path, part in leaves.items()
        for value, split in (best_splits(part) if len(leaves) < max_leaves else [])
    ]
    top = max((value for value, _, _ in options), default=0)
    trees = assembled(splits, leaves) if top <= TIE else []
    for value, path, split in options:
        if value >= top - TIE:
            trees += grown_best_first(splits | {path: split}, after_split(leaves, path, split), max_leaves)
    return distinct(trees)


def every_pruned_tree(tree, X, y):
    return pruned(tree, points_of(X, y))


def every_depth_limited_tree(X, y, max_depth):
    return grown(points_of(X, y), max_depth)


def every_leaf_limited_tree(X, y, max_leaves):
    return grown_best_first({}, {(): points_of(X, y)}, max_leaves)


def every_simplest_tree(trees, X, y, min_accuracy):
    points = points_of(X, y)
    sizes = {i: leaves_in(tree) for i, tree in enumerate(trees) if share_right(tree, points) >= min_accuracy}
    return [index for index, size in sizes.items() if size == min(sizes.values())] or [None]


def every_fitted_model(X, y):
    model = {
        "model": "DecisionTreeClassifier",
        "criterion": "gini",
        "settings to put back": [],
        "depth at most 3": True,
    }
    splits = [split for _, split in best_splits(points_of(X, y), gini_gain)]
    return [model | {"points fitted": len(y), "first split": split} for split in splits or [None]]
