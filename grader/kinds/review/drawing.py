"""Has the student's code draw a figure that they did not hand in as a picture."""

from collections.abc import Iterable

from grader.kinds.attempts import Attempt
from grader.kinds.pictures import picture_of
from grader.results.model import Spot
from grader.sandbox.wire import Routine, drawn_name


def drawn_by_call(attempt: Attempt, call: str, names: list[str]) -> str:
    """A PNG in base 64, or nothing."""
    return picture_of(attempt, Routine(call, names), {}) if attempt.submission.main else ""


def drawn_by_cells(attempt: Attempt, spots: Iterable[Spot]) -> str:
    """The same for cells whose outputs were cleared. They need a heading to themselves."""
    main = attempt.submission.main or ""
    numbers = {spot.cell for spot in spots if f"/{spot.file}".endswith(f"/{main}")}
    cells = attempt.submission.modules.get(main, [])
    headings = [cell.above.splitlines()[-1] for cell in cells if cell.number in numbers and cell.above]
    if "matplotlib" not in attempt.key.packages or not headings:
        return ""
    heading = headings[-1]
    if any(cell.is_under(heading) and cell.number not in numbers for cell in cells):
        return ""  # its figure could be another question's
    return drawn_by_call(attempt, f"drawn({heading!r})", [drawn_name(heading)])
