"""`grader mark`: serve the marking page for an output folder of `batch`."""

import argparse
import importlib.util
import threading
import webbrowser
from pathlib import Path

from grader.classroom.marking.desk import Desk
from grader.classroom.marking.updating import update
from grader.classroom.marks.markbook import login_name
from grader.errors import Exit, UsageError
from grader.report.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the output folder of `grader batch`")
    add("--port", type=_port, metavar="N", help="the port on this machine (default: a free one)")
    add("--no-browser", action="store_true", help="only print the page's address")
    add("--marker", metavar="NAME", help="who gives the marks (default: your login name)")
    add("--update", action="store_true", help="serve nothing: bring reports and uploads up to date with the marks")


def run(args: argparse.Namespace) -> Exit:
    if args.update:
        done = update(args.folder)
        print("\n".join(map(printable, done.lines)))
        return Exit.OK if done.is_complete else Exit.GRADER_ERROR
    desk = Desk(args.folder, args.marker or login_name())
    if not all(map(importlib.util.find_spec, ("flask", "waitress"))):
        raise UsageError(
            "the marking page needs Flask and waitress. Install the grader with its `mark` extra, "
            "or add them: python -m pip install flask waitress"
        )
    from grader.classroom.marking.server import MarkingServer

    server = MarkingServer(desk, args.port)
    print(printable(f"Marking {desk.key.title} as {desk.marker}. Each mark is saved at once; Ctrl+C stops."))
    print(server.address, flush=True)
    if not args.no_browser:  # opening some browsers lasts until they close
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
    if desk.new_marks:
        print(printable(f"\nThe newest marks are not in the reports yet: grader mark {args.folder} --update"))
    return Exit.OK


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a whole number up to 65535")
    return int(text)
