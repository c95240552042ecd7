"""Changes to a text, and where a place in the text is once they are made."""

import ast
import re
from collections.abc import Sequence

from msgspec import Struct


class Splice(Struct, frozen=True, gc=False):
    """`text` takes the place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str


def line_starts(text: str) -> list[int]:
    """The offset of each line as Python counts them, then that of the text's end."""
    starts = [0, *(ending.end() for ending in re.finditer(r"\r\n?|\n", text))]
    return starts if starts[-1] == len(text) else [*starts, len(text)]


def first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def apply(text: str, splices: Sequence[Splice]) -> str:
    """The splices must be in the order of the text, and must not overlap."""
    for splice in reversed(splices):
        text = text[: splice.start] + splice.text + text[splice.end :]
    return text


def inverse(text: str, splices: Sequence[Splice]) -> list[Splice]:
    """The splices that turn `apply(text, splices)` back into `text`."""
    undoing = []
    shift = 0
    for splice in splices:
        start = splice.start + shift
        undoing.append(Splice(start, start + len(splice.text), text[splice.start : splice.end]))
        shift += _growth(splice)
    return undoing


def carry(offset: int, splices: Sequence[Splice]) -> int:
    """Where `offset` is after the splices. One inside replaced text goes to the start of that."""
    shift = 0
    for splice in splices:
        if offset < splice.end:
            return min(offset, splice.start) + shift
        shift += _growth(splice)
    return offset + shift


def rebase(splices: Sequence[Splice], others: Sequence[Splice]) -> tuple[Splice, ...] | None:
    """The same splices for the text that `others` have changed, or None if the two overlap."""
    moved = []
    for splice in splices:
        if any(splice.start < other.end and other.start < splice.end for other in others):
            return None
        start = carry(splice.start, others)
        moved.append(Splice(start, start + splice.end - splice.start, splice.text))
    return tuple(moved)


def _growth(splice: Splice) -> int:
    return len(splice.text) - (splice.end - splice.start)
