"""The decision-trees assignment: its figures, its reference, and the scores of its samples."""

import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

from grader.assignments import load_assignment, load_key
from grader.key.reference import Reference
from grader.kinds.function.key import FunctionKey
from grader.values.data import native

COURSE = Path(__file__).parents[2] / "exercises" / "decision-trees"
SAMPLES = yaml.safe_load((COURSE / "samples" / ".expected.yaml").read_text(encoding="utf-8"))
EXAMPLE = np.arange(1.0, 7.0)[:, None]
VARIANT = np.array([0, 0, 1, 0, 1, 1])


@pytest.fixture(scope="module")
def key(private_cache):
    return load_key("decision-trees")


@pytest.fixture(scope="module")
def exercises(key):
    return {exercise.id: exercise for exercise in key.exercises}


@pytest.fixture(scope="module")
def model():
    """Evaluates an expression in the reference's names."""
    with Reference(load_assignment(COURSE)) as reference:
        yield reference.evaluate


@pytest.fixture
def answer(grade):
    """The result of one written exercise, given what is typed after its id."""
    return lambda exercise, typed: grade({"answers.yaml": f"{exercise}: {typed}\n"})["exercises"][exercise]


def parts(**typed):
    return "".join(f"\n  {name}: {text}" for name, text in typed.items())


def accepted(exercise, X, y):
    """The right answers to the listed case with these rows."""
    for case in exercise.cases:
        if (native(case.inputs["X"]), native(case.inputs["y"])) == (X.tolist(), list(y)):
            return sorted(list(native(value)) for value in case.accepted)
    raise LookupError(y)


def test_the_exercises_have_the_course_s_order_and_points(key):
    assert [(exercise.id, exercise.points) for exercise in key.exercises] == [
        ("entropy-by-hand", 5),
        ("gain-at-3.5", 8),
        ("gain-variant", 8),
        ("entropy", 10),
        ("information-gain", 10),
        ("best-split", 18),
        ("depth-2-tree", 20),
        ("log-vs-log2", 7),
        ("overfitting", 8),
        ("formulas", 6),
    ]


@pytest.mark.parametrize(
    ("exercise", "points"),
    [
        ("gain-at-3.5", {"parent": 2, "left": 1, "right": 1, "gain": 4}),
        ("gain-variant", {"left": 1, "right": 1, "gain": 4, "comparison": 2}),
        ("overfitting", {"why": 4, "hyperparameters": 4}),
        ("formulas", {"entropy": 3, "gain": 3}),
    ],
)
def test_the_parts_have_the_course_s_points(exercises, exercise, points):
    assert {part.name: part.points for part in exercises[exercise].parts} == points


def test_each_exercise_uses_the_earlier_ones(key):
    assert {
        exercise.id: set(exercise.uses.values()) for exercise in key.exercises if isinstance(exercise, FunctionKey)
    } == {
        "entropy": set(),
        "information-gain": {"entropy"},
        "best-split": {"entropy", "information-gain"},
        "depth-2-tree": {"entropy", "information-gain", "best-split"},
        "log-vs-log2": set(),
    }


@pytest.mark.parametrize(
    "typed",
    [
        "0.918",
        ".9183",
        "0,918",
        "0.918 bits",
        "≈0.918",
        "H = 0.918",
        "0.919",
        "-(4/6)*log2(4/6) - (2/6)*log2(2/6)",
    ],
)
def test_four_and_two_have_entropy_0_918(answer, typed):
    assert answer("entropy-by-hand", typed)["score"] == 5


@pytest.mark.parametrize(
    ("typed", "score", "mistakes"),
    [
        ("0.92", 2.5, []),
        ("0.637", 2.5, ["natural-log"]),
        ("0.276", 2.5, ["log10"]),
        ("-0.918", 2.5, ["missing-minus"]),
        ("0.444", 1, ["gini-for-entropy"]),
        ("0.811", 0, []),
    ],
)
def test_a_wrong_entropy_by_hand_keeps_what_its_mistake_allows(answer, typed, score, mistakes):
    result = answer("entropy-by-hand", typed)
    assert (result["score"], result["mistakes"]) == (score, mistakes)


def test_the_example_gains_one_bit(answer):
    assert answer("gain-at-3.5", parts(parent="1.0", left=0, right=0, gain=1))["score"] == 8


def test_the_variant_gains_less(answer):
    assert answer("gain-variant", parts(left=0.918, right=0.918, gain=0.082, comparison="lower"))["score"] == 8
    assert answer("gain-variant", parts(left=0.918, right=0.918, gain=0.082, comparison="equal"))["score"] == 6


