"""A copy of each student's files in the output folder, so that marking needs no download."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.classroom.output import StudentFiles
from grader.disk import replace_file
from grader.sandbox.wire import Cell
from grader.submission.model import Files, Submission
from grader.submission.names import kind_of

LARGEST_DATA = 1_000_000  # bytes; a whole class may hand back the course's data set


class HandedIn(Struct, frozen=True):
    files: dict[str, bytes] = {}
    left_out: dict[str, str] = {}  # path: why it is not among them
    modules: dict[str, list[Cell]] = {}  # the code, as it was graded


def keep_handed_in(place: StudentFiles, files: Files, submission: Submission, to_judge: set[str]) -> None:
    kept, left_out = {}, dict(files.left_out)
    for path, data in files.contents.items():
        if len(data) > LARGEST_DATA and kind_of(path) == "data" and path not in to_judge:
            left_out[path] = "it is a large data file, which only the download holds"
        else:
            kept[path] = data
    replace_file(place.handed_in, msgspec.msgpack.encode(HandedIn(kept, left_out, submission.modules)))


def load_handed_in(place: StudentFiles) -> HandedIn:
    try:
        return msgspec.msgpack.decode(Path(place.handed_in).read_bytes(), type=HandedIn)
    except (FileNotFoundError, msgspec.DecodeError):
        return HandedIn(left_out={"All files": "the output folder's copy of them is missing"})
