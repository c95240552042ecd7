"""The result of grading one submission. Every output is a rendering of it.

Messages are plain text in which `backticks` mark code. Any of them may hold a student's words.
"""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.sandbox.wire import Place

FORMAT = 1
GAP = "…"  # in a shown table, for rows or columns that are left out

Status = Literal["grader_error", "pending", "passed", "partial", "missing", "timeout", "error", "failed"]


class Excerpt(Struct, frozen=True):
    """Some of the student's own lines."""

    start: Place
    lines: list[str]
    marked: int | None = None  # the failing line, numbered as `start.line` is


class Span(Struct, frozen=True):
    """Some of one line of a terminal. A "note" is the grader's own, such as the command."""

    kind: Literal["printed", "error", "prompt", "typed", "note"]
    text: str
    is_marked: bool = False  # the first difference


class Screen(Struct, frozen=True):
    """A program's dialogue, or a file that it reads or writes."""

    title: str
    lines: list[list[Span]]
    is_compared: bool = False  # it is one of a pair: what is expected, then the student's


class Example(Struct, frozen=True):
    """A failing case: a small one, of the sort that lost most points."""

    case: int  # its index in the key
    code: str  # can be pasted into Python, unless a comment in it says that an input is too large to show
    expected: list[str]  # more than one is a tie
    got: str
    value: object = None  # what `got` shows, for the figure, as `values.data.to_json_form` gives it
    printed: str = ""
    hidden: bool = False
    screens: list[Screen] = []  # for a program, shown in place of `code`, `expected` and `got`
    note: str = ""  # on how to read `expected` and `got`

    @property
    def shows_typing(self) -> bool:
        return any(span.kind == "typed" for screen in self.screens for line in screen.lines for span in line)


class TestDetail(Struct, frozen=True, omit_defaults=True):
    """What is shown of one of an instructor's own tests."""

    description: str = ""
    message: str = ""  # why it failed
    statement: str = ""  # the one of the test that failed
    trace: list[Excerpt] = []
    printed: str = ""


class Pointer(Struct, frozen=True):
    """A place to look at, and what kind of thing is there. It never gives the fix."""

    advice: str
    source: Excerpt


