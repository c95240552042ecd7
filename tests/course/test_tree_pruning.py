"""The tree-pruning assignment: its published figures, its reference, and the marks that right work gets."""

import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from grader.assignments import find_assignment, load_assignment, load_key
from grader.key.figures import render_figure
from grader.key.reference import Reference
from grader.kinds.function.key import FunctionKey
from grader.values.data import native

SUBMISSIONS = Path(__file__).parent / "submissions" / "tree-pruning"
FOLDER = find_assignment("tree-pruning")
RED, BLUE = {"label": "Red"}, {"label": "Blue"}
TEST_X, TEST_Y = np.array([[9.9, 2.5], [15.1, 12.6], [3.5, 10.2]]), np.array(["Blue", "Red", "Red"])


def split(feature, threshold, left, right):
    return {"feature": feature, "threshold": pytest.approx(threshold, abs=1e-4), "left": left, "right": right}


PRUNED = split(1, 13.75, split(0, 14.55, split(1, 8.45, BLUE, RED), RED), BLUE)


def from_sklearn(model, node=0):
    tree = model.tree_
    if tree.children_left[node] < 0:
        return {"label": model.classes_[tree.value[node].argmax()]}
    sides = (from_sklearn(model, child[node]) for child in (tree.children_left, tree.children_right))
    return split(tree.feature[node], tree.threshold[node], *sides)


def entropy_tree(X, y, **settings):
    return from_sklearn(DecisionTreeClassifier(criterion="entropy", random_state=0, **settings).fit(X, y))


@pytest.fixture(scope="module")
def course():
    """The names of the reference and of its support."""
    with Reference(load_assignment(FOLDER)) as reference:
        names = {**reference.support, **reference.names}
        names["pictured_full"], names["pictured_pruned"] = (names["red_blue"](d)["tree"] for d in (6, 3))
    return type("Course", (), names)


@pytest.fixture(scope="module")
def key():
    return load_key("tree-pruning")


@pytest.fixture(scope="module")
def functions(key):
    return {exercise.id: exercise for exercise in key.exercises if isinstance(exercise, FunctionKey)}


