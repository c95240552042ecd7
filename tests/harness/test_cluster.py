"""Every kind of exercise gets the same result on a Dask cluster as it does here."""

import json
import shutil

import pytest
from distributed import LocalCluster

from grader.cli import main

LAB = {
    "assignment.yaml": "{id: lab, title: Lab, reference: reference}",
    "1.yaml": "{id: leap, title: Leap, kind: suite, file: leap.py, prompt: Do it., tests: [leap_test.py]}",
    "2.yaml": "{id: style, title: Style, kind: review, of: code, file: leap.py, prompt: Be clear., points: 2}",
    "leap_test.py": "from leap import leap\ndef test_2024(): assert leap(2024)\ndef test_1900(): assert not leap(1900)",
    "reference/leap.py": "def leap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)\n",
    "samples/right/leap.py": "from calendar import isleap\ndef leap(year):\n    return isleap(year)\n",
    "samples/wrong/leap.py": "def leap(year):\n    return year % 4 == 0\n",
}


@pytest.fixture(scope="module")
def address():
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        pytest.param("decision-trees", ["natural-log", "unforeseen-bug"], id="function and written"),
        pytest.param("bike-hire", ["another-way", "own-slips"], id="notebook, table and plot"),
        pytest.param("first-programs", ["other-styles", "own-faults"], id="program"),
        pytest.param(None, ["right", "wrong"], id="suite and review"),
    ],
)
def test_a_cluster_gives_the_same_results(address, root, write, tmp_path, name, samples):
    assignment = root / "exercises" / name if name else write(tmp_path / "lab", LAB)
    for sample in samples:
        shutil.copytree(assignment / "samples" / sample, tmp_path / "class" / sample)

    def graded(output, *options):
        command = ["batch", tmp_path / "class", "-a", assignment, "-o", output, "--unconfined", *options]
        assert main(list(map(str, command))) == 0
        results = [json.loads((output / "students" / sample / "result.json").read_bytes()) for sample in samples]
        return (output / "grades.csv").read_bytes(), results

    grades, results = graded(tmp_path / "here")
    assert all(result["score"] for result in results)
    assert graded(tmp_path / "there", "--cluster", address) == (grades, results)
