"""The one action that brings an output folder's files up to date, and what to say about it."""

from pathlib import Path

from msgspec import Struct

from grader.classroom.attention import KINDS, in_brief
from grader.classroom.exports.feedback import FEEDBACK
from grader.classroom.exports.uploads import UPLOADS
from grader.classroom.grades import FINAL
from grader.classroom.run import update_outputs

HOLDS_BACK = ("grader_error", "conflict", "to confirm", "unreadable", "check sheets", "check time", "not uploaded")


class Update(Struct, frozen=True):
    lines: list[str]
    is_complete: bool


def update(folder: Path) -> Update:
    summary = update_outputs(folder)
    final = sum(grade.state == FINAL for grade in summary.grades)
    lines = [f"OUT OF DATE: {name} is open elsewhere, or read-only." for name in summary.locked]
    lines.append(f"{final} of {len(summary.grades)} grades are final: {folder / 'grades.csv'}")
    for upload in summary.uploads:
        lines.append(
            f"Final grades for {upload.platform.title()} ({upload.grades}): {folder / UPLOADS[upload.platform]}"
        )
    if summary.reports:
        lines.append(f"Reports to hand back ({summary.reports}): {folder / FEEDBACK}")
    for kind, items in in_brief(summary.items).items():
        if kind in HOLDS_BACK:
            lines.append(f"{KINDS[kind].partition(':')[0]} ({len(items)}): see {folder / 'attention.csv'}")
    return Update([*lines, *summary.notes], is_complete=not summary.locked)
