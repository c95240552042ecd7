"""Constructed classes and assignments to time."""

import random
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import yaml

from grader.assignments import bundled, load_key
from grader.kinds.written.starter import model_answers

Solution = Callable[[random.Random, int], str]

ENTROPIES = [
    "_, counts = np.unique(y, return_counts=True)\n    p = counts / len(y)\n    return -np.sum(p * np.LOG(p))",
    "return -sum(n / len(y) * math.LOG(n / len(y)) for n in Counter(y).values())",
    "p = np.bincount(y) / max(len(y), 1)\n    p = p[p > 0]\n    return float(-(p * np.LOG(p)).sum())",
]
WITH_PANDAS = "p = pd.Series(y).value_counts(normalize=True)\n    return -(p * np.LOG(p)).sum()"
SOLUTION = '''"""Submission {number}."""
import math
from collections import Counter

import numpy as np
{imports}
DRAFT = {draft}


def entropy(y):
    {entropy}


def information_gain(parent, left, right):
    {share} = len(left) / len(parent)
    return entropy(parent) - {children}


def best_split(X, y):
    best, most = None, -math.inf
    for feature in range({features}):
        values = np.unique(X[:, feature])
        for threshold in {thresholds}:
            {mask} = X[:, feature] <= threshold
            gain = information_gain(y, y[{mask}], y[~{mask}])
            if gain {better} most:
                best, most = (feature, threshold), gain
    return best


def fit_tree(X, y, depth={depth}):
    split = best_split(X, y) if depth and len(set(y)) > 1 else None
    if split is None:
        return Counter(y).most_common(1)[0][0]
    {mask} = X[:, split[0]] <= split[1]
    return split, fit_tree(X[{mask}], y[{mask}], depth - 1), fit_tree(X[~{mask}], y[~{mask}], depth - 1)


def predict(tree, X):
    def label(node, row):
        while isinstance(node, tuple):
            (feature, threshold), left, right = node
            node = left if row[feature] <= threshold else right
        return node

    return [label(tree, row) for row in X]


def entropy_bits(y):
    {bits}
'''


# No declared mistake explains these. The search mends most of them.
SLIPS = [
    *(("/ len(y)", "/ (len(y) + 1)"), ("/ len(y)", "* len(y)"), ("np.log2(p))", "np.sqrt(p))")),
    *(("len(left) /", "len(left) //"), ("(1 - ", "(1 + "), ("entropy(parent) - ", "entropy(parent) + ")),
    *(("* entropy(right)", "* entropy(left)"), ("range(X", "range(1, X"), ("shape[1])", "shape[1] - 1)")),
    *((") / 2:", ") / 3:"), (") / 2:", ") // 2:"), ("[1:] + values", "[1:] - values"), ("-math.inf", "math.inf")),
    *(("if gain >", "if gain <"), ("(feature, threshold), gain", "(threshold, feature), gain")),
    *(("set(y)) > 1", "set(y)) > 2"), ("[0][0]", "[0][1]"), ("split[0]] <=", "split[0]] >"), ("split[0]", "0")),
    *(("row[feature] <=", "row[feature] >"), ("row[feature]", "row[0]"), ("left if row", "right if row")),
    *(("while isinstance", "if isinstance"), ("depth - 1), fit", "depth), fit")),
]


def with_half_slipping(rng: random.Random, number: int) -> str:
    """Every second one has one undeclared fault, and the others are right."""
    right = solution(rng, number, chance=0)
    return right.replace(*rng.choice(SLIPS), 1) if number % 2 else right


def with_no_function_shared(rng: random.Random, number: int) -> str:
    """The grader looks only once into a function that classmates share, letter for letter."""
    return re.sub(r"(?m)^def .*", rf"\g<0>  # {number}", solution(rng, number))


def with_half_importing(imports: str, bits: str = ENTROPIES[0]) -> Solution:
    return lambda rng, number: solution(rng, number, imports, bits) if number % 2 else solution(rng, number)


def solution(rng: random.Random, number: int, imports: str = "", bits: str = ENTROPIES[0], chance: float = 0.1) -> str:
    """Each is distinct. With that `chance` at six places about half are wrong, mostly by a known mistake."""

    def either(right: str, *wrong: str) -> str:
        return rng.choice(wrong) if rng.random() < chance else right

    share = rng.choice(["w", "share", "weight"])
    weighted = f"{share} * entropy(left) - (1 - {share}) * entropy(right)"
    return SOLUTION.format(
        number=number,
        draft=rng.random(),
        imports=imports,
        entropy=rng.choice(ENTROPIES).replace("LOG", either("log2", "log", "log10", "sqrt")),
        share=share,
        children=either(weighted, "entropy(left) - entropy(right)"),
        features=either("X.shape[1]", "1"),
        thresholds=either("(values[1:] + values[:-1]) / 2", "values[:-1]"),
        mask=rng.choice(["mask", "goes_left", "below"]),
        better=rng.choice([">", ">="]),
        depth=either("2", "1", "3"),
        bits=bits.replace("LOG", either("log2", "log")),
    )


def write_class(folder: Path, size: int, seed: int, assignment: str, make: Solution = solution) -> Path:
    written = [exercise for exercise in load_key(assignment).exercises if exercise.kind == "written"]
    rng, answers = random.Random(seed), model_answers(written) if written else ""
    for number in range(size):
        student = folder / f"s{number:05}"
        student.mkdir(parents=True)
        (student / "solution.py").write_text(make(rng, number), encoding="utf-8")
        if answers.strip():
            (student / "answers.yaml").write_text(f"# {number}\n{answers}", encoding="utf-8")
    return folder


def write_assignment(folder: Path, seed: int, packages: list[str], cases: int = 40, search: bool = True) -> str:
    """The five function exercises of decision-trees, with this many cases in all."""
    source = bundled()["decision-trees"]
    shutil.copytree(source / "figures", folder / "figures")
    for path in sorted(source.glob("*.yaml")):
        spec = yaml.safe_load(path.read_text(encoding="utf-8"))
        if path.name == "assignment.yaml":
            spec |= {name: str((source / spec[name]).resolve()) for name in ("reference", "support") if name in spec}
            spec |= {"seed": seed, "packages": packages, "search": search}
        elif spec["kind"] == "function":
            generators = [group["generate"]["with"] for group in spec["groups"][:2]]
            spec["groups"] = [
                {"name": name, "points": 10, "generate": {"with": name, "count": cases // 20}} for name in generators
            ]
        else:
            continue
        (folder / path.name).write_text(yaml.safe_dump(spec), encoding="utf-8")
    return str(folder)
