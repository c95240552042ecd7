"""Find the assignment's column in a gradebook, and what it is out of."""

import re
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from grader.classroom.sheets import Spreadsheet, number, squash
from grader.errors import UsageError
from grader.results.model import points

COLUMNS_SHOWN = 8
# How each platform's export heads a column of grades. `heading` is what its import takes.
HEADINGS = {
    "canvas": r"(?P<heading>(?P<title>.+?) ?[(（]\d+[)）])",
    "blackboard": r"(?P<heading>(?P<title>.+?) ?\[[^\]:]+: ?(?P<maximum>[\d.,]+)[^\]]*\] ?(\|\d+)?)",
    "brightspace": r"(?P<heading>(?P<title>.+) Points Grade)( ?<Numeric MaxPoints: ?(?P<maximum>[\d.,]+).*>)?",
}


class Wanted(Struct, frozen=True):
    """What the assignment and the options say of the column."""

    title: str
    out_of: float | None  # from --out-of
    max_score: float  # the assignment's own


class GradeColumn(Struct, frozen=True):
    """The column that an upload fills."""

    heading: str
    out_of: float
    max_score: float  # the assignment's own
    doubt: str = ""  # what the instructor should check first

    def grade(self, score: float) -> float:
        return points(score * self.out_of / self.max_score) if self.max_score else score


class _Listed(Struct, frozen=True):
    """A column of grades as an export has it."""

    title: str
    heading: str
    maximum: str  # as written; empty if the export does not say


def find_column(platform: str, wanted: Wanted, export: Spreadsheet | None) -> GradeColumn:
    """Grades are scaled to the column's own maximum: no platform's import does that."""
    asked = _parse(platform, wanted.title)
    listed = _list_columns(platform, export, wanted.title) if export else []
    found = _named(asked, listed)
    if export and len(found) > 1:
        headings = " and ".join(f"`{column.heading}`" for column in found)
        raise UsageError(f"{export.path} has the columns {headings}. Give --column the whole heading of one.")
    column = found[0] if found else asked
    out_of = _out_of(column, wanted)
    doubt = ""
    if export and listed and not found:
        titles = ", ".join(f"`{other.title}`" for other in listed[:COLUMNS_SHOWN])
        doubt = (
            f"{export.path.name} has no column `{asked.title}`, so the grades are for a new one, out of {out_of:g}. "
            f"To fill one that it has, such as {titles}, give its title to --column"
        )
    return GradeColumn(column.heading, out_of, wanted.max_score, doubt)


def _parse(platform: str, heading: str, maximum: str = "") -> _Listed:
    if found := re.fullmatch(HEADINGS[platform], heading):
        return _Listed(found["title"], found["heading"], found.groupdict().get("maximum") or maximum)
    return _Listed(heading, f"{heading} Points Grade" if platform == "brightspace" else heading, maximum)


def _list_columns(platform: str, export: Spreadsheet, title: str) -> list[_Listed]:
    """Canvas has the maxima in a row of their own, and the others in the headings."""
    rows = (row.cells for row in export.rows if "pointspossible" in map(squash, row.cells))
    maxima = next(rows, [""] * len(export.header))
    return [
        _parse(platform, heading, maximum)
        for heading, maximum in zip(export.header, maxima, strict=True)
        if re.fullmatch(HEADINGS[platform], heading) or _spelling(heading) == _spelling(title)
    ]


def _named(asked: _Listed, listed: Sequence[_Listed]) -> list[_Listed]:
    """By the whole heading, or else by the title. A title may itself end like an id, as `Lab (2)` does."""
    by_heading = [column for column in listed if column.heading == asked.heading]
    names = {_spelling(asked.heading), _spelling(asked.title)} if asked.maximum else {_spelling(asked.heading)}
    return by_heading or [column for column in listed if names & {_spelling(column.title), _spelling(column.heading)}]


def _spelling(title: str) -> str:
    """Case and spacing aside. Punctuation counts: `Lab 1.1` is not `Lab 11`."""
    return "".join(unicodedata.normalize("NFKC", title).casefold().split())


def _out_of(column: _Listed, wanted: Wanted) -> float:
    maximum = number(column.maximum)
    if column.maximum and maximum is None and not wanted.out_of:
        raise UsageError(
            f"the column `{column.title}` is out of `{column.maximum}`. Give that as a number to --out-of."
        )
    if maximum and wanted.out_of and maximum != wanted.out_of:
        raise UsageError(
            f"--out-of is {wanted.out_of:g}, but the gradebook's column `{column.title}` is out of {maximum:g}. "
            "Leave --out-of out, or change the column on the platform and export it again."
        )
    return maximum or wanted.out_of or wanted.max_score
