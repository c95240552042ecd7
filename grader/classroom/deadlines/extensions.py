"""The sheet of students who have a deadline of their own."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec import Struct

from grader.classroom.dates import BadTime
from grader.classroom.deadlines.clock import one_moment
from grader.classroom.marks.subjects import BadRow, NoSuchStudent, StudentFinder
from grader.classroom.sheets import parse_sheet, read_bytes, squash
from grader.errors import UsageError

STUDENT_HEADINGS = ("student", "username", "student id", "id", "email", "email address", "name")
DUE_HEADINGS = ("due", "new due date", "due date", "new deadline", "deadline", "extension")
HANDED_IN_HEADINGS = ("handed in", "submitted")
EXCUSED = ("none", "excused", "waived")
PROBLEMS_SHOWN = 20


class ExtensionRow(Struct, frozen=True):
    """As typed."""

    number: int
    student: str
    due: str
    handed_in: str


class Extension(Struct, frozen=True):
    due: datetime | None = None
    excused: bool = False  # from any deadline
    handed_in: datetime | None = None  # in place of the platform's record


def read_extensions(path: Path) -> list[ExtensionRow]:
    sheet = parse_sheet(path, read_bytes(path), _header_fit)
    students = [column for name in STUDENT_HEADINGS if (column := sheet.column(name)) is not None]
    due, handed_in = sheet.column(*DUE_HEADINGS), sheet.column(*HANDED_IN_HEADINGS)
    if not students or (due is None and handed_in is None):
        raise UsageError(f"{path} needs the columns `student` and `due`.")
    if sheet.column("time", "due time") is not None:
        raise UsageError(f"{path}: write the day and the time in one cell, under `due`.")
    rows = []
    for row in sheet.rows:
        student = next((row[column] for column in students if row[column]), "")
        rows.append(ExtensionRow(row.number, student, row[due], row[handed_in]))
    return rows


def _header_fit(cells: list[str]) -> int:
    known = {squash(name) for name in (*STUDENT_HEADINGS, *DUE_HEADINGS, *HANDED_IN_HEADINGS)}
    return len(known.intersection(map(squash, cells)))


def match_extensions(
    source: str, rows: Sequence[ExtensionRow], finder: StudentFinder, zone: ZoneInfo
) -> tuple[dict[str, Extension], list[str]]:
    """Gives them by student, and a remark on each row that does nothing.

    A row for no one is not refused, as those with more time have often handed in nothing yet.
    """
    found: dict[str, Extension] = {}
    remarks, problems = [], []
    for row in rows:
        where = f"{source}, row {row.number} ({row.student or 'no student'})"
        if not row.due and not row.handed_in:
            remarks.append(f"{where}: it has no date, so it does nothing.")
            continue
        try:
            extension = _extension(row, zone)
            if found.setdefault(finder.find(row.student), extension) != extension:
                problems.append(f"{where}: an earlier row gives this student another date. Keep one.")
        except NoSuchStudent as problem:
            remarks.append(f"{where}: {problem}")
        except (BadRow, BadTime) as problem:
            problems.append(f"{where}: {problem}")
    if problems:
        raise UsageError("\n".join(problems[:PROBLEMS_SHOWN]))
    return found, remarks


def _extension(row: ExtensionRow, zone: ZoneInfo) -> Extension:
    excused = squash(row.due) in EXCUSED
    return Extension(
        due=one_moment(row.due, zone) if row.due and not excused else None,
        excused=excused,
        handed_in=one_moment(row.handed_in, zone) if row.handed_in else None,
    )
