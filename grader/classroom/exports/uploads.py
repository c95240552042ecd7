"""The file that each platform's gradebook imports. Only final grades are in it."""

import re
from collections.abc import Sequence

from msgspec import Struct

from grader.classroom.attention import Item
from grader.classroom.exports.columns import GradeColumn, Wanted, find_column
from grader.classroom.grades import Grade
from grader.classroom.roster.matching import Lists, Matches
from grader.classroom.roster.worksheet import Worksheet
from grader.classroom.sheets import Cell, Row, Spreadsheet, Verbatim, number, to_csv
from grader.errors import UsageError

UPLOADS = {platform: f"{platform}-upload.csv" for platform in ("canvas", "moodle", "blackboard", "brightspace")}
CANVAS_POLICY = (
    "canvas-upload.csv has the late penalties taken off. If students also handed in something on Canvas, "
    "and the course has a late policy there, leave it to Canvas: run this again with --late none"
)


class Upload(Struct, frozen=True):
    platform: str
    data: bytes
    grades: int
    out_of: float
    left_out: list[Item]  # final grades that it cannot carry
    doubts: list[str]  # for the instructor to check


def make_uploads(platform: str, wanted: Wanted, grades: Sequence[Grade], lists: Lists) -> list[Upload]:
    """For the platform that the download came from, and for one whose own export is the roster."""
    roster, uploads = lists.roster, []
    export = roster.roster.sheet if roster else None
    canvas_export = export if roster and roster.roster.is_canvas else None
    if platform == "canvas" or canvas_export:
        uploads.append(canvas(find_column("canvas", wanted, canvas_export), grades, roster))
    if lists.worksheet:
        uploads.append(moodle(wanted, grades, lists.worksheet))
    if platform == "blackboard" or (export and _is_from_blackboard(export)):
        uploads.append(blackboard(find_column("blackboard", wanted, export), grades))
    if roster and export and (platform == "brightspace" or _is_from_brightspace(export)):
        uploads.append(brightspace(find_column("brightspace", wanted, export), grades, roster))
    return uploads


