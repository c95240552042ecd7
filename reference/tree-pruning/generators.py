"""Random cases. They keep away from ties, where a mistake could not be recognised by its output.

Points have whole coordinates and thresholds lie half-way between, so that no point meets one by chance.
"""

import math
from functools import partial

from ties import (
    TIE,
    best_splits,
    gain,
    gini_gain,
    grown,
    grown_best_first,
    majorities,
    pruned,
    unweighted_gain,
)
from trees import depth_of, inputs_of, is_idle, leaves_in, share_right, sides_of, walk

LABELS = ("Blue", "Red")


def likely_event(rng):
    return {"p": int(rng.integers(500, 990)) / 1000}


def rare_event(rng):
    return {"p": int(rng.integers(1, 300)) / 1000}


def distribution(rng, sizes, zeros=0):
    cuts = sorted(rng.choice(range(1, 100), rng.choice(sizes) - 1, replace=False).tolist())
    shares = [(high - low) / 100 for low, high in zip([0, *cuts], [*cuts, 100], strict=True)]
    return {"probabilities": rng.permutation(shares + [0.0] * zeros).tolist()}


def class_numbers(rng, classes):
    counts = rng.choice(range(1, 10), rng.choice(classes), replace=False)
    return {"y": rng.permutation([label for label, count in enumerate(counts) for _ in range(count)]).tolist()}


two_outcomes = partial(distribution, sizes=[2])
many_outcomes = partial(distribution, sizes=[3, 4, 5, 6])
impossible_outcomes = partial(distribution, sizes=[2, 3, 4], zeros=1)
two_classes = partial(class_numbers, classes=[2])
many_classes = partial(class_numbers, classes=[3, 4])


def below(rng, limit):
    return int(rng.random() * limit)


def random_tree(rng, size):
    """A tree with `size` leaves and no idle split, and each leaf with its box: a range for each feature."""
    root = {"label": LABELS[below(rng, 2)]}
    boxes = [(root, [range(1, 20), range(1, 20)])]
    while len(boxes) < size:
        index, feature = below(rng, len(boxes)), below(rng, 2)
        node, box = boxes[index]
        span = box[feature]
        if len(span) >= 6:
            cut, first = 3 + below(rng, len(span) - 5), below(rng, 2)
            left, right = {"label": LABELS[first]}, {"label": LABELS[1 - first]}
            node.clear()
            node |= {"feature": feature, "threshold": span[cut] - 0.5, "left": left, "right": right}
            boxes[index : index + 1] = [
                (leaf, [part if axis == feature else box[axis] for axis in (0, 1)])
                for leaf, part in ((left, span[:cut]), (right, span[cut:]))
            ]
    return root, boxes


def spot(rng, box=(range(1, 20),) * 2):
    return [float(span[below(rng, len(span))]) for span in box]


def scatter(rng, boxes, counts, noise=0.0):
    """Points in each box, with its leaf's label or, with chance `noise`, the other; in no order."""
    points = [
        (*spot(rng, box), LABELS[LABELS.index(leaf["label"]) ^ (rng.random() < noise)])
        for (leaf, box), count in zip(boxes, counts, strict=True)
        for _ in range(count)
    ]
    return tuple(sorted(points, key=lambda _: rng.random()))


def tree_and_point(rng, sizes):
    tree, boxes = random_tree(rng, rng.choice(sizes))
    return {"tree": tree, "point": spot(rng, boxes[below(rng, len(boxes))][1])}


def point_on_a_threshold(rng):
    tree, boxes = random_tree(rng, 2 + below(rng, 3))
    point = spot(rng, boxes[below(rng, len(boxes))][1])
    splits = [node for node, part, _ in walk(tree, [point]) if part and "label" not in node]
    point[splits[-1]["feature"]] = splits[-1]["threshold"]
    return {"tree": tree, "point": point}


def tree_and_points(rng, sizes):
    tree, boxes = random_tree(rng, rng.choice(sizes))
    return {"tree": tree, **inputs_of(scatter(rng, boxes, rng.integers(2, 5, len(boxes)), noise=0.3))}


stump_and_point = partial(tree_and_point, sizes=[2])
deep_tree_and_point = partial(tree_and_point, sizes=[4, 5, 6])
stump_and_points = partial(tree_and_points, sizes=[2])
deep_tree_and_points = partial(tree_and_points, sizes=[4, 5])


def overgrown_tree(rng, lone_points, higher_up):
    """One leaf has `lone_points`; the other side of its split is a further split if `higher_up`."""
    while True:
        tree, boxes = random_tree(rng, 4 + below(rng, 2))
        counts = rng.integers(2, 5, len(boxes))
        counts[below(rng, len(boxes))] = lone_points
        points = scatter(rng, boxes, counts)
        if any(part and len(majorities(part)) > 1 for _, part, _ in walk(tree, points)):
            continue
        [answer] = pruned(tree, points)
        if "label" in answer or any(is_idle(node) for node, _, _ in walk(answer)):
            continue
        if (leaves_in(tree) - leaves_in(answer) > 1) == higher_up:
            return {"tree": tree, **inputs_of(points)}


