"""Reading marks.csv, or a marker's copy of it, after a spreadsheet has had its way with it."""

import itertools
import re
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.marks.changes import MarkerSheet
from grader.classroom.marks.log import Log, in_force
from grader.classroom.marks.model import (
    ANY_REVISION,
    TOTAL,
    Mark,
    MarkSource,
    Subject,
    most_points,
    row_hash,
    short_hash,
)
from grader.classroom.marks.subjects import HASH, BadRow, StudentFinder, SubjectFinder
from grader.classroom.marks.work import answer_hash
from grader.classroom.sheets import Row, Spreadsheet, number, parse_sheet, squash
from grader.decoding import misreadings
from grader.errors import UsageError
from grader.key.model import Key
from grader.results.model import points

COLUMNS = ["student", "exercise", "part", "answer", "max_points", "points", "comment", "hash", "name", "note", "rubric"]
REVISION = r"(?i)(.+)[ _]revision[ _](\d{1,9})"
PROBLEMS_SHOWN = 20


def parse_marks(path: Path, data: bytes) -> Spreadsheet:
    wanted = {squash(column) for column in COLUMNS}
    sheet = parse_sheet(path, data, lambda cells: len(wanted.intersection(map(squash, cells))))
    # A sheet of one's own needs three columns. In a copy of ours, a lost one would change what its rows mean.
    is_copy = sheet.column("answer", "hash") is not None
    needed = ["student", "exercise", "points", *(["part", "comment"] if is_copy else [])]
    if sheet.header and (lost := [column for column in needed if sheet.column(column) is None]):
        raise UsageError(f"{path} has no column {', '.join(lost)}. A sheet of marks has: {', '.join(COLUMNS[:8])}.")
    headings = [squash(heading) for heading in sheet.header]
    if twice := [column for column in COLUMNS[:8] if headings.count(squash(column)) > 1]:
        raise UsageError(f"{path} has two columns headed {twice[0]}. Rename or remove one.")
    return sheet


def revision_of(sheet: Spreadsheet, assignment: str) -> int:
    for heading in sheet.header:
        if found := re.fullmatch(REVISION, heading):
            if squash(found[1]) != squash(assignment):
                raise UsageError(f"{sheet.path} holds the marks of {found[1]}, not of {assignment}.")
            return int(found[2])
    return 0


