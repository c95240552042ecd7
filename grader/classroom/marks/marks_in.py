"""Reading marks.csv, or a marker's copy of it, after a spreadsheet has had its way with it."""

import difflib
import itertools
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.marks.ledger import Entry, Ledger, Reading
from grader.classroom.marks.model import Mark, Slot, answer_basis, short_hash
from grader.classroom.sheets import Row, Sheet, loose_id, number, parse_sheet, squash
from grader.errors import UsageError
from grader.judge.result import points
from grader.key.model import Key, WrittenKey

COLUMNS = [
    "student",
    "exercise",
    "part",
    "answer",
    "max_points",
    "points",
    "comment",
    "hash",
    "name",
    "note",
    "rubric",
]
REVISION = r"(?i)(.+)[ _]revision[ _](\d{1,9})"
HASH = "h[0-9a-f]{26}"
PROBLEMS_SHOWN = 20


def row_hash(slot: Slot) -> str:
    """Names the row whatever becomes of its other cells. The letter keeps it from being read as a number."""
    return f"h{_student_tag(slot.student)}{_place_tag(slot.exercise, slot.part)}{slot.basis}" if slot.basis else ""


def _student_tag(student: str) -> str:
    return short_hash(student, 10)


def _place_tag(exercise: str, part: str) -> str:
    return short_hash(f"{exercise}/{part}", 6)


def limits_of(key: Key) -> dict[tuple[str, str], float]:
    """The most points, by exercise and part, in the assignment's order."""
    limits = {}
    for task in key.exercises:
        if isinstance(task, WrittenKey):
            limits.update({(task.id, part.name): part.points for part in task.parts})
        limits[task.id, ""] = task.points
    return {**limits, ("", ""): sum(task.points for task in key.exercises)}


def parse_marks(path: Path, data: bytes) -> Sheet:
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


class _BadRow(Exception):
    pass


