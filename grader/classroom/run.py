"""One run over a class: grade what has changed, apply the marks, and write the class's files."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom import attention
from grader.classroom.attention import Item
from grader.classroom.deadlines.lateness import ClassLateness, Deadline, open_deadline
from grader.classroom.deadlines.terms import DeadlineOptions
from grader.classroom.downloads.layouts import Platform
from grader.classroom.downloads.listing import list_download, read_small
from grader.classroom.downloads.students import Cohort, Student, find_students
from grader.classroom.exports import gradebooks
from grader.classroom.exports.columns import Wanted
from grader.classroom.exports.feedback import FEEDBACK, write_feedback
from grader.classroom.exports.uploads import UPLOADS, Upload, make_uploads
from grader.classroom.grades import Grade, Particulars, Published
from grader.classroom.history import CHANGES, History, ScoreChange, changes_csv, continued, load_history, save_history
from grader.classroom.job import Job, Saved, as_published, is_unchanged, republish, scores_of, write_unrecorded
from grader.classroom.marks.markbook import MarkBook
from grader.classroom.marks.model import Mark, Work
from grader.classroom.marks.standing import standing
from grader.classroom.output import Output
from grader.classroom.pages.facts import ClassFacts
from grader.classroom.progress import progress
from grader.classroom.remembered import recall, remember
from grader.classroom.roster.matching import Lists, load_lists
from grader.classroom.similarity import run as similarity
from grader.classroom.similarity.earlier import earlier_folders, read_earlier
from grader.disk import engine_version
from grader.errors import GraderError, UsageError
from grader.key.model import Key
from grader.key.secret import remember_secret
from grader.results.model import Result

OUTPUTS = ("grades.csv", CHANGES, "attention.csv", "index.html", *similarity.FILES, FEEDBACK, *UPLOADS.values())


class BatchOptions(Struct, frozen=True, kw_only=True):
    submissions: Path
    output: Path
    layout: Platform | None = None
    roster: Path | None = None
    worksheet: Path | None = None
    marks: Sequence[Path] = ()
    earlier: Sequence[Path] = ()
    column: str | None = None
    out_of: float | None = None
    deadline: DeadlineOptions = DeadlineOptions()
    workers: int = 1
    cluster: str | None = None
    reveal: bool = False
    confined: bool = True

    @property
    def sheets(self) -> list[Path]:
        return [path for path in (self.roster, self.worksheet, self.deadline.sheet, *self.marks) if path]


class LastRun(Struct, frozen=True):
    """With the key and the students' records, all that the class's files are made from."""

    options: BatchOptions
    cohort: Cohort
    lists: Lists
    stamp: str
    failures: dict[str, Result]  # the grader errors, which leave no record
    lateness: ClassLateness


class BatchSummary(Struct, frozen=True):
    platform: Platform
    grades: list[Grade]
    graded: int  # in this run
    moved: list[ScoreChange]  # in this run
    items: list[Item]
    notes: list[str]
    uploads: list[Upload]
    reports: int  # in the feedback zip
    locked: list[str]
    similar: int = 0  # pairs


def run_batch(key: Key, settings: BatchOptions) -> BatchSummary:
    cohort, lists = _read_inputs(key, settings)
    output = Output(settings.output, key.id)
    with output.opened():
        remember_secret(output.state, key.secret)
        settings = replace(settings, earlier=earlier_folders(output, settings.earlier, settings.submissions))
        earlier_work = read_earlier(key, output, settings.earlier, settings.submissions)
        book = _mark_book(key, output, settings.marks, cohort, lists)
        deadline = open_deadline(output, settings.deadline, cohort, lists, book.people, gradebooks.max_score(key))
        stamp = f"{key.version} {key.secret} {engine_version()} {settings.reveal} {settings.confined}"
        outcomes, graded = _grade_changed_work(key, settings, output, book, deadline, cohort.students, stamp)
        lateness = deadline.settle(output, _works(outcomes)) if deadline else ClassLateness()
        failures = {student: result for student, result in outcomes.items() if isinstance(result, Result)}
        students = [replace(student, files=[]) for student in cohort.students]
        run = LastRun(settings, replace(cohort, students=students), lists, stamp, failures, lateness)
        remember(output, key, stamp, run)
        names = {student.id: lists.name_of(student) for student in students}
        similarity.write_similarity(key, output, stamp, names, _works(outcomes), earlier_work)
        return _write_outputs(key, output, book, run, outcomes, graded)


def update_outputs(folder: Path) -> BatchSummary:
    """Bring an output folder up to date with its marks, from what it remembers. Nothing is graded."""
    output = Output(folder, recall(folder, LastRun)[0].id)
    with output.opened():
        key, run = recall(folder, LastRun)  # again, now that no batch can change them
        records = _records(output, [s for s in run.cohort.students if s.id not in run.failures])
        if sum(r.work.stamp == run.stamp for r in records.values()) + len(run.failures) < len(run.cohort.students):
            raise UsageError(f"the last `grader batch` on {folder} did not finish. Run it again; no mark is lost.")
        book = _mark_book(key, output, [], run.cohort, run.lists)
        book.read(_works(records))
        return _write_outputs(key, output, book, run, {**records, **run.failures}, graded=0)


def _mark_book(key: Key, output: Output, copies: Sequence[Path], cohort: Cohort, lists: Lists) -> MarkBook:
    names = {student.id: lists.name_of(student) for student in cohort.students}
    return MarkBook(key, output, copies, lists.absent_names() | names, lists.aliases(cohort.students))


def _write_outputs(
    key: Key, output: Output, book: MarkBook, run: LastRun, outcomes: Mapping[str, Published | Result], graded: int
) -> BatchSummary:
    settings, cohort, lists, stamp = run.options, run.cohort, run.lists, run.stamp
    marks = book.write(_works(outcomes))
    grades = [_grade_of(key, output, s, run, outcomes[s.id], marks.pop(s.id, [])) for s in cohort.students]
    earlier = load_history(output)
    history = continued(earlier, key, grades)
    uploads = _uploads(key, settings, cohort.platform, grades, lists)
    doubts = [*lists.guesses, *book.guesses, *(doubt for upload in uploads for doubt in upload.doubts)]
    items = [
        *(item for grade in grades for item in attention.about_student(grade)),
        *(item for upload in uploads for item in upload.left_out),
        *attention.about_sheets([*doubts, *run.lateness.remarks]),
        *(attention.about_roster(lists.main, grades) if lists.main else ()),
        *attention.about_strays(marks),
        *attention.about_files(cohort.not_graded, grades),
    ]
    facts = ClassFacts(grades, items, history.changes, run.lateness.terms, output.memory.similar)
    reports = _write_files(key, output, stamp, facts, uploads)
    save_history(output, history)
    moved = history.changes[len(earlier.changes) :]
    notes = [note for note in (*book.notes, _note_on_gone(earlier, grades), facts.deadline) if note]
    return BatchSummary(
        cohort.platform, grades, graded, moved, items, notes, uploads, reports, output.locked, facts.similar
    )


def _grade_changed_work(
    key: Key,
    settings: BatchOptions,
    output: Output,
    book: MarkBook,
    deadline: Deadline | None,
    students: list[Student],
    stamp: str,
) -> tuple[dict[str, Published | Result], int]:
    """Gives each student's record, or the result of a grader error, and how many were graded."""
    records = _records(output, students)
    # Before grading, so that a fault shows at once and a typed row is bound to the work its marker saw.
    marks = book.read(_works(records))
    output.save_memory()
    changed = [student for student in students if not _stands(records.get(student.id), student, stamp)]
    jobs = {}
    for student in changed:
        penalty = deadline.lateness(student.id).penalty if deadline else None
        particulars = Particulars(book.names[student.id], penalty)
        jobs[student.id] = Job(student, output.student(student.id), stamp, marks.get(student.id, []), particulars)
    outcomes: dict[str, Published | Result] = {**records}
    if jobs:
        failures = _grade(key, settings, jobs)
        outcomes |= _records(output, changed) | failures
        book.read(_works(outcomes))  # again, as a marker may have saved in the meantime
    return outcomes, len(jobs)


