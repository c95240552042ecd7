# No numpy. The gain comes back as a third item, and a gain of 0 is no split.
import math


def entropy(y):
    counts = {}
    for label in y:
        counts[label] = counts.get(label, 0) + 1
    total = 0
    for count in counts.values():
        total -= count / len(y) * math.log(count / len(y), 2)
    return total


def information_gain(parent, left, right):
    if len(left) == 0 or len(right) == 0:
        return 0
    weight = len(left) / len(parent)
    return entropy(parent) - (weight * entropy(left) + (1 - weight) * entropy(right))


def divide(X, y, feature, threshold):
    left = [label for row, label in zip(X, y) if row[feature] < threshold]
    right = [label for row, label in zip(X, y) if row[feature] >= threshold]
    return left, right


def best_split(X, y):
    best_feature, best_threshold, best_gain = None, None, 0
    for feature in range(len(X[0])):
        values = sorted({row[feature] for row in X})
        for i in range(len(values) - 1):
            threshold = (values[i] + values[i + 1]) / 2
            gain = information_gain(y, *divide(X, y, feature, threshold))
            if gain > best_gain:
                best_feature, best_threshold, best_gain = feature, threshold, gain
    return best_feature, best_threshold, best_gain


def majority(y):
    return max(list(y), key=list(y).count)


def fit_tree(X, y, levels=2):
    if levels == 0:
        return [majority(y)]
    feature, threshold, _ = best_split(X, y)
    if feature is None:
        return [majority(y)]
    rows = divide(X, X, feature, threshold)
    labels = divide(X, y, feature, threshold)
    return [feature, threshold, fit_tree(rows[0], labels[0], levels - 1), fit_tree(rows[1], labels[1], levels - 1)]


def walk(tree, row):
    if len(tree) == 1:
        return tree[0]
    return walk(tree[2] if row[tree[0]] < tree[1] else tree[3], row)


def predict(tree, X):
    return [walk(tree, row) for row in X]


def entropy_bits(y):
    labels = list(y)
    return -sum(labels.count(c) / len(y) * math.log2(labels.count(c) / len(y)) for c in set(labels))