class MarkReader:
    """Turns rows into marks, for one class. `names` has every id that a new row may be for."""

    def __init__(
        self, key: Key, ledger: Ledger, names: Mapping[str, str], bases: Mapping[str, Mapping[str, str]]
    ) -> None:
        self.key, self.bases, self.limits = key, bases, limits_of(key)
        slots = [entry.mark.slot for entry in ledger.entries]
        self.students = {*names, *(slot.student for slot in slots)}
        self.tagged_students = {_student_tag(student): student for student in self.students}
        self.places = {*self.limits, *((slot.exercise, slot.part) for slot in slots)}
        self.tagged_places = {_place_tag(*place): place for place in self.places}
        self.aliases: dict[str, set[str]] = {}
        for student, name in names.items():
            for alias in (loose_id(student), name.casefold()):
                self.aliases.setdefault(alias, set()).add(student)
        self.earlier: dict[Mark, Entry] = {
            replace(entry.mark, slot=replace(entry.mark.slot, basis="")): entry
            for entry in sorted(ledger.entries, key=lambda entry: -entry.since)
        }

    def read(self, sheet: Sheet, source: str) -> tuple[Reading, dict[Slot, Row]]:
        """What the sheet says, and the row of each slot. All of its faults are raised at once."""
        revision = self._revision(sheet)
        columns = [sheet.column(name) for name in ("student", "exercise", "part", "points", "hash")]
        comments = sheet.column("comment", "comments")
        # Without hashes, only the answer beside a mark can say what it was given for.
        answers = sheet.column("answer") if columns[-1] is None else None
        tags = {row[columns[-1]].lower() for row in sheet.rows}
        marks, blank, rows, problems = [], set(), {}, []
        for row in sheet.rows:
            student, exercise, part, amount, tag = (row[column] for column in columns)
            comment = row[comments]
            try:
                if not tag and any(re.fullmatch(HASH, cell) for cell in row.cells):
                    raise _BadRow('its cells have shifted. In a text editor, write 2,5 as 2.5 or "2,5".')
                slot = self._slot(student, exercise, part, tag.lower())
                if slot.part and row[answers]:
                    slot = replace(slot, basis=answer_basis(row[answers]))
                mark = Mark(slot, self._points(amount, slot), comment)
                if comment == "#NAME?":
                    raise _BadRow("the spreadsheet took the comment for a formula. Start it with a word.")
            except _BadRow as problem:
                if amount or comment:
                    problems.append(f"{sheet.path}, row {row.number} ({student or 'no student'}): {problem}")
                continue
            if amount or comment:
                marks.append(mark := mark if slot.basis else self._bind(mark, revision, tags))
            else:
                blank.add(slot)
            rows[mark.slot] = row
        if problems:
            more = [f"and {len(problems) - PROBLEMS_SHOWN} more rows"] if len(problems) > PROBLEMS_SHOWN else []
            raise UsageError(
                "\n".join([*problems[:PROBLEMS_SHOWN], *more, "Correct that and run again; no mark is lost."])
            )
        return Reading(source, revision, marks, blank), rows

    def _revision(self, sheet: Sheet) -> int:
        for heading in sheet.header:
            if found := re.fullmatch(REVISION, heading):
                if squash(found[1]) != squash(self.key.id):
                    raise UsageError(f"{sheet.path} holds the marks of {found[1]}, not of {self.key.id}.")
                return int(found[2])
        return 0

    def _slot(self, student: str, exercise: str, part: str, tag: str) -> Slot:
        if tag and not re.fullmatch(HASH, tag):
            raise _BadRow("its hash has changed or its cells have shifted. Restore it, or empty it to mark anew.")
        if tag and (slot := self._tagged_slot(student, exercise, part, tag)):
            return slot
        if tag and part:
            raise _BadRow("its hash is that of another row. Were some columns sorted without the others?")
        # A row that was typed in, or copied from another and changed.
        return Slot(self._student(student), *self._place(exercise, part), "")

    def _tagged_slot(self, student: str, exercise: str, part: str, tag: str) -> Slot | None:
        owner = self.tagged_students.get(tag[1:11], student)
        place = self.tagged_places.get(tag[11:17], (exercise, part))
        slot = Slot(owner, *place, tag[17:])
        cells = zip((student, exercise, part), (owner, *place), strict=True)
        other = student in self.students and loose_id(student) != loose_id(owner)
        another = (exercise, part) in self.places and (exercise, part) != place
        fits = row_hash(slot) == tag and not other and not another and all(_may_be(*pair) for pair in cells)
        return slot if fits else None

    def _student(self, cell: str) -> str:
        found = self.aliases.get(loose_id(cell), set()) if cell else set()
        if cell in self.students and not (cell.isdigit() and cell[0] != "0" and len(found) > 1):
            return cell
        if len(found) == 1:
            return next(iter(found))
        if found:
            raise _BadRow(f"that could be {' or '.join(sorted(found))}. Write the student as grades.csv does.")
        raise _BadRow(f"there is no such student.{_suggest(cell, self.students)}")

    def _place(self, exercise: str, part: str) -> tuple[str, str]:
        if (exercise, part) in self.limits:
            return exercise, part
        for place in self.limits:
            if any(place) and (squash(place[0]), squash(place[1])) == (squash(exercise), squash(part)):
                return place
        typed = f"{exercise} {part}".strip()
        known = [" ".join(place).strip() for place in self.limits]
        raise _BadRow(f"the assignment has no `{typed}`.{_suggest(typed, known)}")

    def _points(self, cell: str, slot: Slot) -> float | None:
        if not cell:
            return None
        if (amount := number(cell)) is None:
            raise _BadRow(f"`{cell[:40]}` is not a number of points, such as 2 or 2.5.")
        if (most := self.limits.get((slot.exercise, slot.part))) is not None:
            least = 0 if slot.exercise else -most
            if not least <= points(amount) <= points(most):
                what = slot.target or slot.exercise or "an adjustment"
                raise _BadRow(f"{cell} points is out of range: {what} takes {least:g} to {most:g}.")
        return points(amount)

    def _bind(self, mark: Mark, revision: int, tags: set[str]) -> Mark:
        """Give a typed row its basis: the same one each time that the same sheet is read."""
        slot = mark.slot
        if not slot.exercise:
            slots = (replace(slot, basis=short_hash(f"{count} {mark.comment}")) for count in itertools.count())
            slot = next(slot for slot in slots if row_hash(slot) not in tags)
            tags.add(row_hash(slot))
            return replace(mark, slot=slot)
        if (earlier := self.earlier.get(mark)) and earlier.since > revision and earlier.mark.slot.basis:
            return earlier.mark
        return replace(mark, slot=replace(slot, basis=self.bases.get(slot.student, {}).get(slot.target, "")))


def _may_be(cell: str, written: str) -> bool:
    """Whether a spreadsheet could have made `cell` of `written`: a number, a date, letters that it lacks."""
    mangled = r"^[\d#]|\?|[^\x00-\x7f]|^\w{3}[- ]\d+$"
    return squash(cell) == squash(written) or bool(written and re.search(mangled, cell))


def _suggest(typed: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(typed, list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close and close[0] else ""
