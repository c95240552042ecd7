"""Tie rules, case generators, figure data and known mistakes for the decision-trees assignment."""

import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import solution

TIE = 1e-4  # gains this close are equal
MARGIN = 2e-3  # generated gains are equal or this far apart, so no rounding can reorder them

# Stand-ins replace the reference's functions by name; these stay the real ones.
true_entropy = solution.entropy
true_best_split = solution.best_split
true_fit_tree = solution.fit_tree


# Every right answer


def between(values):
    return [(low + high) / 2 for low, high in pairwise(values)]


def midpoints(column):
    return between(sorted(set(column)))


def gains(X, y, thresholds=midpoints):
    """The gain of every candidate, by `(feature, threshold)`."""
    rows, labels = X.tolist(), y.tolist()
    splits = [(feature, at) for feature, column in enumerate(X.T.tolist()) for at in thresholds(column)]
    return {split: solution.split_gain(rows, labels, *split) for split in splits}


def right_splits(X, y, tie=TIE):
    """Each split with the highest gain, and None where there is nothing to gain."""
    found = gains(X, y)
    best = max(found.values(), default=0)
    splits = [split for split, gain in found.items() if gain >= best - tie]
    return [*splits, None] if best <= tie else splits


def right_predictions(X, y, points, depth=2, tie=TIE):
    """What each right tree predicts: any tied split, either side for a point on it, any tied majority."""
    counts = Counter(y.tolist())
    found = set()
    for split in right_splits(X, y, tie) if depth > 0 and len(counts) > 1 else [None]:
        if split is None:
            found |= {(label,) * len(points) for label in counts if counts[label] == max(counts.values())}
            continue
        feature, threshold = split
        left, at = X[:, feature] <= threshold, points[:, feature]
        sides = [right_predictions(X[side], y[side], points, depth - 1, tie) for side in (left, ~left)]
        for (below, above), goes_left in product(product(*sides), (at <= threshold, at < threshold)):
            found.add(tuple(np.where(goes_left, below, above).tolist()))
    return sorted(found)


# Generators. Each draws again until its case has one right answer and shows the mistakes that it is for.


def labels_of(rng, classes):
    """Counts that differ and have no common factor, so that the entropy is no listed case's."""
    while math.gcd(*(counts := rng.choice(np.arange(2, 12), len(classes), replace=False))) > 1:
        pass
    return rng.permutation(np.repeat(classes, counts))


def mixed_labels(rng, classes):
    """More entropy than any formula for two classes can give."""
    while true_entropy(y := labels_of(rng, classes)) < 1.1:
        pass
    return y


def two_classes(rng):
    return {"y": labels_of(rng, [0, 1])}


def more_classes(rng):
    return {"y": mixed_labels(rng, np.arange(rng.integers(3, 6)))}


def skipped_classes(rng):
    return {"y": mixed_labels(rng, rng.choice(np.arange(1, 20), 3, replace=False))}


def uneven_split(rng, classes, pure_side=False):
    """A split on which each wrong formula for the gain is wrong."""
    while True:
        parent = labels_of(rng, classes)
        cut = rng.integers(2, len(parent))
        left, right = parent[:cut], parent[cut:]
        whole, low, high = (true_entropy(labels) for labels in (parent, left, right))
        gain = solution.information_gain(parent, left, right)
        apart = min(gain, abs(low - high), abs(whole - 1), abs(whole - 2 * gain)) > 0.02
        if apart and len(left) != len(right) and (min(low, high) == 0) == pure_side:
            return {"parent": parent, "left": left, "right": right}


def two_class_split(rng):
    return uneven_split(rng, [0, 1])


def three_class_split(rng):
    return uneven_split(rng, [0, 1, 2])


def split_with_pure_side(rng):
    return uneven_split(rng, [0, 1], pure_side=True)


