import re

import pytest
import yaml

from grader.assignments import load_assignment
from grader.authoring.verify import verify

HEAD = "id: f\ntitle: F\nkind: function\nprompt: P\n"
SETTINGS = "id: a\ntitle: A\nreference: solution.py\nsupport: support.py\n"
DOUBLE = "def f(x):\n    return 2 * x\n"


@pytest.fixture
def make(write, tmp_path):
    """An assignment of one exercise, `f`, with one group."""

    def assignment(solution, cases, *, inputs="x", fields="", group="", support="", mistakes=None, files=None):
        kinds = ", ".join(f"{name}: plain" for name in inputs.split(", "))
        listed = "".join(f"      - {case}\n" for case in cases)
        exercise = f"{HEAD}call: f({inputs})\ninputs: {{{kinds}}}\n{fields}\n"
        exercise += f"groups:\n  - name: g\n    points: 4\n    {group}\n    cases:\n{listed}"
        known = [{"id": name, "instead": {"f": name}, "hint": "H"} for name in mistakes or []]
        specs = {"assignment.yaml": SETTINGS + yaml.safe_dump({"mistakes": known}), "f.yaml": exercise}
        return write(tmp_path, {**specs, "solution.py": solution, "support.py": support, **(files or {})})

    return assignment


def found(folder, weight="finding"):
    return [finding for finding in verify(load_assignment(folder)).findings if finding.weight == weight]


def said(findings):
    return "\n".join(line for finding in findings for line in (finding.message, *finding.details))


def pasted(findings):
    return [yaml.safe_load(finding.case)[0] for finding in findings if finding.case]


def test_a_group_without_hidden_cases_is_noted_and_does_not_fail(make, command):
    status, output = command("verify", "-a", make(DOUBLE, ["{x: 3}", "{x: 5}"]))
    assert status == 0
    assert "lookup table" in output


@pytest.mark.parametrize(("fields", "constant"), [("tolerance: 0.15", "6.1"), ("accept: both", "0")])
def test_a_group_that_a_constant_passes_is_found(make, fields, constant):
    folder = make(DOUBLE, ["{x: 3}", "{x: 3.1}"], fields=fields, support="def both(x): return [2 * x, 0]")
    assert f"passed by the constant {constant}." in said(found(folder))


def test_a_spec_that_the_reference_contradicts_is_an_error_and_no_finding(make, command):
    status, output = command("verify", "-a", make(DOUBLE, ["{x: 3, expect: 7}"], group="generate: {with: g}"))
    assert status == 2
    assert re.findall(r"f\.yaml:(\d+)", output) == ["13", "11"]


def test_a_generator_with_randomness_of_its_own_is_found(make):
    support = "import random\ndef g(rng): return {'x': random.Random().random()}"
    folder = make(DOUBLE, ["{x: 3}", "{x: 5}"], group="generate: {with: g}", support=support)
    assert "other cases each time" in said(found(folder))


def test_a_stand_in_that_loops_is_noted_and_not_refused(make):
    support = "def loop(x):\n    while True: pass"
    folder = make(DOUBLE, ["{x: 3}", "{x: 5}"], fields="limits: {seconds: 0.1}", support=support, mistakes=["loop"])
    findings = verify(load_assignment(folder)).findings
    assert {finding.weight for finding in findings} == {"note"}
    assert "does not finish" in said(findings)


def test_a_figure_that_can_never_be_drawn_is_found(make):
    folder = make(DOUBLE, ["{x: 3}", "{x: 5}"], fields="figure: f.svg", files={"f.svg": "<svg>{{ nope.x }}</svg>"})
    assert "fails on every case, with UndefinedError: 'nope'" in said(found(folder))


def test_a_stand_in_with_a_typo_is_found(make):
    folder = make(DOUBLE, ["{x: 3}", "{x: 5}"], support="def slip(x): return y", mistakes=["slip"])
    assert "raises NameError on every case" in said(found(folder))


