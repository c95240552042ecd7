"""Plausible wrong programs lose points on the listed cases alone, so whatever the seed."""

from contextlib import closing

import pytest

from grader.harness.grading import Grader, Options
from grader.key.store import load_key, public

MIDPOINTS = "(values[:-1] + values[1:]) / 2"
# Only between neighbours in sorted order whose labels differ, which misses gaps beside a repeated value.
CHANGES = "[(a + b) / 2 for (a, p), (b, q) in zip(r := {}, r[1:]) if a != b and p != q]"
ORDERS = [
    "sorted(zip(column, y), key=lambda row: row[0])",
    "sorted(zip(column, y))",
    "sorted(zip(column, y), key=lambda row: row[0], reverse=True)",
]


def changes(order):
    return CHANGES.replace("r := {}, r[1:]", f"{order}, {order}[1:]").replace("column", "[x[feature] for x in X]")


GAPS = "for i in range(len(values) - 1):\n            threshold = (values[i] + values[i + 1]) / 2"
WRONG = {
    "decision-trees": [
        *[("best-split", MIDPOINTS, changes(order)) for order in ORDERS],
        ("best-split", "None, -1", "None, 0.01"),
        ("best-split", MIDPOINTS, f"({MIDPOINTS})[:10]"),
        ("best-split", "range(X.shape[1])", "range(min(X.shape))"),
        ("best-split", "np.unique(X[:, feature])", "np.unique(X[:, feature].round(2))"),
        ("entropy", "np.unique(y, return_counts=True)", "np.unique(y[y < 10], return_counts=True)"),
        ("entropy", "-np.sum(p * np.log2(p))", "-np.sum((p * np.log2(p))[p > 0.05])"),
        ("entropy", "-np.sum(p * np.log2(p))", "-np.sum((p * np.log2(p))[:5])"),
        ("information-gain", "n = len(parent)", "n = len(parent)\n    if min(len(left), len(right)) < 2: return 0"),
        ("depth-2-tree", "if split is None", "if split is None or not split[1]"),
        ("depth-2-tree", "feature, threshold = split", "feature, threshold = split[0], abs(split[1])"),
        ("depth-2-tree", "split = best_split(X, y)", "split = best_split(X[:, :2], y)"),
        ("depth-2-tree", "feature, threshold = split", "feature, threshold = split[0], round(split[1], 1)"),
    ],
    "tree-pruning": [
        *[("depth-limit", GAPS, f"for threshold in {changes(order)}:") for order in ORDERS],
        ("depth-limit", "abs(best[0]) < 1e-12", "not best[2]"),
        ("depth-limit", "abs(best[0]) < 1e-12", "best[0] < 0.01"),
        ("leaf-limit", "if best is not None:", "if best is not None and best[2]:"),
        ("classify", 'if "label" in tree:\n        return tree["label"]', 'if not tree.get("threshold"): return tree["label"]'),
        ("prune-singletons", "row[feature] <= threshold", "row[feature] < threshold"),
        ("accuracy", "return right / len(y)", "return round(right / len(y), 2)"),
        ("simplest-tree", ">= min_accuracy", ">= round(min_accuracy, 1) - 0.05"),
        ("sklearn-tree", "max_depth=3", "max_leaf_nodes=3"),
        ("sklearn-tree", "max_depth=3", "max_depth=2"),
        ("sklearn-tree", "max_depth=3", "max_depth=3, min_samples_split=3"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("assignment", WRONG)
def test_a_wrong_program_fails_a_listed_case(root, as_submission, assignment):
    perfect = (root / "exercises" / assignment / "samples/perfect/solution.py").read_text(encoding="utf-8")
    key = public(load_key(assignment))
    missed = []
    for exercise in dict.fromkeys(exercise for exercise, _, _ in WRONG[assignment]):
        code = perfect if exercise == "sklearn-tree" else perfect.partition("def fit_sklearn")[0]
        with closing(Grader(key, Options(only=frozenset([exercise])))) as grader:
            assert not grader(as_submission(code)).lost_points
            for old, new in (edit for owner, *edit in WRONG[assignment] if owner == exercise):
                assert old in code
                if not grader(as_submission(code.replace(old, new, 1))).lost_points:
                    missed.append((exercise, new))
    assert not missed, "\n".join(map(str, missed))