def measurements(rng, count):
    """Rising values, far enough apart to be told apart in a figure."""
    return (rng.integers(-50, 30) + np.cumsum(rng.integers(8, 25, count))) / 10


def jumbled(rng, values, rows):
    """A column in which no row repeats the one above it."""
    return values[np.cumsum(rng.integers(1, len(values), rows)) % len(values)]


def stands_out(scores):
    """Whether one score is clearly the highest."""
    top = sorted(scores)[-2:]
    return len(top) == 1 or top[1] - top[0] > MARGIN


def clear_cut(X, y):
    """Whether the best split, the worst, and the first feature's best are each beyond doubt."""
    found = gains(X, y)
    first = [gain for (feature, _), gain in found.items() if feature == 0] or [0]
    worst = [-gain for gain in found.values()]
    return min(found.values()) > MARGIN and all(map(stands_out, (found.values(), worst, first)))


def shows_unsorted(X, y):
    """Whether midpoints of neighbouring rows lead to one split, a wrong one, with `<` as with `<=`."""
    found = gains(X, y, between)
    on_value = any(abs(X[:, feature] - threshold).min() < TIE for feature, threshold in found if np.ptp(X[:, feature]))
    return not on_value and stands_out(found.values()) and max(found, key=found.get) not in right_splits(X, y)


def sorted_rows(rng):
    while True:
        X, y = measurements(rng, 5)[:, None], rng.integers(0, 3, 5)
        if clear_cut(X, y):
            return {"X": X, "y": y}


def shuffled_rows(rng):
    while True:
        X, y = jumbled(rng, measurements(rng, 4), 7)[:, None], rng.integers(0, 2, 7)
        if clear_cut(X, y) and shows_unsorted(X, y):
            return {"X": X, "y": y}


def several_features(rng):
    while True:
        X = np.column_stack([jumbled(rng, measurements(rng, count), 7) for count in (3, 4)])
        y = rng.integers(0, 3, 7)
        if clear_cut(X, y) and right_splits(X, y)[0][0] == 1 and shows_unsorted(X, y):
            return {"X": X, "y": y}


def one_constant_feature(rng):
    while True:
        X = np.column_stack([measurements(rng, 1).repeat(5), measurements(rng, 5)])
        y = rng.integers(0, 2, 5)
        if clear_cut(X, y):
            return {"X": X, "y": y}


def grid_beside(X):
    """Points a quarter to each side of X's whole numbers, so that none lies on a value or a midpoint."""
    axes = [[at for low, high in pairwise(sorted(set(column))) for at in (low + 0.25, high - 0.25)] for column in X.T]
    return np.array(list(product(*axes)))


def tree_case(rng, draw, wanted):
    """Rows from `draw`, shuffled, for which no depth has a tie and a stump is wrong."""
    while True:
        X, y = draw()
        points, by_depth = grid_beside(X), {}
        for depth in (1, 2, 3, math.inf):
            by_depth[depth], *others = right_predictions(X, y, points, depth, MARGIN)
            if others:
                break
        else:
            if by_depth[1] != by_depth[2] and wanted(X, y, by_depth):
                order = rng.permutation(len(y))
                return {"X": X[order], "y": y[order], "points": points}


def whole_numbers(rng, count):
    return np.cumsum(rng.integers(2, 5, count)) - float(rng.integers(0, 6))


def stripes(rng, count, classes):
    """One feature whose label changes at every value, which is more than two levels can always follow."""

    def draw():
        repeats = rng.integers(1, 4, count)
        labels = jumbled(rng, np.arange(classes), count)
        return whole_numbers(rng, count).repeat(repeats)[:, None], labels.repeat(repeats)

    def wanted(X, y, by_depth):
        return by_depth[2] != by_depth[3] and len(set(by_depth[2])) == classes

    return tree_case(rng, draw, wanted)


def tree_on_a_line(rng):
    return stripes(rng, 4, classes=2)


def tree_of_three_classes(rng):
    return stripes(rng, 4, classes=3)