def test_a_gain_that_follows_from_a_wrong_side_is_not_charged(answer):
    assert answer("gain-variant", parts(left=0.8, right=0.918, gain=0.141, comparison="lower"))["score"] == 7


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("max_depth, min_samples_leaf", 4),
        ("[min_samples_split, max_leaf_nodes]", 4),
        ("min_impurity_decrease and min_weight_fraction_leaf", 4),
        ("ccp_alpha, max_depth", 4),
        ("max_depth, max_depth", 2),
        ("max_depth, random_state", 2),
    ],
)
def test_any_two_limits_on_size_are_right(answer, typed, score):
    assert answer("overfitting", parts(hyperparameters=typed))["score"] == score


def test_the_listed_limits_are_scikit_learn_s():
    (exercise,) = (exercise for exercise in load_assignment(COURSE).exercises if exercise.id == "overfitting")
    assert set(exercise.parts["hyperparameters"].names) < set(DecisionTreeClassifier().get_params())


@pytest.mark.parametrize(
    ("part", "typed"),
    [
        ("entropy", "-sum(p*log2(p))"),
        ("entropy", r"-\sum_c p_c \log_2 p_c"),
        ("entropy", "H(S) = −Σ pᵢ log₂ pᵢ"),
        ("entropy", "sum(p_i * log2(1 / p_i))"),
        ("entropy", "-np.sum(p * np.log2(p))"),
        ("entropy", "-sum(p(x) * log(p(x)) / log(2))"),
        ("gain", "H(parent) - |L|/N*H(L) - |R|/N*H(R)"),
        ("gain", r"H(\text{parent}) - \frac{|L|}{N} H(L) - \frac{|R|}{N} H(R)"),
        ("gain", "IG = H(S) - (|L|*H(L) + |R|*H(R)) / |S|"),
        (
            "gain",
            "entropy(parent) - len(left)/len(parent)*entropy(left) - len(right)/len(parent)*entropy(right)",
        ),
        ("gain", "H(S) - Σ |S_v|/|S| H(S_v)"),
        ("gain", "H_parent - (n_left/n * H_left + n_right/n * H_right)"),
        ("gain", "H(parent) - w_L*H(L) - w_R*H(R)"),
    ],
)
def test_any_equivalent_formula_is_right(answer, part, typed):
    assert answer("formulas", parts(**{part: typed}))["score"] == 3


@pytest.mark.parametrize(
    ("part", "typed", "mistake"),
    [
        ("entropy", "-sum(p*ln(p))", "natural-log"),
        ("entropy", "-sum(p*log10(p))", "log10"),
        ("entropy", "sum(p*log2(p))", "missing-minus"),
        ("entropy", "1 - sum(p^2)", "gini-for-entropy"),
        ("entropy", "-p*log2(p)", "one-term-only"),
        ("entropy", "-p*log2(p) - (1-p)*log2(1-p)", "two-classes-only"),
        ("gain", "H(parent) - H(L) - H(R)", "unweighted-children"),
        ("gain", "H(parent) - (H(L) + H(R))/2", "unweighted-children"),
        ("gain", "H(parent) - |R|/N*H(L) - |L|/N*H(R)", "swapped-weights"),
        ("gain", "1 - |L|/N*H(L) - |R|/N*H(R)", "parent-assumed-one"),
        ("gain", "|L|/N*H(L) + |R|/N*H(R)", "children-only"),
    ],
)
def test_a_mistake_in_a_formula_is_named(answer, part, typed, mistake):
    result = answer("formulas", parts(**{part: typed}))
    assert result["mistakes"] == [mistake]
    assert result["score"] < 3


def test_the_example_splits_at_3_5_and_the_variant_on_either_side(exercises):
    assert accepted(exercises["best-split"], EXAMPLE, [0, 0, 0, 1, 1, 1]) == [[0, 3.5]]
    assert accepted(exercises["best-split"], EXAMPLE, VARIANT) == [[0, 2.5], [0, 4.5]]


@pytest.mark.parametrize(
    ("left", "right", "gain"),
    [([0, 0], [1, 0, 1, 1], 0.4591), ([0, 0, 1, 0], [1, 1], 0.4591), ([0, 1], [0, 0, 1], 0.0200)],
)
def test_the_course_s_gains_are_the_reference_s(model, left, right, gain):
    assert round(model("information_gain")(left + right, left, right), 4) == gain


def test_the_variant_has_two_right_trees(exercises):
    assert accepted(exercises["depth-2-tree"], EXAMPLE, VARIANT) == [[0, 0, 0, 0, 1, 1], [0, 0, 1, 1, 1, 1]]


