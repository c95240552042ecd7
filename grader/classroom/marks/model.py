"""The lines of the marks log. A mark is never changed: a later one replaces it, and names it."""

import secrets
from collections.abc import Iterable
from datetime import datetime, timezone
from hashlib import sha256

from msgspec import Struct, field

from grader.key.model import Key
from grader.results.model import LineComment, TickedItem

TOTAL = "/"  # the question that an adjustment is for
ANY_REVISION = -1  # release 0.1 did not keep the revision of the sheet that a mark came from


class Subject(Struct, frozen=True, order=True):
    """What a mark is for: an answer, a whole exercise (no `part`) or the total (no `exercise`)."""

    student: str
    exercise: str
    part: str
    # A hash of the work that the marker saw; empty if none had been graded yet. An adjustment
    # outlasts any change of work, so it has a tag here that tells it from the student's others.
    work: str

    @property
    def question(self) -> str:
        return f"{self.exercise}/{self.part}"

    @property
    def what(self) -> str:
        return self.question.strip("/") or "the total"


Saying = tuple[Subject, float | None, str]  # a subject, points and a comment


class MarkSource(Struct, frozen=True):
    """The sheet that a mark was read from."""

    path: str  # empty for the output folder's own marks.csv, and just a name for a workbook beside it
    revision: int  # of the marks.csv that it was made from; 0 if it does not say
    number: int = 0  # tells apart the copies of one revision that came by one path


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


class Mark(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="mark"):
    """Points, a comment or both. One with neither takes back the marks that it replaces."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    time: str = field(default_factory=now)
    marker: str
    subject: Subject
    points: float | None = None
    out_of: float | None = None
    comment: str = ""
    replaces: tuple[str, ...] = ()  # ids
    answer: str = ""  # to show beside the mark once the student's answer has changed
    upload: str = ""  # of an adjustment: a hash of all that had been handed in
    source: MarkSource | None = None
    items: tuple[TickedItem, ...] = ()
    start: float | None = None  # what the items' points are added to; None if the points were typed
    lines: tuple[LineComment, ...] = ()
    restates: bool = False  # it only brings the first mark that it replaces into line with the rubric

    @property
    def takes_back(self) -> bool:
        return self.points is None and not (self.comment or self.items or self.lines)

    @property
    def says(self) -> Saying:
        """Equal for two marks that a sheet shows alike."""
        return self.subject, self.points, self.comment

    @property
    def worth(self) -> str:
        return f"it was given out of {self.out_of or 0:g}"

    def __str__(self) -> str:
        amount = "" if self.points is None else f"{self.points:g}"
        comment = f'"{self.comment}"' if self.comment else ""
        items = [f"({item.text})" for item in self.items]
        return " ".join(filter(None, [amount, *items, comment])) or ("taken back" if self.takes_back else "remarks")


class Graded(Struct, frozen=True, tag="graded"):
    """A student's work from here on. It has no hashes once they have left the download."""

    student: str
    hashes: dict[str, str] = {}  # by question: the `Subject.work` of a mark that counts
    to_mark: list[str] = []  # the questions that need a person
    files: str = ""  # the hash of every file, by which release 0.1 knew the work of an override


class Work(Struct, frozen=True, kw_only=True):
    """What is known of a graded submission before any mark."""

    student: str
    stamp: str  # of all else that decides the result: assignment, engine, options
    digest: str  # of the files
    checksum: str  # as in `Student`
    graded: Graded
    answers: list[tuple[Subject, str]]  # those that need a person
    unused: dict[str, str]
    problem: str | None  # why the score is held back
    doubt: str  # a choice of files that the instructor should hear of


class Revision(Struct, frozen=True, tag="revision"):
    """The marks.csv with this number in its last heading shows the log up to here."""

    number: int
    out_of: dict[str, float] = {}  # by question


class Layout(Struct, frozen=True, tag="layout"):
    """How the instructor last saved marks.csv, so that it is written back in the same way."""

    delimiter: str = ","
    extra_columns: list[str] = []
    extra_cells: dict[str, list[str]] = {}  # by the row's hash


class ItemEdit(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="item"):
    """An item of a rubric as it was added or changed on the marking page. With no text, it is removed."""

    time: str = field(default_factory=now)
    marker: str
    question: str
    item: TickedItem
    in_spec: float | None = None  # the points that the spec then gave it


LogLine = Mark | Graded | Revision | Layout | ItemEdit


def by_subject(marks: Iterable[Mark]) -> dict[Subject, list[Mark]]:
    subjects: dict[Subject, list[Mark]] = {}
    for mark in marks:
        subjects.setdefault(mark.subject, []).append(mark)
    return subjects


def row_hash(subject: Subject) -> str:
    """Names the row whatever becomes of its other cells. The letter keeps it from being read as a number."""
    if not subject.work:
        return ""
    return f"h{short_hash(subject.student)}{short_hash(subject.question, 6)}{subject.work}"


def short_hash(text: str, length: int = 10) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:length]


def most_points(key: Key) -> dict[str, float]:
    """By question, in the assignment's order."""
    most = {}
    for exercise in key.exercises:
        most.update({f"{exercise.id}/{part.name}": part.points for part in exercise.markable_parts})
        most[f"{exercise.id}/"] = exercise.points
    return {**most, TOTAL: sum(exercise.points for exercise in key.exercises)}
