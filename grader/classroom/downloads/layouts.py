"""How each course platform names the entries of its download."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

Platform = Literal["canvas", "moodle", "blackboard", "brightspace", "plain"]

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


class Label(Struct, frozen=True, kw_only=True):
    """What the name of a top-level entry says."""

    owner: str  # the platform's id for the student; on Blackboard, with the title before it
    name: str = ""
    file: str = ""  # the student's own name for it; empty for a folder of their files
    order: tuple[int, ...] = ()  # of attempts; empty if unknown
    late: bool = False
    prefix: str = ""  # how a file's name must start for the platform to hand it back
    no_file: str = ""  # why this is nothing to grade
    receipt: bool = False


TYPED_IN = "text or a link entered on the platform, not a file"


def canvas(entry: str) -> Label | None:
    found = re.fullmatch(
        r"(?s)(?P<prefix>(?:(?P<anonymous>(?:LATE_)?anon_[A-Za-z0-9]{5})|(?P<name>[^\s.]*?)_(?P<user>\d+))"
        r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$)))(?P<file>.+)",
        entry,
    )
    if not found:
        return None
    anonymous, name = found["anonymous"] or "", found["name"] or ""
    on_time = re.sub("_(LATE|late)$", "", name)
    return Label(
        owner=found["user"] or anonymous.removeprefix("LATE_"),
        name=on_time,
        file=found["file"],
        order=(int(found["attachment"] or 0),),
        late=on_time != name or anonymous.startswith("LATE_"),
        prefix=found["prefix"] if found["attachment"] else "",
        no_file="" if found["attachment"] else TYPED_IN,
    )


def before_canvas(file: str) -> str:
    """A solution's name without the `-1` that Canvas adds when a student uses a name again."""
    again = r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    return re.sub(rf"(?i){again}(?=\.(py|ipynb|ya?ml|zip|txt)$)", "", file)


def without_copy_number(file: str) -> str:
    """`solution (1).py`, as a browser names a second download, is a version of `solution.py`."""
    return re.sub(r"[ _+]?\(\d+\)(?=\.\w+$)", "", file)


def moodle(entry: str) -> Label | None:
    found = re.fullmatch(r"(?s)(.*?)_(\d+)_assignsubmission_([a-z0-9]+)(?:_(.*))?", entry)
    if not found:
        return None
    name, participant, plugin, file = found.groups("")
    return Label(
        owner=participant,
        name=name,
        file=file,
        prefix=f"{name.replace('_', ' ')}_{participant}_assignsubmission_file_",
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
        prefix=f"{owner}_attempt_{time}_",
        receipt=bool(receipt),
    )


def brightspace(entry: str) -> Label | None:
    found = re.fullmatch(r"(?s)((\d+)-\d+ - (.+?) - ((?:(?! - ).)*\d{4}(?:(?! - ).)*))(?: - (.+))?", entry)
    if not found:
        return None
    prefix, user, name, time, file = found.groups("")
    return Label(owner=user, name=name, file=file, order=_brightspace_time(time), prefix=f"{prefix} - ")


def _brightspace_time(text: str) -> tuple[int, ...]:
    """`Oct 5, 2026 203 PM`, or `5 October, 2026 14:03`."""
    found = re.fullmatch(
        r"(?:([a-z]+)\.? (\d\d?)|(\d\d?) ([a-z]+)\.?),? (\d{4}),? (\d\d?)\D?(\d\d) ?(?:([ap])\.?m\.?)?",
        " ".join(text.lower().split()),
    )
    if not found or (month := (found[1] or found[4])[:3]) not in MONTHS:
        return ()
    hour = int(found[6]) % 12 + (12 if found[8] == "p" else 0) if found[8] else int(found[6])
    return int(found[5]), MONTHS.index(month), int(found[2] or found[3]), hour, int(found[7])


READERS: dict[Platform, Callable[[str], Label | None]] = {
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
    "canvas": canvas,
}


def recognise(files: Sequence[str], folders: Sequence[str]) -> Platform:
    """Whose download has these entries at its top."""
    entries = [*files, *folders]
    for platform in ("moodle", "blackboard", "brightspace"):
        if any(map(READERS[platform], entries)):
            return platform
    # One file called `ada_2026_10_lab.py` does not make a Canvas download.
    return "canvas" if 2 * sum(canvas(file) is not None for file in files) > len(entries) else "plain"
