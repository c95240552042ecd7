"""List the files of a folder or a zip without reading any of them."""

import io
import os
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from grader.submission.names import ENVIRONMENT_MARKS, safe_path, why_skip_file, why_skip_folder

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_DEPTH = 12
MAX_FOLDER_ENTRIES = 10_000
MAX_ZIP_ENTRIES = 60_000  # students zip their virtual environments

LINK = "it is a symbolic link, and links are not followed"
TOO_DEEP = f"it lies more than {MAX_DEPTH} folders deep"
TOO_MANY = f"a submission may hold at most {MAX_FOLDER_ENTRIES:,} files and folders"


class Unreadable(Exception):
    """The student's fault. The text ends the sentence "X was not read: ..."."""


class Entry(Struct, frozen=True):
    path: str
    size: int
    read: Callable[[], bytes]  # may raise Unreadable


class Listing(Struct, frozen=True):
    entries: list[Entry] = []
    left_out: dict[str, str] = {}  # a folder's path ends with "/"


def file_entry(path: str, place: str | Path, size: int) -> Entry:
    def read() -> bytes:
        try:
            with open(place, "rb") as file:
                return file.read(size)
        except OSError as error:
            raise Unreadable(f"it could not be opened ({error.strerror})") from None

    return Entry(path, size, read)


def legible(name: str) -> str:
    """A name on disk need not be Unicode."""
    return name.encode(errors="replace").decode()


def list_folder(folder: Path) -> Listing:
    """Nearest files first, so that a huge folder beside or below the solution costs it nothing."""
    listing, room = Listing(), MAX_FOLDER_ENTRIES
    waiting = deque([("", str(folder))])
    allowance = 3 * MAX_FOLDER_ENTRIES  # counts the entries of the folders that are given up, too
    while waiting:
        prefix, place = waiting.popleft()
        try:
            with os.scandir(place) as scan:
                found = list(islice(scan, room + 1))
            allowance -= len(found)
            if len(found) > room:
                listing.left_out[prefix or "./"] = TOO_MANY
            else:
                room -= len(found)
                waiting += _sort_out(prefix, found, listing)
        except OSError as error:
            listing.left_out[prefix or "./"] = f"it could not be opened ({error.strerror})"
        if allowance < 0:
            listing.left_out.update((prefix, TOO_MANY) for prefix, _ in waiting)
            break
    return listing


def _sort_out(prefix: str, found: list[os.DirEntry[str]], listing: Listing) -> list[tuple[str, str]]:
    """Add one folder's files to the listing, and give the folders to look into."""
    folders = []
    in_environment = any(item.name in ENVIRONMENT_MARKS for item in found)
    for item in sorted(found, key=lambda item: item.name):
        name = legible(item.name).replace("\\", "_")
        path = prefix + name
        if item.is_symlink():
            listing.left_out[path] = LINK
        elif item.is_dir():
            if why := TOO_DEEP if path.count("/") >= MAX_DEPTH else why_skip_folder(name, in_environment):
                listing.left_out[path + "/"] = why
            else:
                folders.append((path + "/", item.path))
        elif not item.is_file():
            listing.left_out[path] = "it is not an ordinary file"
        elif why := why_skip_file(name):
            listing.left_out[path] = why
        else:
            listing.entries.append(file_entry(path, item.path, item.stat().st_size))
    return folders


def list_entries(entries: Iterable[Entry], prefix: str = "") -> Listing:
    """Sort out files that come as one flat list, by the rules for a folder."""
    named = {}
    for entry in entries:
        path = safe_path(legible(entry.path))
        if path is None:
            raise Unreadable(f"it holds a path that leads out of its folder, `{legible(entry.path)[:100]}`")
        named[path] = entry
    environments = {path.partition(mark)[0] for path in named for mark in ENVIRONMENT_MARKS if mark in path}
    listing = Listing()
    for path, entry in named.items():
        *folders, name = path.split("/", MAX_DEPTH + 1)
        above, why = "", None
        for depth, folder in enumerate(folders):
            why = TOO_DEEP if depth >= MAX_DEPTH else why_skip_folder(folder, above in environments)
            above += folder + "/"
            if why:
                break
        if why:
            listing.left_out[prefix + above] = why
        elif why := why_skip_file(name):
            listing.left_out[prefix + path] = why
        elif name:
            listing.entries.append(Entry(prefix + path, entry.size, entry.read))
    return listing


def count_zip_entries(data: bytes) -> int:
    """At least as many as the zip has, found without the cost of parsing each one."""
    return data.count(b"PK\x01\x02")


def list_zip(data: bytes, prefix: str) -> Listing:
    from zipfile import ZipFile

    try:
        archive = ZipFile(io.BytesIO(data))
    except Exception:  # zipfile reports damage through many types
        raise Unreadable("it is damaged, or is not a zip archive") from None
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    return list_entries(
        (Entry(member.filename, member.file_size, partial(unzip, archive, member)) for member in members),
        prefix,
    )


def unzip(archive: "ZipFile", member: "ZipInfo") -> bytes:
    from stat import S_ISLNK
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    if S_ISLNK(member.external_attr >> 16):
        raise Unreadable(LINK)
    if member.flag_bits & 1:
        raise Unreadable("it is protected by a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile unpacks the others without bound
        raise Unreadable("it is packed by an unusual method; make an ordinary (Deflate) zip")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # a plain read() would first inflate all that there is
    except Exception:
        raise Unreadable("its archive is damaged") from None