def canvas(column: GradeColumn, grades: Sequence[Grade], roster: Matches | None) -> Upload:
    """A blank cell would erase a grade there, so a student without one has no row."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows: list[Sequence[Cell]] = [[*header, column.heading], ["Points Possible", "", "", "", "", column.out_of]]
    left_out = []
    for grade, points in _final(grades, column):
        student = grade.student
        if roster and roster.roster.is_canvas and student.id in roster.people:
            for person in roster.people[student.id]:
                rows.append([*(person.row[roster.roster.sheet.column(name)] for name in header), points])
        elif student.platform == "canvas" and student.account.isdigit():
            rows.append([grade.name, student.account, "", "", "", points])
        else:
            left_out.append(_left_out(grade, points, "no Canvas user id is known for this submission"))
    doubts = [column.doubt, CANVAS_POLICY if any(grade.scores.late_penalty for grade in grades) else ""]
    return Upload("canvas", to_csv(rows), len(rows) - 2, column.out_of, left_out, doubts)


def blackboard(column: GradeColumn, grades: Sequence[Grade]) -> Upload:
    rows: list[Sequence[Cell]] = [["Username", column.heading]]
    left_out = []
    for grade, points in _final(grades, column):
        if grade.username:
            rows.append([grade.username, points])
        else:
            left_out.append(_left_out(grade, points, "no Blackboard username is known for this submission"))
    return Upload("blackboard", to_csv(rows), len(rows) - 1, column.out_of, left_out, [column.doubt])


def brightspace(column: GradeColumn, grades: Sequence[Grade], roster: Matches) -> Upload:
    """The download holds no id that the import takes, so that comes from the roster."""
    sheet = roster.roster.sheet
    heading = "OrgDefinedId" if sheet.column("username") is None else "Username"
    if (place := sheet.column(heading)) is None:
        raise UsageError(f"{sheet.path} has no column Username or OrgDefinedId, which Brightspace's import needs.")
    rows: list[Sequence[Cell]] = [[heading, column.heading, "End-of-Line Indicator"]]
    left_out = []
    for grade, points in _final(grades, column):
        if grade.student.id in roster.people:
            rows += [[person.row[place], points, "#"] for person in roster.people[grade.student.id]]
        else:
            left_out.append(_left_out(grade, points, f"{sheet.path.name} does not say who this is"))
    return Upload("brightspace", to_csv(rows), len(rows) - 1, column.out_of, left_out, [column.doubt])


def _is_from_blackboard(export: Spreadsheet) -> bool:
    return any(re.search(r"\[Total Pts:|\] ?\|\d+$", heading) for heading in export.header)


def _is_from_brightspace(export: Spreadsheet) -> bool:
    return export.column("orgdefinedid", "end-of-line indicator") is not None


def moodle(wanted: Wanted, grades: Sequence[Grade], matches: Matches) -> Upload:
    """The instructor's own worksheet, with every cell as it was but the final grades."""
    sheet, worksheet = matches.roster.sheet, matches.roster.worksheet
    if worksheet is None or worksheet.grade is None or worksheet.maximum is None:
        raise UsageError(
            f"{sheet.path} is not Moodle's grading worksheet for an assignment graded in points: "
            "that has the columns Identifier, Grade and Maximum Grade."
        )
    column = _moodle_column(wanted, sheet, worksheet.maximum)
    by_row, left_out = {}, []
    for grade, scaled in _final(grades, column):
        points = min(scaled, column.out_of)  # Moodle skips a grade above the maximum, which a bonus could give
        people = matches.people.get(grade.student.id, [])
        if not people:
            left_out.append(_left_out(grade, points, f"{sheet.path.name} has no row for this submission"))
        for person in people:
            if why := _not_to_fill(worksheet, person.row):
                left_out.append(_left_out(grade, points, f"{sheet.path.name}, row {person.row.number}: {why}"))
            else:
                by_row[person.row.number] = points
    data = to_csv(_filled_in(sheet, worksheet.grade, by_row))
    return Upload("moodle", data, len(by_row), column.out_of, left_out, [column.doubt])


def _moodle_column(wanted: Wanted, sheet: Spreadsheet, maximum: int) -> GradeColumn:
    out_of = number(sheet.rows[0][maximum]) or 0
    for row in sheet.rows:
        if out_of <= 0 or number(row[maximum]) != out_of:
            raise UsageError(
                f"{sheet.path}, row {row.number}: {sheet.header[maximum]} is `{row[maximum][:40]}`, "
                "but must be the same number in every row. Download the worksheet again."
            )
    doubt = ""
    if wanted.out_of not in (None, out_of):
        doubt = f"{sheet.path.name} is out of {out_of:g}, so its grades are too, whatever --out-of says"
    return GradeColumn(wanted.title, out_of, wanted.max_score, doubt)


def _not_to_fill(worksheet: Worksheet, row: Row) -> str:
    if worksheet.is_locked(row):
        return "the grade cannot be changed, as it is locked or overridden in Moodle's gradebook"
    if worksheet.is_draft(row):
        return "the work is a draft that was never submitted, so decide whether it counts"
    return ""


def _filled_in(sheet: Spreadsheet, place: int, grades: dict[int, float]) -> list[Sequence[Cell]]:
    """`grades` are by row number."""
    comments = sheet.column("feedback comments")
    comments = -1 if comments is None else comments  # Moodle puts them last, in any language
    rows: list[Sequence[Cell]] = [sheet.header]
    for row in sheet.rows:
        cells: list[Cell] = [*row.cells]
        cells[comments] = Verbatim(row[comments])
        before = number(row[place])
        cells[place] = grades.get(row.number, row[place] if before is None else before)
        rows.append(cells)
    return rows


def _final(grades: Sequence[Grade], column: GradeColumn) -> list[tuple[Grade, float]]:
    return [(grade, column.grade(score)) for grade in grades if (score := grade.final_score) is not None]


def _left_out(grade: Grade, points: float, why: str) -> Item:
    return Item("not uploaded", grade.student.id, grade.name, f"{why}; enter {points:g} by hand")
