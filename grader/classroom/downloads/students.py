"""Sort a download's entries into students, each with the files that count."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.downloads.canvas import before_canvas
from grader.classroom.downloads.gradescope import METADATA, METADATA_BYTES, Listed, Submitter, read_metadata
from grader.classroom.downloads.labels import Label
from grader.classroom.downloads.layouts import Platform, read_labels, without_copy_number
from grader.classroom.downloads.listing import Download, TopEntry, list_inside, platform_of, read_small
from grader.classroom.marks.model import short_hash
from grader.decoding import decode
from grader.errors import UsageError
from grader.submission.locate import meant_for
from grader.submission.names import kind_of, split_name

EARLIER = "a later upload takes its place"
RECEIPT = "it is the platform's receipt"
RECEIPT_BYTES = 1_000_000

Labelled = list[tuple[Label, TopEntry]]


class Student(Struct, frozen=True, kw_only=True):
    id: str  # also the name of their folder
    name: str = ""
    platform: Platform = "plain"
    account: str = ""  # what the platform calls them; for a plain entry, its name
    submitters: list[Submitter] = []  # where the download lists them apart from the entry's name
    late: bool = False
    handed_in: str = ""  # when, as the download says it
    prefix: str = ""  # as in `Label`
    files: list[tuple[str, TopEntry]] = []  # each under the student's own name for it; "" for their folder
    problem: str | None = None  # why it is not known what to grade
    doubt: str = ""  # a choice of files that the instructor should hear of

    @property
    def checksum(self) -> str:
        """Tells unchanged work without reading it, where the zip's directory allows; empty otherwise."""
        if self.problem or any(entry.members is None for _, entry in self.files):
            return ""
        facts = [(name, m.path, m.size, m.crc) for name, entry in self.files for m in entry.members or []]
        return short_hash(repr(facts), 32)


class Cohort(Struct, frozen=True):
    platform: Platform
    students: list[Student]
    not_graded: dict[str, str]  # path: why


def find_students(listing: Download, platform: Platform | None = None, asked: Collection[str] = ()) -> Cohort:
    """`asked` are the files in which the assignment wants code."""
    entries, not_graded = listing.entries, dict(listing.not_graded)
    if platform is None:
        platform = platform_of(entries)
    owners: dict[str, Labelled] = {}
    students = []
    metadata: dict[str, Listed] = {}
    labels = read_labels(platform, [entry.name for entry in entries])
    for entry in entries:
        if label := labels.get(entry.name):
            opened = _opened(label, entry, not_graded) if platform == "brightspace" and entry.is_folder else []
            owners.setdefault(label.owner, []).extend(opened or [(label, entry)])
        elif entry.name == METADATA:
            not_graded[entry.name] = RECEIPT
            metadata = read_metadata(read_small(entry, METADATA_BYTES))
        elif not entry.is_folder and re.search(r"(?i)\.(csv|tsv|xlsx?|ods|md)$|^index\.html$", entry.name):
            not_graded[entry.name] = "it is a list or a note, not a student's work"
        else:
            students.append(_plain(entry))
    students = [_as_listed(student, metadata.get(student.account)) for student in students]
    accounts = _blackboard_accounts(owners) if platform == "blackboard" else {}
    for owner, labelled in owners.items():
        students.append(_from_platform(platform, labelled, not_graded, asked, *accounts.get(owner, (owner, ""))))
    _refuse_doubles(students)
    return Cohort(platform, sorted(students, key=lambda student: student.id), not_graded)


def safe_id(name: str, windows: bool = os.name == "nt") -> str:
    """`name`, if a folder here and a sheet's cell can have it; else a likeness that no other name gets."""
    safe = re.sub(r"[/\\\x00-\x1f\x7f-\x9f]|^[.\s]|^'(?=[-=+@])|\s$", "_", name)
    if windows:
        safe = re.sub(r'(?i)[<>:"|?*]|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$))', "_", safe)
    if safe and safe == name and len(name.encode()) <= 120:
        return name
    return f"{safe.encode()[:100].decode(errors='ignore')}-{short_hash(name, 6)}"


def _plain(entry: TopEntry) -> Student:
    name = entry.name if entry.is_folder else re.sub(r"(?i)(\.(py|ipynb|ya?ml|tar))?\.[^.]*$", "", entry.name)
    student = safe_id(name)
    files = [("" if entry.is_folder else entry.name, entry)]
    return Student(id=student, name="" if student == name else name, account=name, files=files)


def _as_listed(student: Student, listed: Listed | None) -> Student:
    if listed is None:
        return student
    name = " and ".join(each.name for each in listed.submitters if each.name)
    return replace(student, name=name, submitters=listed.submitters, handed_in=listed.time)


def _opened(label: Label, folder: TopEntry, not_graded: dict[str, str]) -> Labelled:
    """An upload's folder as its files, so that they can be weighed against those of other uploads."""
    inside, above = list_inside(folder), f"{folder.name}/"
    not_graded.update((above + name, why) for name, why in inside.not_graded.items())
    return [
        (replace(label, file=entry.name, prefix=above), replace(entry, name=above + entry.name))
        for entry in inside.entries
    ]


