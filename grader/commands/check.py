"""`grader check`: grade one submission. Its heavy imports wait until the fork server is on its way."""

import argparse
import os
import sys
import time
from contextlib import closing, nullcontext
from pathlib import Path

from grader.errors import Exit
from grader.sandbox.launch import Server, can_fork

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
    from grader.harness.single import student_at
    from grader.submission.files import collect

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
    with closing(Server()) if can_fork() else nullcontext() as server:
        from grader.assignments import load_key
        from grader.harness.options import Options
        from grader.harness.single import check, student_at
        from grader.report.terminal import before_search, printable, render_terminal

        student_at(args.submission)
        key = load_key(args.assignment)
        options = Options(
            reveal=args.reveal,
            secrets=(args.submission, args.output),
            before_search=lambda so_far: print(before_search(so_far), end="\n\n", flush=True),
        )
        result = check(key, args.submission, options, args.output, args.select, server)
    print(render_terminal(key, result, colour=_wants_colour()))
    print(f"Report: {printable(str(args.output / 'report.html'))}")
    return Exit.GRADER_ERROR if result.score is None else Exit.FINDINGS if result.lost_points else Exit.OK


def _wants_colour() -> bool:
    plain_console = sys.platform == "win32" and "WT_SESSION" not in os.environ and "TERM_PROGRAM" not in os.environ
    return sys.stdout.isatty() and not (os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or plain_console)
