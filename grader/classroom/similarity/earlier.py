"""Earlier years' work. It is read and never run, and the output folder keeps its fingerprints."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.classroom.downloads.listing import list_download
from grader.classroom.downloads.students import find_students
from grader.classroom.job import digest_of, read_files
from grader.classroom.output import Output
from grader.classroom.similarity.model import Answers, Author
from grader.disk import engine_version, replace_file
from grader.errors import UsageError
from grader.key.model import Key

NONE = Path("none")  # as the only folder, it forgets those of the last run


class Fingerprinted(Struct, frozen=True):
    stamp: str = ""  # of all else that decides the fingerprints
    answers: dict[str, Answers] = {}  # by the digest of the files


def earlier_folders(output: Output, given: Sequence[Path], submissions: Path) -> list[Path]:
    """Those given now, or else those that the output folder remembers."""
    if given:
        folders = [] if list(given) == [NONE] else list(dict.fromkeys(folder.resolve() for folder in given))
    else:
        folders = [Path(folder) for folder in output.memory.earlier]
    for folder in folders:
        if not folder.exists():
            raise UsageError(
                f"there is no earlier work at {folder}. Give its place with --earlier, or --earlier none to do without."
            )
        if folder.is_relative_to(submissions.resolve()):
            raise UsageError(f"--earlier names {folder}, which is among the work that is being graded.")
    output.memory.earlier = [str(folder) for folder in folders]
    return folders


def read_earlier(key: Key, output: Output, folders: Sequence[Path], submissions: Path) -> list[Author]:
    """Each folder is laid out as a class's download is."""
    path = output.state / "earlier"
    if not folders:
        path.unlink(missing_ok=True)
        return []
    from grader.assignments import read_submission
    from grader.classroom.similarity.answers import answers_of

    before, now = Fingerprinted(), Fingerprinted(f"{key.version} {engine_version()}")
    with suppress(FileNotFoundError, msgspec.DecodeError):
        before = msgspec.msgpack.decode(path.read_bytes(), type=Fingerprinted)
    known = before.answers if before.stamp == now.stamp else {}
    authors = []
    for folder, label in zip(folders, _labels(folders), strict=True):
        students = find_students(list_download(folder, [output.folder, submissions])).students
        if not students:
            raise UsageError(f"there are no submissions in {folder}, which --earlier names.")
        for student in students:
            files = read_files(student)
            digest = digest_of(files)
            now.answers[digest] = known.get(digest) or answers_of(key, read_submission(student.id, files, key))
            authors.append(Author(f"{label}/{student.id}", student.name, "earlier", now.answers[digest]))
    if now.answers.keys() != known.keys():
        replace_file(path, msgspec.msgpack.encode(now))
    return authors


def _labels(folders: Sequence[Path]) -> list[str]:
    """Their names, or whole paths where the names do not tell them apart."""
    names = [folder.name for folder in folders]
    return names if len(set(names)) == len(names) else [folder.as_posix() for folder in folders]
