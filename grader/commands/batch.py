"""`grader batch`: grade a class, and say what the instructor should do next."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from grader.assignments import load_key
from grader.classroom.attention import KINDS, in_brief
from grader.classroom.deadlines.terms import DeadlineOptions
from grader.classroom.downloads.layouts import Platform
from grader.classroom.exports.feedback import FEEDBACK
from grader.classroom.exports.uploads import UPLOADS
from grader.classroom.grades import FINAL
from grader.classroom.history import CHANGES
from grader.classroom.output import STATE
from grader.classroom.run import BatchOptions, BatchSummary, run_batch
from grader.classroom.sheets import number
from grader.classroom.similarity.run import PAGE
from grader.errors import Exit, UsageError
from grader.key.secret import recall_secret
from grader.report.terminal import printable
from grader.spelling import counted

LINES_SHOWN = 10
MOVES_SHOWN = 50
WIDTH = 300
FOR_UPLOAD = {
    "moodle": "For Moodle's gradebook, download the grading worksheet and add --worksheet FILE.",
    "brightspace": "For Brightspace's gradebook, export it with names and usernames and add --roster FILE.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="the platform's download, or a folder with an entry per student",
    )
    add("-a", "--assignment", required=True, help="a bundled id, or the assignment's folder")
    add("-o", "--output", required=True, type=Path, metavar="DIR", help="where grades, marks and reports go")
    add("-j", "--jobs", type=_count, metavar="N", help="submissions to grade at once (default: all cores)")
    add("--reveal", action="store_true", help="show hidden cases and right answers in the reports")
    add("--roster", type=Path, metavar="FILE", help="a class list or gradebook export, as CSV or a workbook")
    add(
        "--marks",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help="a marker's copy of marks.csv; may be repeated",
    )
    add("--worksheet", type=Path, metavar="FILE", help="Moodle's grading worksheet, to fill in")
    add("--column", metavar="TITLE", help="the assignment's column in the gradebook (default: its title)")
    add(
        "--out-of",
        type=_points,
        metavar="POINTS",
        help="scale uploaded grades to this total (default: the column's own)",
    )
    add("--due", metavar="TIME", help='the deadline, as "2027-02-01 23:59"; remembered, and `none` clears it')
    add("--late", metavar="RULE", help='what lateness costs: 10%%/day, 2/hour, "10%%/day, grace 15 minutes, cap 50%%"')
    add("--extensions", metavar="FILE", help="a sheet with the columns `student` and `due`")
    add("--timezone", metavar="ZONE", help="the course's, such as Europe/Paris (default: this computer's)")
    add(
        "--earlier",
        type=Path,
        metavar="DIR",
        action="append",
        default=[],
        help="an earlier year's work, to compare with; may be repeated, and is remembered until --earlier none",
    )
    add("--layout", choices=get_args(Platform), help="whose download this is (default: told from its names)")
    add("--unconfined", action="store_true", help="grade even where students' code cannot be confined")
    add("--cluster", metavar="ADDRESS", help="grade on the Dask cluster whose scheduler is there")


def run(args: argparse.Namespace) -> Exit:
    settings = BatchOptions(
        submissions=args.submissions,
        output=args.output,
        layout=args.layout,
        roster=args.roster,
        worksheet=args.worksheet,
        marks=args.marks,
        earlier=args.earlier,
        column=args.column,
        out_of=args.out_of,
        deadline=DeadlineOptions(due=args.due, late=args.late, extensions=args.extensions, timezone=args.timezone),
        workers=args.jobs or _cores(),
        cluster=args.cluster,
        reveal=args.reveal,
        confined=not args.unconfined,
    )
    key = load_key(args.assignment, recall_secret(settings.output / STATE))
    try:
        outcome = run_batch(key, settings)
    except UsageError as error:
        raise UsageError(printable(str(error))) from None  # it may quote a student's file name
    for line in _summary(outcome, settings.output):
        print(printable(line))
    alarms = list(_alarms(outcome, settings.output))
    sys.stdout.flush()
    for line in alarms:
        print(printable(line), file=sys.stderr)
    print(printable(f"\nOpen {settings.output / 'index.html'}"))
    return Exit.GRADER_ERROR if alarms else Exit.OK


def _summary(outcome: BatchSummary, folder: Path) -> Iterator[str]:
    grades = outcome.grades
    source = "" if outcome.platform == "plain" else f" from {outcome.platform.title()}"
    unchanged = len(grades) - outcome.graded
    yield f"{counted(len(grades), 'submission')}{source}: {outcome.graded} graded, {unchanged} unchanged."
    if any(grade.scores.ran_unconfined for grade in grades if grade.work):
        yield "Students' code ran without full confinement."
    if outcome.moved:
        yield f"\nScores that moved ({len(outcome.moved)}):"
        labels = {grade.student.id: grade.label for grade in grades}
        moves = [f"{labels[each.student]}: {each.before:g} -> {each.after:g} ({each.why})" for each in outcome.moved]
        yield from _list(moves, MOVES_SHOWN, f", in {folder / CHANGES}")
    for kind, items in in_brief(outcome.items).items():
        if kind != "grader_error":
            yield f"\n{KINDS[kind]} ({len(items)}):"
            yield from _list(items, LINES_SHOWN, f", in {folder / 'attention.csv'}")
    yield ""
    yield from outcome.notes
    if charged := sum(bool(grade.scores.late_penalty) for grade in grades):
        yield f"{counted(charged, 'submission')} lost points for lateness."
    final = sum(grade.state == FINAL for grade in grades)
    yield f"{final} of {len(grades)} grades are final: {folder / 'grades.csv'}"
    if waiting := sum(grade.state == "pending" for grade in grades):
        yield f"{waiting} waiting for marks: fill in {folder / 'marks.csv'} and run this again."
        yield f"Or mark in the browser: grader mark {folder}"
    if outcome.similar:
        yield f"{counted(outcome.similar, 'pair')} with similar work to look at: {folder / PAGE}"
    for upload in outcome.uploads:
        path, count = folder / UPLOADS[upload.platform], counted(upload.grades, "final grade")
        yield f"For {upload.platform.title()}, {count} out of {upload.out_of:g}: {path}"
    if outcome.platform in FOR_UPLOAD and outcome.platform not in (upload.platform for upload in outcome.uploads):
        yield FOR_UPLOAD[outcome.platform]
    if outcome.reports:
        yield f"{counted(outcome.reports, 'report')} to hand back: {folder / FEEDBACK}"
        if outcome.platform == "moodle":
            yield f"Upload the worksheet first: after {FEEDBACK}, Moodle skips its grades as out of date."


def _alarms(outcome: BatchSummary, folder: Path) -> Iterator[str]:
    if failed := [item for item in outcome.items if item.kind == "grader_error"]:
        yield f"\nGRADER ERROR: {counted(len(failed), 'submission')} not graded, and left out of every upload:"
        yield from _list(failed, LINES_SHOWN)
        yield "This is not the students' fault. The next run tries them again."
    for name in outcome.locked:
        yield f"\nOUT OF DATE: {folder / name} is open elsewhere, or read-only. Close it and run this again."


def _list(items: Sequence[object], most: int, where: str = "") -> Iterator[str]:
    for item in items[:most]:
        yield "  " + " ".join(str(item).split())[:WIDTH]
    if len(items) > most:
        yield f"  and {len(items) - most} more{where}"


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def _points(text: str) -> float:
    if not (amount := number(text)) or amount < 0:
        raise argparse.ArgumentTypeError("give a number above 0")
    return amount
