"""What each platform recorded of when work came. A file's own date is never looked at."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from grader.classroom.downloads.students import Student
from grader.classroom.roster.matching import Lists, Matches


class Receipt(Struct, frozen=True, omit_defaults=True):
    """Times are as the platform wrote them."""

    handed_in: str = ""
    extended_to: tuple[str, ...] = ()  # by the platform; a team's members may each have one
    doubt: str = ""  # why the time is missing, or is not to be trusted


def find_receipts(students: Sequence[Student], lists: Lists) -> dict[str, Receipt]:
    listed = _from_classroom50(lists.roster) | _from_classroom50(lists.scores) | _from_moodle(lists.worksheet)
    receipts = {}
    for student in students:
        if student.handed_in:
            receipts[student.id] = Receipt(student.handed_in)
        elif student.id in listed:
            receipts[student.id] = listed[student.id]
        elif student.platform == "moodle" and not lists.worksheet:
            receipts[student.id] = Receipt(doubt="Moodle's times are in its worksheet, so add --worksheet FILE")
        else:
            receipts[student.id] = Receipt(doubt="no platform's record says when this was handed in")
    return receipts


def _from_moodle(worksheet: Matches | None) -> dict[str, Receipt]:
    if worksheet is None:
        return {}
    sheet = worksheet.roster.sheet
    modified, status, due = (sheet.column(name) for name in ("last modified (submission)", "status", "due date"))
    if modified is None:
        doubt = f"{sheet.path.name} has no `Last modified (submission)`, so download it with Moodle set to English"
        return dict.fromkeys(worksheet.people, Receipt(doubt=doubt))
    # Moodle adds the column of due dates once someone has an override.
    usual_due, _ = Counter(row[due] for row in sheet.rows).most_common(1)[0]
    receipts = {}
    for student, people in worksheet.people.items():
        rows = [person.row for person in people]
        overrides = [row[due] for row in rows if row[due] not in (usual_due, "", "-")]
        granted = [until for row in rows for until in re.findall(r"granted until:? *(.+?)(?: - |$)", row[status])]
        if times := [row[modified] for row in rows if row[modified].strip("-")]:
            receipts[student] = Receipt(times[0], (*overrides, *granted))
    return receipts


def _from_classroom50(scores: Matches | None) -> dict[str, Receipt]:
    """Its `datetime` is the commit's date, but its workflow names each tag after the time of the push."""
    if scores is None or (tag := scores.roster.sheet.column("submission_tag")) is None:
        return {}
    committed = scores.roster.sheet.column("datetime")
    receipts = {}
    for student, (person, *_) in scores.people.items():
        if pushed := re.match(r"submit/(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ)", person.row[tag]):
            receipts[student] = Receipt(pushed[1])
        elif person.row[committed]:
            doubt = "its tag holds no time, so it may have come later than scores.csv says"
            receipts[student] = Receipt(person.row[committed], doubt=doubt)
    return receipts