@pytest.fixture(scope="module")
def red_blue():
    with (FOLDER / "red-blue.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return np.array([row[:2] for row in rows], dtype=float), np.array([row[2] for row in rows])


def inputs_of(case):
    return {name: native(value) for name, value in case.inputs.items()}


def test_exercises_have_their_published_order_and_points(key):
    assert [(exercise.id, exercise.points) for exercise in key.exercises] == [
        ("surprise", 8),
        ("information", 5),
        ("distribution-entropy", 8),
        ("trace", 9),
        ("classify", 8),
        ("accuracy", 6),
        ("prune-singletons", 14),
        ("depth-limit", 12),
        ("leaf-limit", 10),
        ("simplest-tree", 6),
        ("pre-or-post", 4),
        ("gini", 4),
        ("sklearn-tree", 6),
    ]


def test_written_parts_have_their_published_names_and_points(key):
    parts = {t.id: {p.name: p.points for p in t.parts} for t in key.exercises if hasattr(t, "parts")}
    assert parts == {
        "surprise": {"certain": 2, "coin": 2, "starts": 2, "fails": 2},
        "trace": {"first": 1, "second": 1, "third": 1, "training": 2, "test-pruned": 2, "test-full": 2},
        "pre-or-post": {"depth": 1, "leaves": 1, "mdl": 1, "error": 1},
    }


def test_the_data_holds_the_books_six_points_and_goes_out_with_its_credit(key, course, red_blue):
    points = set(course.points_of(*red_blue))
    assert len(points) == 19
    assert {(7.6, 10.2, "Red"), (7.9, 10.6, "Red"), (5.2, 12.2, "Red"), (1.9, 13, "Red")} <= points
    assert {(3.2, 11, "Blue"), (9.4, 12.8, "Blue")} <= points
    assert b"OpenStax" in key.files["red-blue-credit.txt"]


@pytest.mark.parametrize("exercise", ["prune-singletons", "depth-limit", "leaf-limit", "sklearn-tree"])
def test_the_running_example_is_a_practice_case(functions, red_blue, exercise):
    practice = [inputs_of(case) for case in functions[exercise].cases if not case.hidden]
    assert [array.tolist() for array in red_blue] in [[inputs["X"], inputs["y"]] for inputs in practice]


def test_the_full_tree_is_the_books(course, red_blue):
    for tree in (course.grow(*red_blue, 19), course.pictured_full):
        six = tree["left"]["left"]["right"]
        assert tree == split(1, 13.75, split(0, 14.55, split(1, 8.45, BLUE, six), RED), BLUE)
        assert six == split(0, 8.65, six["left"], BLUE)
        assert (course.depth_of(tree), course.count_leaves(tree), course.count_leaves(six)) == (6, 7, 4)
        assert course.accuracy(tree, *red_blue) == 1


def test_pruning_and_both_limits_give_the_pictured_tree(course, red_blue):
    tree = course.prune_singletons(course.pictured_full, *red_blue)
    assert tree == course.pictured_pruned == PRUNED
    assert course.grow(*red_blue, 3) == course.grow_leaves(*red_blue, 4) == PRUNED
    assert (course.depth_of(tree), course.count_leaves(tree)) == (3, 4)


def test_pruning_loses_on_training_points_and_wins_on_new_ones(course, red_blue):
    assert course.accuracy(course.pictured_pruned, *red_blue) == 17 / 19
    assert [course.classify(course.pictured_pruned, point) for point in TEST_X] == ["Blue", "Red", "Red"]
    assert course.accuracy(course.pictured_pruned, TEST_X, TEST_Y) == 1
    assert course.accuracy(course.pictured_full, TEST_X, TEST_Y) == 2 / 3


def test_pruning_singletons_is_not_a_minimum_leaf_size(course, red_blue):
    assert course.count_leaves(entropy_tree(*red_blue, min_samples_leaf=2)) > course.count_leaves(PRUNED)


def test_the_four_surprises(course):
    assert [round(course.information(p), 4) for p in (1, 1 / 2, 255 / 256, 1 / 256)] == [0, 1, 0.0056, 8]


@pytest.mark.parametrize("seed", range(12))
def test_the_reference_agrees_with_scikit_learn_where_nothing_ties(course, seed):
    rng = np.random.default_rng(seed)
    while True:
        X = rng.uniform(0, 20, (60, 3)).round(2)
        y = np.array(["Blue", "Green", "Red"])[(X.sum(axis=1) + rng.normal(0, 5, 60)).astype(int) // 14 % 3]
        if course.is_clear(course.points_of(X, y), course.gain, 3) and all(
            len(course.every_leaf_limited_tree(X, y, limit)) == 1 for limit in range(2, 7)
        ):
            break
    for depth in (1, 2, 3):
        assert course.grow(X, y, depth) == entropy_tree(X, y, max_depth=depth)
    for limit in range(2, 7):
        assert course.grow_leaves(X, y, limit) == entropy_tree(X, y, max_leaf_nodes=limit)
    model = DecisionTreeClassifier(criterion="entropy", max_depth=3).fit(X, y)
    assert course.accuracy(course.grow(X, y, 3), X, y) == pytest.approx(model.score(X, y))
    assert course.entropy_of(course.shares(list(y))) == pytest.approx(model.tree_.impurity[0])
    assert course.gini(y) == pytest.approx(course.fit_sklearn(X, y).tree_.impurity[0])


def test_tie_rules_list_each_equally_right_answer(course, red_blue):
    assert len(course.every_depth_limited_tree(*red_blue, 6)) == 2
    assert len(course.every_leaf_limited_tree(*red_blue, 7)) == 2
    stump, X, y = (
        {"feature": 0, "threshold": 2, "left": RED, "right": BLUE},
        [[1, 1], [3, 1]],
        ["Red", "Blue"],
    )
    assert course.every_pruned_tree(stump, X, y) == [BLUE, RED]
    assert course.every_simplest_tree([RED, stump, BLUE], X, y, 0.5) == [0, 2]


def test_where_no_split_gains_a_tree_may_split_or_stop(course):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["Red", "Blue", "Blue", "Red"]
    for trees in (course.every_depth_limited_tree(X, y, 2), course.every_leaf_limited_tree(X, y, 4)):
        assert sorted(map(course.count_leaves, trees)) == [1, 1, 4, 4]


@pytest.mark.parametrize("style", ["plain-lists", "vectorised", "classes", "in-place"])
def test_unlike_right_solutions_get_full_marks(grade, style):
    files = {"solution.py": SUBMISSIONS / f"{style}.py", "answers.yaml": SUBMISSIONS / "answers.yaml"}
    result = grade({name: path.read_bytes() for name, path in files.items()}, "tree-pruning")
    assert (result["score"], result["max_score"], result["pending"]) == (100, 100, 0)


def test_the_starter_scores_nothing(grade):
    result = grade(FOLDER / "starter", "tree-pruning")
    assert (result["score"], result["pending"]) == (0, 0)


def test_any_random_state_is_right_though_gini_ties(grade, red_blue):
    by_tree = {}
    for state in range(10):
        model = DecisionTreeClassifier(max_depth=3, random_state=state).fit(*red_blue)
        by_tree[tuple(model.tree_.threshold)] = state
    assert len(by_tree) > 1
    for state in by_tree.values():
        source = (
            "from sklearn.tree import DecisionTreeClassifier as Tree\n"
            f"def fit_sklearn(X, y):\n    return Tree(max_depth=3, random_state={state}).fit(X, y)\n"
        )
        assert grade({"solution.py": source}, "tree-pruning")["score"] == 6


@pytest.mark.parametrize(
    ("answers", "score"),
    [
        ("trace:\n  training: 17/19", 2),
        ("trace:\n  training: 0.895", 2),
        ("trace:\n  training: 89.5%", 2),
        ("trace:\n  training: 89.5", 2),
        ("trace:\n  training: 18/19", 0),
        ("trace:\n  test-pruned: 1\n  test-full: 0.667", 4),
        ("trace:\n  test-pruned: 2/3\n  test-full: 1", 0),
        ("trace:\n  first: Blue\n  second: Red\n  third: Blue\n  test-pruned: 2/3", 4),
        ("surprise:\n  certain: 0\n  coin: 1\n  starts: 0.0056\n  fails: 8", 8),
        ("surprise:\n  certain: 1\n  coin: 2\n  starts: 0\n  fails: 256", 0),
        ("pre-or-post:\n  depth: before\n  leaves: Pre\n  mdl: after\n  error: both", 4),
        ("pre-or-post:\n  depth: post\n  leaves: post\n  mdl: pre\n  error: post", 1),
        ("pre-or-post:\n  depth: either\n  leaves: either\n  mdl: either\n  error: pre", 1),
    ],
)
def test_written_answers_as_typed(grade, answers, score):
    assert grade({"answers.yaml": answers}, "tree-pruning")["score"] == score


def test_no_group_yields_to_a_table_of_the_practice_cases_and_a_constant(functions):
    for exercise in functions.values():
        practice = [case.inputs for case in exercise.cases if not case.hidden]
        for index, group in enumerate(exercise.groups):
            unseen = [c for c in exercise.cases if c.group == index and c.inputs not in practice]
            assert unseen, (exercise.id, group.name)
            # A lone hidden answer is safe only if it is a tree that no practice case gives away.
            known = [case.accepted[0] for case in exercise.cases if not case.hidden]
            guesses = [*known, *(case.accepted[0] for case in unseen if len(unseen) > 1)]
            assert not any(all(g in case.accepted for case in unseen) for g in guesses), (exercise.id, group.name)


def draw(key, exercise, case, got):
    values = {"expected": native(case.accepted[0]), "data": native(case.figure_data), "got": got}
    return render_figure(key.templates, exercise.figure, {**inputs_of(case), **values})


def test_every_practice_case_about_a_tree_draws_a_flowchart_and_regions(key, functions):
    drawn = [exercise for exercise in functions.values() if exercise.figure]
    assert len(drawn) == 7
    for exercise in drawn:
        for case in [case for case in exercise.cases if not case.hidden]:
            figure = draw(key, exercise, case, native(case.accepted[0]))
            assert figure.count("as a flowchart") == figure.count("as regions of the plane") > 0


def test_a_students_tree_is_drawn_as_text_and_within_bounds(key, functions):
    tree = {"label": "<b>&"}
    for _ in range(10):
        tree = {"feature": 0, "threshold": 1e300, "left": tree, "right": tree}
    exercise = functions["depth-limit"]
    figure = draw(key, exercise, exercise.cases[0], {**tree, "left": {"label": "<b>&"}})
    assert "Your tree" in figure
    assert "&lt;b&gt;" in figure
    assert "<b>" not in figure
    assert len(figure) < 40_000
