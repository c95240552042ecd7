"""Each mistake of tree-pruning, made by editing two unlike right solutions, is named and charged once."""

from pathlib import Path

import pytest

from grader.assignments import load_key

SUBMISSIONS = Path(__file__).parent / "submissions" / "tree-pruning"
STYLES = ("plain-lists", "vectorised")

# Mistake: the exercise that it is charged in, then for each style the text to replace and its replacement.
EDITS = {
    "natural-log": ("information", ("math.log(p, 2)", "math.log(p)"), ("np.log2", "np.log")),
    "log10": ("information", ("math.log(p, 2)", "math.log(p, 10)"), ("np.log2", "np.log10")),
    "missing-minus": ("information", ("-math.log", "math.log"), ("-np.log2", "np.log2")),
    "weighted-information": ("information", ("-math.log", "-p * math.log"), ("-np.log2", "-p * np.log2")),
    "zero-probability": (
        "distribution-entropy",
        ("if p > 0:", "if p >= 0:"),
        ("np.sum(p * information(p))", "-np.sum(probabilities * np.log2(probabilities))"),
    ),
    "unweighted-outcomes": (
        "distribution-entropy",
        ("+= p * information(p)", "+= information(p)"),
        ("np.sum(p * information(p))", "np.mean(information(p))"),
    ),
    "one-term-only": (
        "distribution-entropy",
        ("total += p", "total = p"),
        ("np.sum(p * information(p))", "(p * information(p))[0]"),
    ),
    "strict-threshold": ("classify", ('"]] <= tree', '"]] < tree'), ('"]] > node', '"]] >= node')),
    "sides-swapped": ("classify", ('"]] <= tree', '"]] >= tree'), ('"]] > node', '"]] <= node')),
    "split-feature-ignored": (
        "classify",
        ('point[tree["feature"]]', "point[0]"),
        ('point[node["feature"]]', "point[0]"),
    ),
    "percentage": ("accuracy", ("right / len(y)", "right / len(y) * 100"), ("np.mean(", "100 * np.mean(")),
    "count-not-share": ("accuracy", ("right / len(y)", "right"), ("np.mean(", "np.sum(")),
    "error-rate": ("accuracy", ("== y[i]", "!= y[i]"), ("]) == y)", "]) != y)")),
    "empty-side-kept": (
        "prune-singletons",
        ("len(ly) <= 1 or len(ry) <= 1", "len(ly) == 1 or len(ry) == 1"),
        ("sizes < 2", "sizes == 1"),
    ),
    "wrong-side-size": (
        "prune-singletons",
        ("len(ly) <= 1 or len(ry) <= 1", "len(ly) < 1 or len(ry) < 1"),
        ("sizes < 2", "sizes <= 2"),
    ),
    "both-sides-not-checked": (
        "prune-singletons",
        ("len(ly) <= 1 or len(ry) <= 1", "len(ly) <= 1"),
        ("np.any(sizes", "np.all(sizes"),
    ),
    "only-lowest-splits": (
        "prune-singletons",
        ("len(ly) <= 1 or len(ry) <= 1", "size(tree) == 2 and (len(ly) <= 1 or len(ry) <= 1)"),
        ("np.any(sizes < 2)", "np.any(sizes < 2) and nodes(node) == 3"),
    ),
    "points-not-passed-down": (
        "prune-singletons",
        (
            '"left"], lX, ly)\n    tree',
            '"left"], X, y)\n    tree',
            '"right"], rX, ry)\n',
            '"right"], X, y)\n',
        ),
        ('"], here & low)', '"], here)', '"], here & ~low)', '"], here)'),
    ),
    "only-root-pruned": (
        "prune-singletons",
        ('tree["left"] = prune', "prune", 'tree["right"] = prune', "prune"),
        ('node["left"], node["right"] = visit', "visit"),
    ),
    "majority-of-all-points": ("prune-singletons", None, ("leaf(y[here])", "leaf(y)")),
    "not-the-majority": (
        "prune-singletons",
        ("max(counts, key=counts.get)", "max(counts)"),
        ("names[::-1][counts[::-1].argmax()]", "y[0]"),
    ),
    "gini-for-entropy": (
        "depth-limit",
        ("return entropy_of([labels", "return gini(labels)  # "),
        ("return entropy_of(np.unique", 'return gini(1 * (y == "Red"))  # '),
    ),
    "unweighted-children": (
        "depth-limit",
        ("(len(ly) * mix(ly) + len(ry) * mix(ry)) / len(y)", "(mix(ly) + mix(ry)) / 2"),
        ("m.mean() * H(y[m]) - (~m).mean() * H(y[~m])", "H(y[m]) - H(y[~m])"),
    ),
    # With an epsilon in the logarithm, rounding picks among gains of 0, and no stand-in can follow that.
    "lowest-gain": ("depth-limit", ("gain > best[0]", "gain < best[0]"), None),
    "first-feature-only": ("depth-limit", ("range(len(X[0]))", "[0]"), ("np.arange(X.shape[1])", "[0]")),
    "data-value-threshold": (
        "depth-limit",
        ("(values[i] + values[i + 1]) / 2", "values[i]"),
        ("(v[:-1] + v[1:]) / 2", "v[:-1]"),
    ),
    "unsorted-midpoints": (
        "depth-limit",
        ("sorted(set(row[feature] for row in X))", "list(set(row[feature] for row in X))"),
        ("v = np.unique(X[:, j])", "v = np.array(list(set(X[:, j])))"),
    ),
    "no-split-crash": (
        "depth-limit",
        ("best is None or abs", "abs"),
        ("max(found) if found else None", "max(found)"),
    ),
    "depth-counts-levels": ("depth-limit", ("max_depth == 0", "max_depth == 1"), ("depth=0", "depth=1")),
    "one-too-deep": (
        "depth-limit",
        ("max_depth == 0", "max_depth < 0"),
        ("depth < max_depth", "depth <= max_depth"),
    ),
    "depth-limit-ignored": ("depth-limit", ("max_depth - 1", "max_depth"), ("depth < max_depth and ", "")),
    "gain-not-weighted": ("leaf-limit", ("len(labels) * best[0]", "best[0]"), (" * rows.size / y.size", "")),
    "leaf-not-by-gain": (
        "leaf-limit",
        ("len(labels) * best[0]", "len(labels)"),
        ("-best[0] * rows.size / y.size", "0"),
    ),
    "leaf-count-off-by-one": (
        "leaf-limit",
        ("len(leaves) < max_leaves", "len(leaves) <= max_leaves"),
        ("None), 1", "None), 2"),
    ),
    "no-leaf-left-crash": (
        "leaf-limit",
        ("        if chosen is None:\n            break\n", ""),
        ("while heap and count", "while count"),
    ),
    "strictly-above": (
        "simplest-tree",
        (">= min_accuracy", "> min_accuracy"),
        (">= min_accuracy", "> min_accuracy"),
    ),
    "index-for-none": (
        "simplest-tree",
        ("return winner", "return winner or 0"),
        ("if good.size else None", "if good.size else -1"),
    ),
    "tree-not-index": (
        "simplest-tree",
        ("return winner", "return None if winner is None else trees[winner]"),
        ("good[sizes[good].argmin()]", "trees[good[sizes[good].argmin()]]"),
    ),
    "depth-not-leaves": (
        "simplest-tree",
        ('size(tree["left"]) + size(tree["right"])', '1 + max(size(tree["left"]), size(tree["right"]))'),
        ("1 + sum(nodes", "1 + max([0] + [nodes", "if side in tree)", "if side in tree])"),
    ),
    "size-ignored": (
        "simplest-tree",
        ("winner is None or size(tree) < size(trees[winner])", "winner is None"),
        ("sizes[good].argmin()", "scores[good].argmax()"),
    ),
    "accuracy-ignored": (
        "simplest-tree",
        ("accuracy(tree, X, y) >= min_accuracy", "True"),
        ("scores >= min_accuracy", "scores >= 0"),
    ),
    "purity-not-impurity": ("gini", ("1 - same", "same"), ("p * (1 - p)", "p ** 2")),
    "two-classes-only": (
        "gini",
        ("label in set(y)", "label in (0, 1)"),
        ("np.sum(p * (1 - p))", "2 * p[0] * (1 - p[0])"),
    ),
    "entropy-for-gini": (
        "sklearn-tree",
        ("(max_depth=3)", '(max_depth=3, criterion="entropy")'),
        ('"gini"', '"entropy"'),
    ),
    "model-not-limited": ("sklearn-tree", ("(max_depth=3)", "()"), ("max_depth=3", "max_depth=4")),
    "model-not-fitted": ("sklearn-tree", ("    model.fit(X, y)\n", ""), (".fit(X, y)", "")),
}


