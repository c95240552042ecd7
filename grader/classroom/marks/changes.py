"""What a sheet changes: how it differs from the marks that its marker had before them.

Those are the marks that its revision of marks.csv showed, and what the same sheet has said since.
So an old sheet neither undoes nor brings back what it has not seen, and can be read any number of
times. Each change names the mark that it replaces; if that was replaced already, it is a conflict.
"""

import re
from collections.abc import Iterator
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.marks.log import Log, in_force, unreplaced
from grader.classroom.marks.model import ANY_REVISION, Mark, MarkSource, Saying, Subject, by_subject

NAMES_NO_ONE = r"(?i)marks( ?\(\d+\))?"  # as a browser or a mail program saves it


class MarkerSheet(Struct, frozen=True):
    """What one sheet says."""

    source: MarkSource
    marker: str
    rows: list[Mark]  # blank ones too
    typed: set[str]  # the ids of the rows whose hash was left empty
    shown: Log  # the log at the sheet's revision; empty if that is unknown


class SheetChanges:
    """A sheet against the log. `last_written` is the revision that a run last left in marks.csv."""

    def __init__(self, log: Log, sheet: MarkerSheet, last_written: int) -> None:
        self.log, self.sheet = log, sheet
        self.shown = {mark.says for mark in in_force(sheet.shown.marks)}
        self.since = log.marks[len(sheet.shown.marks) :]
        self.is_copy = bool(sheet.source.path)
        self.is_dated = bool(sheet.source.revision)
        self.source = self._which_copy() if self.is_copy and self.is_dated else sheet.source
        # An older marks.csv may be a backup from before its own marks were typed.
        self.is_latest_save = self.is_dated and (self.is_copy or self.source.revision == last_written)
        self.is_whole = self._has_every_answer()
        self.overruled = self._overruled(self.source)
        self.before = self._marks_before()

    def changes(self) -> Iterator[Mark]:
        rows_of, marks_of = by_subject(self.sheet.rows), by_subject(self.before)
        taken_back = {mark.replaces for mark in self.log.marks if mark.takes_back}
        for subject in {**rows_of, **marks_of}:
            rows, marks = rows_of.get(subject, []), marks_of.get(subject, [])
            gone = [mark for mark in marks if not any(self._repeats(row, mark) for row in rows)]
            new = {row.says: row for row in rows if self._is_new(row, marks)}
            for row in new.values():
                yield replace(_with_remarks(row, gone), source=self.source, replaces=tuple(m.id for m in gone))
            for mark in gone:
                if not new and self._is_taken_back(mark, rows) and (mark.id,) not in taken_back:
                    yield Mark(marker=self.sheet.marker, subject=subject, replaces=(mark.id,), source=self.source)

    def _marks_before(self) -> list[Mark]:
        before = in_force([*self.sheet.shown.marks, *self._marks_from(self.source)])
        if self.is_dated:
            return before
        # A script's sheet has seen nothing, but may change whatever came by its path.
        others = (mark for mark in in_force(self.log.marks) if mark.source != self.source)
        return before + [mark for mark in others if mark.source and mark.source.path == self.source.path]

    def _repeats(self, row: Mark, mark: Mark) -> bool:
        """Emptying a row's hash confirms its points, out of what the question is now worth."""
        confirms = self.is_dated and row.id in self.sheet.typed and row.out_of != mark.out_of
        return row.says == mark.says and not confirms

    def _is_new(self, row: Mark, marks: list[Mark]) -> bool:
        if row.takes_back or row.says in self.overruled or any(self._repeats(row, mark) for mark in marks):
            return False
        is_untouched = row.says in self.shown and row.id not in self.sheet.typed
        return self.is_latest_save or not is_untouched

    def _is_taken_back(self, mark: Mark, rows: list[Mark]) -> bool:
        """Whether the marker meant a mark to go. A copy may be of some rows only."""
        is_own = mark.source == self.source
        if not self.is_dated or (is_own and not self.is_latest_save):
            return False
        if self.is_copy:
            return is_own or any(row.takes_back for row in rows)
        return bool(rows) or self.is_whole

    def _has_every_answer(self) -> bool:
        """A sheet that lacks the rows of answers was cut down, and no deletion in it is meant."""
        shown = self.sheet.shown
        answers = {(graded.student, question) for graded in shown.graded.values() for question in graded.to_mark}
        return answers <= {(row.subject.student, row.subject.question) for row in self.sheet.rows}

    def _marks_from(self, source: MarkSource) -> list[Mark]:
        return [mark for mark in self.since if mark.source == source]

    def _overruled(self, source: MarkSource) -> set[Saying]:
        """What others have changed or taken back since the sheet was made."""
        ended = {earlier for mark in self.since if mark.source != source for earlier in mark.replaces}
        return {mark.says for mark in self.log.marks if mark.id in ended}

    def _which_copy(self) -> MarkSource:
        """An earlier copy of this revision and path that the sheet carries on, or else a new one."""
        source = self.sheet.source
        sources = dict.fromkeys(mark.source for mark in reversed(self.since))
        revisions = (source.revision, ANY_REVISION)
        earlier = [s for s in sources if s and s.path == source.path and s.revision in revisions]
        edits = self._edits(self.sheet.rows)
        given = {copy: self._edits(unreplaced(self._marks_from(copy))) for copy in earlier}
        likeliest_first = sorted(earlier, key=lambda s: (-len(given[s] & edits), len(given[s] - edits)))
        for copy in likeliest_first:
            if self._carries_on(given[copy], edits - (self._overruled(copy) - given[copy])):
                return copy
        return replace(source, number=len(earlier))

    def _edits(self, rows: list[Mark]) -> set[Saying]:
        """The marks that the revision did not show, and those of its marks that are emptied."""
        marked = {subject for subject, _, _ in self.shown}
        edited = (row for row in rows if row.says not in self.shown)
        return {row.says for row in edited if not row.takes_back or row.subject in marked}

    def _carries_on(self, earlier: set[Saying], now: set[Saying]) -> bool:
        """Two markers' files may come by one path, and neither may then undo the other's marks."""
        is_edited_in_place = not PurePath(self.sheet.source.path).is_absolute()
        if is_edited_in_place or earlier <= now:
            return True
        if now <= earlier:
            return bool(now) or len(earlier) == 1
        if re.fullmatch(NAMES_NO_ONE, PurePath(self.sheet.source.path).stem):
            return False
        # Two markers often agree on points, but not on words.
        comments, altered = _comments(earlier), [subject for subject, _, _ in earlier - now if subject.exercise]
        if len(altered) > 1 and len(comments & _comments(now)) <= len(comments) / 2:
            return False
        marked_before, marked_now = _questions(earlier), _questions(now)
        return marked_now <= marked_before or len(marked_now & marked_before) > len(marked_before) / 2


def _with_remarks(row: Mark, replaced: list[Mark]) -> Mark:
    """A sheet shows no items and no comments on lines, so an edit there keeps them."""
    if not replaced:
        return row
    mark = next((mark for mark in replaced if mark.points == row.points), replaced[-1])
    start = mark.start if mark.points == row.points else None
    return replace(row, items=mark.items, lines=mark.lines, start=start)


def _questions(marks: set[Saying]) -> set[tuple[str, str]]:
    return {(subject.student, subject.question) for subject, _, _ in marks}


def _comments(marks: set[Saying]) -> set[tuple[Subject, str]]:
    return {(subject, comment) for subject, _, comment in marks if comment}
