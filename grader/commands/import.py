"""`grader import`: make an assignment from tests that exist, or from another grader's notebook."""

import argparse
from pathlib import Path

from grader.assignments import load_key
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.folder import import_folder
from grader.authoring.importing.nbgrader import import_nbgrader, is_nbgrader
from grader.authoring.importing.notebooks import read_cells
from grader.authoring.importing.otter import import_otter, is_otter
from grader.authoring.scaffold import finished, write_new
from grader.errors import Exit, UsageError
from grader.report.terminal import printable
from grader.spelling import counted


def configure(parser: argparse.ArgumentParser) -> None:
    source = "a folder with a solution and its tests, an nbgrader source notebook, or an Otter Assign notebook"
    parser.add_argument("source", metavar="SOURCE", type=Path, help=source)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR", help="a new or empty folder")


def run(args: argparse.Namespace) -> int:
    draft = _read(args.source)
    write_new(args.output, finished(draft.all_files(), {}))
    if draft.left_out:
        print("Not carried over, or to check:", *(f"  {printable(line)}" for line in draft.left_out), "", sep="\n")
    try:
        key = load_key(str(args.output.absolute()))
    except UsageError as error:
        print(printable(f"Made {args.output}, but it cannot grade until you mend this:\n{error}"))
        return Exit.FINDINGS
    count, points = len(key.exercises), sum(exercise.points for exercise in key.exercises)
    print(f"Made {args.output}: {counted(count, 'exercise')}, {counted(points, 'point')}. Grade a class with:")
    print(f'  grader batch SUBMISSIONS -a "{args.output}" -o graded')
    return Exit.OK


def _read(source: Path) -> Draft:
    if not source.exists():
        raise UsageError(f"there is no file or folder {source}")
    if source.is_dir():
        notebooks = sorted(source.glob("*.ipynb"))
        if not notebooks or any(source.rglob("*test*.py")):
            return import_folder(source)
        if len(notebooks) > 1:
            raise UsageError(f"{source} holds several notebooks. Import each by its name, such as {notebooks[0]}.")
        source = notebooks[0]
    if source.suffix.lower() != ".ipynb":
        raise UsageError(f"{source} is not a notebook. For tests, give the folder that holds them and the solution.")
    cells = read_cells(source)
    if is_otter(cells):
        return import_otter(source, cells)
    if is_nbgrader(cells):
        return import_nbgrader(source, cells)
    raise UsageError(f"{source} has neither nbgrader's graded cells nor Otter's `# BEGIN QUESTION` cells.")
