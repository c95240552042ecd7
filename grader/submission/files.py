"""Read a student's files within the limits, and open their zips."""

from collections import Counter
from pathlib import Path

from grader.errors import UsageError
from grader.submission.listing import (
    LINK,
    MAX_ZIP_ENTRIES,
    TOO_MANY,
    Entry,
    Listing,
    Unreadable,
    count_zip_entries,
    file_entry,
    legible,
    list_entries,
    list_folder,
    list_zip,
)
from grader.submission.model import Files
from grader.submission.names import LIMITS, MB, Kind, kind_of

MAX_NESTING = 3


def collect(path: Path) -> Files:
    """The files of a folder, a zip or a single file. `path` itself may be a link; nothing in it may."""
    if path.is_dir():
        return Reader().files(list_folder(path))
    if not path.exists():
        raise UsageError(f"there is no file or folder {path}")
    name = legible(path.name).replace("\\", "_").replace(":", "_")
    if not path.is_file():
        return Files({}, problem=f"`{name}` was not read: it is not an ordinary file.")
    return Reader().files(list_entries([file_entry(name, path, path.stat().st_size)]))


class Reader:
    """Holds what is left of one submission's allowances, across all of its archives."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.left_out: dict[str, str] = {}
        self.refused: list[str] = []  # what could have held the solution
        self.size: Counter[Kind] = Counter()
        self.count: Counter[Kind] = Counter()
        self.zip_entries = 0

    def files(self, listing: Listing) -> Files:
        self.refused += [path for path, why in listing.left_out.items() if why == TOO_MANY]
        self._read_all(listing, nesting=0)
        problem = None
        # Beside work that can be graded, a broken or huge archive is one more file that plays no part.
        if self.refused and all(kind_of(path) == "data" for path in self.contents):
            path = self.refused[0]
            problem = (
                f"`{path}` was not read: {self.left_out[path]}. "
                "Hand in only your solution and your answers, as plain files or in a new zip."
            )
        return Files(dict(sorted(self.contents.items())), self.left_out, problem)

    def _read_all(self, listing: Listing, nesting: int) -> None:
        self.left_out.update(listing.left_out)
        for entry in sorted(listing.entries, key=_urgency):
            kind = kind_of(entry.path)
            try:
                data = self._read(entry, kind)
                if kind == "archive":
                    self._read_all(self._open(entry.path, data, nesting), nesting + 1)
                else:
                    self.contents[entry.path] = data
            except Unreadable as error:
                self.left_out[entry.path] = str(error)
                if kind in ("code", "notebook", "archive") and str(error) != LINK:
                    self.refused.append(entry.path)

    def _read(self, entry: Entry, kind: Kind) -> bytes:
        limit = LIMITS[kind]
        if entry.size > limit.each:
            raise Unreadable(f"it is larger than the limit of {limit.each // MB} MB")
        if self.count[kind] >= limit.count or self.size[kind] + entry.size > limit.total:
            raise Unreadable(f"at most {limit.count} {kind} files, {limit.total // MB} MB in all, are read")
        self.count[kind] += 1
        self.size[kind] += entry.size
        return entry.read()

    def _open(self, path: str, data: bytes, nesting: int) -> Listing:
        if nesting >= MAX_NESTING:
            raise Unreadable(f"zips may be nested only {MAX_NESTING} deep")
        entries = count_zip_entries(data)
        if self.zip_entries + entries > MAX_ZIP_ENTRIES:
            raise Unreadable(f"a submission's zips may hold at most {MAX_ZIP_ENTRIES:,} files")
        self.zip_entries += entries
        return list_zip(data, path + "/")


def _urgency(entry: Entry) -> tuple[bool, bool, int, int, str]:
    """Where an allowance runs out, it has gone to the likeliest files."""
    name = entry.path.rpartition("/")[2].lower()
    expected = name.startswith(("solution", "answers"))
    return name.endswith(".zip"), not expected, entry.path.count("/"), entry.size, entry.path
