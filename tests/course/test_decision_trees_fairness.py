"""Constructed submissions to decision-trees: right ones get full marks, and wrong ones the right name."""

from pathlib import Path

import pytest
import yaml

WORK = Path(__file__).parent / "submissions" / "decision-trees"
COURSE = Path(__file__).parents[2] / "exercises" / "decision-trees"
ANSWERS = (COURSE / "samples" / "perfect" / "answers.yaml").read_text(encoding="utf-8")
CORRECT = sorted((WORK / "correct").glob("*.*"))

# Where each mistake lies, and the points that it keeps there.
KEEPS = {
    "natural-log": ("entropy", 5),
    "log10": ("entropy", 5),
    "missing-minus": ("entropy", 5),
    "zero-probability": ("entropy", 8),
    "empty-set": ("entropy", 9),
    "two-classes-only": ("entropy", 6),
    "one-term-only": ("entropy", 4),
    "gini-for-entropy": ("entropy", 2),
    "unweighted-children": ("information-gain", 3),
    "swapped-weights": ("information-gain", 5),
    "parent-assumed-one": ("information-gain", 4),
    "children-only": ("information-gain", 4),
    "data-value-threshold": ("best-split", 10.8),
    "unsorted-midpoints": ("best-split", 9),
    "first-feature-only": ("best-split", 8.1),
    "lowest-gain": ("best-split", 5.4),
    "stump": ("depth-2-tree", 6),
    "too-deep": ("depth-2-tree", 10),
    "no-split-crash": ("depth-2-tree", 16),
}


def load(name):
    return yaml.safe_load((WORK / name).read_text(encoding="utf-8"))


MISTAKES = load("mistakes.yaml")


def each(table):
    return [
        pytest.param(name, style, fragment, id=f"{name}-{style}-{number}")
        for name, styles in table.items()
        for style, fragments in styles.items()
        for number, fragment in enumerate(fragments)
    ]


def written_in(style, *fragments):
    base = (WORK / "correct" / f"{style}.py").read_text(encoding="utf-8")
    return {"solution.py": "\n\n".join([base, *fragments]), "answers.yaml": ANSWERS}


def losses(result):
    """The score and the named mistakes of each exercise that lost points."""
    return {
        name: (exercise["score"], exercise["mistakes"])
        for name, exercise in result["exercises"].items()
        if exercise["score"] + exercise["pending"] < exercise["max_score"]
    }


def names(result):
    return {mistake for exercise in result["exercises"].values() for mistake in exercise["mistakes"]}


@pytest.mark.parametrize("path", CORRECT, ids=lambda path: path.stem)
def test_a_correct_solution_in_any_style_scores_96(grade, path):
    files = {f"solution{path.suffix}": path.read_bytes()}
    if b"%%writefile" not in path.read_bytes():
        files["answers.yaml"] = ANSWERS
    result = grade(files)
    assert (losses(result), names(result)) == ({}, set())
    assert (result["score"], result["pending"]) == (96, 4)


def test_every_mistake_is_written_in_both_styles():
    settings = yaml.safe_load((COURSE / "assignment.yaml").read_text(encoding="utf-8"))
    declared = {mistake["id"]: ["arrays", "loops"] for mistake in settings["mistakes"]}
    assert {name: list(styles) for name, styles in MISTAKES.items()} == declared
    assert set(declared) == set(KEEPS)


@pytest.mark.parametrize(("mistake", "style", "fragment"), each(MISTAKES))
def test_a_mistake_is_named_and_charged_once(grade, mistake, style, fragment):
    exercise, points = KEEPS[mistake]
    if mistake == "no-split-crash" and "def best_split" in fragment:
        exercise, points = "best-split", 15
    named = [mistake]
    if mistake == "natural-log" and "y.max()" in fragment:
        points, named = 0.9 * points, [mistake, "empty-set"]
    result = grade(written_in(style, fragment))
    assert losses(result) == {exercise: (points, named)}
    assert names(result) == set(named)