def tree_in_a_plane(rng):
    def draw():
        grid = np.array(list(product(whole_numbers(rng, 3), whole_numbers(rng, 3))))
        return rng.permutation(grid)[:7], rng.integers(0, 2, 7)

    def uses_both_features(X, y, by_depth):
        table = np.reshape(by_depth[2], (4, 4))
        return np.ptp(table, axis=0).any() and np.ptp(table, axis=1).any()

    return tree_case(rng, draw, uses_both_features)


def tree_with_equal_rows(rng):
    def draw():
        return whole_numbers(rng, 3).repeat(3)[:, None], rng.integers(0, 3, 9)

    def has_stuck_child(X, y, by_depth):
        left = X[:, 0] <= right_splits(X, y)[0][1]
        return any(len(set(y[side])) > 1 and not np.ptp(X[side]) for side in (left, ~left))

    return tree_case(rng, draw, has_stuck_child)


# Figures


def split_figure(X, y):
    """For each feature, its candidates as `[threshold, gain]`."""
    found = gains(X, y)
    return [[[at, max(gain, 0)] for (f, at), gain in found.items() if f == feature] for feature in range(X.shape[1])]


def region_figure(X, y, points):
    """The plotted range of each feature."""
    ranges = []
    for values in X.T.tolist():
        low, high = min(values), max(values)
        room = (high - low) / 8 or 1
        ranges.append([low - room, high + room])
    return {"ranges": ranges}


# Stand-ins for mistakes in entropy. Students with one mistake still differ on no labels and on absent classes.


def term(p):
    return -p * math.log2(p) if p > 0 else 0.0


def numpy_term(p):
    return term(p) if p > 0 else math.nan


def math_term(p):
    return -p * math.log2(p)


def on_empty(measure, value):
    """`measure`, but for no labels it gives `value`."""
    return lambda y: measure(y) if len(y) else value


def refusing_empty(measure):
    return lambda y: measure(y) if len(y) else 1 / len(y)


def counting_absent(measure, classes=1, raises=False):
    """`measure`, but it fails if a class below the highest, or among the first `classes`, is absent."""

    def form(y):
        if len(y) and len(set(y)) < max(max(y) + 1, classes):
            if raises:  # an IndexError on these same labels is another bug
                raise ArithmeticError("the logarithm of 0")
            return math.nan
        return measure(y)

    return form


def unless_pure(measure):
    """`measure`, after an early `return 0` for one class or none."""
    return lambda y: measure(y) if len(set(y)) > 1 else 0.0


nan_for_absent = counting_absent(true_entropy)
raises_for_absent = refusing_empty(counting_absent(true_entropy, raises=True))
nan_for_absent_of_two = counting_absent(true_entropy, classes=2)
raises_for_absent_of_two = on_empty(counting_absent(true_entropy, classes=2, raises=True), math.nan)
nan_for_absent_of_three = counting_absent(true_entropy, classes=3)
nan_for_absent_if_mixed = unless_pure(nan_for_absent)


def share(y, label):
    return list(y).count(label) / len(y)


def and_the_rest(first_share, term=term):
    """The formula for two classes, in which the second has whatever share the first leaves."""
    return lambda y: term(first_share(y)) + term(1 - first_share(y))


def mean(y):
    return int(sum(y)) / len(y)


counts_two = on_empty(lambda y: term(share(y, 0)) + term(share(y, 1)), 0.0)
counts_two_alone = refusing_empty(lambda y: true_entropy([label for label in y if label < 2]))
counts_two_if_both = on_empty(lambda y: counts_two(y) if {0, 1} <= set(y) else 0.0, 0.0)
counts_first_two = unless_pure(lambda y: sum(term(share(y, label)) for label in sorted(set(y))[:2]))
counts_ones = and_the_rest(lambda y: share(y, 1))
counts_zeros = on_empty(and_the_rest(lambda y: share(y, 0), numpy_term), 0.0)
takes_mean = on_empty(and_the_rest(mean), 0.0)
takes_mean_with_nan = on_empty(and_the_rest(mean, numpy_term), math.nan)
takes_mean_or_raises = and_the_rest(mean, math_term)
takes_mean_up_to_one = on_empty(and_the_rest(lambda y: min(mean(y), 1)), 0.0)


