"""Excerpts of the student's own source. A place comes from the child, so it may name no real line."""

import re
from collections.abc import Iterator, Mapping, Sequence

from grader.results.model import Excerpt, TraceRow
from grader.sandbox.wire import Cell, Failure, Loaded, Place, Traced
from grader.submission.model import Submission
from grader.values.show import clipped

MAX_LINES = 60
MAX_FRAMES = 5
LONGEST_TEXT = 200_000  # characters of one file or cell that a marker is shown
_DEFINITION = r"(?:async +def|def|class) +(\w+)"
MAX_STEPS = 40
MAX_CHANGES = 8


def around(submission: Submission, place: Place, context: int = 2) -> Excerpt | None:
    return _excerpt(submission, place, place.line - context, place.line + context, place.line)


def of_cell(submission: Submission, start: Place) -> Excerpt | None:
    return _excerpt(submission, start, start.line, start.line + MAX_LINES // 2, None)


def lines_from(submission: Submission, start: Place, last: int) -> Excerpt | None:
    return _excerpt(submission, start, start.line, last, None)


def trace(submission: Submission, failure: Failure | None) -> list[Excerpt]:
    frames = failure.frames[-MAX_FRAMES:] if failure else []
    return [excerpt for frame in frames if (excerpt := around(submission, frame, 0))]


def steps(submission: Submission, traced: list[Traced]) -> list[TraceRow]:
    rows = []
    for step in traced[:MAX_STEPS]:
        if step.place is None:
            rows.append(TraceRow(None))
        elif line := around(submission, step.place, 0):
            changes = [clipped(change, 200) for change in step.changes[:MAX_CHANGES]]
            rows.append(TraceRow(line.start, line.lines[0].strip(), changes))
    return rows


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


def code_behind(functions: Sequence[str], modules: Mapping[str, list[Cell]]) -> list[Excerpt]:
    """These definitions and those that they mention, or all the code if one is not there."""
    sections = list(_sections(modules))
    names = set(functions)
    if not names or not names <= {name for name, _ in sections}:
        return [excerpt for _, excerpt in sections]
    while True:
        reached = [(name, excerpt) for name, excerpt in sections if name in names]
        more = names.union(*(re.findall(r"\w+", "\n".join(excerpt.lines)) for _, excerpt in reached))
        if more == names:
            return [excerpt for name, excerpt in sorted(reached, key=lambda each: each[0] not in functions)]
        names = more


def _sections(modules: Mapping[str, list[Cell]]) -> Iterator[tuple[str, Excerpt]]:
    """The code, cut before each top-level definition, with the name defined. It need not compile."""
    for path, cells in modules.items():
        for cell in cells:
            lines = cut_short(cell.typed or cell.text).split("\n")
            starts = {0: ""}
            for index, line in enumerate(lines):
                if definition := re.match(_DEFINITION, line):
                    while index and lines[index - 1].startswith(("@", "#")):
                        index -= 1
                    starts[index] = definition[1]
            for (first, name), end in zip(starts.items(), [*list(starts)[1:], len(lines)], strict=True):
                if text := "\n".join(lines[first:end]).rstrip():
                    yield name, Excerpt(Place(path, first + 1, cell.number), text.split("\n"))


def cut_short(text: str) -> str:
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:LONGEST_TEXT]}\n… ({len(text) - LONGEST_TEXT:,} more characters)"
