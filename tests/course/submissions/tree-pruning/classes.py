"""Constructed: a node class. Rounds to four places, splits even pure nodes, and gives leaves keys that are None."""

from collections import Counter
from dataclasses import asdict, dataclass
from math import log2
from statistics import mode
from typing import Optional

from sklearn.tree import DecisionTreeClassifier


@dataclass
class Node:
    label: Optional[str] = None
    feature: Optional[int] = None
    threshold: Optional[float] = None
    left: Optional["Node"] = None
    right: Optional["Node"] = None


class Sample:
    def __init__(self, pairs):
        self.pairs = list(pairs)
        self.labels = [str(label) for _, label in self.pairs]

    def entropy(self):
        return entropy_of([n / len(self.labels) for n in Counter(self.labels).values()])

    def halves(self, feature, threshold):
        return [Sample(p for p in self.pairs if (p[0][feature] <= threshold) == low) for low in (True, False)]

    def best(self):
        options = []
        for feature in (1, 0):
            values = sorted({row[feature] for row, _ in self.pairs})
            for threshold in [a + (b - a) / 2 for a, b in zip(values, values[1:])]:
                rest = sum(len(half.pairs) * half.entropy() for half in self.halves(feature, threshold))
                options.append((len(self.pairs) * self.entropy() - rest, feature, threshold))
        return max(options, key=lambda option: option[0], default=None)

    def split(self, node):
        _, node.feature, node.threshold = self.best()
        left, right = self.halves(node.feature, node.threshold)
        node.label, node.left, node.right = None, Node(mode(left.labels)), Node(mode(right.labels))
        return [(node.left, left), (node.right, right)]


def information(p):
    return round(log2(1 / p), 4)


def entropy_of(probabilities):
    return round(-sum(p * log2(p) for p in probabilities if p), 4)


def classify(tree, point):
    if tree.get("label") is not None:
        return tree["label"]
    return classify(tree[["right", "left"][int(point[tree["feature"]] <= tree["threshold"])]], point)


def accuracy(tree, X, y):
    return round(1 - sum(classify(tree, row) != label for row, label in zip(X, y)) / len(y), 4)


def prune_singletons(tree, X, y):
    def build(node, sample):
        if "label" in node:
            return Node(node["label"])
        left, right = sample.halves(node["feature"], node["threshold"])
        if min(len(left.pairs), len(right.pairs)) < 2:
            return Node(mode(sample.labels))
        return Node(None, node["feature"], node["threshold"], build(node["left"], left), build(node["right"], right))

    return asdict(build(tree, Sample(zip(X, y))))


def grow(X, y, max_depth=3):
    root = Node(mode(y))
    level = [(root, Sample(zip(X, y)))]
    for _ in range(max_depth):
        level = [child for node, sample in level if sample.best() for child in sample.split(node)]
    return asdict(root)


def grow_leaves(X, y, max_leaves):
    root = Node(mode(y))
    leaves = [(root, Sample(zip(X, y)))]
    for _ in range(max_leaves - 1):
        gains = {i: sample.best()[0] for i, (_, sample) in enumerate(leaves) if sample.best()}
        if gains:
            node, sample = leaves.pop(max(gains, key=gains.get))
            leaves += sample.split(node)
    return asdict(root)


def simplest_tree(trees, X, y, min_accuracy):
    for index, tree in sorted(enumerate(trees), key=lambda pair: str(pair[1]).count("label")):
        if accuracy(tree, X, y) >= min_accuracy:
            return index


def gini(y):
    return round(sum(a != b for a in y for b in y) / len(y) ** 2, 4)


class SmallTree(DecisionTreeClassifier):
    pass


def fit_sklearn(X, y):
    return SmallTree(max_depth=2, random_state=7).fit(X.tolist(), y.tolist())
