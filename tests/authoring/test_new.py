from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.assignments import build_key, bundled, load_assignment, load_key


def test_each_new_assignment_has_its_own_seed_and_what_editors_and_pytest_need(command, tmp_path):
    first, second = tmp_path / "Week 1", tmp_path / "deep" / "no"
    assert [command("new", folder)[0] for folder in (first, second)] == [0, 0]
    one, two = load_assignment(first).settings, load_assignment(second).settings
    assert (one.id, two.id) == ("week-1", "no")
    assert one.seed != two.seed
    assert (first / "pytest.ini").is_file()
    for spec in first.glob("*.yaml"):
        comment, schema = spec.read_text(encoding="utf-8").splitlines()[0].split("=")
        assert comment == "# yaml-language-server: $schema"
        assert (first / schema).is_file()


@pytest.mark.parametrize("target", ["", "notes.txt", "notes.txt/inside"])
def test_nothing_is_overwritten(command, write, tmp_path, target):
    write(tmp_path, {"notes.txt": "mine"})
    assert command("new", tmp_path / target)[0] == 2
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("notes.txt", b"mine")]


def test_a_copy_differs_in_its_seed_and_needs_nothing_outside_it(command, root, tmp_path):
    assert command("new", tmp_path / "copy", "--from", "decision-trees")[0] == 0
    original, copy = (
        load_assignment(root / "exercises" / "decision-trees"),
        load_assignment(tmp_path / "copy"),
    )
    assert copy.exercises == original.exercises
    assert copy.settings.seed != original.settings.seed
    moved = {
        "reference": "reference/solution.py",
        "support": "reference/support.py",
        "seed": copy.settings.seed,
    }
    assert copy.settings == replace(original.settings, **moved)
    assert (tmp_path / "copy" / "samples" / ".expected.yaml").is_file()
    assert all(Path(path).is_relative_to(tmp_path.resolve()) for path in build_key(copy).sources)


@pytest.mark.parametrize(
    "settings",
    [
        "id: a\r\ntitle: A\r\nfiles:\r\n- ../data/t.csv\r\nreference: >-\r\n  ../code/model.py\r\n",
        "{id: a, title: A, files: [../data/t.csv], reference: ../code/model.py}",
    ],
)
def test_a_copy_gathers_scattered_files_and_leaves_students_work(command, write, tmp_path, settings):
    exercise = "{id: f, title: F, kind: function, prompt: P, call: f(), groups: [{name: g, points: 1, cases: [{}]}]}"
    files = {"a/assignment.yaml": settings, "a/f.yaml": exercise, "a/class/ada.py": "", "data/t.csv": "1"}
    code = {
        "code/model.py": "import tools\ndef f(): return tools.N",
        "code/tools.py": "from lib.sizes import N",
        "code/lib/sizes.py": "N = 5",
        "code/exam.py": "",
    }
    write(tmp_path, files | code)
    assert command("new", tmp_path / "copy", "--from", tmp_path / "a")[0] == 0
    key = build_key(load_assignment(tmp_path / "copy"))
    assert (key.files, key.exercises[0].cases[0].accepted) == ({"t.csv": b"1"}, [5])
    assert {path.name for path in (tmp_path / "copy").rglob("*.py")} == {"model.py", "tools.py", "sizes.py"}


def test_an_unknown_source_makes_nothing(command, tmp_path):
    status, output = command("new", tmp_path / "copy", "--from", "decision-tree")
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "decision-trees" in output


def test_list_shows_each_bundled_assignment(command):
    status, output = command("list")
    assert (status, [line.split()[0] for line in output.splitlines()]) == (
        0,
        ["bike-hire", "decision-trees", "first-programs", "tree-pruning"],
    )
    assert "13 exercises, 100 points; needs numpy, scikit-learn" in output


@pytest.mark.parametrize("name", sorted(bundled()))
def test_list_gives_the_points_that_a_submission_is_graded_out_of(command, name):
    [line] = [line for line in command("list")[1].splitlines() if line.startswith(name)]
    points = sum(exercise.points for exercise in load_key(name).exercises if not exercise.bonus)
    assert f", {points:g} points;" in line


@pytest.mark.parametrize(("packages", "points"), [("[]", "2 points"), ("[not-installed]", "points set by its tests")])
def test_list_counts_the_tests_of_a_suite_with_no_points(command, write, monkeypatch, tmp_path, packages, points):
    files = {
        "assignment.yaml": f"{{id: lab, title: Lab, reference: one.py, packages: {packages}}}",
        "1.yaml": "{id: one, title: One, kind: suite, file: one.py, prompt: Do it., tests: [one_test.py]}",
        "one.py": "def one(): return 1",
        "one_test.py": "from one import one\ndef test_value(): assert one() == 1\ndef test_sign(): assert one() > 0",
    }
    monkeypatch.setattr("grader.commands.list.bundled", lambda: {"lab": write(tmp_path, files)})
    assert f", {points};" in command("list")[1]


def test_a_handouts_engine_refuses_to_start_an_assignment(command, monkeypatch, tmp_path):
    monkeypatch.setattr("grader.authoring.scaffold._TEMPLATE", tmp_path / "left-out")
    status, output = command("new", tmp_path / "new")
    assert (status, (tmp_path / "new").exists()) == (2, False)
    assert "handout's copy" in output
