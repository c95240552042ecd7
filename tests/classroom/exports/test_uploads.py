"""A constructed download in each format, through to the files that its platform takes back."""

import zipfile

import pytest

from grader.errors import UsageError

WHY = "explain: because\n"
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 731,Ana Ruiz,a1@example.edu,Submitted for grading - 2 hours late,,20.00,Yes,"Monday, 5 October",-,
Participant 732,Ana Ruiz,a2@example.edu,Submitted for grading,,20.00,Yes,"Monday, 5 October",-,
Participant 733,Zoë Müller,z@example.edu,Submitted for grading,7.00,20.00,Yes,"Monday, 5 October",today,- Seen
Participant 734,=Noor,n@example.edu,No submission,,20.00,Yes,-,-,
"""


def feedback(course):
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def listed(course, kind):
    return [(row["student"], row["detail"]) for row in course.rows("attention.csv") if row["kind"] == kind]


def test_canvas(course, zipped, code):
    course.source = course.folder / "submissions.zip"
    download = {
        "ruizana_4021_90_solution.py": code.squares,
        "ruizana_LATE_4021_100_solution-1.py": code.right,
        "ruizana_4022_91_work.zip": zipped({"lab/solution.py": code.squares, "__MACOSX/lab/._solution.py": "x"}),
        "müllerzoë_4023_92_solution.py": code.right,
        "müllerzoë_4023_93_answers.yaml": WHY,
        "brokenbo_4024_94_work.zip": b"PK not a zip",
        "climbcy_4025_95_work.zip": zipped({"../../solution.py": code.right}),
        "linkli_4026_link.html": "<a>",
    }
    course.source.write_bytes(zipped(download))
    course.batch("--column", "Lab 1 (55)")
    assert course.grades() == {"4021": "6", "4022": "0", "4023": "6", "4024": "0", "4025": "0", "4026": "0"}
    assert [student for student, late in course.grades("late").items() if late] == ["4021"]
    upload = [(row["Student"], row["ID"], row["Lab 1 (55)"]) for row in course.rows("canvas-upload.csv")]
    assert upload == [
        ("Points Possible", "", "10"),
        ("ruizana", "4021", "6"),
        ("ruizana", "4022", "0"),
    ]
    (_, broken), (_, climbing), (_, link) = listed(course, "unreadable")
    assert "damaged" in broken
    assert "leads out" in climbing
    assert "No file was handed in" in link
    assert ("", "ruizana_4021_90_solution.py: a later upload takes its place") in listed(course, "not graded")
    assert feedback(course) == {
        "ruizana_LATE_4021_100_feedback.html": course.report("4021"),
        "ruizana_4022_91_feedback.html": course.report("4022"),
    }

    # Unpacked, it is the same work. A mark makes one grade final; an adjustment of 0, another.
    with zipfile.ZipFile(course.source) as archive:
        archive.extractall(course.folder / "class" / "submissions")
    course.source = course.folder / "class"
    course.save(course.marked({"4023": ("3", "")}, add=[("4024", "", "0", "Not a zip.")]))
    course.again(out_of=100)
    upload = {row["ID"]: row["Tiny lab"] for row in course.rows("canvas-upload.csv")}
    assert upload == {"": "100", "4021": "60", "4022": "0", "4023": "90", "4024": "0"}
    assert "müllerzoë_4023_93_feedback.html" in feedback(course)


def test_moodle(course, write, code):
    download = {
        "Ana Ruiz_731_assignsubmission_file/solution.py": code.right,
        "Ana Ruiz_731_assignsubmission_onlinetext/onlinetext.html": "hi",
        "Ana Ruiz_732_assignsubmission_file_solution.py": code.squares,
        "Zoë Müller_733_assignsubmission_file_/solution.py": code.right,
        "Zoë Müller_733_assignsubmission_file_/answers.yaml": WHY,
        "Left Course_799_assignsubmission_file/solution.py": code.right,
    }
    write(course.source, download)
    worksheet = write(course.folder, {"sheet.csv": WORKSHEET}) / "sheet.csv"
    course.batch("--worksheet", worksheet)
    rows = course.rows("moodle-upload.csv")
    assert [(row["Grade"], row["Feedback comments"]) for row in rows] == [
        ("12", ""),
        ("0", ""),
        ("7", "- Seen"),
        ("", ""),
    ]
    assert [row["Last modified (grade)"] for row in rows] == ["-", "-", "today", "-"]
    assert rows[3]["Full name"] == "'=Noor"
    assert course.grades("late") == {"731": "yes", "732": "", "733": "", "799": ""}
    assert listed(course, "nothing handed in") == [("Participant 734", "")]
    assert [student for student, _ in listed(course, "not uploaded")] == ["799"]
    assert "Ana Ruiz_732_assignsubmission_file_feedback.html" in feedback(course)

    clean = (course.out / "moodle-upload.csv").read_bytes()
    worksheet.write_bytes(WORKSHEET.replace(",", ";").replace("y; ", "y, ").encode("cp1252"))
    course.again(worksheet=worksheet)
    assert (course.out / "moodle-upload.csv").read_bytes() == clean

    header = "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Feedback\n"
    rest = WORKSHEET.partition("\n")[2].replace("Participant ", "Teilnehmer/in").replace("20.00", '"20,00"')
    worksheet.write_bytes((header + rest).encode("utf-16"))
    course.again(worksheet=worksheet)
    assert [row["Bewertung"] for row in course.rows("moodle-upload.csv")] == ["12", "0", "7", ""]

    worksheet.write_bytes(b"name,email\nAna Ruiz,a@example.edu\n")
    with pytest.raises(UsageError, match="not Moodle's grading worksheet"):
        course.again(worksheet=worksheet)
    course.again()
    assert not (course.out / "moodle-upload.csv").exists()


def test_blackboard(course, zipped, code):
    course.source = course.folder / "gradebook.zip"
    download = {
        "Lab_1_a_ruiz_attempt_2026-10-05-14-03-59.txt": "Name: Ana Ruiz (a_ruiz)\r\nAssignment: Lab_1\r\n",
        "Lab_1_a_ruiz_attempt_2026-10-05-14-03-59_solution.py": code.right,
        "Lab_1_a_ruiz_attempt_2026-10-04-09-00-00_solution.py": code.squares,
        "Lab_1_a_ruiz_attempt_2026-10-04-09-00-00_answers.yaml": WHY,
        "Lab_1_b_ruiz_attempt_2026-10-05-10-00-00_my_lab.py": code.squares,
    }
    course.source.write_bytes(zipped(download))
    course.batch()
    assert course.rows("blackboard-upload.csv") == [
        {"Username": "a_ruiz", "Tiny lab": "6"},
        {"Username": "b_ruiz", "Tiny lab": "0"},
    ]
    assert course.grades("name")["a_ruiz"] == "Ana Ruiz"
    assert listed(course, "check files") == [
        ("a_ruiz", "only an earlier attempt, which is not graded, has the answers")
    ]


def test_brightspace(course, write, code):
    download = {
        "5120-884 - Ana Ruiz - Oct 5, 2026 1159 AM - solution.py": code.squares,
        "5120-884 - Ana Ruiz - Oct 5, 2026 203 PM - solution.py": code.right,
        "5121-884 - Li Wei - Oct 5, 2026 203 PM/solution.py": code.right,
        "5122-884 - Li Wei - Oct 5, 2026 204 PM/solution.py": code.squares,
        "index.html": "<p>",
    }
    write(course.source, download)
    roster = "OrgDefinedId,Username,Last Name,First Name\n#5121,#aruiz,Ruiz,Ana\n#2,#wli,Wei,Li\n#3,#wli2,Wei,Li\n"
    course.batch("--roster", write(course.folder, {"roster.csv": roster}) / "roster.csv")
    assert course.rows("brightspace-upload.csv") == [
        {"Username": "#aruiz", "Tiny lab Points Grade": "6", "End-of-Line Indicator": "#"}
    ]
    assert listed(course, "no match") == [(student, "may be wli or wli2 of roster.csv") for student in ("5121", "5122")]
    assert listed(course, "nothing handed in") == []
    assert "5121-884 - Li Wei - Oct 5, 2026 203 PM/feedback.html" in feedback(course)


def test_classroom_clones(course, write, code):
    scores = """\
