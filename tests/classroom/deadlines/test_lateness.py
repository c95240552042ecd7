"""Each platform's times against a deadline, without grading anyone."""

import pytest

from grader.classroom.deadlines.lateness import open_deadline
from grader.classroom.deadlines.terms import DeadlineOptions
from grader.classroom.downloads.listing import list_download
from grader.classroom.downloads.students import find_students
from grader.classroom.marks.subjects import StudentFinder
from grader.classroom.output import Output
from grader.classroom.roster.matching import load_lists
from grader.errors import UsageError

TERMS = {"due": "2027-02-01 23:59", "late": "10%/day", "timezone": "America/New_York"}
WORKSHEET = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Notes\n"


def moodle(time, status="Submitted for grading"):
    return {
        "class/Ana Ruiz_731_assignsubmission_file/solution.py": "",
        "worksheet.csv": f'{WORKSHEET}Participant 731,Ana Ruiz,"{status}",,20,"{time}",-,\n',
    }


def blackboard(time):
    return {f"class/Lab_ana_attempt_{each}_solution.py": "" for each in ("2026-01-01-00-00-00", time)}


def brightspace(time):
    return {f"class/5120-884 - Ana Ruiz - {time} - solution.py": ""}


def classroom50(tag, committed="2027-01-01T00:00:00Z"):
    rows = f"ana,{committed},submit/{tag}-abc1234\nana,2026-12-01T00:00:00Z,submit/2026-12-01T00-00-00Z-0000000\n"
    return {"class/cs1-lab-ana/solution.py": "", "class/scores.csv": f"username,datetime,submission_tag\n{rows}"}


def gradescope(time):
    earlier = "  :history:\n  - :created_at: 2026-01-01 00:00:00.000000000 Z\n"
    return {
        "class/submission_1/solution.py": "",
        "class/submission_metadata.yml": f"---\nsubmission_1:\n  :created_at: {time}\n{earlier}",
    }


@pytest.fixture
def lateness(tmp_path_factory, write):
    """Of the one student in a download, for an assignment of 50 points."""

    def find(files, **terms):
        folder = write(tmp_path_factory.mktemp("late"), files)
        cohort = find_students(list_download(folder / "class", []))
        worksheet = folder / "worksheet.csv" if "worksheet.csv" in files else None
        lists = load_lists(cohort.students, None, worksheet, files.get("class/scores.csv", "").encode())
        [student] = cohort.students
        finder = StudentFinder({student.id: student.name}, lists.aliases(cohort.students))
        if "extensions.csv" in files:
            terms["extensions"] = str(folder / "extensions.csv")
        output = Output(folder / "out", "lab")
        with output.opened():
            deadline = open_deadline(output, DeadlineOptions(**TERMS | terms), cohort, lists, finder, 50)
        return deadline.lateness(student.id)

    return find


def cost(lateness):
    return lateness.penalty.points if lateness.penalty else 0


@pytest.mark.parametrize(
    ("download", "last_minute", "next_minute"),
    [
        (moodle, "Monday, 1 February 2027, 11:59 PM", "Tuesday, 2 February 2027, 12:00 AM"),
        (blackboard, "2027-02-01-23-59-59", "2027-02-02-00-00-00"),
        (brightspace, "Feb 1, 2027 1159 PM", "Feb 2, 2027 1200 AM"),
        (classroom50, "2027-02-02T04-59-59Z", "2027-02-02T05-00-00Z"),
        (gradescope, "2027-02-02 04:59:59.900000000 Z", "2027-02-01 21:00:00.000000000 -08:00"),
    ],
)
def test_the_deadlines_own_minute_is_on_time_and_the_next_is_late(lateness, download, last_minute, next_minute):
    on_time, late = lateness(download(last_minute)), lateness(download(next_minute))
    assert (on_time.handed_in, on_time.late_by, cost(on_time), on_time.doubt) == ("2027-02-01 23:59 EST", "", 0, "")
    assert (late.handed_in, late.late_by, cost(late), late.doubt) == ("2027-02-02 00:00 EST", "1 day", 5, "")


@pytest.mark.parametrize(
    ("rule", "time", "points"),
    [
        ("10%/day", "02-23-59", 5),
        ("10% per day", "03-00-00", 10),
        ("1,5 points/hour", "02-00-59", 1.5),
        ("1.5/h", "02-01-00", 3),
        ("10%/day, grace 15 minutes", "02-00-14", 0),
        ("10%/day, grace 15 minutes", "02-00-15", 5),
        ("1/hour grace=2h", "02-02-00", 3),
        ("10%/day, cap 25%", "20-00-00", 12.5),
        ("10%/day; cap 7 points", "20-00-00", 7),
    ],
)
def test_each_day_or_hour_begun_costs_its_rate(lateness, rule, time, points):
    assert cost(lateness(blackboard(f"2027-02-{time}-00"), late=rule)) == points


