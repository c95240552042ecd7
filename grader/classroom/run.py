"""One run over a class: grade what has changed, apply the marks, and write the class's files."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.classroom import attention
from grader.classroom.attention import Item
from grader.classroom.downloads.layouts import Platform
from grader.classroom.downloads.listing import list_download, read_small
from grader.classroom.downloads.students import Cohort, Student, find_students
from grader.classroom.exports import gradebooks
from grader.classroom.exports.columns import Wanted
from grader.classroom.exports.feedback import FEEDBACK, write_feedback
from grader.classroom.exports.uploads import UPLOADS, Upload, make_uploads
from grader.classroom.job import Job, Saved, grade_of, is_unchanged, publish, write_unrecorded
from grader.classroom.marks.markbook import MarkBook
from grader.classroom.marks.model import Mark
from grader.classroom.marks.standing import standing
from grader.classroom.output import Output, Record
from grader.classroom.progress import progress
from grader.classroom.roster.matching import Lists, load_lists
from grader.classroom.seats import Seat
from grader.errors import GraderError, UsageError
from grader.judge.result import Result
from grader.key.model import Key
from grader.key.secret import remember_secret
from grader.key.store import engine_version

OUTPUTS = ("grades.csv", "attention.csv", "index.html", FEEDBACK, *UPLOADS.values())


class Settings(Struct, frozen=True, kw_only=True):
    submissions: Path
    output: Path
    layout: Platform | None = None
    roster: Path | None = None
    worksheet: Path | None = None
    marks: Sequence[Path] = ()
    column: str | None = None
    out_of: float | None = None
    workers: int = 1
    cluster: str | None = None
    reveal: bool = False
    confined: bool = True

    @property
    def sheets(self) -> list[Path]:
        return [path for path in (self.roster, self.worksheet, *self.marks) if path]


class Outcome(Struct, frozen=True, kw_only=True):
    platform: Platform
    seats: list[Seat]
    graded: int  # in this run
    moved: list[tuple[Seat, float]]  # each with the score before
    items: list[Item]
    notes: list[str]
    uploads: list[Upload]
    reports: int  # in the feedback zip
    locked: list[str]


def run_batch(key: Key, settings: Settings) -> Outcome:
    cohort, lists = _read_inputs(key, settings)
    output = Output(settings.output, key.id)
    with output.opened():
        remember_secret(output.state, key.secret)
        names = {student.id: lists.name_of(student) for student in cohort.students}
        book = MarkBook(key, output, settings.marks, lists.absent_names() | names)
        records = _records(output, cohort.students)
        # Before grading, so that a fault shows at once and a typed row is bound to the work its marker saw.
        marks = book.read({student: record.work for student, record in records.items()})
        output.save_memory()

        stamp = f"{key.version} {key.secret} {engine_version()} {settings.reveal} {settings.confined}"
        jobs = {
            student.id: Job(student, output.student(student.id), stamp, marks.get(student.id, []))
            for student in cohort.students
            if not _stands(records.get(student.id), student, stamp)
        }
        failures = _grade(key, settings, jobs) if jobs else {}
        records = {student: record for student, record in records.items() if student not in jobs}
        records |= _records(output, [job.student for student, job in jobs.items() if student not in failures])
        works = {student: record.work for student, record in records.items()}
        if jobs:
            book.read(works)  # again, as a marker may have saved in the meantime
        marks = book.write(works)

        seats = [
            _seat(
                key,
                output,
                student,
                lists,
                records.get(student.id) or failures[student.id],
                marks.pop(student.id, []),
            )
            for student in cohort.students
        ]
        uploads = _uploads(key, settings, cohort.platform, seats, lists)
        items = [
            *(item for seat in seats for item in attention.about_seat(seat)),
            *(item for upload in uploads for item in upload.left_out),
            *attention.about_sheets([*lists.guesses, *book.guesses, *(upload.doubt for upload in uploads)]),
            *(attention.about_roster(lists.main, seats) if lists.main else ()),
            *attention.about_strays(marks),
            *attention.about_files(cohort.not_graded, seats),
        ]
        reports = _write_files(key, output, stamp, seats, items, uploads)
        moved, gone = _remember(output, seats)
    return Outcome(
        platform=cohort.platform,
        seats=seats,
        graded=len(jobs),
        moved=moved,
        items=items,
        notes=book.notes + gone,
        uploads=uploads,
        reports=reports,
        locked=output.locked,
    )


def _read_inputs(key: Key, settings: Settings) -> tuple[Cohort, Lists]:
    source, folder = settings.submissions.resolve(), settings.output.resolve()
    if key.practice:
        raise UsageError("-a names a handout, which has only the practice cases. Give the assignment itself.")
    if source == folder or source.is_relative_to(folder / "students"):
        raise UsageError(f"reports would be written among the work in {settings.submissions}. Give -o another folder.")
    for path in (settings.submissions, *settings.sheets):
        if path.resolve() in [folder / name for name in OUTPUTS]:
            raise UsageError(
                f"{path} would be overwritten by this run. Use the original, or a copy under another name."
            )
    listing = list_download(settings.submissions, [settings.output, *settings.sheets])
    loose = {entry.name.lower(): entry for entry in listing.entries if not entry.is_folder}
    if {"solution.py", "answers.yaml"} <= loose.keys():
        raise UsageError(f"{settings.submissions} is one student's work. Use `grader check`, or give the whole class.")
    cohort = find_students(listing, settings.layout)
    if not cohort.students:
        why = "".join(f"\n  {path}: {why}" for path, why in list(cohort.not_graded.items())[:5])
        raise UsageError(f"there are no submissions in {settings.submissions}.{why}")
    scores = read_small(loose["scores.csv"], 50_000_000) if "scores.csv" in loose else b""
    lists = load_lists(cohort.students, settings.roster, settings.worksheet, scores)
    _uploads(key, settings, cohort.platform, [], lists)  # so that an unfit list is refused before any grading
    return cohort, lists


def _records(output: Output, students: Sequence[Student]) -> dict[str, Record]:
    found = ((student.id, output.student(student.id).load(Record)) for student in students)
    return {student: record for student, record in found if record and record.work.student == student}


def _stands(record: Record | None, student: Student, stamp: str) -> bool:
    return record is not None and record.work.stamp == stamp and is_unchanged(student, record.work)


def _grade(key: Key, settings: Settings, jobs: Mapping[str, Job]) -> dict[str, Result]:
    """Gives the grader errors. Every other job has left its record."""
    from grader.harness.grading import Options
    from grader.harness.run import grade_all

    secrets = tuple(str(path.resolve()) for path in (settings.submissions, settings.output, *settings.sheets))
    options = Options(reveal=settings.reveal, confined=settings.confined, secrets=secrets)
    with progress(len(jobs)) as advance:
        results = grade_all(
            key,
            jobs,
            options,
            workers=settings.workers,
            cluster=settings.cluster,
            meanwhile=partial(import_module, "grader.classroom.pages.overview"),
            on_done=advance,
        )
    return {student: result for student, result in results.items() if result.score is None}


def _seat(
    key: Key, output: Output, student: Student, lists: Lists, outcome: Record | Result, marks: list[Mark]
) -> Seat:
    """Also brings the student's report up to date with their marks."""
    files = output.student(student.id)
    about = student, lists.name_of(student), lists.username_of(student), lists.is_late(student)
    if isinstance(outcome, Result):
        with suppress(OSError):  # that may be the very failure, which is reported in any case
            write_unrecorded(key, files, outcome)
        return Seat(*about, grade_of(outcome), None, standing(key, marks, {}))
    now = standing(key, marks, outcome.work.graded.hashes)
    if now.applied != outcome.marks or not files.has_report():
        if (saved := files.load(Saved)) is None:
            raise GraderError(f"{files.record} is damaged. Remove it and run again.")
        outcome = publish(key, files, saved.work, saved.result, marks)
    return Seat(*about, outcome.grade, outcome.work, now)


