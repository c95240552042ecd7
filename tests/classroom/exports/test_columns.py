"""Grades are out of what the gradebook's own column is out of."""

import pytest

from grader.errors import UsageError

EXPORTS = {
    "canvas": (
        "Student,ID,SIS Login ID,Section,Lab 1.1 (54),Tiny Lab (55),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,50.00,5.00,(read only)\n"
        '"Lovelace, Ada",41,ada,A,,,\n'
    ),
    "brightspace": (
        "OrgDefinedId,Username,Lab 1.1 Points Grade <Numeric MaxPoints:50>,"
        "Tiny Lab Points Grade <Numeric MaxPoints:5 Weight:10>,End-of-Line Indicator\n#41,#ada,,,#\n"
    ),
    "blackboard": (
        "Last Name,First Name,Username,Total [Total Pts: up to 55 Score] |53,Lab 1.1 [Total Pts: 50 Score] |54,"
        "Tiny Lab [Total Pts: 5 Score] |55\nLovelace,Ada,ada,,,\n"
    ),
}
HEADINGS = {
    "canvas": "Tiny Lab (55)",
    "brightspace": "Tiny Lab Points Grade",
    "blackboard": "Tiny Lab [Total Pts: 5 Score] |55",
}


@pytest.fixture(params=EXPORTS)
def platform(request):
    return request.param


@pytest.fixture
def upload(graded, platform, write):
    """Ada, who has 9 of 10, in the platform's upload."""
    graded.save(graded.marked({"ada": ("3", "")}))

    def run(export=EXPORTS[platform], **settings):
        graded.again(roster=write(graded.folder, {"export.csv": export}) / "export.csv", **settings)
        return graded.rows(f"{platform}-upload.csv")[-1]

    return run


def test_grades_are_scaled_to_the_column_with_the_assignments_title(upload, platform):
    assert upload()[HEADINGS[platform]] == "4.5"
    assert upload(column=HEADINGS[platform], out_of=5)[HEADINGS[platform]] == "4.5"
    assert "45" in upload(column="lab 1.1").values()


def test_a_total_that_disagrees_with_the_column_is_refused(upload):
    with pytest.raises(UsageError, match="--out-of is 20, but the gradebook's column `Tiny Lab` is out of 5"):
        upload(out_of=20)


def test_a_column_that_the_export_lacks_is_pointed_out(upload, graded):
    assert "9" in upload(column="Lab 11").values()
    (doubt,) = [row["detail"] for row in graded.rows("attention.csv") if row["kind"] == "check sheets"]
    assert doubt.startswith("export.csv has no column `Lab 11`")
    assert "`Lab 1.1`, `Tiny Lab`" in doubt


def test_two_columns_with_one_title_are_not_guessed_between(upload, platform):
    with pytest.raises(UsageError, match="whole heading"):
        upload(EXPORTS[platform].replace("Lab 1.1", "TINY LAB"))