def one_term(pick):
    return lambda y: term(share(y, pick(y)))


lowest_class = on_empty(one_term(min), None)
class_zero = on_empty(one_term(lambda y: 0), 0.0)
first_class_seen = one_term(lambda y: y[0])
first_class_in_set = on_empty(one_term(lambda y: next(iter(set(y)))), 0.0)
last_class_in_set = on_empty(one_term(lambda y: list(set(y))[-1]), 0.0)


# Mistakes in the gain, after an early `return 0` for an empty side.


def gain_by(formula):
    def form(parent, left, right):
        if len(left) == 0 or len(right) == 0:
            return 0.0
        whole, low, high = (solution.entropy(labels) for labels in (parent, left, right))
        return formula(whole, low, high, len(left) / len(parent))

    return form


averaged_guarded = gain_by(lambda whole, low, high, w: whole - (low + high) / 2)
swapped_guarded = gain_by(lambda whole, low, high, w: whole - (1 - w) * low - w * high)
from_one_guarded = gain_by(lambda whole, low, high, w: 1 - w * low - (1 - w) * high)
children_guarded = gain_by(lambda whole, low, high, w: w * low + (1 - w) * high)


# Mistakes in the search. Where a mistake has ties, one form keeps the first and another the last.


def search(thresholds, last=False):
    def form(X, y):
        found = gains(X, y, thresholds)
        return max(reversed(found) if last else found, key=lambda split: round(found[split], 9), default=None)

    return form


def just_under(values):
    """With the reference's `<=` these divide rows as the values themselves do with `<`."""
    return [math.nextafter(value, -math.inf) for value in values]


def by_position(last):
    """Divides the rows between two positions, as if they were sorted."""

    def form(X, y):
        labels = y.tolist()
        found = {
            (feature, cut): solution.information_gain(labels, labels[:cut], labels[cut:])
            for feature in range(X.shape[1])
            for cut in range(1, len(y))
            if X[cut - 1, feature] != X[cut, feature]
        }
        if not found:
            return None
        feature, cut = max(reversed(found) if last else found, key=lambda at: round(found[at], 9))
        return feature, (X[cut - 1, feature] + X[cut, feature]) / 2

    return form


any_value = search(lambda column: sorted(set(column)))
any_upper_value_last = search(lambda column: just_under(sorted(set(column))), last=True)

neighbours = search(between)
neighbours_last = search(between, last=True)
unequal_neighbours = search(lambda column: [(a + b) / 2 for a, b in pairwise(column) if a != b])
in_order_seen = search(lambda column: between(dict.fromkeys(column)))
in_order_of_set = search(lambda column: between(set(column)))
by_first_position, by_last_position = by_position(last=False), by_position(last=True)


def split_or_raises(X, y):
    """Raises where there is no candidate, as `max([])` does."""
    return true_best_split(X, y) or max([])


# Mistakes in the tree. The reference recurs through its global name, so a stand-in sees every node.


def to_depth(limit):
    return lambda X, y, depth=limit: true_fit_tree(X, y, depth if len(set(y)) > 1 else 0)


def stump_other_tie(X, y, depth=1):
    if depth:
        return to_depth(depth)(X, y)
    return {"label": max(sorted(set(y), reverse=True), key=list(y).count)}


# These two meet `split_or_raises`, at more or fewer nodes.
def splits_two_rows_or_more(X, y, depth=2):
    return true_fit_tree(X, y, depth if len(y) > 1 else 0)


splits_mixed_nodes = to_depth(2)
