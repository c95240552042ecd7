"""`grader verify`: find the gaps in an assignment."""

import argparse

from grader.assignments import find_assignment, load_assignment
from grader.authoring.verify import verify
from grader.errors import Exit
from grader.report.terminal import printable
from grader.results.findings import Finding
from grader.spelling import counted
from grader.waiting import waiting_for

MAX_DETAILS = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-a", "--assignment", default=".", help="a bundled id or a folder (default: this one)")


def run(args: argparse.Namespace) -> int:
    assignment = load_assignment(find_assignment(args.assignment))
    with waiting_for("Verifying") as begin:
        review = verify(assignment, begin)
    sections = {
        "unseparated": "Mutants for which no separating input was found (most are other right answers):",
        "note": "Notes:",
        "finding": "Findings:",
    }
    for weight, heading in sections.items():
        if chosen := [finding for finding in review.findings if finding.weight == weight]:
            print(heading, *(printable(line) for finding in chosen for line in _lines(finding)), "", sep="\n")
    count = sum(finding.weight == "finding" for finding in review.findings)
    verdict = f"has {counted(count, 'finding')}" if count else "is sound"
    tried = f"mistakes tried: {len(assignment.settings.mistakes)}, mutants tried: {review.mutants}"
    print(f"{assignment.settings.id} {verdict} ({tried}).")
    return Exit.FINDINGS if count else Exit.OK


def _lines(finding: Finding) -> list[str]:
    lines = [
        f"  {finding.where}: {finding.message}",
        *(f"    * {detail}" for detail in finding.details[:MAX_DETAILS]),
    ]
    if (more := len(finding.details) - MAX_DETAILS) > 0:
        lines.append(f"    * and {more} more")
    if finding.case:
        lines += ["    Paste this under a group's `cases`:", f"      {finding.case}"]
    return lines