lone_point_at_the_bottom = partial(overgrown_tree, lone_points=1, higher_up=False)
lone_point_higher_up = partial(overgrown_tree, lone_points=1, higher_up=True)


def empty_side(rng):
    return overgrown_tree(rng, lone_points=0, higher_up=rng.random() < 0.5)


def is_clear(points, score, depth=math.inf):
    """Whether the tree of this depth has no tie between splits or labels, and no split without gain."""
    options = best_splits(points, score) if depth else []
    if len(majorities(points)) > 1 or len(options) > 1 or any(value <= TIE for value, _ in options):
        return False
    return all(is_clear(part, score, depth - 1) for _, split in options for part in sides_of(split, points))


def clear_points(rng, sizes, depth=math.inf):
    """Points whose full tree is beyond dispute, and that tree. To `depth`, so are those of wrong gains."""
    while True:
        _, boxes = random_tree(rng, rng.choice(sizes))
        points = scatter(rng, boxes, [2 + below(rng, 3) for _ in boxes])
        if is_clear(points, gain) and all(is_clear(points, s, depth) for s in (unweighted_gain, gini_gain)):
            return points, grown(points, len(points))[0]


def depth_that_stops_the_tree(rng, max_depth):
    while True:
        points, full = clear_points(rng, [max_depth + 2, max_depth + 3], max_depth)
        if depth_of(full) > max_depth == depth_of(grown(points, max_depth)[0]):
            return {**inputs_of(points), "max_depth": max_depth}


depth_one = partial(depth_that_stops_the_tree, max_depth=1)
depth_two = partial(depth_that_stops_the_tree, max_depth=2)


def depth_to_spare(rng):
    while True:
        points, full = clear_points(rng, [3, 4])
        if depth_of(full) > 1:
            return {**inputs_of(points), "max_depth": depth_of(full) + below(rng, 3)}


def rival_leaves(rng, misleads):
    """Both sides of the root can be split, only one may be, and `misleads(gain, size)` prefers the other."""
    while True:
        _, boxes = random_tree(rng, 5)
        points = scatter(rng, boxes, [1 + below(rng, 5) for _ in boxes])
        parts = [part for _, split in best_splits(points)[:1] for part in sides_of(split, points)]
        rivals = [(value, len(part)) for part in parts for value, _ in best_splits(part)[:1]]
        if len(rivals) < 2:
            continue
        worse, better = sorted(rivals, key=math.prod)
        if misleads(*worse) > misleads(*better) + TIE and is_clear(points, gain):
            trees = grown_best_first({}, {(): points}, 3)
            if len(trees) == 1 and leaves_in(trees[0]) == 3:
                return {**inputs_of(points), "max_leaves": 3}


tempting_gain = partial(rival_leaves, misleads=lambda value, size: value)
tempting_size = partial(rival_leaves, misleads=lambda value, size: size)


def leaves_to_spare(rng):
    while True:
        points, full = clear_points(rng, [3, 4])
        if leaves_in(full) > 2:
            return {**inputs_of(points), "max_leaves": leaves_in(full) + 2 + below(rng, 2)}


def rival_trees(rng):
    """Four trees of unlike size and eight points (eighths are exact), and the accuracies by size."""
    while True:
        trees = [random_tree(rng, size)[0] for size in (2, 3, 4, 5)]
        points = tuple((*spot(rng), LABELS[below(rng, 2)]) for _ in range(8))
        scores = [share_right(tree, points) for tree in trees]
        if scores.count(max(scores)) == 1 and scores[0] < max(scores) < 1:
            return {"trees": [trees[index] for index in rng.permutation(4)], **inputs_of(points)}, scores


def some_accurate_enough(rng):
    inputs, scores = rival_trees(rng)
    return {**inputs, "min_accuracy": round(min(score for score in scores if score > scores[0]) - 0.05, 2)}


def just_enough_or_none(rng):
    inputs, scores = rival_trees(rng)
    return {**inputs, "min_accuracy": max(scores) + (0.0625 if rng.random() < 0.3 else 0)}


def could_fit(points, depth, score):
    """Whether some tie-break gives a tree of this depth that needs no further split."""
    options = best_splits(points, score)
    return not options or (
        depth > 0 and any(all(could_fit(part, depth - 1, score) for part in sides_of(s, points)) for _, s in options)
    )


def tangled_points(rng):
    """Points that need a tree deeper than 3, and whose first split is beyond dispute."""
    while True:
        points = tuple((*spot(rng), LABELS[below(rng, 2)]) for _ in range(16 + below(rng, 8)))
        if all(len(best_splits(points, s)) == 1 and not could_fit(points, 3, s) for s in (gain, gini_gain)):
            return inputs_of(points)
