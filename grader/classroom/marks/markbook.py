"""The marks over one run: log what the sheets change, then write marks.csv as a view of the log."""

import getpass
import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.marks.changes import MarkerSheet, SheetChanges
from grader.classroom.marks.log import Log, LogFile, in_force
from grader.classroom.marks.model import (
    Graded,
    Layout,
    LogLine,
    Mark,
    Revision,
    Subject,
    Work,
    by_subject,
    most_points,
    row_hash,
)
from grader.classroom.marks.questions import questions
from grader.classroom.marks.rows import COLUMNS, REVISION, SheetReader, parse_marks, revision_of
from grader.classroom.marks.rubric import restated, rubric_text
from grader.classroom.marks.standing import standing
from grader.classroom.marks.subjects import StudentFinder
from grader.classroom.output import Output
from grader.classroom.sheets import Cell, Row, Spreadsheet, read_bytes, squash, to_csv
from grader.classroom.workbooks import WORKBOOK_SUFFIXES
from grader.disk import replace_file
from grader.key.model import Key

NOTES_SHOWN = 20


class MarkBook:
    """The log is written before marks.csv is replaced, so a kill between the two loses nothing."""

    def __init__(
        self,
        key: Key,
        output: Output,
        copies: Sequence[Path],
        names: Mapping[str, str],
        aliases: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.key, self.output, self.names = key, output, names
        self.people = StudentFinder(names, aliases or {})
        self.path = output.folder / "marks.csv"
        self.workbooks = [path for path in map(self.path.with_suffix, WORKBOOK_SUFFIXES) if path.is_file()]
        own = {path.resolve() for path in (self.path, *self.workbooks)}
        self.copies = [*self.workbooks, *(path for path in copies if path.resolve() not in own)]
        self.file = LogFile(output.state)
        self.log = self.file.read()
        self.notes: list[str] = []
        self.guesses: list[str] = []  # as in `Spreadsheet`
        self.seen: bytes | None = None  # marks.csv as last read
        self.highest_revision = 0  # of any sheet, even one that was written beside another log

    def read(self, works: Mapping[str, Work]) -> dict[str, list[Mark]]:
        """Take in the sheets as they are now, and give the marks in force, by student."""
        self.log = self.file.read()
        self._log_work([work.graded for work in works.values()])
        self.seen = self._on_disk()
        sheets = [parse_marks(path, read_bytes(path)) for path in self.copies]
        if self.seen and sha256(self.seen).hexdigest() != self._last_written()[0]:
            sheets.insert(0, parse_marks(self.path, self.seen))
        self.guesses += [sheet.guess for sheet in sheets]
        # Nothing is logged until every sheet has been read without a fault.
        log = self.log
        for sheet in sheets:
            log = Log([*log.lines, *self._changes(log, sheet, works)])
        self._append(log.lines[len(self.log.lines) :])
        self._append(restated(questions(self.key), self.log.item_edits, in_force(self.log.marks)))
        return self.log.by_student()

    def write(self, works: Mapping[str, Work]) -> dict[str, list[Mark]]:
        """Bring marks.csv up to date, and give the marks that it shows."""
        self.log = self.file.read()
        self._log_work([works[s].graded if s in works else Graded(s) for s in {**self.log.graded, **works}])
        current = Revision(self.log.revision, most_points(self.key))
        if self.log.lines[-1:] != [current] or self.highest_revision > current.number:
            self._append([replace(current, number=max(current.number, self.highest_revision) + 1)])
        log = self.log.at(self.log.revision)  # others may have added to it already
        header = [*COLUMNS, *log.layout.extra_columns, f"{self.key.id} revision {log.revision}"]
        data = to_csv([header, *self._rows(log, works)], log.layout.delimiter, bom=True)
        if data == self.seen or self._replace_sheet(data):
            self.output.sign("marks.csv", f"{sha256(data).hexdigest()} {log.revision}")
            self.output.save_memory()
        return log.by_student()

    def _replace_sheet(self, data: bytes) -> bool:
        if self._on_disk() != self.seen:
            self.notes.append("marks.csv was saved just now, and is left as it is. Run again to apply it.")
            return False
        try:
            replace_file(self.path, data)
        except PermissionError:
            self.notes.append(
                "marks.csv is open in another program, or read-only. Its marks are applied; "
                "close it and run again to bring its rows up to date."
            )
            return False
        return True

    def _on_disk(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _last_written(self) -> tuple[str, int]:
        """The hash and the revision of marks.csv as a run left it, if that is of this log."""
        digest, revision, *_ = (self.output.signature("marks.csv") or "none 0").split()
        return (digest, int(revision)) if int(revision) in self.log.revisions else ("", 0)

    def _append(self, lines: Sequence[LogLine]) -> None:
        if lines:
            self.file.append(lines)
            self.log = self.file.read()

    def _log_work(self, graded: list[Graded]) -> None:
        self._append([line for line in graded if self.log.graded.get(line.student) != line])

    def _changes(self, log: Log, sheet: Spreadsheet, works: Mapping[str, Work]) -> Iterator[LogLine]:
        is_own = sheet.path == self.path
        reader = SheetReader(self.key, log, self.people, sheet)
        if is_own:
            reading = reader.read("", login_name())
            self.highest_revision = revision_of(sheet, self.key.id)
            if sheet.header and (layout := _layout(sheet, reader.cells)) != log.layout:
                yield layout
        else:
            path = sheet.path.name if sheet.path in self.workbooks else str(sheet.path.resolve())
            reading = reader.read(path, sheet.path.name)
        changes = list(SheetChanges(log, reading, self._last_written()[1]).changes())
        notes = _notes(sheet.path.name, log, reading, changes)
        self.notes += [note for note in notes if note not in self.notes]
        answers = _answers(works)  # a spreadsheet may have garbled the cell
        yield from (replace(mark, answer=answers.get(mark.subject, mark.answer)) for mark in changes)

    def _rows(self, log: Log, works: Mapping[str, Work]) -> Iterator[list[Cell]]:
        """A row for each answer that needs a person and for each mark, one question after another."""
        most = most_points(self.key)
        order = {question: index for index, question in enumerate(most)}
        rubrics = {name: rubric_text(question, log.item_edits) for name, question in questions(self.key).items()}
        answers, marks_of = _answers(works), by_subject(in_force(log.marks))
        cells, width = log.layout.extra_cells, len(log.layout.extra_columns)
        for subject in sorted({*answers, *marks_of}, key=lambda s: (order.get(s.question, len(order)), s)):
            marks, tag = marks_of.get(subject, []), row_hash(subject)
            answer = answers.get(subject) or next((mark.answer for mark in marks), "")
            out_of = most.get(subject.question) if subject.exercise else None
            before = [subject.student, subject.exercise, subject.part, answer, out_of]
            work = works.get(subject.student)
            note = self._row_note(subject, marks, work)
            after = [tag, self.names.get(subject.student, ""), note, rubrics.get(subject.question, "")]
            released_tag = row_hash(replace(subject, work=work.graded.files)) if work else tag
            extra = (cells.get(tag) or cells.get(released_tag, [])) + [""] * width
            for amount, comment in dict.fromkeys([(m.points, m.comment) for m in marks] or [(None, "")]):
                yield [*before, amount, comment, *after, *extra[:width], ""]

    def _row_note(self, subject: Subject, marks: list[Mark], work: Work | None) -> str:
        if work is None:
            return "set aside: this student has no graded work"
        if subject.question not in work.graded.hashes:
            return "set aside: this question is no longer in the assignment"
        now = standing(self.key, marks, work.graded.hashes)
        if now.set_aside:
            return f"set aside: the {'answer' if subject.part else 'submission'} has changed"
        if now.conflicts:
            is_in_sheet = len({mark.says for mark in now.conflicts[0]}) > 1
            return "conflict: keep one of these rows" if is_in_sheet else "conflict: choose the items in grader mark"
        if now.to_confirm:
            return f"to confirm: {now.to_confirm[0].worth}; change the points, or empty the hash to keep them"
        return "to mark" if subject.part and all(mark.points is None for mark in marks) else ""


def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # an account with no name, as in some containers
        return "marks.csv"


def _answers(works: Mapping[str, Work]) -> dict[Subject, str]:
    return {subject: answer for work in works.values() for subject, answer in work.answers}


def _notes(name: str, log: Log, sheet: MarkerSheet, changes: list[Mark]) -> Iterator[str]:
    """Tell of each mark that a sheet ends, and of those that it lacks but that stay."""
    counting = {mark.id: mark for mark in in_force(log.marks) if not mark.takes_back}
    given = {(mark.subject.student, mark.subject.question, mark.points, mark.comment) for mark in changes}
    told: dict[str, None] = {}
    for change in changes:
        for mark in (counting.pop(earlier) for earlier in change.replaces if earlier in counting):
            what = f"{mark.subject.student}, {mark.subject.what}: {mark}"
            if (mark.subject.student, mark.subject.question, mark.points, mark.comment) in given:
                continue  # it has only moved to the new work
            if change.takes_back:
                told[f"Taken back in {name}: {what}"] = None
            elif change.points != mark.points:
                told[f"Changed in {name}: {what} is now {change}"] = None
    yield from list(told)[:NOTES_SHOWN]
    if len(told) > NOTES_SHOWN:
        yield f"{name} changes or takes back {len(told) - NOTES_SHOWN} more marks."
    if {mark.source for mark in changes if mark.source and mark.source.number} - {mark.source for mark in log.marks}:
        yield f"{name} may be another marker's than the earlier file of that name, so the marks of both count."
    said = {row.says for row in sheet.rows if not row.takes_back}
    known = {mark.says for mark in [*in_force(sheet.shown.marks), *in_force(log.marks), *changes]}
    if overruled := said - known:
        yield f"{name} repeats {len(overruled)} of the marks that were changed or taken back; they do not count."
    from_here = (mark for mark in counting.values() if mark.source and mark.source.path == sheet.source.path)
    if lacking := {mark.says for mark in from_here} - said:
        yield (
            f"{name} lacked {len(lacking)} of the marks read earlier; they still count. "
            "To take one back, empty its points and comment in the newest marks.csv."
        )


def _layout(sheet: Spreadsheet, rows: Mapping[Subject, Row]) -> Layout:
    """The instructor's delimiter and their own columns."""
    ours = {squash(column) for column in [*COLUMNS, "comments"]}

    def is_theirs(index: int, heading: str) -> bool:
        if re.fullmatch(REVISION, heading):
            return any(row[index] for row in sheet.rows)
        return squash(heading) not in ours

    extra = [index for index, heading in enumerate(sheet.header) if is_theirs(index, heading)]
    cells = {row_hash(subject): [row[index] for index in extra] for subject, row in rows.items() if extra}
    headings = [re.sub(REVISION, "remarks", sheet.header[index]) for index in extra]
    return Layout(";" if sheet.delimiter == ";" else ",", headings, cells)
