"""Read the sheets of an Excel or OpenDocument workbook as text, as if each were saved as CSV."""

import io
import warnings
from pathlib import Path

from grader.errors import UsageError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(data: bytes) -> bool:
    """By content: Blackboard's `.xls` is a text file."""
    return data.startswith(SIGNATURES)


def read_workbook(path: Path, data: bytes) -> dict[str, list[list[str]]]:
    """The cells of each sheet that is not hidden, by its name. A formula gives its last value."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        with warnings.catch_warnings():
            # It asks for a choice about merged cells, which its release for Python 3.10 cannot take.
            warnings.simplefilter("ignore", DeprecationWarning)
            tables = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError as error:
        raise UsageError(
            f"{path} cannot be read as a workbook ({error}). "
            'Save it again as .xlsx with no password, or as "CSV UTF-8".'
        ) from None
    return {name: [[_as_text(cell) for cell in row] for row in rows] for name, rows in tables.items()}


def _as_text(cell: object) -> str:
    """A spreadsheet shows 15 digits, and no `.0` after an id."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
