"""marks.csv over a run: read it with the markers' copies, say which marks count, and write it back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.marks.ledger import OWN, Ledger, Reading, merge
from grader.classroom.marks.marks_in import COLUMNS, REVISION, MarkReader, limits_of, parse_marks, row_hash
from grader.classroom.marks.model import Mark, Slot, agreed, by_slot, is_current
from grader.classroom.output import Output, Work
from grader.classroom.sheets import Cell, Row, Sheet, read_bytes, squash, to_csv
from grader.disk import replace_file
from grader.key.model import Key, WrittenKey
from grader.key.part_model import TextKey


class MarkBook:
    """The ledger is saved before marks.csv is replaced, so a kill between the two loses nothing."""

    def __init__(self, key: Key, output: Output, copies: Sequence[Path], names: Mapping[str, str]) -> None:
        self.key, self.output, self.names = key, output, names
        self.path = output.folder / "marks.csv"
        self.copies = [path for path in copies if path.resolve() != self.path.resolve()]
        self.ledger = output.load_ledger()
        self.notes: list[str] = []
        self.seen: bytes | None = None  # marks.csv as last read

    def read(self, works: Mapping[str, Work]) -> dict[str, list[Mark]]:
        """Take in the sheets as they are now, and give every mark by student."""
        self.seen = self._on_disk()
        bases = {student: work.bases for student, work in works.items()}
        ledger = self.ledger
        as_written = self._signature(self.seen) == self.output.signature("marks.csv")
        own, copies = Reading(OWN, ledger.revision, ledger.marks), []
        if self.copies or not as_written or not all(mark.slot.basis for mark in own.marks):
            reader = MarkReader(self.key, ledger, self.names, bases)
            for path in self.copies:
                sheet = parse_marks(path, read_bytes(path))
                copy, rows = reader.read(sheet, str(path.resolve()))
                copies.append(copy)
                ledger = _with_answers(ledger, copy, sheet, rows)
            sheet = parse_marks(self.path, self.seen or b"")
            own, rows = reader.read(sheet, OWN)
            ledger = _with_layout(_with_answers(ledger, own, sheet, rows), sheet, rows)
            ledger, notes = merge(ledger, own, copies, bases)
            self.notes += [note for note in notes if note not in self.notes]
        if ledger != self.ledger:
            self.output.save_ledger(ledger)
            self.ledger = ledger
        marks: dict[str, list[Mark]] = {}
        for mark in ledger.marks:
            marks.setdefault(mark.slot.student, []).append(mark)
        return marks

    def write(self, works: Mapping[str, Work]) -> None:
        header = [*COLUMNS, *self.ledger.extra_columns, f"{self.key.id} revision {self.ledger.revision}"]
        data = to_csv([header, *self._rows(works)], self.ledger.delimiter, bom=True)
        if data != self.seen:
            if self._on_disk() != self.seen:
                self.notes.append("marks.csv was saved just now, and is left as it is. Run again to apply it.")
                return
            try:
                replace_file(self.path, data)
            except PermissionError:
                self.notes.append(
                    "marks.csv is open in another program, or read-only. Its marks are applied; "
                    "close it and run again to bring its rows up to date."
                )
                return
        self.output.sign("marks.csv", self._signature(data))

    def _on_disk(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _signature(self, data: bytes | None) -> str:
        return f"{sha256(data or b'').hexdigest()} {self.ledger.revision} {self.key.version}"

    def _rows(self, works: Mapping[str, Work]) -> Iterator[list[Cell]]:
        """A row for each answer that needs a person and for each mark, one question after another."""
        ledger, limits = self.ledger, limits_of(self.key)
        order = {place: index for index, place in enumerate(limits)}
        rubrics = {
            (task.id, part.name): part.rubric
            for task in self.key.exercises
            if isinstance(task, WrittenKey)
            for part in task.parts
            if isinstance(part, TextKey)
        }
        answers = {slot: answer for work in works.values() for slot, answer in work.answers}
        slots = {slot: list[Mark]() for slot in answers} | by_slot(ledger.marks)
        for slot in sorted(slots, key=lambda slot: (order.get((slot.exercise, slot.part), len(order)), slot)):
            place, tag = (slot.exercise, slot.part), row_hash(slot)
            answer = answers.get(slot) or ledger.answers.get(tag, "")
            most = limits.get(place) if slot.exercise else None
            about = [
                self.names.get(slot.student, ""),
                _note(slot, slots[slot], works),
                rubrics.get(place, ""),
            ]
            extra = (ledger.extra_cells.get(tag, []) + [""] * len(ledger.extra_columns))[: len(ledger.extra_columns)]
            for mark in slots[slot] or [Mark(slot, None, "")]:
                yield [slot.student, *place, answer, most, mark.points, mark.comment, tag, *about, *extra, ""]


def _note(slot: Slot, marks: list[Mark], works: Mapping[str, Work]) -> str:
    if slot.student not in works:
        return "set aside: this student has no graded work"
    if not is_current(slot, works[slot.student].bases):
        return f"set aside: the {'answer' if slot.part else 'submission'} has changed"
    mark = agreed(marks) if marks else Mark(slot, None, "")
    if mark is None:
        return "conflict: keep one of these rows"
    return "to mark" if slot.part and mark.points is None else ""


def _with_answers(ledger: Ledger, reading: Reading, sheet: Sheet, rows: Mapping[Slot, Row]) -> Ledger:
    """Keep what each mark was given for, to show beside it once the student's answer has changed."""
    column = sheet.column("answer")
    answers = {row_hash(mark.slot): rows[mark.slot][column] for mark in reading.marks}
    return replace(ledger, answers=answers | ledger.answers)


def _with_layout(ledger: Ledger, sheet: Sheet, rows: Mapping[Slot, Row]) -> Ledger:
    """Keep the instructor's delimiter and their own columns."""
    if not sheet.header:
        return ledger
    ours = {squash(column) for column in [*COLUMNS, "comments"]}
    extra = [
        index
        for index, heading in enumerate(sheet.header)
        if (squash(heading) not in ours and not re.fullmatch(REVISION, heading))
        or (re.fullmatch(REVISION, heading) and any(row[index] for row in sheet.rows))
    ]
    cells = {row_hash(slot): [row[index] for index in extra] for slot, row in rows.items()} if extra else {}
    headings = [re.sub(REVISION, "remarks", sheet.header[index]) for index in extra]
    return replace(ledger, delimiter=";" if sheet.delimiter == ";" else ",", extra_columns=headings, extra_cells=cells)
