"""Constructed sample: everything is right."""

import math


def information(p):
    return -math.log(p, 2)


def entropy_of(probabilities):
    total = 0
    for p in probabilities:
        if p > 0:
            total += p * information(p)
    return total


def classify(tree, point):
    if "label" in tree:
        return tree["label"]
    if point[tree["feature"]] <= tree["threshold"]:
        return classify(tree["left"], point)
    return classify(tree["right"], point)


def accuracy(tree, X, y):
    right = 0
    for i in range(len(y)):
        if classify(tree, X[i]) == y[i]:
            right += 1
    return right / len(y)


def most_common(labels):
    counts = {}
    for label in labels:
        counts[label] = counts.get(label, 0) + 1
    return max(counts, key=counts.get)


def separate(X, y, feature, threshold):
    lX, ly, rX, ry = [], [], [], []
    for row, label in zip(X, y):
        if row[feature] <= threshold:
            lX.append(row)
            ly.append(label)
        else:
            rX.append(row)
            ry.append(label)
    return lX, ly, rX, ry


def prune_singletons(tree, X, y):
    if "label" in tree:
        return tree
    lX, ly, rX, ry = separate(X, y, tree["feature"], tree["threshold"])
    if len(ly) <= 1 or len(ry) <= 1:
        return {"label": most_common(y)}
    tree["left"] = prune_singletons(tree["left"], lX, ly)
    tree["right"] = prune_singletons(tree["right"], rX, ry)
    return tree


def mix(labels):
    labels = list(labels)
    return entropy_of([labels.count("Red") / len(labels), labels.count("Blue") / len(labels)])


def find_split(X, y):
    best = None
    for feature in range(len(X[0])):
        values = sorted(set(row[feature] for row in X))
        for i in range(len(values) - 1):
            threshold = (values[i] + values[i + 1]) / 2
            _, ly, _, ry = separate(X, y, feature, threshold)
            gain = mix(y) - (len(ly) * mix(ly) + len(ry) * mix(ry)) / len(y)
            if best is None or gain > best[0]:
                best = (gain, feature, threshold)
    return best


def grow(X, y, max_depth):
    if max_depth == 0 or len(set(y)) == 1:
        return {"label": most_common(y)}
    best = find_split(X, y)
    if best is None or abs(best[0]) < 1e-12:
        return {"label": most_common(y)}
    _, feature, threshold = best
    lX, ly, rX, ry = separate(X, y, feature, threshold)
    left, right = grow(lX, ly, max_depth - 1), grow(rX, ry, max_depth - 1)
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


def grow_leaves(X, y, max_leaves):
    root = {"label": most_common(y)}
    leaves = [(root, X, y)]
    while len(leaves) < max_leaves:
        chosen = None
        for i, (_, rows, labels) in enumerate(leaves):
            best = find_split(rows, labels) if len(set(labels)) > 1 else None
            if best is not None:
                worth = len(labels) * best[0]
                if chosen is None or worth > chosen[0]:
                    chosen = (worth, i, best[1], best[2])
        if chosen is None:
            break
        _, i, feature, threshold = chosen
        node, rows, labels = leaves.pop(i)
        lX, ly, rX, ry = separate(rows, labels, feature, threshold)
        del node["label"]
        node.update(feature=feature, threshold=threshold)
        node.update(left={"label": most_common(ly)}, right={"label": most_common(ry)})
        leaves += [(node["left"], lX, ly), (node["right"], rX, ry)]
    return root


def size(tree):
    if "label" in tree:
        return 1
    return size(tree["left"]) + size(tree["right"])


def simplest_tree(trees, X, y, min_accuracy):
    winner = None
    for i, tree in enumerate(trees):
        if accuracy(tree, X, y) >= min_accuracy:
            if winner is None or size(tree) < size(trees[winner]):
                winner = i
    return winner


def gini(y):
    y = list(y)
    same = 0
    for label in set(y):
        same += (y.count(label) / len(y)) ** 2
    return 1 - same


def fit_sklearn(X, y):
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(max_depth=3)
    model.fit(X, y)
    return model
