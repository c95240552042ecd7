"""The `grader` command. Only the chosen command's module is imported, to keep a cold start short."""

import argparse
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from grader.console import fit_output
from grader.errors import exit_status
from grader.sandbox.launch import ONE_THREAD

COMMANDS = {
    "check": "grade one submission and write its report",
    "batch": "grade a class",
    "mark": "mark a graded class by hand, in the browser",
    "handout": "make what students or a platform need, with no solution in it",
    "verify": "find the gaps in an assignment",
    "new": "start an assignment",
    "import": "make an assignment from your tests, or from an nbgrader or Otter notebook",
    "list": "show the bundled assignments",
}


def start() -> None:
    """The entry point of a process that does nothing else."""
    # Nearly all that a command allocates is modules. Searching them for garbage takes a tenth of a cold check.
    gc.set_threshold(200_000)
    # The reference then computes as a child does, and numpy starts no thread that would rule out a fork.
    os.environ.update(ONE_THREAD)
    status = main()
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # every file is closed by now, and taking the modules apart is slow


def main(argv: Sequence[str] | None = None) -> int:
    fit_output()
    args = parse(list(sys.argv[1:] if argv is None else argv))
    return exit_status(args.run, args)


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="grader", description="Grade exercises, and say what went wrong.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    chosen = [name for name in words[:1] if name in COMMANDS]
    for name in chosen or COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name], description=COMMANDS[name])
        if chosen:
            module = importlib.import_module(f"grader.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(words)
