"""grades.csv, and the files that each platform imports. Only final grades are in those."""

from collections.abc import Sequence

from msgspec import Struct

from grader.classroom.attention import Item
from grader.classroom.roster.matching import Matches
from grader.classroom.roster.people import max_grade_column
from grader.classroom.seats import Seat
from grader.classroom.sheets import Cell, Verbatim, number, to_csv
from grader.errors import UsageError
from grader.judge.result import points
from grader.key.model import Key

UPLOADS = {platform: f"{platform}-upload.csv" for platform in ("canvas", "moodle", "blackboard", "brightspace")}


class Column(Struct, frozen=True):
    """The assignment's column in the gradebook."""

    title: str
    out_of: float
    max_score: float  # here

    def grade(self, score: float) -> float:
        return points(score * self.out_of / self.max_score) if self.max_score else score


class Upload(Struct, frozen=True):
    platform: str
    data: bytes
    grades: int
    out_of: float
    left_out: list[Item]  # final grades that it cannot carry


def max_score(key: Key) -> float:
    return points(sum(task.points for task in key.exercises))


def grades_csv(key: Key, seats: Sequence[Seat]) -> bytes:
    ids = [task.id for task in key.exercises]
    about = [f"student {name}" if name in ids else name for name in ("name", "username", "late", "status")]
    rows: list[Sequence[Cell]] = [["student", "score", "max_score", "pending", *ids, *about]]
    most = max_score(key)
    for seat in seats:
        scores = {line.id: line.score for line in seat.grade.lines}
        totals = [seat.student.id, seat.grade.score, most, seat.grade.pending]
        rows.append([*totals, *map(scores.get, ids), seat.name, seat.username, "yes" * seat.late, seat.state])
    return to_csv(rows)


def canvas(column: Column, seats: Sequence[Seat], roster: Matches | None) -> Upload:
    """A blank cell would erase a grade there, so a student without one has no row."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows: list[Sequence[Cell]] = [[*header, column.title], ["Points Possible", "", "", "", "", column.out_of]]
    left_out = []
    for seat, score in _final(seats):
        student = seat.student
        if roster and roster.roster.is_canvas and student.id in roster.people:
            row = roster.people[student.id][0].row
            rows.append([*(row[roster.roster.sheet.column(name)] for name in header), column.grade(score)])
        elif student.platform == "canvas" and student.account.isdigit():
            rows.append([seat.name, student.account, "", "", "", column.grade(score)])
        else:
            left_out.append(_left_out(seat, "no Canvas user id is known for this submission"))
    return Upload("canvas", to_csv(rows), len(rows) - 2, column.out_of, left_out)


def worksheet_columns(worksheet: Matches) -> tuple[int, float]:
    """The column to fill in Moodle's worksheet, and the grade that it is out of."""
    sheet = worksheet.roster.sheet
    most = max_grade_column(sheet)
    if worksheet.roster.participants is None or most is None:
        raise UsageError(
            f"{sheet.path} is not Moodle's grading worksheet for an assignment graded in points: "
            "that has the columns Identifier, Grade and Maximum Grade."
        )
    out_of = number(sheet.rows[0][most]) or 0
    for row in sheet.rows:
        if out_of <= 0 or number(row[most]) != out_of:
            raise UsageError(
                f"{sheet.path}, row {row.number}: {sheet.header[most]} is `{row[most][:40]}`, "
                "but must be the same number in every row. Download the worksheet again."
            )
    column = sheet.column("grade")
    return most - 1 if column is None else column, out_of


def moodle(column: Column, seats: Sequence[Seat], worksheet: Matches) -> Upload:
    """The instructor's own worksheet, with every cell as it was but the final grades."""
    sheet = worksheet.roster.sheet
    place, out_of = worksheet_columns(worksheet)
    column = Column(column.title, out_of, column.max_score)
    grades, left_out = {}, []
    for seat, score in _final(seats):
        # Moodle skips a grade above the maximum, which a bonus could give.
        people = worksheet.people.get(seat.student.id, [])
        grades.update({person.row.number: min(column.grade(score), out_of) for person in people})
        if not people:
            left_out.append(_left_out(seat, f"{sheet.path.name} has no row for this submission"))
    comments = sheet.column("feedback comments")
    comments = -1 if comments is None else comments  # Moodle puts them last, in any language
    rows: list[Sequence[Cell]] = [sheet.header]
    for row in sheet.rows:
        cells: list[Cell] = [*row.cells]
        cells[comments] = Verbatim(row[comments])
        before = row[place] if (amount := number(row[place])) is None else amount
        cells[place] = grades.get(row.number, before)
        rows.append(cells)
    return Upload("moodle", to_csv(rows), len(grades), out_of, left_out)


def blackboard(column: Column, seats: Sequence[Seat]) -> Upload:
    rows: list[Sequence[Cell]] = [["Username", column.title]]
    left_out = []
    for seat, score in _final(seats):
        if seat.username:
            rows.append([seat.username, column.grade(score)])
        else:
            left_out.append(_left_out(seat, "no Blackboard username is known for this submission"))
    return Upload("blackboard", to_csv(rows), len(rows) - 1, column.out_of, left_out)


def brightspace(column: Column, seats: Sequence[Seat], roster: Matches) -> Upload:
    """The download holds no id that the import takes, so that comes from the roster."""
    sheet = roster.roster.sheet
    heading = "OrgDefinedId" if sheet.column("username") is None else "Username"
    if (place := sheet.column(heading)) is None:
        raise UsageError(f"{sheet.path} has no column Username or OrgDefinedId, which Brightspace's import needs.")
    rows: list[Sequence[Cell]] = [[heading, f"{column.title} Points Grade", "End-of-Line Indicator"]]
    left_out = []
    for seat, score in _final(seats):
        if seat.student.id in roster.people:
            rows.append([roster.people[seat.student.id][0].row[place], column.grade(score), "#"])
        else:
            left_out.append(_left_out(seat, f"{sheet.path.name} does not say who this is"))
    return Upload("brightspace", to_csv(rows), len(rows) - 1, column.out_of, left_out)


def _final(seats: Sequence[Seat]) -> list[tuple[Seat, float]]:
    return [(seat, score) for seat in seats if (score := seat.final_score) is not None]


def _left_out(seat: Seat, why: str) -> Item:
    return Item("not uploaded", seat.student.id, seat.name, f"{why}; enter {seat.grade.score:g} by hand")
