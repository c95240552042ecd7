# A working file as it was left: unused imports, a missing data file, prints, and a function defined twice.
import matplotlib.pyplot as plt
import pandas as pd, numpy as np

data = pd.read_csv("weather.csv")
DEPTH = 2


def entropy(y):
    return 0  # first try


def entropy(y: pd.Series):
    if len(y) <= 1:
        return 0
    p = np.bincount(y) / len(y)
    with np.errstate(divide="ignore", invalid="ignore"):
        return abs(np.nansum(p * np.log2(p)))


def information_gain(y, y_left, y_right):
    print("sizes", len(y_left), len(y_right))
    p = len(y_left) / len(y)
    return entropy(y) - p * entropy(y_left) - (1 - p) * entropy(y_right)


def best_split(X, y):
    if len(set(y)) == 1:
        return None
    least, best = float("inf"), None
    for j in range(X.shape[1]):
        u = np.unique(X[:, j])
        for t in np.convolve(u, [0.5, 0.5])[1:-1]:
            m = X[:, j] <= t
            remaining = m.mean() * entropy(y[m]) + (~m).mean() * entropy(y[~m])
            if remaining < least:
                least, best = remaining, (np.int64(j), np.float32(t))
    return best


def fit_tree(X, y):
    nodes = {}

    def grow(i, rows):
        split = best_split(X[rows], y[rows]) if i < 2**DEPTH else None
        nodes[i] = split or np.bincount(y[rows]).argmax()
        if split:
            grow(2 * i, rows & (X[:, split[0]] <= split[1]))
            grow(2 * i + 1, rows & (X[:, split[0]] > split[1]))

    grow(1, np.ones(len(y), bool))
    return nodes


def predict(tree, X):
    out = []
    for x in X:
        i = 1
        while isinstance(tree[i], tuple):
            i = 2 * i + int(x[tree[i][0]] > tree[i][1])
        out.append(tree[i])
    return np.array(out, dtype=object)


def entropy_bits(y):
    return entropy(y)


print(entropy(data["play"]))
plt.show()
if __name__ == "__main__":
    print(entropy(np.array(input("Labels? ").split(), dtype=int)))