@pytest.mark.parametrize(
    ("due", "time", "rule", "points"),
    [
        ("2027-03-14 01:30", "2027-03-14-03-30", "1/hour", 1),
        ("2027-11-07 00:30", "2027-11-07-02-30", "1/hour", 3),
        ("2027-03-13 23:59", "2027-03-15-00-00", "1/day", 2),
        ("2027-11-06 23:59", "2027-11-07-23-59", "1/day", 1),
        ("2027-11-07 01:50-04:00", "2027-11-07-02-00", "1/day", 1),
    ],
)
def test_hours_are_real_and_days_follow_the_clock_when_it_changes(lateness, due, time, rule, points):
    assert cost(lateness(blackboard(f"{time}-00"), due=due, late=rule)) == points


def test_an_hour_that_comes_twice_is_listed_only_where_it_matters(lateness):
    download, due = blackboard("2027-11-07-01-30-00"), "2027-11-06 23:59"
    by_hour = lateness(download, due=due, late="1/hour")
    assert cost(by_hour) == 2
    assert "came twice" in by_hour.doubt
    assert lateness(download, due=due).doubt == ""


@pytest.mark.parametrize(
    ("download", "doubt"),
    [
        (moodle("Dienstag, 9. Februar 2027, 14:03"), "cannot be read"),
        (moodle("03/02/2027 14:03"), "the day or the month first"),
        (moodle("-"), "no platform's record"),
        (brightspace("9 févr. 2027 14h03"), "cannot be read"),
        (blackboard("2027-03-14-02-30-00"), "skipped"),
        ({"class/Ana Ruiz_731_assignsubmission_file/solution.py": ""}, "--worksheet"),
        ({"class/ana.py": ""}, "no platform's record"),
        (classroom50("by-hand"), "its tag holds no time"),
    ],
)
def test_an_unknown_time_is_listed_and_costs_nothing(lateness, download, doubt):
    found = lateness(download)
    assert doubt in found.doubt
    assert cost(found) == 0


def test_canvas_is_left_to_its_own_policy_even_with_a_typed_time(lateness):
    files = {"class/ruizana_LATE_4021_9_solution.py": "", "extensions.csv": "student,handed in\n4021,2027-02-20\n"}
    assert cost(lateness(files)) == 0


@pytest.mark.parametrize(
    ("sheet", "points"),
    [
        ("student,due\n731,2027-02-04 12:00\n", 0),
        ("student,due\n731,2027-02-04 11:59\n", 5),
        ('Extensions\nName;Due date\n"ruiz, ana";3 Feb 2027\n', 5),
        ("student,due\nParticipant 731,none\n", 0),
        ("student,due,handed in\n731,,2027-02-03 08:00\n", 10),
        ("student,due\n732,2027-02-05\n", 15),
    ],
)
def test_a_student_can_have_their_own_deadline_or_time(lateness, sheet, points):
    assert cost(lateness(moodle("4 February 2027, 12:00 PM") | {"extensions.csv": sheet})) == points


def test_an_extension_granted_in_moodle_counts(lateness):
    status = "Submitted for grading - 12 hours late - Extension granted until: Wednesday, 3 February 2027, 11:59 PM"
    assert cost(lateness(moodle("4 February 2027, 12:00 PM", status))) == 5


@pytest.mark.parametrize(
    ("terms", "sheet", "said"),
    [
        ({"due": "2027-03-14 02:30"}, "", "skipped"),
        ({"due": "2027-11-07 01:30"}, "", "01:30-04:00 or 2027-11-07 01:30-05:00"),
        ({"due": "tomorrow"}, "", "--due: `tomorrow`"),
        ({"due": None}, "", "need a deadline"),
        ({"timezone": "berlin"}, "", "Europe/Berlin"),
        ({"late": "10%"}, "", "10%/day"),
        ({"late": "-1/day"}, "", "cannot be read"),
        ({"late": "10%/day, cap 50"}, "", "50% or as 50 points"),
        ({"late": "10%/day, grace 15"}, "", "cannot be read"),
        ({}, "student,due\nana,03/02/2027\n", r"row 2 \(ana\): `03/02/2027`"),
        ({}, "student,due\nana,2027-02-03\nANA,2027-02-04\n", "row 3.*another date"),
        ({}, "student,days\nana,2\n", "`student` and `due`"),
    ],
)
def test_unclear_terms_are_refused_with_their_cause(lateness, terms, sheet, said):
    with pytest.raises(UsageError, match=said):
        lateness({"class/ana.py": ""} | ({"extensions.csv": sheet} if sheet else {}), **terms)


def test_new_work_with_its_old_time_is_held_until_the_worksheet_is_new(course, write, code):
    def is_held():
        course.batch("--worksheet", course.folder / "worksheet.csv", "--due", "2027-02-01", "--late", "1/day")
        return any("the grade is held" in str(row) for row in course.rows("attention.csv"))

    write(course.folder, moodle("Monday, 1 February 2027, 9:00 AM"))
    assert not is_held()
    write(course.source, {"Ana Ruiz_731_assignsubmission_file/solution.py": code.right})
    assert [is_held(), is_held()] == [True, True]
    write(course.folder, {"worksheet.csv": moodle("Friday, 5 February 2027, 9:00 AM")["worksheet.csv"]})
    assert not is_held()
