"""Telling Canvas's ids from the numbers in a group's or a file's name."""

import pytest

from grader.classroom.downloads.canvas import canvas_labels


def read(*entries):
    return [(label.owner, label.file) for label in canvas_labels(entries).values()]


@pytest.mark.parametrize(
    ("entry", "user", "file"),
    [
        ("team_1_4021_99310_solution.py", "4021", "solution.py"),
        ("team_01_4021_99310_2_lab.py", "4021", "2_lab.py"),
        ("team_1_LATE_4021_99310_solution.py", "4021", "solution.py"),
        ("team_1_4021_text.html", "4021", "text.html"),
        ("ruizana_4021_99310_1_solution.py", "4021", "1_solution.py"),
        ("ruizana_4021_99310_text.html", "4021", "text.html"),
        ("ruizana_7_312_1_solution.py", "7", "1_solution.py"),
    ],
)
def test_a_small_number_belongs_to_the_name_beside_it(entry, user, file):
    assert read(entry) == [(user, file)]


def test_groups_with_one_number_stay_apart():
    assert read("lab_a_1_4021_99310_a.py", "lab_b_1_4022_99311_b.py") == [("4021", "a.py"), ("4022", "b.py")]


def test_the_rest_of_the_download_settles_large_numbers():
    entries = ["lindbo_4020_99300_a.py", "team_2026_4021_99310_b.py", "ruizana_4022_99320_20261005_c.py"]
    assert read(*entries) == [("4020", "a.py"), ("4021", "b.py"), ("4022", "20261005_c.py")]
    assert not any(label.doubt for label in canvas_labels(entries).values())


def test_a_name_that_nothing_settles_is_pointed_out():
    (label,) = canvas_labels(["team_2026_4021_99310_b.py"]).values()
    assert label.doubt.endswith("from Canvas user 2026, but may be from 4021")
