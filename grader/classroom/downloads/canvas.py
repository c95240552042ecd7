"""Read the names in a Canvas download: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

A group's name can end in a number and a file's name can start with one, so `team_1_4021_99310_lab.py`
has two readings. The rest of the download decides between them.
"""

import re
from collections.abc import Sequence
from statistics import median

from msgspec.structs import replace

from grader.classroom.downloads.labels import TYPED_IN, Label

SMALLEST_LIKELY_ID = 100
AFTER_THE_USER = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))"


def readings(entry: str) -> list[Label]:
    """With the first number as the user id and then, if that can be, with the second."""
    first = _read(entry, r"(?P<anonymous>(?:LATE_)?anon_[A-Za-z0-9]{5})|(?P<name>[^\s.]*?)_(?P<user>\d+)")
    if first is None:
        return []
    if first.late or not first.owner.isdigit():
        return [first]
    group = re.escape(f"{first.name}_{first.owner}")
    second = _read(entry, rf"(?P<name>{group})_(?P<user>[1-9]\d*)")
    return [first, second] if second else [first]


def canvas_labels(entries: Sequence[str]) -> dict[str, Label]:
    """The likeliest reading of each entry that has one."""
    found = {entry: labels for entry in entries if (labels := readings(entry))}
    sure = [labels[0].order[0] for labels in found.values() if len(labels) == 1 and labels[0].order[0]]
    usual_attachment = median(sure) if sure else 0
    return {entry: _likeliest(entry, labels, usual_attachment) for entry, labels in found.items()}


def before_canvas(file: str) -> str:
    """A solution's name without the `-1` that Canvas adds when a student uses a name again."""
    again = r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    return re.sub(rf"(?i){again}(?=\.(py|ipynb|ya?ml|zip|txt)$)", "", file)


def _likeliest(entry: str, labels: list[Label], usual_attachment: float) -> Label:
    if len(labels) == 1:
        return labels[0]
    # Canvas numbers uploads as they come, so those for one assignment lie close together.
    close = [label for label in labels if usual_attachment / 2 < label.order[0] < usual_attachment * 2]
    large = [label for label in labels if _has_large_ids(label)]
    likely = [label for label in close if label in large] or close or large or labels
    if len(likely) == 1:
        return likely[0]
    first, second = likely
    return replace(
        first, doubt=f"{entry} is taken to be from Canvas user {first.owner}, but may be from {second.owner}"
    )


def _has_large_ids(label: Label) -> bool:
    attachment = label.order[0]
    return int(label.owner) >= SMALLEST_LIKELY_ID and (attachment >= SMALLEST_LIKELY_ID or bool(label.no_file))


def _read(entry: str, owner_pattern: str) -> Label | None:
    found = re.fullmatch(rf"(?s)(?P<prefix>(?:{owner_pattern}){AFTER_THE_USER})(?P<file>.+)", entry)
    if not found:
        return None
    anonymous, name = found.groupdict().get("anonymous") or "", found["name"] or ""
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
