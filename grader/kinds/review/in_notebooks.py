"""Finds a text or a figure among a student's files. Only what is plainly not there is called missing."""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from grader.decoding import decode
from grader.key.model import Key
from grader.kinds.review.cells import lines_of, locate
from grader.kinds.review.found import WAITS, FoundAnswer, stand_in
from grader.kinds.review.key import AnswerPlace, ReviewKey
from grader.results.model import Spot, ToJudge
from grader.submission import outline
from grader.submission.listing import Unreadable
from grader.submission.model import Submission
from grader.submission.names import FEEDBACK, is_litter, kind_of, split_name
from grader.submission.notebook import HISTORY_TAG
from grader.submission.saved_cells import PICTURES, SavedCell, saved_cells
from grader.submission.unread import may_hold_prose

NOT_FOUND = "This answer was not found in its place, so a person will look for it in what you handed in."
NOT_SEEN = "`check()` cannot see this answer. A person will mark it, in the notebook that you hand in."


def notebooks_among(files: Mapping[str, bytes]) -> dict[str, list[SavedCell]]:
    """Those that can be read, by path. Asked for a `.py` file, some students change their notebook's extension."""
    found = {}
    for path, content in files.items():
        if kind_of(path) in ("notebook", "code"):
            with suppress(Unreadable):
                found[path] = saved_cells(content)
    return found


class CellSearch:
    """Of one submission, whose notebooks are read once."""

    def __init__(self, submission: Submission, key: Key, starters: list[list[SavedCell]]) -> None:
        self._submission, self._key = submission, key
        self._starters = [[cell.text for cell in cells] for cells in starters]

    def find(self, exercise: ReviewKey, slot: AnswerPlace) -> FoundAnswer:
        is_figure = exercise.of == "figure"
        # A cell that was given may draw with the student's functions.
        given_cell_draws = is_figure and _does_something(slot.placeholder)
        own: dict[Spot, SavedCell] = {}
        is_plainly_blank = True
        for path, cells in self._notebooks.items():
            located = locate(slot, cells, wants_code=is_figure)
            drawn = [cell for cell in located.untouched if cell.pictures or given_cell_draws]
            own |= {Spot(path, cell.number): cell for cell in located.own + drawn}
            is_plainly_blank &= bool(located.untouched)
        files = self._pictures_named(exercise.picture)
        if own or files:
            return _figure(own, files) if is_figure else _text(own)
        other_places = list(self._other_places(exercise.id, slot))
        if is_plainly_blank and not other_places:
            return FoundAnswer(self._how_to_answer(exercise))
        return self._not_found([*self._notebooks, *other_places])

    @cached_property
    def _readable(self) -> dict[str, list[SavedCell]]:
        return notebooks_among(self._submission.handed_in)

    @cached_property
    def _notebooks(self) -> dict[str, list[SavedCell]]:
        """Less those that are as the starter has them."""
        readable = self._readable.items()
        return {path: cells for path, cells in readable if [cell.text for cell in cells] not in self._starters}

    def _pictures_named(self, name: str) -> dict[str, bytes]:
        """In any folder, any case and any format; by path."""
        names = {(split_name(name)[0], extension) for extension in PICTURES if name}
        return {path: content for path, content in self._submission.handed_in.items() if split_name(path) in names}

    def _other_places(self, exercise: str, slot: AnswerPlace) -> Iterator[str]:
        """The files beside the notebooks that could hold the answer."""
        files = self._submission.handed_in
        for path in dict.fromkeys([*files, *self._submission.unused]):
            if path in self._readable or is_litter(path):
                continue
            if kind_of(path) in ("code", "answers"):
                if self._quotes_question(files.get(path, b""), exercise, slot):
                    yield path
            elif kind_of(path) == "notebook" or self._is_stray_document(path):
                yield path

    def _is_stray_document(self, path: str) -> bool:
        key, (stem, extension) = self._key, split_name(path)
        supplied = {posixpath.basename(name) for name in (*key.files, *key.starter)}
        asked_for = {split_name(each.picture)[0] for each in key.exercises if isinstance(each, ReviewKey)}
        is_printout = extension in ("pdf", "html") and any(split_name(each)[0] == stem for each in self._notebooks)
        if is_printout or posixpath.basename(path) in supplied or self._submission.unused.get(path) == FEEDBACK:
            return False
        return stem not in asked_for if extension in PICTURES else may_hold_prose(path)

    def _quotes_question(self, content: bytes, exercise: str, slot: AnswerPlace) -> bool:
        """As a script does that was exported from the notebook, or a student who answers in answers.yaml."""
        given = {line for text in self._key.starter.values() for line in lines_of(text)}
        lines = {line.lstrip('"# ') for line in lines_of(decode(content).text) if line not in given}
        heading = f"{exercise.casefold()}:"
        return not lines.isdisjoint(slot.signs) or any(line.startswith(heading) for line in lines)

    def _how_to_answer(self, exercise: ReviewKey) -> str:
        or_file = f", or hand in `{exercise.picture}`" if exercise.picture else ""
        if self._readable:
            return f"No answer yet. Put it in the cell under the question{or_file}."
        return f"No answer yet. Put it in the notebook `{exercise.file}` and hand that in{or_file}."

    def _not_found(self, paths: list[str]) -> FoundAnswer:
        submission = self._submission
        files = [(path, submission.handed_in.get(path)) for path in paths]
        # The name keeps apart two students whose files could not be read.
        answer = stand_in("not found", [submission.student, *files])
        is_from_kernel = any(HISTORY_TAG in cell.labels for cells in self._notebooks.values() for cell in cells)
        work = ToJudge(spots=[Spot(path) for path in paths], is_found=False)
        return FoundAnswer(NOT_SEEN if is_from_kernel else NOT_FOUND, work, answer)


def _does_something(code: str) -> bool:
    return any("(" in block and "NotImplementedError" not in block for block in outline.blocks(code))


def _text(cells: dict[Spot, SavedCell]) -> FoundAnswer:
    pictures = [picture for cell in cells.values() for picture in cell.pictures]
    paragraphs = list(dict.fromkeys(cell.text for cell in cells.values()))
    if pictures:
        paragraphs.append(stand_in("picture", pictures))
    return FoundAnswer(WAITS, ToJudge(spots=list(cells), is_prose=True), "\n\n".join(paragraphs))


def _figure(cells: dict[Spot, SavedCell], files: dict[str, bytes]) -> FoundAnswer:
    """The marker also sees the cell that drew it, so that is part of the work.

    Text beside a picture is not: it names addresses in memory, which differ on each run.
    """
    has_picture = bool(files) or any(cell.pictures for cell in cells.values())
    answer = stand_in(
        "figure", [*files.values(), *((cell.text, cell.pictures or cell.outputs) for cell in cells.values())]
    )
    work = ToJudge(spots=[*map(Spot, files), *cells])
    return FoundAnswer(WAITS, work, answer, lacks_picture=not has_picture)