def _from_platform(
    platform: Platform, labelled: Labelled, not_graded: dict[str, str], asked: Collection[str], account: str, name: str
) -> Student:
    """The id is the platform's own, since names change, repeat, and are hidden while marking is blind."""
    labelled = sorted(labelled, key=lambda item: item[0].order)
    work = [(label, entry) for label, entry in labelled if not label.no_file and not label.receipt]
    role_of = partial(_role, asked)
    files = _latest(platform, work, role_of)
    kept = {entry.name for _, entry in files}
    for label, entry in labelled:
        if entry.name not in kept:
            not_graded[entry.name] = RECEIPT if label.receipt else label.no_file or EARLIER
    uploads, problem = {label.prefix for label, _ in work}, None
    names = {label.name for label, _ in work}
    if not work:
        problem = "No file was handed in. Text or a link entered on the platform is not graded."
    elif platform == "canvas" and len(names) > 1 and any(label.doubt for label, _ in work):
        problem = f"The files of {' and '.join(sorted(names))} seem to have one Canvas user id."
    elif platform == "brightspace" and len(uploads) > 1 and not all(label.order for label, _ in work):
        problem = "The dates of the uploads could not be read, so the latest is not known."
    last = (work or labelled)[-1][0]
    return Student(
        id=safe_id(account),
        name=name or last.name,
        platform=platform,
        account=account,
        late=last.late,
        handed_in=last.handed_in,
        prefix=last.prefix,
        files=files,
        problem=problem,
        doubt=_doubt(work, files, role_of) or last.doubt,
    )


def _latest(platform: Platform, work: Labelled, role_of: Callable[[str], str]) -> list[tuple[str, TopEntry]]:
    """The files of the latest attempt. `work` is in the order of upload."""
    if platform == "canvas":  # its names tell no attempts apart, only versions of one file
        named = [(before_canvas(label.file), entry) for label, entry in work]
        return list({without_copy_number(name).casefold(): (name, entry) for name, entry in named}.values())
    files = [(label.file, entry) for label, entry in work if label.order == work[-1][0].order]
    if platform == "brightspace" and not _has_bundle(files):
        # Every upload is dated on its own there, so code and answers often come minutes apart.
        for role in sorted(_only_in_earlier(work, files, role_of)):
            earlier = [(label, entry) for label, entry in work if role_of(label.file) == role]
            files += [(label.file, entry) for label, entry in earlier if label.order == earlier[-1][0].order]
    return files


def _doubt(work: Labelled, files: list[tuple[str, TopEntry]], role_of: Callable[[str], str]) -> str:
    dropped = _only_in_earlier(work, files, role_of)
    if "code" not in dropped and not any(split_name(name)[0].startswith("solution") for name, _ in files):
        dropped = dropped | {"file solution.py" for label, _ in work if label.file == "solution.py"}
    if not dropped or _has_bundle(files):
        return ""
    return f"only an earlier attempt, which is not graded, has the {' and '.join(sorted(dropped))}"


def _only_in_earlier(work: Labelled, files: list[tuple[str, TopEntry]], role_of: Callable[[str], str]) -> set[str]:
    return {role_of(label.file) for label, _ in work} - {role_of(name) for name, _ in files} - {""}


def _role(asked: Collection[str], file: str) -> str:
    """What a later upload takes the place of."""
    role = {"code": "code", "notebook": "code", "answers": "answers"}.get(kind_of(file), "")
    meant = meant_for(file, asked) if role == "code" and len(asked) > 1 else []
    return f"file {meant[0]}" if meant else role


def _has_bundle(files: list[tuple[str, TopEntry]]) -> bool:
    """A folder or a zip, which may hold anything."""
    return any(entry.is_folder or kind_of(name) == "archive" for name, entry in files)


def _blackboard_accounts(owners: dict[str, Labelled]) -> dict[str, tuple[str, str]]:
    """Username and name by `<title>_<username>`. Both may hold `_`; a receipt says where they meet."""
    accounts, title = {}, ""
    for owner, labelled in owners.items():
        for receipt in [entry for label, entry in labelled if label.receipt][-1:]:
            first_line = decode(read_small(receipt, RECEIPT_BYTES)).text.partition("\n")[0][:300]
            found = re.fullmatch(r"[^:]*:(.*)\(([^()]+)\)\s*", first_line)
            if found and owner.endswith(f"_{found[2]}"):
                accounts[owner], title = (found[2], found[1].strip()), owner.removesuffix(found[2])
    columns = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
    title = title or "".join(f"{words[0]}_" for words in takewhile(lambda words: len(set(words)) == 1, columns))
    return {owner: accounts.get(owner, (owner.removeprefix(title), "")) for owner in owners}


def _refuse_doubles(students: Iterable[Student]) -> None:
    """Case aside, as Windows and macOS would give both one folder."""
    seen: dict[str, Student] = {}
    problems = []
    for student in students:
        if (first := seen.setdefault(student.id.casefold(), student)) is not student:
            one, other = (each.files[0][1].name if each.files else each.id for each in (first, student))
            problems.append(f"`{one}` and `{other}` are both the student `{first.id}`.")
    if problems:
        raise UsageError(
            "\n".join([*problems[:20], "Put each student's files in one folder, or rename or remove one."])
        )
