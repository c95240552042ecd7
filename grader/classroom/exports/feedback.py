"""The zip of reports, each named so that the platform hands it to its student."""

import os
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.grades import FINAL, Grade
from grader.classroom.marks.model import short_hash
from grader.classroom.output import Output

FEEDBACK = "feedback.zip"


def write_feedback(output: Output, grades: Sequence[Grade]) -> int:
    """Pack the reports whose grade is final, and count them."""
    reports = {
        _entry_name(grade): os.path.join(output.student(grade.student.id).folder, "report.html")
        for grade in grades
        if grade.state == FINAL and grade.student.prefix
    }

    def pack(path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for name, report in reports.items():
                archive.write(report, name)

    if reports:
        made_from = [(name, os.stat(report).st_mtime_ns) for name, report in reports.items()]
        marks = [(grade.work and grade.work.digest, grade.marks.applied, grade.lateness) for grade in grades]
        output.make(FEEDBACK, short_hash(repr((made_from, marks)), 32), pack)
    else:
        output.remove(FEEDBACK)
    return len(reports)


def _entry_name(grade: Grade) -> str:
    """Only a Brightspace prefix ends in a slash: it takes feedback in a folder where it gave the work in one."""
    return re.sub(r"/(?!$)|[\\\x00-\x1f]", " ", grade.student.prefix) + "feedback.html"
