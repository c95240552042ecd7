"""`grader list`: show the bundled assignments."""

import argparse

from grader.assignments import bundled, load_assignment, load_key
from grader.errors import Exit, UsageError
from grader.spec.model import Assignment


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Use one with `-a ID`, or make an editable copy with `grader new DIR --from ID`."


def run(args: argparse.Namespace) -> int:
    folders = bundled()
    width = max(map(len, folders), default=0)
    for name, folder in sorted(folders.items()):
        assignment = load_assignment(folder)
        packages = ", ".join(assignment.settings.packages) or "no package"
        facts = f"{len(assignment.exercises)} exercises, {_points(assignment)}; needs {packages}"
        print(f"{name:{width}}  {assignment.settings.title} ({facts})")
    return Exit.OK


def _points(assignment: Assignment) -> str:
    """From the specs if they say, since a key cannot be built where the assignment's packages are not installed."""
    points = [exercise.total_points for exercise in assignment.exercises if not exercise.bonus]
    if None in points:
        try:
            points = [exercise.points for exercise in load_key(str(assignment.folder)).exercises if not exercise.bonus]
        except UsageError:
            return "points set by its tests"
    return f"{sum(filter(None, points)):g} points"
