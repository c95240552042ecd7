# No recursion: the root and its two children are written out. None where the best gain is 0.
import numpy as np


def entropy(y):
    h = 0.0
    for c in np.unique(y):
        p = np.mean(y == c)
        h += p * np.log2(p)
    return -h


def information_gain(parent, left, right):
    gain = entropy(parent)
    for child in [left, right]:
        gain -= len(child) / len(parent) * entropy(child)
    return gain


def best_split(X, y):
    best_gain = 1e-7
    answer = None
    n_samples, n_features = X.shape
    for f in range(n_features):
        order = np.argsort(X[:, f])
        xs, ys = X[order, f], y[order]
        for i in range(1, n_samples):
            if xs[i] == xs[i - 1]:
                continue
            gain = information_gain(ys, ys[:i], ys[i:])
            if gain > best_gain:
                best_gain = gain
                answer = (f, (xs[i] + xs[i - 1]) / 2)
    return answer


def vote(y):
    counts = np.bincount(y)
    return len(counts) - 1 - counts[::-1].argmax()


def one_level(X, y):
    split = best_split(X, y)
    if split is None:
        return 0, np.inf, vote(y), None
    m = X[:, split[0]] <= split[1]
    return split[0], split[1], vote(y[m]), vote(y[~m])


def fit_tree(X, y):
    f, t, _, other = one_level(X, y)
    m = X[:, f] <= t
    return f, t, one_level(X[m], y[m]), None if other is None else one_level(X[~m], y[~m])


def predict(tree, X):
    labels = []
    for x in X:
        f, t, low, high = tree[2] if x[tree[0]] <= tree[1] else tree[3]
        labels.append(int(low if x[f] <= t else high))
    return labels


def entropy_bits(y):
    _, counts = np.unique(y, return_counts=True)
    shares = counts / counts.sum()
    return -np.sum(shares * np.log(shares)) * 1.4427