@pytest.mark.parametrize(
    ("first", "second", "note"),
    [
        ("from lib.util import two\n    import late\n    return two * late.one * x", "f(x)", None),
        ("return g(x)", "2 * x", "would give the answer away"),
        ("SEEN.append(x)\n    return 2 * x", "f(x) and 2 * SEEN[-1]", "fails when the functions that it uses are lent"),
    ],
)
def test_a_function_that_cannot_be_lent_is_noted_and_not_refused(make, first, second, note):
    later = "id: g\ntitle: G\nkind: function\nprompt: P\ncall: g(x)\ninputs: {x: plain}\nuses: [f]\n"
    later += "groups: [{name: g, points: 1, cases: [{x: 3}, {x: 5}]}]"
    solution = "from lib.util import two\nSEEN = []\n"
    solution += f"def f(x):  # no mutants\n    {first}\ndef g(x):  # no mutants\n    return {second}\n"
    files = {"g.yaml": later, "lib/util.py": "two = 2", "late.py": "one = 1"}
    findings = verify(load_assignment(make(solution, ["{x: 3}", "{x: 5}"], files=files))).findings
    others = [each for each in findings if "lookup table" not in each.message]
    assert [(each.weight, note in each.message) for each in others] == [("note", True)] * bool(note)


def test_a_void_exercise_has_no_findings(make):
    support = "def same(x): return 2 * x"
    assert found(make(DOUBLE, ["{x: 2}"], fields="void: true", support=support, mistakes=["same"])) == []


def test_a_starter_that_earns_points_is_found(make):
    (finding,) = found(make(DOUBLE, ["{x: 3}", "{x: 5}"], files={"starter/solution.py": DOUBLE}))
    assert "starter stands to get 4 of 4" in finding.message


def test_a_reference_that_fails_in_the_sandbox_is_found(make):
    (finding,) = found(make("import yaml\ndef f(x):\n    return yaml.safe_load(x)", ["{x: '1'}", "{x: '2'}"]))
    assert "the reference gets 0 of 4" in finding.message
    assert "yaml" in finding.details[0]


def test_a_reference_near_its_time_limit_is_found(make):
    slow = """import time
def f(x):  # no mutants
    end = time.thread_time() + 0.04
    while time.thread_time() < end: pass
    return x"""
    assert "raise `limits.seconds`" in said(found(make(slow, ["{x: 3}", "{x: 5}"], fields="limits: {seconds: 0.1}")))


def test_samples_are_held_to_their_expected_results(make):
    expected = "good: {score: 4}\nlow: {score: 3}\nnamed: {score: 4, mistakes: [m]}\ngone: {score: 1}\n"
    files = {f"samples/{name}.py": DOUBLE for name in ("good", "low", "named", "new")}
    findings = found(make(DOUBLE, ["{x: 3}", "{x: 5}"], files={**files, "samples/.expected.yaml": expected}))
    assert [(f.where[-1], re.search("`(.*?)`", f.message)[1]) for f in findings] == [
        *[("4", "gone"), ("2", "low"), ("3", "named"), ("1", "new")]
    ]


def test_mistakes_that_no_case_can_show_or_tell_apart_are_found(make):
    support = "def right(x): return x + x\ndef one(x): return -x\ndef two(x): return 0 - x"
    text = said(found(make(DOUBLE, ["{x: 3}", "{x: 5}"], support=support, mistakes=["right", "one", "two"])))
    assert "`right` is wrong on no case" in text
    assert "`one` is never named, as it gives the outputs of `two`" in text


def test_a_case_is_offered_that_tells_two_mistakes_apart(make):
    support = "def square(x): return x * x\ndef other(x): return 8 * x - 15"
    findings = found(make(DOUBLE, ["{x: 3}", "{x: 5}"], support=support, mistakes=["square", "other"]))
    assert "`square` (square) cannot be told from `other`" in said(findings)
    assert pasted(findings)[0]["x"] not in (3, 5)


def test_what_only_hidden_cases_catch_gets_a_practice_case(make):
    # The first draw of each stream: the practice one is positive, and the hidden one negative.
    support = "draws = iter([7, -7] * 99)\ndef g(rng): return {'x': next(draws)}\ndef bare(x): return x"
    group = "generate: {with: g, count: 1}"
    findings = found(make("def f(x):\n    return abs(x)", ["{x: 3}"], group=group, support=support, mistakes=["bare"]))
    assert "`bare` (bare) fails only hidden cases" in said(findings)
    assert "`abs(x)` becomes `x`, fails only hidden cases" in said(findings)
    assert pasted(findings)[0]["x"] < 0


