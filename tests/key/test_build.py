"""Building a key: its cases, its cache, and what it says about an author's faults."""

import pytest

from grader.assignments import load_key, public, unpack
from grader.errors import SpecError, UsageError
from grader.key.store import pack

FILES = {
    "assignment.yaml": "id: sums\ntitle: Sums\nreference: solution.py\nsupport: support.py\nseed: 1\n",
    "solution.py": "def total(x):\n    return sum(x)\n",
    "support.py": "def some(rng):\n    return {'x': rng.integers(99, size=3).tolist()}\n",
    "total.yaml": """id: total
title: Total
kind: function
prompt: Add.
call: total(x)
inputs: {x: plain}
groups:
  - name: first
    points: 1
    cases:
      - {x: [1, 2], expect: 3}
    generate: {with: some, count: 2}
  - name: second
    points: 1
    generate: {with: some, count: 3}
""",
}


@pytest.fixture
def build(write, tmp_path):
    def make(*edits):
        files = dict(FILES)
        for name, old, new in edits:
            assert old in files[name]
            files[name] = files[name].replace(old, new)
        return load_key(str(write(tmp_path, files)))

    return make


def inputs(key, **wanted):
    return [case.inputs for case in key.exercises[0].cases if all(getattr(case, k) == v for k, v in wanted.items())]


def test_the_seed_picks_the_hidden_cases_alone(build):
    one, two = build(), build(("assignment.yaml", "seed: 1", "seed: 2"))
    assert inputs(one, hidden=False) == inputs(two, hidden=False)
    assert inputs(one, hidden=True) != inputs(two, hidden=True)
    assert one.version != two.version


def test_editing_one_group_changes_no_other(build):
    assert inputs(build(), group=1) == inputs(build(("total.yaml", "count: 2", "count: 5")), group=1)


def test_a_key_is_built_again_only_when_a_source_changes(build, tmp_path_factory):
    log = tmp_path_factory.mktemp("log") / "builds"
    logging = (
        "support.py",
        "def some",
        f"with open({str(log)!r}, 'a', encoding='ascii') as f: f.write('.')\ndef some",
    )
    build(logging), build(logging)
    assert log.read_bytes() == b"."
    build(logging, ("solution.py", "sum(x)", "sum(x) + 0"))
    assert log.read_bytes() == b".."


def test_the_public_key_has_practice_cases_only(build):
    key = build()
    shared = unpack(pack(public(key)))
    assert inputs(shared) == inputs(key, hidden=False)
    assert (shared.sources, shared.lendable, shared.practice) == ({}, {}, True)


@pytest.mark.parametrize(
    "edits",
    [
        [("assignment.yaml", "seed: 1", "packages: [math]")],
        [("solution.py", "sum(x)", "{'a': [set(x)]}"), ("total.yaml", "expect: 3", "expect: {a: [[2, 1]]}")],
        [
            ("total.yaml", "Add.", "Add.\naccept: all_of"),
            ("support.py", "def some", "import numpy\ndef all_of(x): return numpy.array([sum(x)])\ndef some"),
        ],
    ],
)
def test_a_reasonable_spec_is_built(build, edits):
    assert len(inputs(build(*edits))) == 11


def test_a_generator_that_draws_from_random_makes_the_same_cases_each_time(build):
    edit = ("support.py", "rng.integers(99, size=3).tolist()", "[__import__('numpy').random.rand()]")
    one, two = build(edit), build(edit, ("total.yaml", "Add.", "Sum."))
    assert inputs(one) == inputs(two)
    assert len(set(map(repr, inputs(one)))) == 11


def test_a_librarys_name_in_a_call_is_imported_by_the_starter_and_is_no_task(build):
    key = build(
        ("solution.py", "def total", "from collections import Counter, deque\nv = 1\ndef total"),
        ("total.yaml", "total(x)", "total(deque(v for v in x))"),
    )
    assert key.function_names == ["total"]
    assert "\nfrom collections import deque\n" in key.starter["solution.py"]


def test_a_computed_choice_finds_its_option_whatever_the_case(write, tmp_path):
    written = "id: w\ntitle: W\nkind: written\nprompt: P\n"
    written += "parts: {p: {type: choice, points: 1, options: [true, false], value: 'total([1]) > 2'}}"
    key = load_key(str(write(tmp_path, {**FILES, "w.yaml": written})))
    assert key.exercises[1].parts[0].right == ["false"]


def test_a_change_deep_in_the_starter_reaches_the_key(build, write, tmp_path):
    build()
    write(tmp_path, {"starter/notes/README": "new"})
    assert build().starter["notes/README"] == "new"


def test_a_damaged_key_is_named():
    with pytest.raises(UsageError, match="damaged"):
        unpack(b"not a key")


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("total.yaml", "expect: 3", "expect: 4"), r"total.yaml:11: .*expects 4, but the reference gives 3"),
        (("total.yaml", "call: total", "call: totl"), r"total.yaml:5: .*Did you mean `total`"),
        (("total.yaml", "with: some, count: 2", "with: sone"), r"total.yaml:12: .*Did you mean `some`"),
        (("solution.py", "sum(x)", "1 / 0"), r"total.yaml:11: .*ZeroDivisionError.*solution.py:2"),
        (("solution.py", "sum(x)", "sum(x"), r"solution.py:2: SyntaxError"),
        (("solution.py", "sum(x)", "__import__('random').random()"), "not deterministic"),
        (("solution.py", "sum(x)", "object()"), "cannot cross the sandbox"),
        (("support.py", "rng.integers", "rng.whole"), r"total.yaml:12: .*AttributeError.*support.py:2"),
        (("total.yaml", "total(x)", "total(y)"), r"total.yaml:5: .*`y`, and it is no input"),
        (("total.yaml", "Add.", "Add.\nread: flaot(result)"), r"total.yaml:5: .*Did you mean `float`"),
        (
            ("total.yaml", "call: total", "accept: nope\ncall: totl"),
            r"(?s)total.yaml:6: .*`totl`.*total.yaml:5: .*`nope`",
        ),
        (("support.py", "'x'", "'y'"), r"must return a dict with the keys \['x'\]"),
    ],
)
def test_an_authors_fault_is_placed_and_explained(build, edit, words):
    with pytest.raises(SpecError, match=words):
        build(edit)


def test_a_supplied_module_can_be_imported_by_a_lone_file(build, write, grade, tmp_path):
    write(tmp_path, {"tools.py": "def add(x):\r\n    return sum(x)\r\n"})
    build(("assignment.yaml", "seed: 1", "seed: 1\nfiles: [tools.py]"))
    assert grade({"solution.py": "import tools\ndef total(x): return tools.add(x)"}, tmp_path)["score"] == 2
