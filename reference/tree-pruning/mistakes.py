"""Stand-ins for the reference's functions, each with a known mistake in one of its forms."""

import math
from functools import partial
from itertools import pairwise

import solution
from ties import (
    after_split,
    assembled,
    best_splits,
    bits,
    gain,
    gini_gain,
    impurity,
    majorities,
    scored_splits,
    unweighted_gain,
)
from trees import SIDES, depth_of, leaves_in, points_of, sides_of

# Information, entropy and impurity


def zero_raises(probabilities):
    return -sum(p * math.log2(p) for p in probabilities)


def plain_sum(probabilities):
    return sum(solution.information(p) for p in probabilities if p)


def plain_mean(probabilities):
    return plain_sum(probabilities) / sum(p > 0 for p in probabilities)


def plain_mean_of_all(probabilities):
    return plain_sum(probabilities) / len(probabilities)


def first_term(probabilities):
    return next(p * solution.information(p) for p in probabilities if p)


def last_term(probabilities):
    return first_term(probabilities[::-1])


def counts_of(y):
    return tuple(list(y).count(label) for label in sorted(set(y)))


def purity(y):
    return 1 - impurity(counts_of(y))


def classes_0_and_1(y):
    return 1 - sum((list(y).count(label) / len(y)) ** 2 for label in (0, 1))


def one_class_against_the_rest(y, label):
    share = list(y).count(label) / len(y)
    return 2 * share * (1 - share)


class_0_against_the_rest = partial(one_class_against_the_rest, label=0)
class_1_against_the_rest = partial(one_class_against_the_rest, label=1)


# Using a tree


def follow(tree, point, left_if):
    while "label" not in tree:
        tree = tree["left" if left_if(point, tree["feature"], tree["threshold"]) else "right"]
    return tree["label"]


at_least_goes_left = partial(follow, left_if=lambda point, feature, threshold: point[feature] >= threshold)


def choose(trees, X, y, min_accuracy, key, enough=lambda score, least: score >= least, nothing=None):
    """`key` is given a tree, its accuracy and its index; the least wins."""
    scores = [solution.accuracy(tree, X, y) for tree in trees]
    accurate = [index for index, score in enumerate(scores) if enough(score, min_accuracy)]
    return min(accurate, key=lambda index: key(trees[index], scores[index], index), default=nothing)


fewest_leaves = partial(choose, key=lambda tree, score, index: leaves_in(tree))
most_accurate = partial(choose, key=lambda tree, score, index: -score)
most_accurate_of_all = partial(most_accurate, enough=lambda score, least: True)
first_shallowest = partial(choose, key=lambda tree, score, index: (depth_of(tree), index))
last_shallowest = partial(choose, key=lambda tree, score, index: (depth_of(tree), -index))


def the_tree_itself(trees, X, y, min_accuracy):
    index = fewest_leaves(trees, X, y, min_accuracy)
    return None if index is None else trees[index]


# Pruning. `tie` is the place, among equal majorities, of the label that is taken.


def prune(tree, X, y, when=lambda a, b: min(a, b) <= 1, slip=None, tie=0):
    """`when` is given the sizes of the two sides; `slip` names a fault in the walk."""
    everything = points_of(X, y)

    def visit(node, points):
        if "label" in node:
            return node
        parts = sides_of(node, points)
        passed = (points, points) if slip == "all points go down" else parts
        children = {side: visit(node[side], part) for side, part in zip(SIDES, passed, strict=True)}
        kept = node if slip == "children are dropped" else node | children
        looked_at = {"between leaves": node, "between new leaves": kept}.get(slip)
        if looked_at and not all("label" in looked_at[side] for side in SIDES):
            return kept
        if when(*map(len, parts)):
            return majorities(everything if slip == "all points vote" else points)[tie]
        return kept

    return visit(tree, everything)


up_to_two_points = partial(prune, when=lambda a, b: min(a, b) <= 2)
left_side_only = partial(prune, when=lambda a, b: a <= 1)
right_side_only = partial(prune, when=lambda a, b: b <= 1)
both_sides_small = partial(prune, when=lambda a, b: max(a, b) <= 1)
both_sides_small_other_tie = partial(both_sides_small, tie=-1)
up_to_two_points_other_tie = partial(up_to_two_points, tie=-1)
left_side_only_other_tie = partial(left_side_only, tie=-1)
all_points_go_down = partial(prune, slip="all points go down")
all_points_vote = partial(prune, slip="all points vote")
children_dropped = partial(prune, slip="children are dropped")
between_leaves = partial(prune, slip="between leaves")
between_leaves_other_tie = partial(between_leaves, tie=-1)
between_new_leaves = partial(prune, slip="between new leaves")


