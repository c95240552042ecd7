"""What a wrong function is told, and what it is charged."""

from contextlib import closing

import pytest

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.kinds import loading
from grader.kinds.compiling import compiled_to_lend
from grader.kinds.function.judge import wrong_outputs
from grader.kinds.function.lending import lent_run
from grader.kinds.function.observe import Observer
from grader.sandbox.watch import Child
from grader.sandbox.wire import Calls, Lent

RIGHT = "-sum(n / len(y) * math.log2(n / len(y)) for n in Counter(y).values())"
HEAD = f"import math\nfrom collections import Counter\ndef right(y): return {RIGHT}\n"


@pytest.fixture(scope="module")
def honest(root):
    return (root / "reference/decision-trees/solution.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 3 * right(y)", "3 times the right one"),
        ("return right(y) + 1", "1 too high"),
        ("return round(right(y), 2)", "2 decimal places"),
        ("right(y)", "returns `None`"),
        ("print('H =', right(y))", "prints the answer but does not return it"),
        ("return math.nan", "NaN"),
        ("return [right(y), 1]", "a sequence of 2 items, where a number is wanted"),
        ("return str(right(y))", "text, where a number is wanted"),
        ("return 0.5", "whatever its input is"),
        ("return right(y) ** 2", "wrong on"),
        ("return int(right(y) > 0.5)", "wrong on"),
        ("return y.count(0)", "A numpy array is not a list"),
    ],
)
def test_with_no_name_it_says_what_the_values_show(grade, body, words):
    exercise = grade({"solution.py": f"{HEAD}def entropy(y): {body}"})["exercises"]["entropy"]
    assert exercise["mistakes"] == []
    assert words in exercise["message"]


@pytest.mark.parametrize(
    ("crash", "named"),
    [("math.log2(0)", ["zero-probability"]), ("1 / 0", ["zero-probability"]), ("[][0]", []), ("{}[0]", [])],
)
def test_only_a_failed_calculation_is_taken_for_the_logarithm_of_0(grade, crash, named):
    code = f"{HEAD}def entropy(y): return {crash} if len(y) and max(y) >= len(set(y)) else right(y)"
    assert grade({"solution.py": code})["exercises"]["entropy"]["mistakes"] == named


def test_a_definition_inside_another_block_is_pointed_out(grade):
    code = f"{HEAD}if __name__ == '__main__':\n    def entropy(y): return right(y)"
    assert "is indented" in grade({"solution.py": code})["exercises"]["entropy"]["message"]


@pytest.mark.parametrize(
    ("body", "words"), [("found(X, y) or (0, 1)", "should return `None`"), ("None, None", "That case has an answer")]
)
def test_where_none_is_an_answer_it_is_not_called_a_wrong_shape(grade, honest, body, words):
    code = f"{honest}\nfound = best_split\ndef best_split(X, y): return {body}"
    assert words in grade({"solution.py": code})["exercises"]["best-split"]["message"]


def test_the_example_is_the_smallest_and_can_be_pasted(grade):
    code = f"{HEAD}def entropy(y): return right(y) if len(y) < 3 else 9"
    example = grade({"solution.py": code})["exercises"]["entropy"]["example"]
    *imports, call = example["code"].split("\n")
    assert eval(call, {"entropy": len, "np": __import__("numpy")}) == 3
    assert (imports, example["got"]) == (["import numpy as np"], "9")


def test_an_exception_shows_the_students_own_line(grade):
    code = "def share(y):\n    return 1 / 0\n\ndef entropy(y):\n    return share(y)\n"
    exercise = grade({"solution.py": code})["exercises"]["entropy"]
    assert [frame["lines"] for frame in exercise["trace"]] == [["    return share(y)"], ["    return 1 / 0"]]
    assert exercise["source"]["marked"] == 2


@pytest.mark.parametrize("body", ["return right(y) ** 2", "raise KeyError", "pass", "__import__('os')._exit(0)"])
def test_an_unforeseen_fault_is_charged_once(grade, honest, body):
    result = grade({"solution.py": f"{honest}\n{HEAD}def entropy(y): {body}"})
    lost = [name for name, each in result["exercises"].items() if each["groups"] and each["status"] != "passed"]
    assert lost == ["entropy"]
    assert result["exercises"]["information-gain"]["carried"] == ["entropy"]


GAIN = "def information_gain(p, a, b): return H(p) - (len(a) * H(a) + len(b) * H(b)) / len(p)\n"


