"""The list of submissions that Gradescope's export has beside its folders."""

import re

METADATA = "submission_metadata.yml"
METADATA_BYTES = 500_000_000


def submission_times(metadata: bytes) -> dict[str, str]:
    """By folder. The file also holds the results of every attempt, which are too long to parse for this."""
    times: dict[str, str] = {}
    folder = ""
    for name, time in re.findall(rb"(?m)^(?:(submission_\d+):|  :created_at: (?:&\w+ )?([^\r\n]+))", metadata):
        if name:
            folder = name.decode()
        else:
            times.setdefault(folder, time.decode(errors="replace").strip("'\" "))
    return times