class Repair(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Where at most three small edits mend the code."""

    file: str
    lines: list[int]
    cell: int | None = None
    source: str | msgspec.UnsetType = msgspec.UNSET  # the whole mended file, only when revealed
    # The rest is for staff, and result.json lacks it.
    edit: str = ""  # lines that start with - or +
    likeness: str = ""  # equal for submissions that need the same sort of edit


class TraceRow(Struct, frozen=True):
    """One line that the student's code ran on the case shown."""

    place: Place | None  # None stands for lines that are left out
    code: str = ""
    changes: list[str] = []


class ShownTable(Struct, frozen=True):
    """Part of a table, as text. The first column holds the rows' labels."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    row: int | None = None  # where the difference lies: in a row, in a column, or in the cell where both meet
    column: int | None = None

    def is_marked(self, row: int | None, column: int) -> bool:
        """The header's `row` is None."""
        if self.row is None and self.column is None:
            return False
        return self.row in (None, row) and self.column in (None, column)


class GroupResult(Struct, frozen=True):
    name: str
    points: float
    passed: bool
    test: TestDetail | msgspec.UnsetType = msgspec.UNSET  # if the group is such a test
    earned: float = 0  # by its cases; one that is not passed may earn some, if it counts each case


class TickedItem(Struct, frozen=True):
    """An item of a rubric that a marker gave to this work."""

    id: str
    points: float
    text: str


class LineComment(Struct, frozen=True):
    place: Place
    code: str  # the line, as the marker saw it
    comment: str


class Remarks(Struct, frozen=True):
    """What a marker said on the marking page, beside their comment."""

    items: tuple[TickedItem, ...] = ()
    lines: tuple[LineComment, ...] = ()


class Spot(Struct, frozen=True):
    """A file that was handed in, or one cell of a notebook."""

    file: str
    cell: int | None = None

    def __str__(self) -> str:
        return self.file if self.cell is None else f"{self.file}, cell {self.cell}"


class ToJudge(Struct, frozen=True, kw_only=True):
    """Where the work is that a person judges."""

    code: list[Excerpt] = []
    spots: list[Spot] = []
    picture: str = ""  # that their code drew for the grader, as a PNG in base 64
    is_prose: bool = False  # whether the part's `answer` is its text, and no mere stand-in
    is_found: bool = True  # if not, `spots` are where to look for it


class PartResult(Struct, frozen=True, kw_only=True):
    name: str
    status: Status
    score: float
    max_score: float
    answer: str = ""  # as typed
    message: str = ""
    mistake: str | None = None
    expected: str | None = None  # only when revealed
    comment: str = ""  # a marker's
    remarks: Remarks | msgspec.UnsetType = msgspec.UNSET
    to_judge: ToJudge | msgspec.UnsetType = msgspec.UNSET


class ExerciseResult(Struct, frozen=True, kw_only=True):
    id: str
    status: Status
    score: float | None
    max_score: float
    pending: float = 0
    bonus: bool = False  # if so, its `max_score` is not in the whole result's
    mistakes: list[str] = []
    carried: list[str] = []
    message: str = ""
    fix_first: list[str] = []  # earlier exercises whose fault may be what fails this one
    groups: list[GroupResult] = []
    parts: list[PartResult] = []
    example: Example | None = None
    your_table: ShownTable | None = None
    expected_table: ShownTable | None = None
    picture: str = ""  # the student's figure, as a PNG in base 64
    source: Excerpt | None = None
    helpers: list[Excerpt] = []  # the rest of the student's code that the exercise runs
    trace: list[Excerpt] = []  # an exception's frames, a line each, outermost first
    steps: list[TraceRow] = []  # on the example
    look_at: list[Pointer] = []
    repair: Repair | None = None  # result.json has no such field where there is none
    printed: str = ""  # on practice cases
    fingerprint: str = ""  # equal for submissions that fail in the same unnamed way
    comment: str = ""  # a marker's
    remarks: Remarks | msgspec.UnsetType = msgspec.UNSET


class Note(Struct, frozen=True):
    """Something about the submission as a whole, such as a statement that was skipped."""

    message: str
    source: Excerpt | None = None


class Adjustment(Struct, frozen=True):
    """A change to the total: a marker's, or the penalty for lateness."""

    points: float
    comment: str = ""
    late: bool = False


class Result(Struct, frozen=True, kw_only=True):
    format: int
    assignment: str
    student: str
    score: float | None
    max_score: float
    pending: float
    version: str
    cases: Literal["all", "practice"]
    confinement: str
    refused: list[str] = []  # what the probe tried in the sandbox, and could not do
    exercises: list[ExerciseResult]
    notes: list[Note] = []
    printed: str = ""  # while the file was loading
    adjustments: list[Adjustment] = []
    name: str | msgspec.UnsetType = msgspec.UNSET  # the student's, where a class list or platform gives one

    @property
    def lost_points(self) -> bool:
        """A bonus is neither lost nor makes up for a loss."""
        bonus = sum((each.score or 0) + each.pending for each in self.exercises if each.bonus)
        return self.score is None or points(self.score + self.pending - bonus) < self.max_score

    @property
    def files_to_judge(self) -> set[str]:
        works = (part.to_judge for exercise in self.exercises for part in exercise.parts if part.to_judge)
        return {spot.file for work in works for spot in work.spots}

    def to_json(self) -> bytes:
        """Students may read this."""
        public = replace(self, exercises=[_without_edit(exercise) for exercise in self.exercises])
        return msgspec.json.format(msgspec.json.encode(public), indent=1) + b"\n"


def _without_edit(exercise: ExerciseResult) -> ExerciseResult:
    repair = replace(exercise.repair, edit="", likeness="") if exercise.repair else msgspec.UNSET
    return replace(exercise, repair=repair)


def points(amount: float) -> float:
    """At most two decimals, and none where the amount is whole."""
    rounded = round(amount + 1e-9, 2)
    return int(rounded) if rounded == int(rounded) else rounded


def status_of(score: float, max_score: float, pending: float = 0, otherwise: Status = "failed") -> Status:
    """The first status that fits; `otherwise` says why nothing was earned."""
    if pending:
        return "pending"
    if score >= max_score and (max_score > 0 or otherwise == "passed"):
        return "passed"
    return "partial" if score > 0 else otherwise


def with_exercises(result: Result, exercises: Iterable[ExerciseResult]) -> Result:
    """`result` with these exercises, and the totals that follow from them and its adjustments."""
    exercises = list(exercises)
    scores = [exercise.score for exercise in exercises if exercise.score is not None]
    total = max(0.0, sum(scores) + sum(adjustment.points for adjustment in result.adjustments))
    return replace(
        result,
        exercises=exercises,
        score=points(total) if len(scores) == len(exercises) else None,
        max_score=points(sum(exercise.max_score for exercise in exercises if not exercise.bonus)),
        pending=points(sum(exercise.pending for exercise in exercises)),
    )
