"""A lent function excuses the student's faulty one, and nothing else."""

import pytest

SAMPLE = "exercises/decision-trees/samples/perfect/solution.py"
CALL, END = "split = best_split(X, y)", "    return best\n"
MIDPOINTS = "(values[:-1] + values[1:]) / 2"
FAULT = ("gain > best_gain", "gain > best_gain and threshold > 2")  # one that no known mistake explains


@pytest.fixture(scope="module")
def edited(root, grade):
    """The results for the perfect sample with these replacements."""

    def run(*edits):
        code = (root / SAMPLE).read_text(encoding="utf-8")
        for old, new in edits:
            assert old in code
            code = code.replace(old, new, 1)
        return grade({"solution.py": code})["exercises"]

    return run


@pytest.mark.parametrize("fault", [FAULT, (END, "    return best or (0, 0.0)\n")], ids=["wrong split", "never None"])
@pytest.mark.parametrize(
    "slip",
    [
        (CALL, "split = best_split(X, y, depth)"),
        (CALL, "split = best_split(X, labels=y)"),
        (CALL, "split = best_split(X.tolist(), y)"),
        ("feature, threshold = split", "feature, threshold, _ = split"),
    ],
    ids=["an extra argument", "an unknown keyword", "a list for an array", "an extra item"],
)
def test_a_call_that_fails_on_the_students_function_fails_on_the_lent_one(edited, slip, fault):
    assert edited(slip)["depth-2-tree"]["score"] == edited(slip, fault)["depth-2-tree"]["score"] == 0


def test_an_option_of_the_students_own_is_not_dropped(edited):
    option = [("def entropy(y)", "def entropy(y, base=2)"), ("np.log2(p))", "np.log2(p)) / np.log2(base) + 0.25")]
    for base, status in ((2, "passed"), (10, "failed")):
        call = ("entropy(parent) -", f"entropy(parent, base={base}) -")
        assert edited(*option, call)["information-gain"]["status"] == status


NOT_NONE = ("if split is None", "if split[0] is None")
STYLES = {
    "other names": [("def best_split(X, y):", "def best_split(rows, labels):\n    X, y = rows, labels"),
                    (CALL, "split = best_split(labels=y, rows=X)")],
    "an unused default": [("def best_split(X, y)", "def best_split(X, y, least=1)"),
                          (CALL, "split = best_split(X, y, least=1)")],
    "a wrong header": [("def best_split(X, y)", "def best_split(X, y, depth)")],
    "lists": [("def best_split(X, y):", "def best_split(X, y):\n    X, y = np.array(X), np.array(y)"),
              (CALL, "split = best_split(X.tolist(), y.tolist())")],
    "two Nones": [(END, "    return best or (None, None)\n"), NOT_NONE],
    "the gain too": [(END, "    return best and (*best, best_gain)\n"), ("threshold = split", "threshold, _ = split")],
    "two Nones and the gain": [(END, "    return (*(best or (None, None)), best_gain)\n"), NOT_NONE,
                               ("threshold = split", "threshold, _ = split")],
    "a list": [(END, "    return best and list(best)\n"), ("threshold = split", "threshold, _ = split + [0]")],
    "a named tuple": [("import numpy", "from collections import namedtuple\nimport numpy"),
                      (END, "    return best and namedtuple('Split', 'column at')(*best)\n"),
                      ("threshold = split", "threshold = split.column, split.at")],
}  # fmt: skip


@pytest.mark.parametrize("style", STYLES)
def test_a_lent_function_takes_and_gives_what_the_students_does(edited, style):
    tree = edited(FAULT, *STYLES[style])["depth-2-tree"]
    assert (tree["status"], tree["carried"]) == ("passed", ["best-split"])


def test_a_lent_number_is_numpys_where_the_students_is(edited):
    edits = ("p * np.log2(p)", "p * p * np.log2(p)"), ("entropy(parent) -", "entropy(parent).round(9) -")
    assert edited(*edits)["information-gain"]["status"] == "passed"


def test_what_a_faulty_function_left_in_a_package_is_not_named_as_a_mistake(edited):
    cached = ("entropy(parent) -", "vars(np).setdefault(str(parent), entropy(parent)) -")
    gain = edited(("-np.sum(p * np.log2(p))", "1.0"), cached)["information-gain"]
    assert (gain["status"], gain["mistakes"]) == ("passed", [])


@pytest.mark.parametrize(
    "fault",
    [(END, "    return best or (0, 0.0)\n"), (END, "    return best[0], best[1]\n"), (MIDPOINTS, "values[:-1]")],
    ids=["never None", "a crash for None", "a data value"],
)
@pytest.mark.parametrize("slip", [("depth == 2 or", "depth == 2 and"), ("depth + 1", "1")], ids=["and", "one side"])
def test_two_faults_that_look_like_one_known_mistake_are_both_charged(edited, slip, fault):
    alone, together = (sum(each["score"] for each in edited(*edits).values()) for edits in ([slip], [slip, fault]))
    assert together < alone


@pytest.mark.parametrize(
    "reading",
    [
        "RATE = float((Path(__file__).parent / 'data/rate.txt').read_text())\ndef rate():\n    return RATE",
        "def rate():\n    return float(Path(__file__).with_name('data').joinpath('rate.txt').read_text())",
    ],
    ids=["on loading", "on each call"],
)
def test_a_function_is_lent_with_what_it_read_from_a_file_that_students_do_not_get(grade, write, tmp_path, reading):
    code = "def tax(x):\n    return x * rate()\ndef gross(x):\n    return x + tax(x)\n"
    rest = "title: T\nkind: function\nprompt: p\ninputs: {x: plain}\ngroups: [{name: g, points: 1, cases: [{x: 8}]}]\n"
    files = {
        "assignment.yaml": "id: tax\ntitle: Tax\nreference: solution.py\n",
        "1.yaml": f"id: tax\ncall: tax(x)\n{rest}",
        "2.yaml": f"id: gross\ncall: gross(x)\nuses: [tax]\n{rest}",
        "solution.py": f"from pathlib import Path\n{reading}\n{code}",
        "data/rate.txt": "0.25",
    }
    results = grade({"solution.py": f"def rate():\n    return 0.5\n{code}"}, write(tmp_path, files))["exercises"]
    assert (results["tax"]["score"], results["gross"]["score"]) == (0, 1)
