import contextlib
import math
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignments import load_assignment
from grader.errors import SpecError, UsageError

SETTINGS = """\
id: demo
title: Café sums
reference: solution.py
support: support.py
mistakes:
  - id: off-by-one
    instead: {total: one_more}
    hint: Count again.
"""
EXERCISE = """\
id: total
title: Total
kind: function
prompt: |
  Add the numbers.
  Return the sum.
call: total(x)
inputs: {x: plain}
groups:
  - name: sums
    points: 2
    cases:
      - {x: [1, 2], expect: 3}
"""
FILES = {"assignment.yaml": SETTINGS, "total.yaml": EXERCISE, "solution.py": "", "support.py": ""}


@pytest.fixture
def load(write, tmp_path):
    return lambda files=None: load_assignment(write(tmp_path, FILES | (files or {})))


@pytest.fixture
def problems(load, tmp_path):
    def find(files):
        with pytest.raises(SpecError) as caught:
            load(files)
        return [problem.removeprefix(str(tmp_path))[1:] for problem in caught.value.problems]

    return find


def edited(old, new):
    name = "total.yaml" if old in EXERCISE else "assignment.yaml"
    assert old in FILES[name]
    return {name: FILES[name].replace(old, new)}


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("groups:", "tolerence: 0.1\ngroups:", "total.yaml:9", "Did you mean `tolerance`?"),
        ("inputs:", "input:", "total.yaml:8", "Did you mean `inputs`?"),
        ("groups:", "title: Again\ngroups:", "total.yaml:9", "already given on line 2"),
        ("kind: function", "kind: funtion", "total.yaml:3", "Did you mean `function`?"),
        ("kind: function\n", "", "total.yaml:1", "`kind` is missing"),
        ("    points: 2\n", "", "total.yaml:10", "`points` is missing"),
        ("points: 2", "points: -2", "total.yaml:11", "at least 0"),
        ("points: 2", "points: .nan", "total.yaml:11", "finite"),
        ("points: 2", "points: 1,5", "total.yaml:11", "must be a number, not `1,5`"),
        ("points: 2", "points: 1:30", "total.yaml:11", "must be a number"),
        ("points: 2", "points: 010", "total.yaml:11", "leading zero"),
        ("points: 2", "points:", "total.yaml:11", "has no value"),
        ("x: plain", "x: floats array", "total.yaml:8", "Did you mean `float array`?"),
        ("id: total", "id: ../total", "total.yaml:1", "such as `total`"),
        ("id: total", "id: =SUM(A1)", "total.yaml:1", "cannot be an id"),
        ("id: total", "id: Max-Score", "total.yaml:1", "grades.csv"),
        ("call: total(x)", "call: total(x", "total.yaml:7", "not a Python expression"),
        ("groups:", "read: result +\ngroups:", "total.yaml:9", "not a Python expression"),
        ("groups:", "credit: {off-by-on: 0}\ngroups:", "total.yaml:9", "Did you mean `off-by-one`?"),
        ("groups:", "uses: [mean]\ngroups:", "total.yaml:9", "no earlier exercise"),
        ("groups:", "unchanged: [y]\ngroups:", "total.yaml:9", "`y` is no input"),
        ("groups:", "figure: plot.svg\ngroups:", "total.yaml:9", "no file `plot.svg`"),
        ("groups:", "object: stack\ngroups:", "total.yaml:14", "lacks `steps`"),
        ("x: [1, 2], ", "", "total.yaml:13", "lacks `x`"),
        ("expect: 3", "y: 3", "total.yaml:13", "`y` is not among `inputs`"),
        ("expect: 3", "expected: 3", "total.yaml:13", "Did you mean `expect`?"),
        ("expect: 3", "expect: 3, raises: KeyError", "total.yaml:13", "not both"),
        ("expect: 3", "expect:3", "total.yaml:13", "with the space"),
        ("expect: 3", "expect: None", "total.yaml:13", "Write `null`"),
        ("[1, 2]", "no", "total.yaml:13", 'Write `false`, or `"no"`'),
        ("[1, 2]", "[010]", "total.yaml:13", "leading zero"),
        ("[1, 2]", "['3.9', 3.10]", "total.yaml:13", 'Write `"3.10"`'),
        ("[1, 2]", "[(1, 2)]", "total.yaml:13", "a comma ends a value"),
        ("[1, 2]", "“text”", "total.yaml:13", "curly quotes"),
        ("[1, 2]", "!!python/object:os.system ls", "total.yaml:13", "YAML tag"),
        ("    cases:\n      - {x: [1, 2], expect: 3}\n", "", "total.yaml:10", "has no case"),
        (
            "    cases:",
            "    generate: {with: g, count: 1000000000}\n    cases:",
            "total.yaml:12",
            "at most 1,000",
        ),
        ("title: Total", "title: Sums: part one", "total.yaml:2", "quotes"),
        ("title: Total", "title: Exercise #1", "total.yaml:2", "starts a comment"),
        ("title: Total", "title:\xa0Total", "total.yaml:2", "U+00A0"),
        ("  - name", "\t- name", "total.yaml:10", "no tabs"),
        ("    points", "\xa0   points", "total.yaml:11", "U+00A0"),
        ("Count again.", r'"Use $a \times b$."', "assignment.yaml:8", "single quotes"),
        ("Count again.", "Count.\n    credit: 50", "assignment.yaml:9", "at most 1"),
        ("solution.py", "Solution.py", "assignment.yaml:3", "Did you mean `solution.py`?"),
        ("solution.py", r"..\x\solution.py", "assignment.yaml:3", "with `/`"),
        ("support: support.py\n", "", "assignment.yaml:6", "Add `support:`"),
        ("mistakes:", "files: [solution.py]\nmistakes:", "assignment.yaml:5", "holds answers"),
        ("mistakes:", "files: [data.csv]\nmistakes:", "assignment.yaml:5", "no file"),
        ("mistakes:", "packages: [sklearn]\nmistakes:", "assignment.yaml:5", "`scikit-learn`"),
    ],
)
def test_one_slip_gives_one_problem_with_its_line_and_a_way_out(problems, old, new, place, words):
    (problem,) = problems(edited(old, new))
    assert problem.startswith(f"{place}: ")
    assert words in problem