@pytest.mark.parametrize(
    ("helper", "children"),
    [
        ("def H(y): return entropy(y)", 1),
        ("H = entropy", 1),
        ("kept = {}\ndef H(y): return kept.setdefault(tuple(y), entropy(y))", 1),
        ("def H(y): return vars(math).setdefault(str(y), entropy(y))", 2),
        ("open('once', 'a').write('.')\ndef H(y): return entropy(y) * len(open('once').read())", 2),
    ],
    ids=["a call", "an alias", "a cache", "a changed module", "a file"],
)
def test_a_carried_fault_takes_a_new_child_only_if_the_old_one_keeps_it(grade, monkeypatch, helper, children):
    started = []
    grade({"solution.py": ""})  # the control run takes a child too
    monkeypatch.setattr(loading, "Child", lambda *args: started.append(args) or Child(*args))
    result = grade({"solution.py": f"{HEAD}def entropy(y): return right(y) ** 2\n{helper}\n{GAIN}"})
    gain = result["exercises"]["information-gain"]
    assert (gain["status"], gain["carried"], len(started)) == ("passed", ["entropy"], children)


@pytest.mark.parametrize(
    ("helper", "children"),
    [
        ("def H(y): return entropy(y)", 1),
        ("def H(y): return vars(math).setdefault(str(y), entropy(y))", 3),
        ("math.kept = {}\ndef H(y): return math.kept.setdefault(str(y), entropy(y))", 3),
    ],
    ids=["no state", "a module's names", "a module's attribute"],
)
def test_a_mistake_behind_a_carried_fault_is_named_in_whichever_child(grade, monkeypatch, helper, children):
    started = []
    grade({"solution.py": ""})  # the control run takes a child too
    monkeypatch.setattr(loading, "Child", lambda *args: started.append(args) or Child(*args))
    code = f"{HEAD}def entropy(y): return right(y) ** 2\n{helper}\n"
    result = grade({"solution.py": f"{code}def information_gain(p, a, b): return H(p) - H(a) - H(b)"})
    assert (result["exercises"]["information-gain"]["mistakes"], len(started)) == (["unweighted-children"], children)


@pytest.mark.parametrize(
    "setting", ["getcontext().prec = 2", "context = getcontext(); context.prec = 2", "_ = setcontext(Context(2))"]
)
def test_a_setting_that_a_faulty_function_leaves_in_a_package_is_charged_once(grade, setting):
    code = f"{HEAD}from decimal import *\ndef entropy(y):\n    {setting}\n    return float(+Decimal(right(y)))\n"
    code += f"def H(y): return float(+Decimal(entropy(y)))\n{GAIN}"
    gain = grade({"solution.py": code})["exercises"]["information-gain"]
    assert (gain["status"], gain["carried"]) == ("passed", ["entropy"])


@pytest.mark.parametrize("search", [False, True])
def test_what_another_exercise_left_behind_is_not_shown_as_a_plain_wrong_answer(grade, search):
    code = f"{HEAD}left = 0\ndef entropy(y):\n    global left\n    left = 1\n    return right(y)\n"
    code += "def entropy_bits(y): return right(y) + left"
    assert "after other calls" in grade({"solution.py": code}, search=search)["exercises"]["log-vs-log2"]["message"]


NATURAL_LOG = "def entropy(y):\n    nats = right(y) * math.log(2)\n    return nats\n"


@pytest.mark.parametrize(
    ("code", "requests"),
    [
        (NATURAL_LOG, ["load", "practice", "trace", "hidden"]),
        (NATURAL_LOG.replace("(y):", "(y, kept=[]):"), ["load", "practice", "hidden", "load", "trace"]),
    ],
    ids=["no state", "a default"],
)
def test_no_child_traces_once_it_has_had_hidden_inputs(grade, monkeypatch, code, requests):
    cases = next(each for each in load_key("decision-trees").exercises if each.id == "entropy").cases
    sent, ask = [], Child.ask

    def kind_of(request):
        if not isinstance(request, Calls):
            return "load"
        if request.traced:
            return "trace"
        return "practice" if request.cases[0][1] == cases[0].inputs else "hidden"

    grade({"solution.py": ""}, search=True)
    monkeypatch.setattr(Child, "ask", lambda child, one, most: sent.append(kind_of(one)) or ask(child, one, most))
    entropy = grade({"solution.py": HEAD + code}, search=True)["exercises"]["entropy"]
    assert sent == requests
    assert [step["code"] for step in entropy["steps"]][-1] == "return nats"


def test_with_the_search_off_a_wrong_answer_has_no_trace(grade):
    work = {"solution.py": f"{HEAD}def entropy(y): return right(y) ** 2\n"}
    assert grade(work, search=True)["exercises"]["entropy"]["steps"]
    assert not grade(work)["exercises"]["entropy"]["steps"]


