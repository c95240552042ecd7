"""`grader check`: grade one submission."""

import argparse
import os
import sys
import time
from functools import partial
from pathlib import Path

from grader.errors import Exit, UsageError
from grader.harness.grading import Options
from grader.harness.run import grade_all
from grader.harness.single import grade_path, student_at
from grader.harness.workers import Grade
from grader.judge.result import Result
from grader.key.model import Key
from grader.key.store import load_key
from grader.submission.files import collect

WATCH_SECONDS = 0.4


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "submission",
        nargs="?",
        type=Path,
        default=Path(),
        help="a folder, zip or file (default: this folder)",
    )
    add("-a", "--assignment", help="a bundled id or a folder; not needed inside a handout")
    add("-o", "--output", type=Path, default=Path("feedback"), metavar="DIR", help="default: feedback")
    add("-k", dest="select", metavar="EXPR", help="only the exercises whose ids match, as in pytest")
    add("--reveal", action="store_true", help="show hidden cases and the right written answers")
    add("--watch", action="store_true", help="check again on each save, until Ctrl-C")


def run(args: argparse.Namespace) -> int:
    if not args.watch:
        return _check(args)
    student_at(args.submission)
    checked = None
    while True:
        # Some editors save by deleting and renaming, so the path may be gone for a moment.
        if args.submission.exists() and (work := collect(args.submission).contents) != checked:
            checked = work
            _check(args)
            print("\nWaiting for the next save. Ctrl-C stops.\n", flush=True)
        time.sleep(WATCH_SECONDS)


def _check(args: argparse.Namespace) -> int:
    student = student_at(args.submission)
    key = load_key(args.assignment)
    try:
        args.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write to {args.output}: {error.strerror}") from None
    options = Options(reveal=args.reveal, secrets=(args.submission, args.output))
    job = partial(_grade_and_write, args.submission, args.output)
    result = grade_all(key, {student: job}, options, select=args.select)[student]

    from grader.report.terminal import printable, render_terminal

    print(render_terminal(key, result, colour=_wants_colour()).rstrip("\n"))
    if result.score is None:
        _write(
            key, result, args.output
        )  # the job may not have come so far, and an older report must not stand
    print(f"Report: {printable(str(args.output / 'report.html'))}")
    return Exit.GRADER_ERROR if result.score is None else Exit.FINDINGS if result.lost_points else Exit.OK


def _grade_and_write(path: Path, output: Path, key: Key, grade: Grade) -> Result:
    from grader.report.html import write_report

    result = grade_path(path, key, grade)
    write_report(key, result, output)
    return result


def _write(key: Key, result: Result, output: Path) -> None:
    from grader.report.html import write_report

    write_report(key, result, output)


def _wants_colour() -> bool:
    plain_console = (
        sys.platform == "win32" and "WT_SESSION" not in os.environ and "TERM_PROGRAM" not in os.environ
    )
    return sys.stdout.isatty() and not (
        os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or plain_console
    )
