"""What an output folder remembers of its last run, so that marking needs neither assignment nor download."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.assignments import unpack
from grader.classroom.marks.model import short_hash
from grader.classroom.output import STATE, Output
from grader.disk import replace_file
from grader.errors import UsageError
from grader.key.model import Key
from grader.key.store import pack

KEY, RUN = f"{STATE}/key", f"{STATE}/last-run"

T = TypeVar("T")


def remember(output: Output, key: Key, stamp: str, run: object) -> None:
    """The key, which may be large, is written only when the stamp has changed."""
    output.make(KEY, short_hash(stamp, 32), lambda path: path.write_bytes(pack(key)))
    replace_file(output.folder / RUN, msgspec.msgpack.encode(run, enc_hook=os.fsencode))


def recall(folder: Path, record: type[T]) -> tuple[Key, T]:
    if not (folder / STATE).is_dir():
        raise UsageError(f"{folder} is not an output folder of `grader batch`. Give the folder that its -o named.")
    try:
        run = msgspec.msgpack.decode((folder / RUN).read_bytes(), type=record, dec_hook=_path)
        return unpack((folder / KEY).read_bytes()), run
    except (FileNotFoundError, msgspec.DecodeError, UsageError):
        raise UsageError(
            f"{folder} was made by another version of the grader, or its run did not finish. "
            "Run `grader batch` on it once more, which keeps every mark, and then this."
        ) from None


def _path(_type: type, stored: bytes) -> Path:
    return Path(os.fsdecode(stored))
