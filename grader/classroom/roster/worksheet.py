"""The columns of Moodle's grading worksheet, whose headings are in the site's language."""

import re

from msgspec import Struct

from grader.classroom.sheets import Row, Spreadsheet, number, squash

FEWEST_COLUMNS = 6
STATUS_HEADINGS = ("status", "statut", "estado", "estatus", "stato", "stav", "статус", "状态", "狀態", "ステータス")
GROUP_HEADINGS = ("group", "groupe", "gruppe", "grupo", "gruppo", "groep", "grupa", "группа")
NO = {squash(word) for word in ("no", "nein", "non", "nee", "não", "nie", "ne", "nej", "nei", "нет", "否", "いいえ")}


class Worksheet(Struct, frozen=True, kw_only=True):
    """Where each thing stands. They come in this order, with others between."""

    participant: int  # `Participant 731`
    name: int | None  # none while marking is blind
    status: int | None
    grade: int | None
    maximum: int | None  # none unless the assignment is graded in points
    changeable: list[int]  # where `Grade can be changed` may be

    def is_draft(self, row: Row) -> bool:
        """`Draft (not submitted)`. In other languages too, no other status opens with words in brackets."""
        return bool(re.match(r"[^-(（]+[(（]", row[self.status]))

    def is_locked(self, row: Row) -> bool:
        return any(squash(row[column]) in NO for column in self.changeable)


def find_worksheet(sheet: Spreadsheet) -> Worksheet | None:
    """None for any other class list."""
    maximum = _maximum_column(sheet)
    participant = _participant_column(sheet, maximum)
    if participant is None:
        return None
    grade, status = sheet.column("grade"), sheet.column(*STATUS_HEADINGS)
    if grade is None and maximum is not None:
        grade = maximum - 1
        if status is None:
            group = sheet.column(*GROUP_HEADINGS)
            status = grade - 1 if group is None else group - 1
    name = participant + 1
    is_blind = name in (status, grade, len(sheet.header))
    return Worksheet(
        participant=participant,
        name=None if is_blind else name,
        status=status,
        grade=grade,
        maximum=maximum,
        changeable=_changeable_columns(sheet, maximum),
    )


def _changeable_columns(sheet: Spreadsheet, maximum: int | None) -> list[int]:
    """In another language, the two after the maximum: a marking workflow's state may stand between."""
    if (column := sheet.column("grade can be changed")) is not None:
        return [column]
    return [] if maximum is None else list(range(maximum + 1, len(sheet.header))[:2])


def _participant_column(sheet: Spreadsheet, maximum: int | None) -> int | None:
    """Moodle starts every row with one word, in the site's language, and a number."""
    if len(sheet.header) < FEWEST_COLUMNS:
        return None
    for column, heading in enumerate(sheet.header):
        if squash(heading) == "identifier" or (column == 0 and maximum is not None):
            matches = [re.fullmatch(r"(\D{3,}?) ?\d+", row[column]) for row in sheet.rows if row[column]]
            words = {match[1] if match else None for match in matches}
            if len(words) == 1 and None not in words:
                return column
    return None


def _maximum_column(sheet: Spreadsheet) -> int | None:
    """By its heading or, in another language, the last with just one number."""
    if (column := sheet.column("maximum grade")) is not None:
        return column
    for column in reversed(range(3, len(sheet.header) - 2)):
        amounts = {number(row[column]) for row in sheet.rows}
        if len(amounts) == 1 and amounts.pop():
            return column
    return None