class SheetReader:
    """Turns one sheet's rows into marks. `people` knows every student that a new row may be for."""

    def __init__(self, key: Key, log: Log, people: StudentFinder, sheet: Spreadsheet) -> None:
        self.log, self.sheet = log, sheet
        self.finder = SubjectFinder(key, log, people)
        self.most = most_points(key)
        revision = revision_of(sheet, key.id)
        self.revision = revision if revision in log.revisions else 0
        self.shown = log.at(revision) if self.revision else Log([])
        self.cells: dict[Subject, Row] = {}
        headings = {name: [name] for name in COLUMNS} | {"comment": ["comment", "comments"]}
        self.column = {name: sheet.column(*spellings) for name, spellings in headings.items()}
        self.tags = {row[self.column["hash"]].lower() for row in sheet.rows}
        self.given = {(mark.subject, mark.points) for mark in log.marks}
        self.earlier: dict[tuple[str, str], list[Mark]] = {}  # those in force first, then the latest
        for mark in [*in_force(log.marks), *reversed(log.marks)]:
            self.earlier.setdefault((mark.subject.student, mark.subject.question), []).append(mark)
        self.shown_ids = {mark.id for mark in in_force(self.shown.marks)}
        self.later_ids = {mark.id for mark in log.marks[len(self.shown.marks) :]}

    def read(self, path: str, marker: str) -> MarkerSheet:
        """All of the sheet's faults are raised at once."""
        read, problems = [], []
        for row in self.sheet.rows:
            try:
                read.append((row, self._mark(row, marker)))
            except BadRow as problem:
                if row[self.column["points"]] or row[self.column["comment"]]:
                    student = row[self.column["student"]] or "no student"
                    problems.append(f"{self.sheet.path}, row {row.number} ({student}): {problem}")
        if problems:
            if len(problems) > PROBLEMS_SHOWN:
                problems[PROBLEMS_SHOWN:] = [f"and {len(problems) - PROBLEMS_SHOWN} more rows"]
            raise UsageError("\n".join([*problems, "Correct that and run again; no mark is lost."]))
        # Typed adjustments that were read before keep their tags, and only then do the rest get theirs.
        marks = [self._with_known_tag(mark) for _, mark in read]
        marks = [self._with_new_tag(mark) for mark in marks]
        self.cells = {mark.subject: row for (row, _), mark in zip(read, marks, strict=True)}
        has_hashes = self.column["hash"] is not None
        typed = {mark.id for row, mark in read if has_hashes and not row[self.column["hash"]]}
        return MarkerSheet(MarkSource(path, self.revision), marker, marks, typed, self.shown)

    def _mark(self, row: Row, marker: str) -> Mark:
        cell = {name: row[column] for name, column in self.column.items()}
        if not cell["hash"] and any(re.fullmatch(HASH, text) for text in row.cells):
            raise BadRow('its cells have shifted. In a text editor, write 2,5 as 2.5 or "2,5".')
        subject = self.finder.find(cell["student"], cell["exercise"], cell["part"], cell["hash"].lower())
        if cell["comment"] == "#NAME?":
            raise BadRow("the spreadsheet took the comment for a formula. Start it with a word.")
        amount = number(cell["points"])
        if cell["points"] and amount is None:
            raise BadRow(f"`{cell['points'][:40]}` is not a number of points, such as 2 or 2.5.")
        mark = Mark(
            marker=marker,
            subject=subject,
            points=None if amount is None else points(amount),
            out_of=self._out_of(subject, cell["max_points"] if cell["hash"] else ""),
            comment=self._as_first_written(subject, cell["comment"]),
            answer=cell["answer"] if subject.part else "",
            upload="" if subject.exercise else self._work_seen(subject.student, TOTAL),
        )
        if subject.exercise and not subject.work:
            subject = replace(subject, work=self._work_of_typed(mark))
        mark = replace(mark, subject=self.log.identify(subject))
        self._check_range(mark)
        return mark

    def _out_of(self, subject: Subject, cell: str) -> float | None:
        """What the question was worth as the marker saw it."""
        if not subject.exercise:
            return None
        then = self.log.revisions[self.revision].out_of if self.revision else {}
        return then.get(subject.question) or number(cell) or self.most.get(subject.question)

    def _check_range(self, mark: Mark) -> None:
        subject = mark.subject
        most = mark.out_of if subject.exercise else self.most[TOTAL]
        if mark.points is None or most is None or (subject, mark.points) in self.given:
            return
        least = 0 if subject.exercise else -most
        if not least <= mark.points <= points(most):
            what = subject.what if subject.exercise else "an adjustment"
            raise BadRow(f"{mark.points:g} points is out of range: {what} takes {least:g} to {most:g}.")

    def _as_first_written(self, subject: Subject, comment: str) -> str:
        """Undo Excel's plain CSV format, which saves `?` for each letter outside its code page, and names none."""
        earlier = [mark.comment for mark in self.earlier.get((subject.student, subject.question), [])]
        if comment in earlier:
            return comment
        fits = (text for text in earlier if comment in misreadings(text, self.sheet.guessed_encoding))
        return next(fits, comment)

    def _work_seen(self, student: str, question: str) -> str:
        return (self.shown if self.revision else self.log).last_work(student, question)

    def _work_of_typed(self, mark: Mark) -> str:
        """The work that a row with no hash is for: the same each time that the sheet is read."""
        has_hashes = self.column["hash"] is not None
        if mark.answer and not has_hashes:
            return answer_hash(mark.answer)
        if not (has_hashes and self.revision) and (alike := self._alike(mark)):
            return alike[0].subject.work
        return self._work_seen(mark.subject.student, mark.subject.question)

    def _alike(self, mark: Mark) -> list[Mark]:
        earlier = self.earlier.get((mark.subject.student, mark.subject.question), [])
        return [e for e in earlier if (e.points, e.comment) == (mark.points, mark.comment) and not e.takes_back]

    def _with_known_tag(self, mark: Mark) -> Mark:
        if mark.subject.exercise or mark.subject.work:
            return mark
        for earlier in self._alike(mark):
            # An adjustment of 0 is typed again to accept a new upload.
            was_shown = earlier.id in self.shown_ids and mark.points != 0
            if (was_shown or earlier.id in self.later_ids) and self._claim(earlier.subject):
                return replace(mark, subject=earlier.subject)
        return mark

    def _with_new_tag(self, mark: Mark) -> Mark:
        """An adjustment is known by its reason, so other points with the same comment correct it."""
        if mark.subject.exercise or mark.subject.work:
            return mark
        corrected = (
            earlier.subject
            for earlier in self.earlier.get((mark.subject.student, TOTAL), [])
            if mark.comment and earlier.comment == mark.comment and self._may_be_from_here(earlier)
        )
        said = f"{self.revision} {mark.points} {mark.comment}"
        fresh = (replace(mark.subject, work=short_hash(f"{n} {said}")) for n in itertools.count())
        return replace(mark, subject=next(filter(self._claim, itertools.chain(corrected, fresh))))

    def _may_be_from_here(self, mark: Mark) -> bool:
        revision = mark.source.revision if mark.source else None
        return mark.id in self.later_ids and revision in (self.revision, ANY_REVISION)

    def _claim(self, subject: Subject) -> bool:
        """Whether no other row of the sheet is this adjustment."""
        is_free = row_hash(subject) not in self.tags
        self.tags.add(row_hash(subject))
        return is_free