def tie_to_blue(y):
    return max(sorted(set(y.tolist())), key=y.tolist().count)


def tie_to_red(y):
    return max(sorted(set(y.tolist()), reverse=True), key=y.tolist().count)


def tie_to_first_seen(y):
    return max(y.tolist(), key=y.tolist().count)


# Growing


def search(X, y, score=gain, last=False, keep=lambda value, split: True):
    """A `best_split` that takes the first of equal splits, or the last."""
    options = [option for option in scored_splits(points_of(X, y), score) if keep(*option)]
    return max(options[::-1] if last else options, key=lambda option: round(option[0], 9), default=None)


first_by_gini = partial(search, score=gini_gain)
last_by_gini = partial(first_by_gini, last=True)
first_by_mean = partial(search, score=unweighted_gain)
last_by_mean = partial(first_by_mean, last=True)
gainful_by_sum = partial(search, score=partial(gain, weights=(1, 1)), keep=lambda value, split: value > 1e-9)
first_on_feature_0 = partial(search, keep=lambda value, split: split["feature"] == 0)
last_on_feature_0 = partial(first_on_feature_0, last=True)


def lowest(X, y):
    return min(scored_splits(points_of(X, y), gain), key=lambda option: round(option[0], 9), default=None)


def lowest_or_stop(X, y):
    best = lowest(X, y)
    return best if best and best[0] > 1e-9 else None


def unsorted(X, y, order=list, trial=list, last=False):
    """Takes midpoints of the values as `order` lists them, but none that leaves a side empty."""
    options = []
    for feature, column in enumerate(X.T if len(set(y)) > 1 else ()):
        for threshold in trial((a + b) / 2 for a, b in pairwise(order(column.tolist()))):
            left = column <= threshold
            if not left.all():
                counts = (tuple(y[side].tolist().count(name) for name in sorted(set(y))) for side in (left, ~left))
                options.append((gain(*counts), {"feature": feature, "threshold": threshold}))
    return max(options[::-1] if last else options, key=lambda option: round(option[0], 9), default=None)


unsorted_last = partial(unsorted, last=True)
unsorted_highest = partial(unsorted_last, trial=sorted)
in_order_of_set = partial(unsorted, order=set)
highest_of_set = partial(unsorted_highest, order=set)


def fails_on_equal_rows(X, y):
    best = search(X, y)
    if best is None and len(set(y)) > 1:
        raise TypeError("there is no split to unpack")
    return best


def grow_to(X, y, max_depth, limit, last=False):
    """`limit` turns `max_depth` into the depth that is really used."""

    def visit(X, y, depth):
        best = search(X, y, last=last) if depth > 0 else None
        if best is None:
            return {"label": solution.majority(y)}
        return best[1] | {s: visit(*part, depth - 1) for s, part in solution.divide(best[1], X, y).items()}

    return visit(X, y, limit(max_depth))


one_level_short = partial(grow_to, limit=lambda depth: depth - 1)
one_level_short_or_endless = partial(grow_to, limit=lambda depth: depth - 1 if depth else math.inf)
no_limit = partial(grow_to, limit=lambda depth: math.inf)
limit_never_lowered = partial(grow_to, limit=lambda depth: depth and math.inf)
limit_never_lowered_other_tie = partial(limit_never_lowered, last=True)


def grow_in_order(X, y, max_leaves, priority=lambda value, counts, path: value * sum(counts), fails=False):
    """`priority` is given a leaf's best gain, its count of each label and its path; the greatest wins."""
    splits, leaves = {}, {(): points_of(X, y)}
    while len(leaves) < max_leaves:
        options = [
            (priority(value, counts_of([point[-1] for point in part]), path), path, split)
            for path, part in leaves.items()
            for value, split in best_splits(part)[:1]
        ]
        if not options and fails:
            raise ValueError("there is no leaf to choose from")
        if not options:
            break
        _, path, splits[path] = max(options, key=lambda option: option[0])
        leaves = after_split(leaves, path, splits[path])
    return assembled(splits, leaves)[0]


by_size = partial(grow_in_order, priority=lambda value, counts, path: sum(counts))
by_entropy = partial(grow_in_order, priority=lambda value, counts, path: bits(counts))
by_size_times_entropy = partial(grow_in_order, priority=lambda value, counts, path: sum(counts) * bits(counts))
breadth_first = partial(grow_in_order, priority=lambda value, counts, path: -len(path))
depth_first = partial(grow_in_order, priority=lambda value, counts, path: len(path))


# scikit-learn
