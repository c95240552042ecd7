"""Every mark ever read, and the rules that merge a sheet into them.

marks.csv has the last word on what it has seen. Its header carries the ledger's revision, so a copy that was
open during a run, or came back from a marker, is known to be behind and takes nothing away.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.marks.model import Mark, Slot

OWN = ""  # the source of marks typed into marks.csv itself


class Entry(Struct, frozen=True, array_like=True):
    mark: Mark
    source: str  # the file that it was first read from
    since: int  # the first revision that holds it
    until: int | None = None  # the first that does not
    revised: bool = False  # ended by a later copy from the same marker


class Reading(Struct, frozen=True):
    """What one sheet says."""

    source: str
    revision: int  # 0 if it does not say
    marks: list[Mark]
    blank: set[Slot] = set()  # rows with neither points nor comment


class Ledger(Struct, frozen=True):
    revision: int = 1
    entries: list[Entry] = []
    # How marks.csv was last seen, so that it is written back in the same way.
    delimiter: str = ","
    extra_columns: list[str] = []
    extra_cells: dict[str, list[str]] = {}  # by the row's hash
    answers: dict[str, str] = {}  # by the row's hash: marked answers, which may since have changed

    @property
    def marks(self) -> list[Mark]:
        return [entry.mark for entry in self.entries if entry.until is None]


def merge(
    ledger: Ledger, own: Reading, copies: Iterable[Reading], bases: Mapping[str, Mapping[str, str]]
) -> tuple[Ledger, list[str]]:
    """The ledger after marks.csv and the markers' copies, and what the instructor should hear of it."""
    revision = max(ledger.revision, own.revision)
    if own.revision > ledger.revision:  # written beside another ledger, so it has not seen this one's marks
        own = replace(own, revision=0)
    bound = (_bind(entry, bases, revision + 1) for entry in ledger.entries)
    entries = {entry.mark: entry for entry in bound}
    notes = _merge_own(entries, own, revision + 1)
    for copy in copies:
        _merge_copy(entries, copy, revision + 1)
    merged = list(entries.values())
    return replace(ledger, entries=merged, revision=revision + (merged != ledger.entries)), notes


def _bind(entry: Entry, bases: Mapping[str, Mapping[str, str]], now: int) -> Entry:
    """A mark given before there was any result belongs to the first work that is graded."""
    slot = entry.mark.slot
    if slot.basis or entry.until or not (basis := bases.get(slot.student, {}).get(slot.target)):
        return entry
    return replace(entry, mark=replace(entry.mark, slot=replace(slot, basis=basis)), since=now)


def _merge_own(entries: dict[Mark, Entry], sheet: Reading, now: int) -> list[str]:
    said = dict.fromkeys(_as_first_written(sheet.marks, entries))
    answered = {mark.slot for mark in said}
    present = answered | sheet.blank
    edited = {_place(mark) for mark in said if mark not in entries}
    unsaid = [entry for entry in entries.values() if entry.until is None and entry.mark not in said]
    # A sheet that has lost the rows of marked answers is a part of the whole: no deletion in it is meant.
    whole = all(e.mark.slot in present for e in unsaid if e.mark.slot.part and e.since <= sheet.revision)
    notes, restored = [], 0
    for entry in unsaid:
        mark = entry.mark
        if entry.since > sheet.revision:
            ended = entry.source == OWN and _place(mark) in edited
        else:
            ended = whole or mark.slot in present
        if ended:
            entries[mark] = replace(entry, until=now)
            if mark.slot not in answered and _place(mark) not in edited:
                notes.append(f"Taken back in marks.csv: {mark.slot.student}, {mark.slot.what}: {mark}")
        elif entry.source == OWN or entry.since <= sheet.revision:
            restored += 1
    for mark in said:
        known = entries.get(mark)
        behind = known and known.revised and known.until and known.until > sheet.revision
        if not known or (known.until and not behind):
            entries[mark] = Entry(mark, OWN, now)
    if restored:
        notes.append(
            f"marks.csv lacked {restored} of the marks read earlier; they still count. "
            "To take one back, empty its points and comment in the newest marks.csv."
        )
    return notes


def _merge_copy(entries: dict[Mark, Entry], sheet: Reading, now: int) -> None:
    """Take what is new in a marker's copy. It replaces that marker's earlier word, and no one else's."""
    said = dict.fromkeys(_as_first_written(sheet.marks, entries))
    news = [
        mark for mark in said if mark not in entries or (entries[mark].revised and entries[mark].source == sheet.source)
    ]
    edited = {_place(mark) for mark in news}
    for mark, entry in entries.items():
        if entry.until is None and entry.source == sheet.source and mark not in said and _place(mark) in edited:
            entries[mark] = replace(entry, until=now, revised=True)
    entries.update((mark, Entry(mark, sheet.source, now)) for mark in news)


def _place(mark: Mark) -> Slot:
    """Where a new mark may stand for an old one. Nothing tells a student's typed adjustments apart."""
    return mark.slot if mark.slot.exercise else replace(mark.slot, basis="")


def _as_first_written(marks: list[Mark], entries: Mapping[Mark, Entry]) -> list[Mark]:
    """Undo Excel's plain CSV format, which saves `?` for each letter outside the Windows code page."""
    originals = {
        replace(mark, comment=mark.comment.encode("cp1252", "replace").decode("cp1252")): mark
        for mark in entries
        if not mark.comment.isascii()
    }
    return [mark if mark in entries else originals.get(mark, mark) for mark in marks]
