"""Parse as much of a cell as can be parsed: all of it, else each top-level block, else each line."""

import ast
import re
from collections.abc import Iterable, Iterator

from grader.submission.outline import parsed
from grader.submission.sections import statements_of

MOST_LINES, MOST_CHARACTERS = 5_000, 300_000  # of one submission
LONGEST_LINE = 1_000
DEEPEST = 20  # levels of indentation, when lines are taken one by one

_BLOCK_START = re.compile(r"\n(?=[^\s)\]}#])(?!(?:else|elif|except|finally)\b)")
_ENDINGS = ("", " pass", ": pass")  # for a whole statement, a header, and a header without its colon


def within_limits(texts: Iterable[str]) -> Iterator[str]:
    """As much of each cell as is compared. Long lines are cut first, so that pasted data leaves room for code."""
    lines_left, characters_left = MOST_LINES, MOST_CHARACTERS
    for text in texts:
        lines = text.split("\n", lines_left)[:lines_left]
        kept = "\n".join([line[:LONGEST_LINE] for line in lines])[:characters_left]
        yield kept
        lines_left, characters_left = lines_left - len(lines), characters_left - len(kept)
        if not (lines_left and characters_left):
            return


def statements(text: str) -> Iterator[tuple[int, ast.stmt]]:
    """Each top-level statement, with the number of lines to add to those that it gives."""
    whole = statements_of(text)
    if whole is not None:
        yield from ((0, statement) for statement in whole)
        return
    offset = 0
    for block in _BLOCK_START.split(text):
        for statement in parsed(block) or _line_by_line(block):
            yield offset, statement
        offset += block.count("\n") + 1


def _line_by_line(block: str) -> list[ast.stmt]:
    """The lines that are Python on their own, nested by their indentation."""
    top: list[ast.stmt] = []
    headers: list[tuple[int, ast.stmt, list[ast.stmt]]] = []  # each with its indentation and body
    for number, line in enumerate(block.expandtabs().split("\n"), 1):
        if (statement := _alone(line)) is None:
            continue
        ast.increment_lineno(statement, number - 1)
        indentation = len(line) - len(line.lstrip())
        while headers and headers[-1][0] >= indentation:
            headers.pop()
        (headers[-1][2] if headers else top).append(statement)
        for _, header, _ in headers:
            header.end_lineno = number
        if (body := getattr(statement, "body", None)) and len(headers) < DEEPEST:
            headers.append((indentation, statement, body))
    return top


def _alone(line: str) -> ast.stmt | None:
    code = re.sub(r"#[^'\"]*$", "", line).strip()
    code = re.sub(r"^elif\b", "if", code)
    if code:
        for ending in _ENDINGS:
            if found := parsed(code + ending):
                return found[0]
    return None
