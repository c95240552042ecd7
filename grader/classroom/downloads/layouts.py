"""How each course platform names the entries of its download."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from grader.classroom.dates import BadTime, read_time
from grader.classroom.downloads.canvas import canvas_labels, readings
from grader.classroom.downloads.labels import TYPED_IN, Label

Platform = Literal["canvas", "moodle", "blackboard", "brightspace", "plain"]


def without_copy_number(file: str) -> str:
    """`solution (1).py`, as a browser names a second download, is a version of `solution.py`."""
    return re.sub(r"[ _+]?\(\d+\)(?=\.\w+$)", "", file)


def moodle(entry: str) -> Label | None:
    """Those who are in no team hand in together as `Default group`, which has no id."""
    found = re.fullmatch(r"(?s)(.+?)(_\d+)?_assignsubmission_([a-z0-9]+)(?:_(.*))?", entry)
    if not found:
        return None
    name, id_suffix, plugin, file = found.groups("")
    return Label(
        owner=id_suffix.removeprefix("_") or name,
        name=name,
        file=file,
        prefix=f"{name.replace('_', ' ')}{id_suffix}_assignsubmission_file_",
        no_file="" if plugin == "file" else TYPED_IN,
    )


def blackboard(entry: str) -> Label | None:
    found = re.fullmatch(r"(?s)(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|(\.txt))", entry)
    if not found:
        return None
    owner, time, file, receipt = found.groups("")
    return Label(
        owner=owner,
        file=file,
        order=tuple(map(int, time.split("-"))),
        handed_in=f"{time[:10]} {time[11:].replace('-', ':')}",
        prefix=f"{owner}_attempt_{time}_",
        receipt=bool(receipt),
    )


def brightspace(entry: str) -> Label | None:
    found = re.fullmatch(r"(?s)((\d+)-\d+ - (.+?) - ((?:(?! - ).)*\d{4}(?:(?! - ).)*))(?: - (.+))?", entry)
    if not found:
        return None
    prefix, user, name, time, file = found.groups("")
    return Label(owner=user, name=name, file=file, order=_order(time), handed_in=time, prefix=f"{prefix} - ")


def _order(time: str) -> tuple[int, ...]:
    try:
        return read_time(time).timetuple()[:5]
    except BadTime:
        return ()


READERS: dict[Platform, Callable[[str], Label | None]] = {
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
}


def read_labels(platform: Platform, entries: Sequence[str]) -> dict[str, Label]:
    """For those of the entries that the platform named."""
    if platform == "plain":
        return {}
    if platform == "canvas":
        return canvas_labels(entries)
    return {entry: label for entry in entries if (label := READERS[platform](entry))}


def recognise(files: Sequence[str], folders: Sequence[str]) -> Platform:
    """Whose download has these entries at its top."""
    entries = [*files, *folders]
    for platform, reader in READERS.items():
        if any(map(reader, entries)):
            return platform
    # One file called `ada_2026_10_lab.py` does not make a Canvas download.
    return "canvas" if 2 * sum(bool(readings(file)) for file in files) > len(entries) else "plain"
