"""The result in brief, for a terminal or a CI log."""

import re
import textwrap

from grader.key.model import Key
from grader.report.screens import screen_lines
from grader.report.wording import SIGNS, WORDS, amount, failed_tests, first_to_fix, hint_ids, needs_work, told_by_part
from grader.results.model import ExerciseResult, Result, ShownTable

WIDTH = 100
MAX_NOTES = 5
MAX_TESTS = 3
_COLOURS = {"passed": "32", "partial": "33", "pending": "36", "missing": "2", "grader_error": "1;31"}


def printable(text: str) -> str:
    """`text` with nothing left in it that a terminal or a CI runner would obey. Lines stay lines."""
    text = text.replace("\r\n", "\n")
    if not text.replace("\n", "").isprintable():
        text = "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
    # GitHub's runner acts on `::name` at the start of a line, and on `##[name]` anywhere.
    if "::" in text:
        text = re.sub(r"(?m)^([ \t]*):(?=:)", r"\1\\:", text)
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def render_terminal(key: Key, result: Result, colour: bool) -> str:
    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{printable(text)}\x1b[0m" if colour else printable(text)

    titles = {exercise_key.id: exercise_key.title for exercise_key in key.exercises}
    # An id may give the game away, as `log-vs-log2` does, so code that is not begun goes by its title.
    code = {exercise_key.id for exercise_key in key.exercises if exercise_key.needs}
    unbegun = {exercise.id for exercise in result.exercises if exercise.status == "missing"} & code
    labels = {name: _one_line(title, 30) if name in unbegun else name for name, title in titles.items()}
    column = max((len(labels[exercise.id]) for exercise in result.exercises), default=0)
    lines = [paint(_one_line(f"{key.title}: {result.student}", WIDTH), "1"), ""]
    told: set[str] = set()
    for exercise in result.exercises:
        status = exercise.status
        score = f"{amount(exercise.score)}/{amount(exercise.max_score)}"
        bonus = " (bonus)" if exercise.bonus else ""
        row = f"{SIGNS[status]} {labels[exercise.id]:<{column}}  {score:>8}  {WORDS[status]}{bonus}"
        lines.append(paint(row, _COLOURS.get(status, "31")))
        lines += [printable(line) for line in _details(key, exercise, told)]
    if result.notes:
        lines += ["", paint("About your files", "1")]
    for note in result.notes[:MAX_NOTES]:
        lines += map(printable, _wrapped(note.message))
    if len(result.notes) > MAX_NOTES:
        lines.append(f"    {len(result.notes) - MAX_NOTES} more in the report.")
    lines.append("")
    for change in result.adjustments:
        lines.append(printable(_one_line(f"Marker's adjustment: {change.points:+g}. {change.comment}", 300)))
    lines.append(paint(total(result), "1" if result.score is not None else "1;31"))
    if first := first_to_fix(result):
        its_id = "" if first.id in unbegun or first.id == titles[first.id] else f" ({first.id})"
        lines.append(printable(f"Fix first: {titles[first.id]}{its_id}"))
    return "\n".join(lines)


def render_exercise(key: Key, exercise: ExerciseResult) -> str:
    """One exercise, as the text of a failed test."""
    head = f"{amount(exercise.score)}/{amount(exercise.max_score)}: {WORDS[exercise.status]}"
    return printable("\n".join([head, *_details(key, exercise, set())]))


def total(result: Result) -> str:
    if result.score is None:
        return "No score: the grader failed. That is not your fault; tell your instructor."
    label = "Practice score" if result.cases == "practice" else "Score"
    waiting = f", with {amount(result.pending)} pending" if result.pending else ""
    return f"{label}: {amount(result.score)}/{amount(result.max_score)}{waiting}"


def before_search(so_far: Result) -> str:
    return f"At least {amount(so_far.score)}/{amount(so_far.max_score)} so far. Looking for where the code goes wrong…"


def _details(key: Key, exercise: ExerciseResult, told: set[str]) -> list[str]:
    """`told` holds the messages and hints given so far: each is given once."""
    lines = []
    if exercise.status != "passed" or exercise.carried:
        if told_by_part(exercise):
            for part in (part for part in exercise.parts if part.message and part.status != "passed"):
                lines += _wrapped(f"{part.name}: {part.message}" if len(exercise.parts) > 1 else part.message)
        elif exercise.message not in told or exercise.status not in ("missing", "grader_error"):
            lines += _wrapped(exercise.message)
        told.add(exercise.message)
    if needs_work(exercise):
        for mistake in hint_ids(key, exercise):
            if mistake not in told:
                lines += _wrapped(f"Hint: {_untypeset(key.hints[mistake].text.markdown)}")
                told.add(mistake)
        for name, test in failed_tests(exercise)[:MAX_TESTS]:
            lines += _wrapped(f"{name}: {test.message}")
        if exercise.example and exercise.example.screens:
            lines += [f"      {line}" for line in screen_lines(exercise.example.screens)]
        elif example := exercise.example:
            code = example.code.strip().split("\n")
            lines += [f"      {_one_line(line, 300)}" for line in code[:8] if line]
            lines += ["      …"] * (len(code) > 8)
            if not exercise.expected_table:
                lines.append(f"      expected {_one_line(' or '.join(example.expected[:3]), 200)}")
            if not exercise.your_table:
                lines.append(f"      got      {_one_line(example.got, 200)}")
            lines += _wrapped(example.note)
        for table in filter(None, (exercise.expected_table, exercise.your_table)):
            lines += _aligned(table)
    for comment in (exercise.comment, *(part.comment for part in exercise.parts)):
        if comment:
            lines += _wrapped(f"Marker: {comment}")
    return lines


def _aligned(table: ShownTable) -> list[str]:
    """With `>` before the row that differs, and `^` under the column."""
    rows = [[_one_line(cell, 40) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if table.column is not None:
        rows.append(["^" * width if column == table.column else "" for column, width in enumerate(widths)])
    lines = [f"      {table.caption}:"]
    for number, (label, *cells) in enumerate(rows, -1):
        aligned = [label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        lines.append(f"      {'>' if number == table.row else ' '} {'  '.join(aligned)}".rstrip())
    return lines


def _untypeset(markdown: str) -> str:
    """Simple mathematics reads well as it is typed, once the dollars and backslashes are gone."""

    def plain(found: re.Match[str]) -> str:
        latex = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", found[1])
        latex = re.sub(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}", r"\1", latex)
        return re.sub(r"\\(?:[,;! ]|left|right)?", "", latex)

    return re.sub(r"\$\$?([^$]+)\$\$?(?!\d)", plain, markdown)


def _wrapped(message: str) -> list[str]:
    indent = " " * 4
    text = _one_line(message, 600).strip()
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)


def _one_line(text: str, most: int) -> str:
    return text[:most].replace("\n", " ") + "…" * (len(text) > most)
