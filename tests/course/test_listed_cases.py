"""Plausible wrong programs lose points on the listed cases alone, so whatever the seed."""

from contextlib import closing

import pytest

from grader.assignments import load_key, public
from grader.harness.grading import Grader
from grader.harness.options import Options

MIDPOINTS = "(values[:-1] + values[1:]) / 2"
ORDERS = ["key=None", "key=lambda row: row[0]", "key=lambda row: row[0], reverse=True"]


def changes(order):
    """Thresholds only between sorted neighbours whose labels differ, which misses gaps beside a repeated value."""
    rows = f"sorted(zip([x[feature] for x in X], y), {order})"
    return f"[(a + b) / 2 for (a, p), (b, q) in zip({rows}, {rows}[1:]) if a != b and p != q]"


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
        ("depth-limit", "abs(best[0]) < 1e-12", "best[0] < 0.1"),
        ("leaf-limit", "if best is not None:", "if best is not None and best[2]:"),
        ("classify", 'if "label" in tree', 'if not tree.get("threshold")'),
        ("prune-singletons", "row[feature] <= threshold", "row[feature] < threshold"),
        ("accuracy", "return right / len(y)", "return round(right / len(y), 2)"),
        ("simplest-tree", ">= min_accuracy", ">= round(min_accuracy, 1) - 0.05"),
        ("sklearn-tree", "max_depth=3", "max_leaf_nodes=3"),
        ("sklearn-tree", "max_depth=3", "max_depth=3, min_samples_split=3"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("assignment", WRONG)
def test_a_wrong_program_fails_a_listed_case(root, as_submission, assignment):
    perfect = (root / "exercises" / assignment / "samples/perfect/solution.py").read_text(encoding="utf-8")
    missed = []
    with closing(Grader(public(load_key(assignment)), Options())) as grader:

        def passed(code):
            return {each.id for each in grader(as_submission(code)).exercises if each.status == "passed"}

        assert passed(perfect) >= {exercise for exercise, _, _ in WRONG[assignment]}
        for exercise, old, new in WRONG[assignment]:
            assert old in perfect
            if exercise in passed(perfect.replace(old, new, 1)):
                missed.append((exercise, new))
    assert missed == []
