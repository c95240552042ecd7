"""Finds an answer's cells in a notebook as a student left it.

Students type over the placeholder or under it, add cells, delete them, copy them with their tags, and
write in the question's own cell. So the answer is all that is new between the question and the next cell
that they were given.
"""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.kinds.review.key import AnswerPlace
from grader.submission.saved_cells import SavedCell

_POINTS = re.compile(r" \([\d.]{1,9} (bonus )?points?\)$")  # a heading outlives a change of points
_OTTER_MARK = re.compile(r"<!-- (?:BEGIN|END) QUESTION -->")  # no reader sees it
_CODE_SKIMMED = 5_000  # characters
_GIVEN_FIGURE = '<span class="figure"'  # how the handout's notebook shows the figure of a prompt


class Located(Struct, frozen=True):
    own: list[SavedCell]  # the cells that the student wrote in, less the question's lines
    untouched: list[SavedCell]  # the placeholder, where it still stands


def lines_of(text: str) -> list[str]:
    """In the form in which they are compared."""
    lines = (_POINTS.sub("", " ".join(line.split())).lstrip("# ").casefold() for line in text.split("\n"))
    return [line for line in lines if line]


def signs_in(cell: SavedCell) -> list[str]:
    """The lines by which a cell may be known. A line of code is never taken for a heading."""
    if cell.is_code:  # only its start, as a handout's set-up cell holds the whole grader
        return [f">>> {line}" for line in telling(lines_of(cell.text[:_CODE_SKIMMED]))]
    return telling(lines_of(cell.text))


def telling(lines: list[str]) -> list[str]:
    """Without those that any answer might have, such as `$$`."""
    return [line for line in lines if re.search(r"\w\w", line) and not line.startswith(("```", "\\"))]


def locate(slot: AnswerPlace, cells: Sequence[SavedCell], wants_code: bool) -> Located:
    """Both lists are empty if the place was not found."""
    labelled = [cell for cell in cells if not cell.labels.isdisjoint(slot.labels)]
    asking = [cell for cell in cells if not set(slot.signs).isdisjoint(signs_in(cell))]
    ends = _ends(slot, cells) - {cell.number for cell in labelled}
    found = _sort(slot, _runs(cells, asking, ends), wants_code)
    # A label away from its question may be on a copy that answers another, so it comes second.
    has_its_cell = any(not cell.labels.isdisjoint(slot.labels) for cell in found.own)
    return found if has_its_cell else _sort(slot, _runs(cells, asking + labelled, ends), wants_code)


def _ends(slot: AnswerPlace, cells: Sequence[SavedCell]) -> set[int]:
    """The numbers of the cells that belong to something else. A label or line that was copied tells of neither cell."""
    ends = {cell.number for cell in cells if cell.text.strip() in slot.other_texts}
    ends |= _sole_bearers(slot.other_labels, {cell.number: cell.labels for cell in cells})
    return ends | _sole_bearers(slot.other_signs, {cell.number: frozenset(signs_in(cell)) for cell in cells})


def _sole_bearers(wanted: list[str], borne: dict[int, frozenset[str]]) -> set[int]:
    counts = Counter(mark for marks in borne.values() for mark in marks)
    sure = {mark for mark in wanted if counts[mark] == 1}
    return {number for number, marks in borne.items() if marks & sure}


def _runs(cells: Sequence[SavedCell], starts: list[SavedCell], ends: set[int]) -> list[SavedCell]:
    numbers = {cell.number for cell in starts}
    found, is_inside = [], False
    for cell in cells:
        is_inside = cell.number in numbers or (is_inside and cell.number not in ends)
        if is_inside:
            found.append(cell)
    return found


def _sort(slot: AnswerPlace, cells: list[SavedCell], wants_code: bool) -> Located:
    found = Located([], [])
    for cell in (replace(each, text=_OTTER_MARK.sub("", each.text)) for each in cells):
        is_labelled = not cell.labels.isdisjoint(slot.labels)
        if cell.is_code and slot.code_between and not (wants_code or is_labelled):
            continue
        if cell.text.split() == slot.placeholder.split() or (is_labelled and not cell.text.strip()):
            found.untouched.append(cell)
        elif text := _without_question(slot, cell):
            found.own.append(replace(cell, text=text))
    return found


def _without_question(slot: AnswerPlace, cell: SavedCell) -> str:
    if set(slot.signs).intersection(slot.question).isdisjoint(signs_in(cell)):
        return cell.text.strip()
    given = set(slot.question)
    lines = [line for line in cell.text.split("\n") if _GIVEN_FIGURE not in line]
    return "\n".join(line for line in lines if given.isdisjoint(lines_of(line))).strip()
