"""A key depends on every file that the author's code reads."""

import pytest

from grader.assignments import load_key

HERE = "from pathlib import Path\nHERE = Path(__file__).parent\n"
FILES = {
    "course/assignment.yaml": "id: a\ntitle: A\nreference: solution.py\nsupport: support.py\nseed: 1\n",
    "course/f.yaml": "{id: f, title: F, kind: function, prompt: x, call: f(x), inputs: {x: plain}, "
    "groups: [{name: any, points: 1, generate: {with: number, count: 1}}]}",
    "course/solution.py": "def f(x):\n    return x\n",
    "course/support.py": "def number(rng):\n    return {'x': 1}\n",
}


@pytest.fixture
def build(write, tmp_path):
    return lambda files: load_key(str(write(tmp_path, FILES | files) / "course"))


@pytest.mark.parametrize(
    ("reading", "changed"),
    [
        ("(HERE / 'k.txt').read_text()", "course/k.txt"),
        ("__import__('numpy').loadtxt(HERE / '../data/k.txt')", "data/k.txt"),
        ("__import__('runpy').run_path(str(HERE / '../data/k.py')) and 1", "data/k.py"),
    ],
)
def test_a_file_that_the_reference_reads_counts(build, reading, changed):
    code = {"course/solution.py": f"{HERE}def f(x):\n    return int({reading})\n"}
    assert build(code | {changed: "1"}).version != build(code | {changed: "2"}).version


def test_so_do_those_of_the_support_file_and_a_folder_that_it_lists(build):
    reading = "sum(int(path.read_text()) for path in (HERE / 'cases').iterdir())"
    code = {"course/support.py": f"{HERE}def number(rng):\n    return {{'x': {reading}}}\n"}
    keys = [build(code | {f"course/cases/{name}": text}) for name, text in ("a1", "a2", "b3")]
    assert [key.exercises[0].cases[0].inputs["x"] for key in keys] == [1, 2, 5]
    assert len({key.version for key in keys}) == 3
    assert keys[0].reference.data == {}


def test_what_it_writes_or_takes_from_python_does_not(build, tmp_path):
    code = f"{HERE}import colorsys, this\n(HERE / 'log').write_text('1')\n(HERE / 'log').read_text()\nf = abs\n"
    key = build({"course/solution.py": code, "course/unread.py": ""})
    assert set(key.sources) == {str(tmp_path.resolve() / name) for name in FILES}


def test_nor_does_a_package_from_another_environment(build, write, tmp_path, monkeypatch):
    """As with `uv run --with`. No child could import it, since a key's sources are closed to them."""
    monkeypatch.syspath_prepend(write(tmp_path / "other/site-packages", {"from_elsewhere.py": "f = abs\n"}))
    key = build({"course/solution.py": "from from_elsewhere import f\n"})
    assert set(key.sources) == {str(tmp_path.resolve() / name) for name in FILES}
