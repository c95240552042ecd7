"""The download as it lies on disk, zipped or unpacked. Listing it reads no one's work."""

import os
import unicodedata
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from grader.classroom.downloads.gradescope import METADATA
from grader.classroom.downloads.layouts import Platform, recognise
from grader.classroom.output import STATE
from grader.errors import UsageError
from grader.submission.listing import LINK, Unreadable, legible, unzip
from grader.submission.names import is_litter

UTF8_FLAG = 0x800


class Member(Struct, frozen=True, array_like=True, gc=False):
    """A file in the zipped download."""

    path: str  # below its entry; empty if the entry is the file
    index: int
    size: int
    crc: int


class TopEntry(Struct, frozen=True):
    """A file or folder at the top of the download."""

    name: str
    is_folder: bool
    path: str  # on disk: its own, or that of the zip
    members: list[Member] | None = None  # None unless it lies in a zip


class Download(Struct, frozen=True):
    entries: list[TopEntry]
    not_graded: dict[str, str]  # path: why


def list_download(path: Path, ours: Iterable[Path]) -> Download:
    """`ours` are the run's own files and its output folder, which are no one's work."""
    if path.is_dir():
        return _list_folder(path.resolve(), [own.resolve() for own in ours])
    if not path.exists():
        raise UsageError(f"there is no file or folder {path}.")
    try:
        archive = open_zip(str(path.resolve()))
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        raise UsageError(
            f"{path} is neither a folder nor a whole zip. If the platform gave it, download it again; "
            "for one student's file, use `grader check`."
        ) from None
    return _list_zip(path.resolve(), archive)


def open_zip(path: str) -> zipfile.ZipFile:
    """Each process reads the zip's directory once. After a fork it must not share the file's position."""
    status = os.stat(path)
    return _open_zip(path, os.getpid(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _open_zip(path: str, *_identity: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def read_member(path: str, member: Member) -> bytes:
    archive = open_zip(path)
    return unzip(archive, archive.infolist()[member.index])


def read_small(entry: TopEntry, limit: int) -> bytes:
    """A file of the platform's own, such as a receipt; nothing if it is too large or cannot be read."""
    with suppress(OSError, Unreadable):
        if entry.members is None and os.path.getsize(entry.path) <= limit:
            return Path(entry.path).read_bytes()
        if entry.members and entry.members[0].size <= limit:
            return read_member(entry.path, entry.members[0])
    return b""


def list_inside(folder: TopEntry) -> Download:
    if folder.members is None:
        return _list_folder(Path(folder.path), [])
    return Download(_top_entries(folder.path, folder.members), {})


def platform_of(entries: list[TopEntry]) -> Platform:
    files = [entry.name for entry in entries if not entry.is_folder]
    folders = [entry.name for entry in entries if entry.is_folder]
    return recognise(files, folders)


def clean_name(name: str) -> str:
    """One spelling for a name, whichever system wrote it."""
    return unicodedata.normalize("NFC", legible(name))


def _wraps(folder: str, inside: list[TopEntry]) -> bool:
    """Whether a lone folder is plainly the class, not its only student."""
    is_export = any(entry.name == METADATA for entry in inside)
    return is_export or "submissions" in folder.lower() or platform_of(inside) != "plain"


def _list_folder(folder: Path, ours: list[Path]) -> Download:
    taken = {own.relative_to(folder).parts[0]: own for own in ours if folder in own.parents}
    entries, not_graded = [], {}
    with os.scandir(folder) as found:
        for item in sorted(found, key=lambda item: item.name):
            name = clean_name(item.name)
            if is_litter(name) or (item.name in taken and taken[item.name].parent == folder):
                continue
            if item.is_symlink():
                not_graded[name] = LINK
            elif not item.is_dir() and not item.is_file():
                not_graded[name] = "it is not an ordinary file"
            elif item.name in taken:
                not_graded[name] = f"it holds {taken[item.name].name}, one of this run's own files"
            elif item.is_dir() and os.path.exists(os.path.join(item.path, STATE, "run.json")):
                not_graded[name] = "it is the output folder of another run"
            else:
                entries.append(TopEntry(name, item.is_dir(), item.path))
    if len(entries) == 1 and entries[0].is_folder:
        inside = _list_folder(Path(entries[0].path), ours)
        if _wraps(entries[0].name, inside.entries):
            return Download(inside.entries, not_graded | inside.not_graded)
    return Download(entries, not_graded)


def _list_zip(path: Path, archive: zipfile.ZipFile) -> Download:
    members: dict[str, Member] = {}
    not_graded = {}
    for index, info in enumerate(archive.infolist()):
        name = _member_name(info)
        if name.startswith(("/", "../")) or name[1:3] == ":/":
            not_graded[name] = "its path leads out of the download"
            continue
        if name in members and not name.endswith("/"):
            not_graded[name] = "the zip holds two files of this name, and only the later is read"
        members[name] = Member(name, index, info.file_size, info.CRC)
    entries = _top_entries(str(path), members.values())
    while len(entries) == 1 and entries[0].is_folder:
        inside = _top_entries(str(path), entries[0].members or [])
        one_student = any(entry.name.lower().startswith(("solution.", "answers.")) for entry in inside)
        zipped_class = not one_student and (len(inside) > 1 or entries[0].name == path.stem)
        if not zipped_class and not _wraps(entries[0].name, inside):
            break
        entries = inside
    return Download(entries, not_graded)


def _member_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):  # macOS and some platforms write UTF-8 without saying so
            name = name.encode("cp437").decode()
    return clean_name(name).replace("\\", "/").removeprefix("./")


def _top_entries(archive: str, members: Iterable[Member]) -> list[TopEntry]:
    groups: dict[tuple[str, bool], list[Member]] = {}
    for member in members:
        top, slash, rest = member.path.partition("/")
        if top and not is_litter(top):
            group = groups.setdefault((top, bool(slash)), [])
            if not member.path.endswith("/"):
                group.append(Member(rest, member.index, member.size, member.crc))
    return [TopEntry(name, is_folder, archive, groups[name, is_folder]) for name, is_folder in sorted(groups)]