username,first_name,last_name,email,section,score,max_score,datetime,submission_tag,submitted_by,review_url,late
ana-ruiz,Ana,Ruiz,,,1,1,,submit/2,,,true
ana-ruiz,Ana,Ruiz,,,0,1,,submit/1,,,false
bo,Bo,Lind,,,1,1,,submit/1,,,false
ruiz,Eva,Ruiz,,,,,,,,,
"""
    download = {
        "cs1-lab-2-ana-ruiz/solution.py": code.right,
        "cs1-lab-2-ana-ruiz/.git/config": "",
        "cs1-lab-2-bo/solution.py": code.squares,
        "cs1-lab-2-bo/result.json": '{"score": 10}',
        "cs1-lab-2-bo/.grader/key": "a key of the student's own",
        "scores.csv": scores,
    }
    write(course.source, download)
    course.batch()
    assert [(row["username"], row["name"], row["score"], row["late"]) for row in course.rows("grades.csv")] == [
        ("ana-ruiz", "Ana Ruiz", "6", "yes"),
        ("bo", "Bo Lind", "0", ""),
    ]
    assert listed(course, "nothing handed in") == [("ruiz", "")]

    export = 'Student,ID,SIS Login ID,Section\n    Points Possible,,,\n"Ruiz, Ana",41,ana-ruiz,A\n'
    course.again(roster=write(course.folder, {"export.csv": export}) / "export.csv")
    assert [(row["ID"], row["Tiny lab"]) for row in course.rows("canvas-upload.csv")] == [
        ("", "10"),
        ("41", "6"),
    ]


def test_a_blackboard_heading_gives_the_maximum_with_no_export(course, write, code):
    write(course.source, {"Lab_ada_attempt_2026-10-05-14-03-59_solution.py": code.right})
    heading = "Lab [Total Pts: 5 Score] |55"
    course.batch("--column", heading)
    assert course.rows("blackboard-upload.csv") == [{"Username": "ada", heading: "3"}]


def test_moodle_teams_locked_rows_and_drafts(course, write, code):
    teams = ("Default group", "Red_1", "Blue_2")
    write(course.source, {f"{team}_assignsubmission_file/solution.py": code.right for team in teams})
    text = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 1,Ana Ruiz,Submitted for grading,Default group,,20.00,Yes,-,=) nice
Participant 2,Bo Lind,Submitted for grading - Extension granted (5 October),Default group,,20.00,Yes,-,
Participant 3,Cy Roy,Submitted for grading,Red,3.00,20.00,No,-,
Participant 4,Di Paz,Submitted for grading,Red,,20.00,Yes,-,
Participant 5,Ed Fox,Draft (not submitted),Blue,,20.00,Yes,-,
"""
    worksheet = write(course.folder, {"sheet.csv": text}) / "sheet.csv"
    said = course.batch("--worksheet", worksheet, "--out-of", "50")
    rows = course.rows("moodle-upload.csv")
    assert [row["Grade"] for row in rows] == ["12", "12", "3", "12", ""]
    assert rows[0]["Feedback comments"] == "=) nice"
    assert listed(course, "nothing handed in") == []
    (_, locked), (_, draft) = listed(course, "not uploaded")
    assert "row 4: the grade cannot be changed" in locked
    assert draft.endswith("never submitted, so decide whether it counts; enter 12 by hand")
    assert "sheet.csv is out of 20" in said
    assert "Upload the worksheet first" in said
    assert "Upload the worksheet first" in (course.out / "index.html").read_text(encoding="utf-8")

    header = "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Bewertet,Feedback\n"
    rest = text.partition("\n")[2].replace(",No,", ",Nein,").replace("Draft (not submitted)", "Entwurf (offen)")
    worksheet.write_bytes((header + rest).encode())
    course.again(worksheet=worksheet)
    assert [row["Bewertung"] for row in course.rows("moodle-upload.csv")] == ["12", "12", "3", "12", ""]