def _works(outcomes: Mapping[str, Published | Result]) -> dict[str, Work]:
    return {student: outcome.work for student, outcome in outcomes.items() if isinstance(outcome, Published)}


def _read_inputs(key: Key, settings: BatchOptions) -> tuple[Cohort, Lists]:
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
    asked = {"solution.py", "answers.yaml", *(file.lower() for file in key.code_files)}
    if len(asked & loose.keys()) > 1:
        raise UsageError(f"{settings.submissions} is one student's work. Use `grader check`, or give the whole class.")
    cohort = find_students(listing, settings.layout, key.code_files)
    if not cohort.students:
        why = "".join(f"\n  {path}: {why}" for path, why in list(cohort.not_graded.items())[:5])
        raise UsageError(f"there are no submissions in {settings.submissions}.{why}")
    scores = read_small(loose["scores.csv"], 50_000_000) if "scores.csv" in loose else b""
    lists = load_lists(cohort.students, settings.roster, settings.worksheet, scores)
    _uploads(key, settings, cohort.platform, [], lists)  # so that an unfit list is refused before any grading
    return cohort, lists


def _records(output: Output, students: Sequence[Student]) -> dict[str, Published]:
    found = ((student.id, output.student(student.id).load(Published)) for student in students)
    return {student: record for student, record in found if record and record.work.student == student}


