"""`grader list`: show the bundled assignments."""

import argparse

from grader.assignments import bundled, load_assignment
from grader.errors import Exit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Use one with `-a ID`, or make an editable copy with `grader new DIR --from ID`."


def run(args: argparse.Namespace) -> int:
    folders = bundled()
    width = max(map(len, folders), default=0)
    for name, folder in sorted(folders.items()):
        # From the specs alone, so that it works where an assignment's packages are not installed.
        assignment = load_assignment(folder)
        points = sum(exercise.total_points for exercise in assignment.exercises if not exercise.bonus)
        packages = ", ".join(assignment.settings.packages) or "no package"
        facts = f"{len(assignment.exercises)} exercises, {points:g} points; needs {packages}"
        print(f"{name:{width}}  {assignment.settings.title} ({facts})")
    return Exit.OK