@pytest.mark.parametrize(("exercise", "style", "fragment"), each(load("unforeseen.yaml")))
def test_an_unforeseen_fault_gets_no_name_and_is_charged_once(grade, exercise, style, fragment):
    result = grade(written_in(style, fragment))
    assert list(losses(result)) == [exercise]
    assert names(result) == set()


@pytest.mark.parametrize("style", ["arrays", "loops"])
@pytest.mark.parametrize(
    "mistakes",
    [
        ("natural-log", "unweighted-children"),
        ("zero-probability", "data-value-threshold"),
        ("two-classes-only", "lowest-gain"),
        ("swapped-weights", "stump"),
        ("gini-for-entropy", "no-split-crash"),
        ("first-feature-only", "too-deep"),
        ("log10", "children-only", "unsorted-midpoints", "stump"),
    ],
    ids="+".join,
)
def test_mistakes_in_different_exercises_are_all_named(grade, style, mistakes):
    result = grade(written_in(style, *(MISTAKES[mistake][style][0] for mistake in mistakes)))
    assert losses(result) == {KEEPS[mistake][0]: (KEEPS[mistake][1], [mistake]) for mistake in mistakes}


def test_a_wrong_logarithm_is_carried_into_the_gain(grade):
    gain = grade(written_in("arrays", MISTAKES["natural-log"]["arrays"][0]))["exercises"]["information-gain"]
    assert (gain["score"], gain["carried"]) == (10, ["entropy"])


def test_gini_inside_the_search_alone_is_named_there(grade):
    fragment = """
def best_split(X, y):
    found = []
    for j, x in enumerate(X.T):
        u = np.unique(x)
        for t in (u[:-1] + u[1:]) / 2:
            sides = y[x <= t], y[x > t]
            found.append((sum(len(s) - np.sum(np.bincount(s) ** 2) / len(s) for s in sides), j, t))
    return min(found)[1:] if found else None
"""
    lost = losses(grade(written_in("arrays", fragment)))
    assert {name: mistakes for name, (_, mistakes) in lost.items()} == {"best-split": ["gini-for-entropy"]}


def test_ties_may_go_the_other_way(grade):
    files = written_in("arrays")
    changes = {
        "gain > best_gain": "gain >= best_gain - 1e-9",
        "np.bincount(y).argmax()": "max(np.unique(y)[::-1], key=list(y).count)",
        "<= threshold": "< threshold",
    }
    for old, new in changes.items():
        assert old in files["solution.py"]
        files["solution.py"] = files["solution.py"].replace(old, new)
    assert grade(files)["score"] == 96


@pytest.mark.parametrize("no_split", ["None", "(None, None)"])
@pytest.mark.parametrize("third", ["", ", gain"])
def test_an_unforeseen_fault_in_the_search_is_charged_once_whatever_shape_it_returns(grade, no_split, third):
    nothing = no_split.replace("None)", "None, 0)") if third else no_split
    fragment = f"""
def best_split(X, y):  # the last candidate that gains anything
    best = {nothing}
    for j, x in enumerate(X.T):
        u = np.unique(x)
        for t in (u[:-1] + u[1:]) / 2:
            if (gain := information_gain(y, y[x <= t], y[x > t])) > 0:
                best = j, t{third}
    return best

def fit_tree(X, y, depth=2):
    split = best_split(X, y)
    if depth == 0 or {"split" if no_split == "None" else "split[0]"} is None:
        return np.bincount(y).argmax()
    j, t{third} = split
    low = X[:, j] <= t
    return j, t, fit_tree(X[low], y[low], depth - 1), fit_tree(X[~low], y[~low], depth - 1)
"""
    assert list(losses(grade(written_in("arrays", fragment)))) == ["best-split"]


def test_a_search_that_always_crashes_earns_nothing_from_a_crash_in_entropy(grade):
    fragment = """
def best_split(X, y):
    if np.ptp(X, axis=0).any():
        return X.best_split(y)
"""
    result = grade(written_in("arrays", MISTAKES["zero-probability"]["arrays"][0], fragment))
    assert result["exercises"]["best-split"]["score"] == 0