def test_gradescopes_export_is_matched_to_the_class_by_its_submitters(course, write, code):
    metadata = """\
---
submission_1:
  :submitters:
  - :name: Annie Ruiz
    :sid: '52'
    :email: a@example.edu
  :created_at: 2027-02-02 12:00:00.000000000 Z
submission_2:
  :submitters:
  - :name: Bo Lind
    :sid: '53'
  - :name: "Zo\\xEB Li"
    :sid: '54'
    :email: z@example.edu
  :created_at: 2027-02-02 12:00:00.000000000 Z
  :history:
  - :submitters:
    - :name: Someone Else
"""
    export = {f"submission_{number}/solution.py": code.right for number in (1, 2)}
    write(course.source / "assignment_9_export", export | {"submission_metadata.yml": metadata})
    gradebook = "Student,ID,SIS User ID,Section,Tiny lab\nAna Ruiz,1,52,A,\nBo Lind,52,53,A,\nZoë Li,3,54,A,\n"
    write(course.folder, {"roster.csv": gradebook, "more.csv": "student,due\nz@example.edu,none\n"})
    terms = ("--due", "2027-02-01 23:59Z", "--late", "1/day", "--extensions", course.folder / "more.csv")
    course.batch("--roster", course.folder / "roster.csv", *terms)
    assert {row["ID"]: row["Tiny lab"] for row in course.rows("canvas-upload.csv")[1:]} == {
        "1": "5",
        "52": "6",
        "3": "6",
    }
    assert course.grades("name") == {"submission_1": "Ana Ruiz", "submission_2": "Bo Lind and Zoë Li"}