def _stands(record: Published | None, student: Student, stamp: str) -> bool:
    return record is not None and record.work.stamp == stamp and is_unchanged(student, record.work)


def _grade(key: Key, settings: BatchOptions, jobs: Mapping[str, Job]) -> dict[str, Result]:
    """Gives the grader errors. Every other job has left its record."""
    from grader.harness.options import Options
    from grader.harness.run import grade_all

    private = (settings.submissions, settings.output, *settings.sheets, *settings.earlier)
    secrets = tuple(str(path.resolve()) for path in private)
    options = Options(reveal=settings.reveal, confined=settings.confined, secrets=secrets)
    failures = {}
    with progress(len(jobs)) as advance:

        def note(result: Result) -> None:
            if result.score is None:
                failures[result.student] = result
            advance(result)

        grade_all(
            key,
            jobs,
            options,
            note,
            workers=settings.workers,
            cluster=settings.cluster,
            meanwhile=partial(import_module, "grader.classroom.pages.overview"),
        )
    return failures


def _grade_of(
    key: Key, output: Output, student: Student, run: LastRun, outcome: Published | Result, marks: list[Mark]
) -> Grade:
    """Also brings the student's report up to date with their marks, their name and the deadline."""
    files = output.student(student.id)
    lists, lateness = run.lists, run.lateness.of(student.id)
    particulars = Particulars(lists.name_of(student), lateness.penalty)
    about = student, particulars.name, lists.username_of(student), lists.is_late(student), lateness
    if isinstance(outcome, Result):
        with suppress(OSError):  # that may be the very failure, which is reported in any case
            write_unrecorded(key, files, as_published(outcome, [], particulars))
        return Grade(*about, scores_of(outcome), None, standing(key, marks, {}))
    now = standing(key, marks, outcome.work.graded.hashes)
    if now.applied != outcome.marks or particulars != outcome.particulars or not files.has_report():
        if (saved := files.load(Saved)) is None:
            raise GraderError(f"{files.record} is damaged. Remove it and run again.")
        outcome = republish(key, files, saved, marks, particulars)
    return Grade(*about, outcome.scores, outcome.work, now)


def _uploads(key: Key, settings: BatchOptions, platform: Platform, grades: list[Grade], lists: Lists) -> list[Upload]:
    wanted = Wanted(settings.column or key.title, settings.out_of, gradebooks.max_score(key))
    return make_uploads(platform, wanted, grades, lists)


def _write_files(key: Key, output: Output, stamp: str, facts: ClassFacts, uploads: list[Upload]) -> int:
    """Gives the number of reports in the feedback zip."""
    sheets = {
        "grades.csv": gradebooks.grades_csv(key, facts.grades),
        CHANGES: changes_csv(facts.changes),
        "attention.csv": attention.attention_csv(facts.items),
        **{UPLOADS[upload.platform]: upload.data for upload in uploads},
    }
    for name, data in sheets.items():
        output.write(name, data)
    for name in sorted({*UPLOADS.values()} - sheets.keys()):
        output.remove(name)  # it would hold the grades of an earlier run
    reports = write_feedback(output, facts.grades)
    files = [*sheets, FEEDBACK] if reports else list(sheets)
    files += similarity.FILES

    def write_overview(path: Path) -> None:
        from grader.classroom.pages.overview import render_overview

        path.write_bytes(render_overview(key, facts, files).encode("utf-8", "replace"))

    output.make("index.html", f"{facts.digest(stamp)} {files}", write_overview)
    return reports


def _note_on_gone(earlier: History, grades: list[Grade]) -> str:
    gone = sorted(earlier.scores.keys() - {grade.student.id for grade in grades})
    names = ", ".join(gone[:10]) + (f" and {len(gone) - 10} more" if len(gone) > 10 else "")
    return f"No longer in the download, so not in grades.csv: {names}." if gone else ""
