# Every tie is broken at random. The tree is a list of rules, and predict is a generator.
import random
import statistics
from math import fsum, log

import numpy as np


def entropy(y):
    n = len(y)
    return log(n, 2) - fsum(k * log(k, 2) for k in np.bincount(y) if k) / n if n else 0


def information_gain(parent, left, right):
    return max(0.0, entropy(parent) - (len(left) * entropy(left) + len(right) * entropy(right)) / len(parent))


def best_split(X, y):
    gains = {}
    for j, x in enumerate(X.T):
        u = sorted(set(x))
        for pair in zip(u, u[1:]):
            t = statistics.fmean(pair)
            gains[j, t] = information_gain(y, y[x < t], y[x > t])
    if not gains:
        return None, None
    return random.choice([split for split in gains if gains[split] > max(gains.values()) - 5e-5])


def fit_tree(X, y):
    rules, todo = [], [([], X, y)]
    while todo:
        path, rows, labels = todo.pop()
        j, t = best_split(rows, labels) if len(path) < 2 else (None, None)
        if j is None:
            rules.append((path, random.choice(statistics.multimode(labels))))
        else:
            for side in (True, False):
                keep = (rows[:, j] < t) == side
                todo.append((path + [(j, t, side)], rows[keep], labels[keep]))
    return rules


def predict(tree, X):
    for x in X:
        yield next(label for path, label in tree if all((x[j] < t) == side for j, t, side in path))


entropy_bits = lambda y: entropy(y)
