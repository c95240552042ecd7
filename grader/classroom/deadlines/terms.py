"""The deadline's options, which the output folder remembers from run to run."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.deadlines.clock import this_computers_zone
from grader.classroom.deadlines.extensions import ExtensionRow, read_extensions
from grader.classroom.deadlines.receipts import Receipt
from grader.errors import UsageError

NONE = "none"  # given for an option, it clears what is remembered


class DeadlineOptions(Struct, frozen=True, kw_only=True):
    """As typed. None for an option that was not given."""

    due: str | None = None
    late: str | None = None
    extensions: str | None = None
    timezone: str | None = None

    @property
    def sheet(self) -> Path | None:
        return Path(self.extensions) if _chosen(self.extensions, "") and self.extensions else None


class Terms(Struct, frozen=True, kw_only=True):
    """Those in force. With no `due` there are none."""

    due: str = ""
    late: str = ""
    timezone: str = ""
    extensions: str = ""  # the sheet's path
    extension_rows: list[ExtensionRow] = []  # as last read, in case the sheet is moved
    # By student, with a hash of the work: a later run needs no worksheet to charge the same.
    receipts: dict[str, tuple[str, Receipt]] = {}


def updated(terms: Terms, options: DeadlineOptions) -> Terms:
    """Each option that is given takes the place of the one remembered. The extensions are read afresh."""
    due = _chosen(options.due, terms.due)
    if not due:
        if any(_chosen(each, "") for each in (options.late, options.extensions, options.timezone)):
            raise UsageError('--late, --extensions and --timezone need a deadline. Add --due "2027-02-01 23:59".')
        return Terms()
    timezone = _chosen(options.timezone, terms.timezone)
    if not timezone:
        timezone = this_computers_zone()
    terms = replace(terms, due=due, late=_chosen(options.late, terms.late), timezone=timezone)
    if not (path := _chosen(options.extensions, terms.extensions)):
        return replace(terms, extensions="", extension_rows=[])
    if options.extensions or Path(path).exists():
        return replace(terms, extensions=str(Path(path).absolute()), extension_rows=read_extensions(Path(path)))
    return terms


def _chosen(given: str | None, remembered: str) -> str:
    if given is None:
        return remembered
    return "" if given.strip().lower() == NONE else given.strip()
