"""The list of submissions that Gradescope's export has beside its folders."""

import re

import msgspec
from msgspec import Struct

METADATA = "submission_metadata.yml"
METADATA_BYTES = 500_000_000

_FACTS = rb"(?m)^(?:(submission_\d+):|  :created_at: (?:&\w+ )?([^\r\n]+)|  :submitters:.*\n((?:  [- ] .*\n?)+))"


class Submitter(Struct, frozen=True, rename=":{}".format):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None

    @property
    def ids(self) -> list[str]:
        return [str(each) for each in (self.email, self.sid) if each]


class Listed(Struct):
    time: str = ""
    submitters: list[Submitter] = []


def read_metadata(metadata: bytes) -> dict[str, Listed]:
    """By folder. The file also holds the results of every attempt, which are too long to parse for this."""
    folders: dict[str, Listed] = {}
    listed = Listed()
    for folder, time, submitters in re.findall(_FACTS, metadata):
        if folder:
            listed = folders[folder.decode()] = Listed()
        elif time:
            listed.time = time.decode(errors="replace").strip("'\" ")
        else:
            listed.submitters = _submitters(submitters)
    return folders


def _submitters(block: bytes) -> list[Submitter]:
    try:
        return msgspec.yaml.decode(block, type=list[Submitter])
    except msgspec.DecodeError:  # the run then lists the folder as matching no one
        return []