def test_all_problems_of_all_files_come_at_once(problems):
    broken = EXERCISE.replace("title", "titel").replace("total(x)", "total(").replace("points: 2", "points: two")
    found = problems({"total.yaml": broken, "twin.yaml": EXERCISE, "z.yaml": "a: [", "lost.yml": EXERCISE})
    assert sorted(problem.split(": ")[0] for problem in found) == [
        *("lost.yml:1", "total.yaml:11", "total.yaml:2", "total.yaml:7", "twin.yaml:1", "z.yaml:1")
    ]


@pytest.mark.parametrize(
    ("kind", "value", "words"),
    [
        ("int array", "[1, 2.5]", "whole numbers, not `2.5`"),
        ("float array", "[1/3]", "numbers, not `1/3`"),
        ("array", "[[1], [1, 2]]", "equally long"),
        ("function", "'lambda x:'", "not a Python expression"),
        ("set", "{1, 2}", "as a list"),
    ],
)
def test_an_input_must_fit_its_kind(problems, kind, value, words):
    (problem,) = problems({"total.yaml": EXERCISE.replace("plain", kind).replace("[1, 2]", value)})
    assert words in problem


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[("1e-4", 1e-4), ("1E3", 1000.0), (".5", 0.5), ("-.inf", -math.inf), ("1_000", 1000), ("2.50", 2.5)],
        *[("1:30", "1:30"), ("2024-01-02", "2024-01-02"), ("'no'", "no"), ("'010'", "010"), ("!!str 5", "5")],
        *[("true", True), ("null", None), ("{yes: 1, 2: b, '2': c}", {"yes": 1, 2: "b", "2": "c"})],
    ],
)
def test_a_value_means_what_it_says(load, written, value):
    got = load(edited("[1, 2]", written)).exercises[0].groups[0].cases[0]["x"]
    assert (got, type(got)) == (value, type(value))


@pytest.mark.parametrize("text", ["no", "3.10", "010", "1:30", "2024-01-02", "1e-4", "null"])
def test_a_text_field_keeps_its_text(load, text):
    assert load(edited("title: Total", f"title: {text}")).exercises[0].title == text


def test_number_and_flag_fields_take_the_usual_spellings(load):
    exercise = load(edited("groups:", "tolerance: 1e-4\nany_order: yes\nvoid: no\ngroups:")).exercises[0]
    assert (exercise.tolerance, exercise.any_order, exercise.void) == (1e-4, True, False)


def test_aliases_and_merges_share_values(load):
    files = edited("- {x: [1, 2], expect: 3}", "- &first {x: [1, 2], expect: 3}\n      - {<<: *first, x: [3]}")
    assert load(files).exercises[0].groups[0].cases[1] == {"x": [3], "expect": 3}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_specs_saved_on_windows_read_the_same(load, encoding):
    clean = load()
    saved = {name: FILES[name].replace("\n", "\r\n").encode(encoding) for name in ("assignment.yaml", "total.yaml")}
    assert load(saved | {"._total.yaml": b"\0\5"}) == clean


def test_a_legacy_encoding_is_refused_by_line(problems):
    (problem,) = problems({"assignment.yaml": SETTINGS.encode("cp1252")})
    assert problem.startswith("assignment.yaml:2: this is not UTF-8")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "text",
    [BOMB, "a: " + "[" * 100_000, "a: &a [*a]", "#" * 3_000_000, EXERCISE.replace("[1, 2]", "9" * 100_000)],
    ids=["aliases", "depth", "cycle", "bytes", "digits"],
)
def test_absurd_sizes_are_refused_at_once(problems, text):
    start = time.process_time()
    assert len(problems({"total.yaml": text})) == 1
    assert time.process_time() - start < 2


def test_a_folder_with_no_assignment_says_so(tmp_path):
    with pytest.raises(UsageError, match=r"holds no assignment\.yaml"):
        load_assignment(tmp_path)


VALUES = ["", "[]", "{}", "[[]]", "[1]", "{a: 1}", "~", "[~]", "{a: ~}", "x", "-1", "'\"'", "[{}]", '"\\0"']


@given(
    st.sampled_from(["assignment.yaml", "total.yaml"]),
    st.integers(0, 12),
    st.sampled_from(VALUES),
    st.booleans(),
)
def test_any_value_in_any_field_loads_or_gives_a_spec_error(write, tmp_path_factory, name, number, value, cut):
    lines = FILES[name].splitlines()
    number %= len(lines)
    lines[number] = f"{lines[number].split(':')[0]}: {value}"
    text = "\n".join(lines[: number + 1] if cut else lines)
    with contextlib.suppress(SpecError):
        assert load_assignment(write(tmp_path_factory.mktemp("spec"), FILES | {name: text})).exercises
