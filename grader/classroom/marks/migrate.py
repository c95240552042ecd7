"""Turns the marks.json of release 0.1 into a log. That file is left as it is."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.marks.model import (
    ANY_REVISION,
    TOTAL,
    Graded,
    Layout,
    LogLine,
    Mark,
    MarkSource,
    Revision,
    Subject,
    by_subject,
    row_hash,
)
from grader.errors import UsageError

_Subject = tuple[str, str, str, str]


class _Kept(Struct, array_like=True):
    mark: tuple[_Subject, float | None, str]
    path: str
    since: int  # the first revision that holds it
    until: int | None = None  # the first that does not


class _Marks(Struct):
    revision: int = 1
    entries: list[_Kept] = []
    delimiter: str = ","
    extra_columns: list[str] = []
    extra_cells: dict[str, list[str]] = {}
    answers: dict[str, str] = {}  # by the row's hash


class _Work(Struct):
    student: str
    bases: dict[str, str]  # the hashes of the answers, and under "" that of the files
    answers: list[tuple[_Subject, str]]


class _Part(Struct):
    name: str
    max_score: float


class _Exercise(Struct):
    id: str
    max_score: float
    parts: list[_Part] = []


class _Result(Struct):
    exercises: list[_Exercise]


class _Record(Struct):
    work: _Work
    result: _Result


def released_lines(folder: Path) -> list[LogLine]:
    """The log of an output folder's `.batch` that has none. Times are those of the migration."""
    path = folder / "marks.json"
    try:
        old = msgspec.json.decode(path.read_bytes(), type=_Marks) if path.exists() else _Marks()
    except msgspec.DecodeError:
        raise UsageError(f"{path} is damaged. Move it away and run again: marks.csv has the marks.") from None
    records = _records(folder / "students")
    if not records and not path.exists():
        return []
    graded = {record.work.student: _graded(record) for record in records}
    out_of = {}
    for exercise in (exercise for record in records for exercise in record.result.exercises):
        out_of[f"{exercise.id}/"] = exercise.max_score
        out_of |= {f"{exercise.id}/{part.name}": part.max_score for part in exercise.parts}

    lines: list[LogLine] = [*graded.values(), Layout(old.delimiter, old.extra_columns, old.extra_cells)]
    given = [(kept, _mark(kept, old, graded, out_of)) for kept in old.entries]
    for number in range(1, old.revision + 1):
        ended = by_subject(mark for kept, mark in given if kept.until == number)
        added = [mark for kept, mark in given if kept.since == number]
        for mark in added:
            lines.append(replace(mark, replaces=tuple(e.id for e in ended.get(mark.subject, []))))
        for subject in sorted(ended.keys() - {mark.subject for mark in added}):
            lines += [Mark(marker="marks.csv", subject=subject, replaces=(e.id,)) for e in ended[subject]]
        lines.append(Revision(number, out_of))
    return lines


def _records(folder: Path) -> list[_Record]:
    records = []
    for path in sorted(folder.glob("*")):
        try:
            records.append(msgspec.msgpack.decode(path.read_bytes(), type=_Record))
        except msgspec.DecodeError:
            continue  # that student is graded afresh
    return records


def _graded(record: _Record) -> Graded:
    hashes = dict(record.work.bases)
    files = hashes.pop("")
    hashes |= {f"{exercise.id}/": files for exercise in record.result.exercises} | {TOTAL: files}
    to_mark = [Subject(*subject).question for subject, _ in record.work.answers]
    return Graded(record.work.student, hashes, to_mark)


def _mark(kept: _Kept, old: _Marks, graded: dict[str, Graded], out_of: dict[str, float]) -> Mark:
    cells, amount, comment = kept.mark
    subject = Subject(*cells)
    work = graded.get(subject.student)
    return Mark(
        marker=os.path.basename(kept.path) or "marks.csv",
        subject=subject,
        points=amount,
        out_of=out_of.get(subject.question),
        comment=comment,
        answer=old.answers.get(row_hash(subject), ""),
        upload=work.hashes[TOTAL] if work and not subject.exercise else "",
        source=MarkSource(kept.path, ANY_REVISION),
    )