def test_every_group_has_a_hidden_case_with_one_right_answer(key):
    for exercise in key.exercises:
        if isinstance(exercise, FunctionKey):
            hidden = {case.group for case in exercise.cases if case.hidden and len(case.accepted) == 1}
            assert hidden == set(range(len(exercise.groups))), exercise.id


def test_a_lookup_table_of_the_practice_cases_earns_nothing(grade, exercises):
    def table(exercise):
        return {
            repr([*map(native, case.inputs.values())]): native(case.accepted[0])
            for case in exercises[exercise].cases
            if not case.hidden
        }

    source = f"""
def look_up(table, *arrays):
    return table.get(repr([array.tolist() for array in arrays]), next(iter(table.values())))
entropy = lambda y: look_up({table("entropy")}, y)
entropy_bits = lambda y: look_up({table("log-vs-log2")}, y)
information_gain = lambda *labels: look_up({table("information-gain")}, *labels)
best_split = lambda X, y: look_up({table("best-split")}, X, y)
fit_tree = lambda X, y: (X, y)
predict = lambda tree, points: look_up({table("depth-2-tree")}, *tree, points)
"""
    result = grade({"solution.py": source})
    assert result["score"] == 0
    assert all("practice" in result["exercises"][name]["message"] for name in ("entropy", "depth-2-tree"))


def test_entropy_agrees_with_scipy(model):
    rng = np.random.default_rng(1)
    for size in range(1, 60):
        y = rng.integers(0, 6, size)
        expected = pytest.approx(stats.entropy(np.bincount(y), base=2))
        assert (model("entropy")(y), model("entropy_bits")(y)) == (expected, expected)


def tie_free(X, y, depth, split):
    """Whether every node has one best split and every leaf one majority, by SciPy's entropy."""
    counts = np.bincount(y, minlength=3)
    if depth == 0 or counts.max() == len(y):
        return (counts == counts.max()).sum() == 1
    below = np.eye(3)[y][X.argsort(axis=0)].cumsum(axis=0)[:-1]
    remaining = sum(side.sum(axis=2) * stats.entropy(side, axis=2) for side in (below, counts - below))
    best, next_best = np.sort([*remaining.ravel(), math.inf])[:2]
    feature, threshold = split(X, y)
    left = X[:, feature] <= threshold
    return next_best - best > 1e-6 and all(tie_free(X[side], y[side], depth - 1, split) for side in (left, ~left))


def test_splits_gains_and_trees_agree_with_scikit_learn(model):
    best_split, rng, compared = model("best_split"), np.random.default_rng(2), 0
    while compared < 20:
        X, y = rng.normal(size=(40, 3)).astype(np.float32).astype(float), rng.integers(0, 3, 40)
        if not tie_free(X, y, 2, best_split):
            continue
        compared += 1
        theirs = DecisionTreeClassifier(criterion="entropy", max_depth=2, random_state=0).fit(X, y)
        tree, points = theirs.tree_, rng.normal(size=(50, 3))
        feature, threshold = best_split(X, y)
        assert (feature, threshold) == (tree.feature[0], pytest.approx(tree.threshold[0]))
        sides, left = [tree.children_left[0], tree.children_right[0]], X[:, feature] <= threshold
        gain = tree.impurity[0] - np.average(tree.impurity[sides], weights=tree.n_node_samples[sides])
        assert model("information_gain")(y, y[left], y[~left]) == pytest.approx(gain)
        assert model("predict")(model("fit_tree")(X, y), points).tolist() == theirs.predict(points).tolist()


def test_the_untouched_starter_fails_every_group(grade):
    result = grade(COURSE / "starter")
    assert (result["score"], result["pending"], result["max_score"]) == (0, 0, 100)
    bug = result["exercises"]["log-vs-log2"]
    assert (bug["mistakes"], [group["passed"] for group in bug["groups"]]) == (
        [],
        [False, False],
    )


def test_an_empty_folder_scores_0(grade):
    result = grade({})
    assert (result["score"], result["pending"]) == (0, 0)


@pytest.mark.parametrize("path", sorted((COURSE / "samples").glob("[!.]*")), ids=lambda path: path.stem)
def test_a_sample_gets_its_expected_score_and_mistakes(grade, path):
    result, expected = grade(path, search=True), SAMPLES[path.stem]
    named = {mistake for exercise in result["exercises"].values() for mistake in exercise["mistakes"]}
    assert (result["score"], result["pending"]) == (expected["score"], expected["pending"])
    assert named == set(expected.get("mistakes", []))
