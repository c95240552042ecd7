"""A deadline through whole runs: remembered, cleared, and beside marks and uploads."""

import os
import zipfile

import pytest

from grader.classroom.deadlines.terms import DeadlineOptions
from grader.classroom.run import update_outputs
from grader.errors import UsageError

TIMES = "student,handed in\nada,2027-02-03 09:00\nbob,2027-02-02 09:00\n007,2027-02-01 09:00\n"


@pytest.fixture
def late(graded, write):
    """ada is two days late, bob one, 007 is on time, and the time of 王伟 is unknown."""
    sheet = write(graded.folder, {"times.csv": TIMES}) / "times.csv"
    terms = DeadlineOptions(due="2027-02-01", late="10%/day", extensions=str(sheet), timezone="Europe/Paris")
    graded.again(deadline=terms)
    return graded


def listed(course, kind):
    return [row["student"] or row["detail"] for row in course.rows("attention.csv") if row["kind"] == kind]


def test_the_penalty_is_a_line_of_its_own_and_takes_no_more_than_there_is(late):
    assert late.grades() == {"007": "6", "ada": "4", "bob": "0", "王伟": "6"}
    assert late.grades("late") == {"007": "", "ada": "yes", "bob": "yes", "王伟": ""}
    assert "<b>Late penalty: -2.</b> 2 days late: due 2027-02-01 23:59 CET" in late.report("ada")
    result = late.result("ada")
    assert (result["format"], [(each["points"], each["late"]) for each in result["adjustments"]]) == (1, [(-2, True)])
    assert late.result("bob")["adjustments"][0]["points"] == 0
    assert listed(late, "check time") == ["王伟"]


def test_terms_are_remembered_until_changed_or_cleared_and_regrade_no_one(late):
    def ada(**terms):
        late.again(deadline=DeadlineOptions(**terms))
        return late.grades()["ada"]

    assert [ada(), ada(due="2027-02-02"), ada(late="3/day"), ada()] == ["4", "5", "3", "3"]
    with pytest.raises(UsageError):
        ada(late="a lot")
    (late.folder / "times.csv").write_text(TIMES.replace("02-03", "02-04"), encoding="utf-8")
    assert ada() == "0"
    (late.folder / "times.csv").unlink()
    assert ada() == "0"
    assert "is gone" in listed(late, "check sheets")[0]
    assert [ada(late="none"), ada(late="1/day"), ada(extensions="none"), ada(due="none")] == ["6", "4", "6", "6"]
    assert "Late penalty" not in late.report("ada")
    assert listed(late, "check time") == []


def test_the_penalty_follows_marks_and_is_scaled_with_the_upload(late, write):
    typed = [("bob", "double", "5", ""), ("ada", "", "-1", "Late.")]
    late.save(late.marked({"ada": ("4", ""), "bob": ("0", "")}, add=typed))
    export = "Student,ID,SIS Login ID,Section\nAda,1,ada,A\nBob,2,bob,A\n"
    late.again(roster=write(late.folder, {"export.csv": export}) / "export.csv", out_of=100)
    assert [row["Tiny lab"] for row in late.rows("canvas-upload.csv")] == ["100", "70", "40"]
    assert listed(late, "charged twice") == ["ada"]
    assert any("--late none" in doubt for doubt in listed(late, "check sheets"))


def test_moodles_times_outlast_the_worksheet_but_not_the_work(course, write, code, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    solution = "Ana Ruiz_731_assignsubmission_file/solution.py"
    write(course.source, {solution: code.right, "Bo_732_assignsubmission_file/work.zip": b"PK"})
    os.utime(course.source / solution, (0, 0))
    rows = [f'Participant {each},Submitted,,20,"2 February 2027, 9:00 AM",-,\n' for each in ("731,Ana Ruiz", "732,Bo")]
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Notes\n"
    sheet = write(course.folder, {"sheet.csv": header + "".join(rows)}) / "sheet.csv"
    said = course.batch("--worksheet", sheet, "--due", "2027-02-01 23:59", "--late", "10%/day")
    assert "Asia/Tokyo" in said
    assert [row["Grade"] for row in course.rows("moodle-upload.csv")] == ["10", ""]
    assert course.grades("status")["732"] == "unreadable"

    course.again(deadline=DeadlineOptions(late="20%/day"))
    assert course.grades()["731"] == "4"
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        assert b"Late penalty: -2." in archive.read(archive.namelist()[0])

    write(course.source, {solution: code.right + "# again\n"})
    course.batch()
    assert listed(course, "check time") == ["731"]


def test_an_update_from_the_marking_page_keeps_the_penalty(late):
    late.save(late.marked({"ada": ("4", "")}))
    update_outputs(late.out)
    assert late.grades()["ada"] == "8"
    assert "Late penalty: -2." in late.report("ada")


def test_a_grade_is_not_uploaded_while_an_unknown_time_could_cost_it_points(late, write):
    late.save(late.marked({"ada": ("4", ""), "王伟": ("4", "")}))
    export = write(late.folder, {"export.csv": "Student,ID,SIS Login ID,Section\nAda,1,ada,A\nWei,2,王伟,A\n"})

    def uploaded(**terms):
        late.again(roster=export / "export.csv", deadline=DeadlineOptions(**terms))
        return [row["ID"] for row in late.rows("canvas-upload.csv")[1:]], late.grades("status")["王伟"]

    assert uploaded() == (["1"], "time_unknown")
    assert uploaded(late="none") == (["1", "2"], "final")
    write(late.folder, {"times.csv": "student,due,handed in\nada,,2027-02-01 09:00\n王伟,none,\n"})
    assert uploaded(late="1/day") == (["1", "2"], "final")
