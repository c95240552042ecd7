"""Reading a class list: a roster, a gradebook's export, or Moodle's worksheet."""

import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.roster.worksheet import Worksheet, find_worksheet
from grader.classroom.sheets import Row, Spreadsheet, parse_sheet, squash
from grader.errors import UsageError

ID_HEADINGS = (
    "username", "github username", "login", "sis login id", "netid", "user", "student id", "id", "user id",
    "canvas id", "sis user id", "orgdefinedid", "id number", "student number", "identifier", "student",
    "email", "email address",
)  # fmt: skip
NAME_HEADINGS = ("name", "full name", "student name", "student")
FIRST_HEADINGS = ("first name", "given name", "first")
LAST_HEADINGS = ("last name", "surname", "family name", "last")
STAFF_ROLES = ("teacher", "instructor", "ta", "hta", "teachingassistant", "observer")
NOT_PEOPLE = ("pointspossible", "studenttest")  # rows of a Canvas export
HEADINGS = {squash(heading) for heading in (*ID_HEADINGS, *NAME_HEADINGS, *FIRST_HEADINGS, *LAST_HEADINGS)}


class Person(Struct, frozen=True):
    row: Row
    ids: list[str]
    name: str
    late: bool

    @property
    def id(self) -> str:
        return self.ids[0] if self.ids else self.name


class Roster(Struct, frozen=True):
    sheet: Spreadsheet
    people: list[Person]
    worksheet: Worksheet | None = None  # if it is Moodle's

    @property
    def is_canvas(self) -> bool:
        return all(self.sheet.column(name) is not None for name in ("student", "id", "section"))


class _Columns(Struct, frozen=True, kw_only=True):
    ids: list[int]
    name: int | None
    first: int | None = None
    last: int | None = None
    late: int | None = None
    status: int | None = None

    @property
    def has_both_names(self) -> bool:
        return self.first is not None and self.last is not None


def parse_roster(path: Path, data: bytes) -> Roster:
    sheet = parse_sheet(path, data, _header_fit)
    sheet = replace(sheet, rows=[row for row in sheet.rows if not _is_footer(row)])
    worksheet = find_worksheet(sheet)
    columns = _find_columns(sheet, worksheet)
    if not columns.ids and columns.name is None and not columns.has_both_names:
        if len(sheet.header) != 1:
            raise UsageError(
                f"{path} has no column that names the students. Head one `username`, `id`, `email` or `name`."
            )
        # A bare list has no header: its first line is a student too.
        sheet = replace(sheet, header=[""], rows=[Row(0, sheet.header), *sheet.rows])
        columns = _Columns(ids=[0], name=0)
    role = sheet.column("role")
    people: dict[tuple[str, ...], Person] = {}
    for row in sheet.rows:
        person = _read_person(row, columns)
        if person.id and squash(row[role]) not in STAFF_ROLES and squash(person.name) not in NOT_PEOPLE:
            # Classroom 50 has a row for each submission, the newest first. Two who share a name are two.
            identity = (*person.ids, person.name) if set(person.ids) - {person.name} else (str(row.number),)
            people.setdefault(identity, person)
    if not people:
        raise UsageError(f"{path} lists no students.")
    return Roster(sheet, list(people.values()), worksheet)


def _find_columns(sheet: Spreadsheet, worksheet: Worksheet | None) -> _Columns:
    ids = [column for heading in ID_HEADINGS if (column := sheet.column(heading)) is not None]
    name, first = sheet.column(*NAME_HEADINGS), sheet.column(*FIRST_HEADINGS)
    if worksheet:
        ids = [worksheet.participant, *(column for column in ids if column != worksheet.participant)]
        if name is None and first is None:
            name = worksheet.name
    last, late, status = sheet.column(*LAST_HEADINGS), sheet.column("late"), sheet.column("status")
    return _Columns(ids=ids, name=name, first=first, last=last, late=late, status=status)


def _read_person(row: Row, columns: _Columns) -> Person:
    ids = [row[column].removeprefix("#") for column in columns.ids if row[column]]
    name = f"{row[columns.first]} {row[columns.last]}".strip() if columns.has_both_names else row[columns.name]
    is_marked_late = row[columns.late].lower() in ("true", "yes", "1", "late")
    return Person(row, ids, name, is_marked_late or bool(re.search(r"\blate\b", row[columns.status])))


def _is_footer(row: Row) -> bool:
    return next(filter(None, map(squash, row.cells)), "total") in ("total", "average")


def _header_fit(cells: list[str]) -> int:
    known = len(HEADINGS.intersection(map(squash, cells)))
    return 100 * known + len(set(filter(None, cells)))