def test_pasting_the_cases_closes_the_gaps(make):
    solution = """def f(scores):
    if not scores:
        return "absent"
    return "pass" if max(scores) >= 50 else "fail"
"""
    cases = ["{scores: [12, 97, 31, 5, 44]}", "{scores: [20, 8]}"]
    first = found(make(solution, cases, inputs="scores"))
    assert {"scores": []} in pasted(first)
    assert any(len(case["scores"]) == 2 and max(case["scores"]) == 50 for case in pasted(first))
    assert found(make(solution, cases + [finding.case[2:] for finding in first], inputs="scores")) == []


def test_a_mutant_that_hangs_is_caught_and_an_equivalent_one_is_listed_apart(make):
    solution = "def f(x):\n    n = 0\n    while x > 0:\n        x //= 2\n        n += 1\n    return max(n, 0)\n"
    review = verify(load_assignment(make(solution, ["{x: 1}", "{x: 6}", "{x: 9}"])))
    assert [f.message for f in review.findings if f.weight != "note"] == [
        "`max(n, 0)` becomes `max(n, 1)`",
        "`max(n, 0)` becomes `max(n, -1)`",
    ]


@pytest.mark.parametrize(
    ("body", "cases"),
    [
        ("max(x[0] - x[-1], 0) + len(x)", ["[1, 4, 9]", "[2, 3]", "[5, 6, 7, 8]"]),
        ("max(x) / sum(x)", ["[0.2, 0.7, 0.1]", "[0.4, 0.6]"]),
        ("max(sum(x), -5)", ["[3, 1]", "[2, 9, 4]"]),
    ],
    ids=["sorted", "sum of 1", "positive"],
)
def test_no_input_is_offered_that_breaks_what_all_cases_have_in_common(make, body, cases):
    review = verify(load_assignment(make(f"def f(x):\n    return {body}", [f"{{x: {case}}}" for case in cases])))
    assert {finding.weight for finding in review.findings} == {"note", "unseparated"}


@pytest.mark.parametrize(
    ("body", "cases", "is_edge"),
    [
        ("sorted(x)[1]", ["[1, 4, 9]", "[2, 3]"], lambda x: x != sorted(x)),
        ("x.lower()[::-1]", ["level", "hello"], lambda x: x != x.lower()),
        ("[1 / item for item in x if item]", ["[4, 8]", "[2, 5]"], lambda x: 0 in x),
    ],
    ids=["unsorted", "capitals", "zero"],
)
def test_an_edge_is_offered_where_the_reference_has_code_for_it(make, body, cases, is_edge):
    (case,) = pasted(found(make(f"def f(x):\n    return {body}", [f"{{x: {case}}}" for case in cases])))
    assert is_edge(case["x"])


def test_the_running_example_alone_lets_wrong_gain_formulas_through(command, tmp_path):
    folder = tmp_path / "cut"
    assert command("new", folder, "--from", "decision-trees")[0] == 0
    y, column = [0, 0, 0, 1, 1, 1], [[x] for x in range(1, 7)]
    example = {"y": y, "X": column, "points": column, "parent": y, "left": y[:3], "right": y[3:]}
    for path in folder.glob("*.yaml"):
        spec = yaml.safe_load(path.read_text(encoding="utf-8"))
        if "groups" in spec:
            case = {name: example[name] for name in spec["inputs"]}
            spec["groups"] = [{"name": "example", "points": 10, "cases": [case]}]
            path.write_text(yaml.safe_dump(spec), encoding="utf-8")
    (folder / "samples" / ".expected.yaml").unlink()

    status, output = command("verify", "-a", folder)
    assert status == 1
    for mistake in ("unweighted-children", "swapped-weights", "parent-assumed-one"):
        assert len(re.findall(rf"the mistake `{mistake}` \(.+\) keeps full marks", output)) == 1
    assert "`entropy(parent) - remaining` becomes `entropy(parent) + remaining`, keeps full marks" in output
    splits = [yaml.safe_load(line) for line in re.findall(r"- (\{(?:parent|left):.*)", output)]
    assert splits
    for split in splits:
        assert sorted(split["parent"]) == sorted(split["left"] + split["right"])
        assert len(split["parent"]) <= 6
