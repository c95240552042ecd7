"""`grader new`: start an assignment."""

import argparse
from pathlib import Path

from grader.assignments import find_assignment, load_assignment
from grader.authoring.scaffold import copied_files, example_files, write_new
from grader.errors import Exit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    parser.add_argument("--from", dest="source", metavar="ASSIGNMENT", help="copy this bundled id or folder")


def run(args: argparse.Namespace) -> int:
    if args.source is None:
        files = example_files(args.folder.resolve().name)
    else:
        files = copied_files(load_assignment(find_assignment(args.source)))
    write_new(args.folder, files)
    print(f"Made {args.folder}. Edit its .yaml files and reference/, then run:")
    print(f'  grader verify -a "{args.folder.absolute()}"')
    return Exit.OK