def edited(style, edits):
    source = (SUBMISSIONS / f"{style}.py").read_text(encoding="utf-8")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return {"solution.py": source, "answers.yaml": (SUBMISSIONS / "answers.yaml").read_bytes()}


def charged(result):
    """The exercises that lost points, with the mistakes named in each."""
    return {name: e["mistakes"] for name, e in result["exercises"].items() if e["score"] < e["max_score"]}


def test_every_mistake_is_tried_here():
    assert set(EDITS) == set(load_key("tree-pruning").hints)


@pytest.mark.parametrize(
    ("mistake", "exercise", "style", "edits"),
    [
        pytest.param(mistake, exercise, style, edits, id=f"{mistake}-{style}")
        for mistake, (exercise, *by_style) in EDITS.items()
        for style, edits in zip(STYLES, by_style, strict=True)
        if edits
    ],
)
def test_a_mistake_is_named_where_it_lies_and_costs_nothing_elsewhere(grade, mistake, exercise, style, edits):
    result = grade(edited(style, edits), "tree-pruning")
    assert charged(result) == {exercise: [mistake]}
    assert result["exercises"][exercise]["score"] > 0
    assert not result["exercises"][exercise]["example"]["hidden"]


@pytest.mark.parametrize(
    ("exercise", "edits"),
    [
        ("information", ("-math.log(p, 2)", "1 / p")),
        ("distribution-entropy", ("return total", "return total / len(probabilities)")),
        ("classify", ("return classify(", "classify(")),
        ("classify", ('return tree["label"]', "return tree")),
        ("accuracy", ("right / len(y)", "right // len(y)")),
        ("accuracy", ("range(len(y))", "range(1, len(y))")),
        ("prune-singletons", ("len(ly) <= 1 or len(ry) <= 1", "False")),
        ("prune-singletons", ("len(ly) <= 1 or len(ry) <= 1", "True")),
        ("prune-singletons", ('    tree["right"] = prune_singletons(tree["right"], rX, ry)\n', "")),
        ("depth-limit", ('"left": left, "right": right', '"left": right, "right": left')),
        ("depth-limit", ("max_depth == 0 or", "True or")),
        ("leaf-limit", ("worth > chosen[0]", "worth < chosen[0]")),
        ("leaf-limit", ('(node["left"], lX, ly), ', "")),
        ("simplest-tree", ("size(tree) < size(", "size(tree) > size(")),
        ("simplest-tree", ("return winner", "return None")),
        ("gini", ("** 2", "* 2")),
        ("sklearn-tree", ("model.fit(X, y)", "model.fit(X[2:], y[2:])")),
        ("sklearn-tree", ("return model", "return model.predict(X)")),
        (
            "sklearn-tree",
            ("import DecisionTreeClassifier", "import ExtraTreeClassifier as DecisionTreeClassifier"),
        ),
    ],
)
def test_an_unforeseen_fault_gets_no_name_and_is_charged_once(grade, exercise, edits):
    assert charged(grade(edited("plain-lists", edits), "tree-pruning")) == {exercise: []}