def _uploads(key: Key, settings: Settings, platform: Platform, seats: list[Seat], lists: Lists) -> list[Upload]:
    wanted = Wanted(settings.column or key.title, settings.out_of, gradebooks.max_score(key))
    return make_uploads(platform, wanted, seats, lists)


def _write_files(
    key: Key, output: Output, stamp: str, seats: list[Seat], items: list[Item], uploads: list[Upload]
) -> int:
    """Gives the number of reports in the feedback zip."""
    sheets = {
        "grades.csv": gradebooks.grades_csv(key, seats),
        "attention.csv": attention.attention_csv(items),
        **{UPLOADS[upload.platform]: upload.data for upload in uploads},
    }
    for name, data in sheets.items():
        output.write(name, data)
    for name in UPLOADS.values():
        if name not in sheets:
            output.remove(name)  # it would hold the grades of an earlier run
    reports = write_feedback(output, seats)
    files = ["marks.csv", *sheets, *[FEEDBACK] * bool(reports)]

    def write_overview(path: Path) -> None:
        from grader.classroom.pages.overview import render_overview

        path.write_bytes(render_overview(key, seats, items, files).encode("utf-8", "replace"))

    shown = [(seat.student.id, seat.name, seat.username, seat.late, seat.state, seat.grade) for seat in seats]
    output.make("index.html", sha256(msgspec.msgpack.encode((stamp, shown, items, files))).hexdigest(), write_overview)
    return reports


def _remember(output: Output, seats: list[Seat]) -> tuple[list[tuple[Seat, float]], list[str]]:
    """Whose score has moved since the last run that finished, and a note on who is gone."""
    before = output.memory.scores
    now = {seat.student.id: seat.grade.score for seat in seats}
    moved = [
        (seat, before[seat.student.id])
        for seat in seats
        if seat.grade.score is not None and before.get(seat.student.id, seat.grade.score) != seat.grade.score
    ]
    gone = sorted(before.keys() - now.keys())
    output.memory.scores = {
        student: score
        for student, score in (before | {s: v for s, v in now.items() if v is not None}).items()
        if student in now
    }
    output.save_memory()
    names = ", ".join(gone[:10]) + (f" and {len(gone) - 10} more" if len(gone) > 10 else "")
    return moved, [f"No longer in the download, so not in grades.csv: {names}."] * bool(gone)
