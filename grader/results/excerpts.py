"""Excerpts of the student's own source. A place comes from the child, so it may name no real line."""

from grader.results.model import Excerpt
from grader.sandbox.wire import Failure, Loaded, Place
from grader.submission.model import Submission
from grader.values.show import clipped

MAX_LINES = 60
MAX_FRAMES = 5


def around(submission: Submission, place: Place, context: int = 2) -> Excerpt | None:
    return _excerpt(submission, place, place.line - context, place.line + context, place.line)


def trace(submission: Submission, failure: Failure | None) -> list[Excerpt]:
    frames = failure.frames[-MAX_FRAMES:] if failure else []
    return [excerpt for frame in frames if (excerpt := around(submission, frame, 0))]


def of_definition(submission: Submission, loaded: Loaded, names: list[str], failure: Failure | None) -> Excerpt | None:
    """The function in which the failure arose, or else those in `names`."""
    definitions = loaded.definitions
    spans = [(d.place, d.last_line) for name in names if (d := definitions.get(name)) and d.place]
    if failure and failure.frames:
        frame = failure.frames[-1]
        for start, last in [(d.place, d.last_line) for d in definitions.values() if d.place]:
            if (start.file, start.cell) == (frame.file, frame.cell) and start.line <= frame.line <= last:
                return _excerpt(submission, start, max(start.line, frame.line - MAX_LINES + 5), last, frame.line)
        return around(submission, frame, 5)
    if not spans:
        return None
    start = min((place for place, _ in spans), key=lambda place: (place.cell or 0, place.line))
    last = max(end for place, end in spans if (place.file, place.cell) == (start.file, start.cell))
    return _excerpt(submission, start, start.line, last, None)


def _excerpt(submission: Submission, place: Place, first: int, last: int, marked: int | None) -> Excerpt | None:
    first = max(first, 1)
    last = max(first, min(last, first + MAX_LINES - 1))
    for cell in submission.modules.get(place.file, ()):
        text = cell.typed or cell.text
        if cell.number == place.cell and last <= len(text) + MAX_LINES:
            lines = text.rstrip().split("\n", last)[first - 1 : last]
            if lines:
                return Excerpt(Place(place.file, first, place.cell), [clipped(line) for line in lines], marked)
    return None