@pytest.mark.parametrize(
    "code",
    [
        "def entropy(y, calls=[]):\n    calls.append(1)\n    return right(y) + (len(calls) > 1)",
        "calls = []\ndef entropy(y):\n    calls.append(1)\n    return right(y) + (len(calls) > 1)",
        "def entropy(y):\n    entropy.n = getattr(entropy, 'n', 0) + 1\n    return right(y) + (entropy.n > 1)",
        "def entropy(y):\n    d = vars(math)\n    n = d['n'] = d.get('n', 0) + 1\n    return right(y) + (n > 1)",
        "n = 0\ndef entropy(y):\n    def up(): global n; n += 1\n    up()\n    return right(y) + (n > 1)",
    ],
    ids=["a default", "a variable", "an attribute", "a module's names", "an inner function"],
)
@pytest.mark.parametrize("search", [False, True])
def test_code_that_keeps_something_between_calls_is_told_so(grade, code, search):
    message = grade({"solution.py": f"{HEAD}{code}\n"}, search=search)["exercises"]["entropy"]["message"]
    assert "keeps something from one call to the next" in message


def test_what_a_faulty_function_left_on_disk_is_not_named_as_a_mistake(grade):
    code = """
import os
def entropy(y): return 1.0
def information_gain(p, a, b):
    name = str(hash(tuple(p)))
    if not os.path.exists(name):
        with open(name, "w") as file: print(entropy(p), file=file)
    return float(open(name).read()) - (len(a) * entropy(a) + len(b) * entropy(b)) / len(p)
"""
    gain = grade({"solution.py": code})["exercises"]["information-gain"]
    assert (gain["status"], gain["mistakes"]) == ("passed", [])


def test_a_function_lent_for_one_exercise_is_not_there_for_another(as_submission):
    key = load_key("decision-trees")
    gain = next(exercise for exercise in key.exercises if exercise.id == "information-gain")
    entropy, other = (Lent(name, compiled_to_lend(key.lendable[name])) for name in ("entropy", "best_split"))
    code = f"def entropy(y): return 7\ndef H(y): return vars(math).get('kept', entropy)(y)\n{GAIN}"
    code = f"import math\n{code}if entropy([0]) == 0: math.kept = entropy"
    with (
        closing(Grader(key, Options())) as grader,
        closing(Observer(grader.sandbox.attempt(as_submission(code)), [gain])) as observer,
    ):
        runs = [observer.observe([gain]), lent_run(observer, gain, [entropy]), lent_run(observer, gain, [other])]
    seen = [run.outcomes[gain.id] for run in runs]
    assert [bool(wrong_outputs(gain, outcomes)) for outcomes in seen] == [True, False, True]


def test_a_second_mistake_is_named_behind_an_unforeseen_one(grade, honest):
    code = f"{honest}\n{HEAD}def entropy(y): return right(y) ** 2\n"
    code += "def information_gain(p, a, b): return entropy(p) - entropy(a) - entropy(b)"
    gain = grade({"solution.py": code})["exercises"]["information-gain"]
    assert (gain["mistakes"], gain["carried"], gain["status"]) == (
        ["unweighted-children"],
        ["entropy"],
        "partial",
    )


def test_a_faulty_helper_does_not_excuse_a_function_that_is_wrong_by_itself(grade):
    code = "def entropy(y): return -1\ndef information_gain(p, a, b): return 5"
    assert grade({"solution.py": code})["score"] == 0


FACTORS = {
    "assignment.yaml": "id: factors\ntitle: Factors\nreference: right.py\n",
    "right.py": "def factors(n):\n    return [k for k in range(1, n) if n % k == 0]\n"
    "def largest(n):\n    return factors(n).pop()\n",
    **{
        f"{place}.yaml": f"id: {name}\ntitle: T\nkind: function\nprompt: Do it.\ncall: {name}(n)\n"
        f"inputs: {{n: plain}}\ngroups: [{{name: all, points: 4, cases: {cases}}}]"
        for place, (name, cases) in enumerate(
            [("factors", "[{n: 6}, {n: 28, hidden: true}]"), ("largest", "[{n: 28}, {n: 9, hidden: true}]")]
        )
    },
}


@pytest.mark.parametrize(("limit", "told"), [("n", "right when it is tested alone"), ("min(n, 10)", "in general")])
def test_a_cached_list_that_a_caller_changes_is_charged_once_and_explained(grade, write, tmp_path, limit, told):
    code = "import functools\n@functools.cache\n" + FACTORS["right.py"].replace("(1, n)", f"(1, {limit})")
    factors, largest = grade({"solution.py": code}, write(tmp_path, FACTORS))["exercises"].values()
    assert (factors["score"], largest["score"]) == (0, 4)
    assert told in factors["message"]
