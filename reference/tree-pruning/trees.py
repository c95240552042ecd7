"""Trees and points, as the tie rules, the generators and the mistakes share them.

A point is a tuple of its features and then its label.
"""

SIDES = ("left", "right")


def points_of(X, y):
    return tuple((*map(float, row), str(label)) for row, label in zip(X, y, strict=True))


def inputs_of(points):
    return {"X": [list(point[:-1]) for point in points], "y": [point[-1] for point in points]}


def sides_of(split, points):
    feature, threshold = split["feature"], split["threshold"]
    return (
        tuple(point for point in points if point[feature] <= threshold),
        tuple(point for point in points if point[feature] > threshold),
    )


def walk(tree, points=(), depth=0):
    """Each node, with the points that reach it and its depth."""
    yield tree, points, depth
    if "label" not in tree:
        for side, part in zip(SIDES, sides_of(tree, points), strict=True):
            yield from walk(tree[side], part, depth + 1)


def leaves_in(tree):
    return sum("label" in node for node, _, _ in walk(tree))


def depth_of(tree):
    return max(depth for _, _, depth in walk(tree))


def share_right(tree, points):
    hits = sum(point[-1] == node.get("label") for node, part, _ in walk(tree, points) for point in part)
    return hits / len(points)


def is_idle(node):
    """A split between two leaves with one label, which changes no prediction."""
    return "label" not in node and "label" in node["left"] and node["left"] == node["right"]


def join(split, left, right):
    """A split as the growing exercises read it: an idle one is its leaf."""
    node = {**split, "left": left, "right": right}
    return left if is_idle(node) else node


def distinct(trees):
    return list({repr(tree): tree for tree in trees}.values())
