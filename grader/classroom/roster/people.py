"""Reading a class list: a roster, a gradebook's export, or Moodle's worksheet."""

import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.sheets import Row, Sheet, number, parse_sheet, squash
from grader.errors import UsageError

ID_HEADINGS = (
    "username", "github username", "login", "sis login id", "netid", "user", "student id", "id", "user id",
    "canvas id", "sis user id", "orgdefinedid", "id number", "student number", "identifier", "student",
    "email", "email address",
)  # fmt: skip
WORKSHEET_COLUMNS = 6  # the fewest that Moodle writes
NAME_HEADINGS = ("name", "full name", "student name", "student")
FIRST_HEADINGS = ("first name", "given name", "first")
LAST_HEADINGS = ("last name", "surname", "family name", "last")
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
    sheet: Sheet
    people: list[Person]
    participants: int | None = None  # in Moodle's worksheet, the column of `Participant 731`

    @property
    def is_canvas(self) -> bool:
        return all(self.sheet.column(name) is not None for name in ("student", "id", "section"))


def parse_roster(path: Path, data: bytes) -> Roster:
    sheet = parse_sheet(path, data, _header_fit)
    sheet = replace(sheet, rows=[row for row in sheet.rows if not _is_footer(row)])
    first, last = sheet.column(*FIRST_HEADINGS), sheet.column(*LAST_HEADINGS)
    name = sheet.column(*NAME_HEADINGS)
    ids = [column for heading in ID_HEADINGS if (column := sheet.column(heading)) is not None]
    participants = _participant_column(sheet)
    if participants is not None:
        ids = [participants, *(column for column in ids if column != participants)]
        name = participants + 1 if name is None and first is None else name  # its headings are translated
    elif len(sheet.header) == 1 and not ids and name is None:  # a bare list
        sheet, ids, name = Sheet(path, ",", [""], [Row(1, sheet.header), *sheet.rows]), [0], 0
    elif not ids and name is None and None in (first, last):
        raise UsageError(f"{path} has no column that names the students. Head one `username`, `id`, `email` or `name`.")
    role, late, status = sheet.column("role"), sheet.column("late"), sheet.column("status")
    people: dict[tuple[str, ...], Person] = {}
    for row in sheet.rows:
        person = Person(
            row,
            [row[column].removeprefix("#") for column in ids if row[column]],
            f"{row[first]} {row[last]}".strip() if None not in (first, last) else row[name],
            row[late].lower() in ("true", "yes", "1", "late") or bool(re.search(r"\blate\b", row[status])),
        )
        staff = squash(row[role]) in ("teacher", "instructor", "ta", "hta", "teachingassistant", "observer")
        if person.id and not staff and squash(person.name) not in ("pointspossible", "studenttest"):
            # Classroom 50 has a row for each submission, the newest first. Two who share a name are two.
            identity = (*person.ids, person.name) if set(person.ids) - {person.name} else (str(row.number),)
            people.setdefault(identity, person)
    if not people:
        raise UsageError(f"{path} lists no students.")
    return Roster(sheet, list(people.values()), participants)


def _is_footer(row: Row) -> bool:
    return next(filter(None, map(squash, row.cells)), "total") in ("total", "average")


def _header_fit(cells: list[str]) -> int:
    known = len(HEADINGS.intersection(map(squash, cells)))
    return 100 * known + len(set(filter(None, cells)))


def _participant_column(sheet: Sheet) -> int | None:
    """Moodle starts every row with one word, in the site's language, and a number."""
    if len(sheet.header) < WORKSHEET_COLUMNS:
        return None
    for column in range(len(sheet.header)):
        if cells := [row[column] for row in sheet.rows if row[column]]:
            words = {found and found[1] for found in (re.fullmatch(r"(\D{3,}?) ?\d+", cell) for cell in cells)}
            named = squash(sheet.header[column]) == "identifier"
            if len(words) == 1 and None not in words and (named or (column == 0 and max_grade_column(sheet))):
                return column
    return None


def max_grade_column(sheet: Sheet) -> int | None:
    """In Moodle's worksheet: by its heading or, in another language, the last with just one number."""
    if (column := sheet.column("maximum grade")) is not None:
        return column
    for column in reversed(range(3, len(sheet.header) - 2)):
        amounts = {number(row[column]) for row in sheet.rows}
        if len(amounts) == 1 and amounts.pop():
            return column
    return None
