"""Large arrays cross under the default limits, and are held once."""

import tracemalloc

import pytest

from grader.assignments import load_key, unpack
from grader.key.store import cache_path, pack

FILES = {
    "assignment.yaml": "{id: a, title: A, reference: solution.py, support: support.py, packages: [numpy]}",
    "1.yaml": "{id: half, title: H, kind: function, prompt: P, call: half(X), inputs: {X: float array}, "
    "limits: {memory_mb: 16}, groups: [{name: g, points: 2, generate: {with: images, count: 1}}]}",
    "solution.py": "def half(X):\n    return X / 2\n",
    "support.py": "def images(rng):\n    return {'X': rng.random((250, 3072))}\n",
}
DATA_BYTES = 4 * 250 * 3072 * 8


@pytest.fixture(scope="module")
def folder(write, tmp_path_factory):
    return write(tmp_path_factory.mktemp("sizes"), FILES)


def test_the_graders_own_copies_do_not_count_against_the_limit(grade, folder):
    assert grade({"solution.py": "def half(X):\n    return X * 0.5 + 1e-13\n"}, folder)["score"] == 2
    wrong = grade({"solution.py": "def half(X):\n    X[200, 7] = 8\n    return X / 2\n"}, folder)
    assert "at index `[200][7]`" in wrong["exercises"]["half"]["message"]


def test_a_large_case_is_shown_by_its_start_and_its_size_with_the_call(grade, folder):
    example = grade({"solution.py": "def half(X):\n    return X / 3\n"}, folder)["exercises"]["half"]["example"]
    _, given, call = example["code"].split("\n")
    assert call == "half(X)"
    for line in (given, example["got"], *example["expected"]):
        assert len(line) < 120
        assert line.endswith(", …  # a table of 250 by 3072, too large to show")


@pytest.mark.parametrize(
    ("answer", "words"), [("[0].sum()", "try a small input"), ("[0]", "at index `0`")], ids=["a number", "a long row"]
)
def test_no_one_is_asked_to_work_a_large_case_by_hand(grade, write, tmp_path, answer, words):
    changes = {
        "solution.py": f"def half(X):\n    return (X / 2){answer}\n",
        "support.py": "def images(rng):\n    return {'X': rng.random((2, 300))}\n",
        "1.yaml": FILES["1.yaml"].replace("count: 1", "count: 3"),
    }
    wrong = grade({"solution.py": f"def half(X):\n    return (X ** 2){answer}\n"}, write(tmp_path, FILES | changes))
    assert words in wrong["exercises"]["half"]["message"]


def test_a_large_key_comes_from_the_cache_without_a_copy(folder):
    built = load_key(str(folder))
    tracemalloc.start()
    try:
        cached = load_key(str(folder))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.2 * DATA_BYTES
    assert cached == built == unpack(pack(built))


def test_a_cache_file_that_was_cut_short_is_built_again(folder):
    built = load_key(str(folder))
    cache_path(folder).write_bytes(cache_path(folder).read_bytes()[:100_000])
    assert load_key(str(folder)) == built
