"""A result as plain text and as Markdown, within the room that a platform gives it."""

import re
import textwrap
from collections.abc import Iterator

from grader.key.model import Key
from grader.report.screens import screen_lines
from grader.report.terminal import printable
from grader.report.wording import WORDS, failed_tests, hint_ids, needs_work
from grader.results.model import Excerpt, ExerciseResult, PartResult, Result
from grader.values.show import clipped

FIELD_LIMIT = 1_000  # characters of any one thing that a student's code wrote
FIELD_LINES = 20
TEXT_LIMIT = 6_000
MARKDOWN_LIMIT = 100_000  # bytes: under a release's 125,000 characters and a job summary's 1 MiB


def headline(result: Result) -> str:
    label = "Practice score" if result.cases == "practice" else "Score"
    return f"{label}: {_tally(result)}"


def title(key: Key, exercise: ExerciseResult) -> str:
    return next(exercise_key.title for exercise_key in key.exercises if exercise_key.id == exercise.id)


def name(key: Key, exercise: ExerciseResult) -> str:
    """For a platform's list of tests, which has no way of its own to show that points are pending."""
    waiting = f" ({exercise.pending:g} not marked yet)" if exercise.pending else ""
    return title(key, exercise) + (" (bonus)" if exercise.bonus else "") + waiting


def explanation(key: Key, exercise: ExerciseResult) -> str:
    """All that is said about one exercise, as plain text."""
    hints = [f"{key.hints[mistake].title}: {key.hints[mistake].text.markdown}" for mistake in hint_ids(key, exercise)]
    return clipped("\n\n".join(filter(None, [*hints, _findings(exercise)])), TEXT_LIMIT)


def notes(result: Result) -> str:
    """What is said about the submission as a whole, as plain text."""
    return clipped("\n".join(_field(note.message) for note in result.notes), TEXT_LIMIT)


def markdown(key: Key, result: Result, closing: str) -> str:
    """Whatever came from the student stands in a code block, where no Markdown, HTML or mention is live."""
    page = ""
    for block in _blocks(key, result):
        if len(page.encode()) + len(block.encode()) > MARKDOWN_LIMIT:
            page += "There is no room for the rest here.\n\n"
            break
        page += f"{block}\n\n"
    return f"{page}{closing}\n"


def _tally(result: Result | ExerciseResult) -> str:
    waiting = f" so far, with {result.pending:g} not marked yet" if result.pending else ""
    return f"{result.score:g} / {result.max_score:g}{waiting}"


def _blocks(key: Key, result: Result) -> Iterator[str]:
    yield f"## {key.title}\n\n**{headline(result)}**"
    yield "\n".join(["| Exercise | Points | Status |", "|---|---|---|", *(_row(key, e) for e in result.exercises)])
    if result.notes:
        yield f"### About your files\n\n{_fenced(notes(result))}"
    for exercise in result.exercises:
        if needs_work(exercise) or exercise.carried:
            hints = [key.hints[mistake] for mistake in hint_ids(key, exercise)]
            paragraphs = [f"**{hint.title}**\n\n{hint.text.markdown}" for hint in hints]
            findings = _fenced(clipped(_findings(exercise), TEXT_LIMIT))
            yield "\n\n".join([f"### {title(key, exercise)}: {_tally(exercise)}", *paragraphs, findings])


def _row(key: Key, exercise: ExerciseResult) -> str:
    cell = title(key, exercise).replace("|", "\\|")
    return f"| {cell} | {_tally(exercise)} | {WORDS[exercise.status]} |"


def _findings(exercise: ExerciseResult) -> str:
    parts = [part for part in exercise.parts if part.message and part.status != "passed"]
    lines = [_part(part) for part in parts] if parts and exercise.status != "missing" else [_field(exercise.message)]
    lines += map(_frame, exercise.trace)
    for name, test in failed_tests(exercise):
        lines += [_field(f"\n{name}: {test.message}"), _field(test.statement), *map(_frame, test.trace)]
    if exercise.example and exercise.example.screens:
        lines.append(printable("\n".join(["", *screen_lines(exercise.example.screens)])))
    elif example := exercise.example:
        lines.append(f"\n{_field(example.code)}")
        lines.append(f"Expected: {_field(' or '.join(example.expected))}")
        lines.append(f"Got:      {_field(example.got)}")
    if exercise.printed:
        lines.append(f"\nYour code printed:\n{_field(exercise.printed)}")
    return "\n".join(filter(None, lines)).strip()


def _part(part: PartResult) -> str:
    answer = f" (you wrote: {_field(part.answer)})" if part.answer else ""
    return f"{part.name}{answer}: {_field(part.message)}"


def _frame(excerpt: Excerpt) -> str:
    return _field(f"{excerpt.start}: {' '.join(line.strip() for line in excerpt.lines)}")


def _field(text: str) -> str:
    lines = clipped(text, FIELD_LIMIT).rstrip().split("\n")
    return printable("\n".join(lines if len(lines) <= FIELD_LINES else [*lines[:FIELD_LINES], "…"]))


def _fenced(text: str) -> str:
    """A code block does not wrap, so long lines are broken here."""
    if not text:
        return ""
    lines = [textwrap.fill(line, 110, subsequent_indent="  ") for line in text.splitlines()]
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([f"{fence}text", *lines, fence])
