"""The messages between the grader and a child. Whatever a child sends is a student's word, no more."""

import re
from typing import Literal, get_args

from msgspec import Struct

from grader.values.model import Crash, NoAnswer, Raised, Value

PRINT_LIMIT = 2_000  # characters of printed text that are kept
FILE_SIZE = 40 * 2**20  # the usual limit on a file that a child writes, the one that carries these messages too
OUTCOME_BYTES = 20_000  # beside its value
BYTES_PER_ITEM = 16
PROMPT_LIMIT = 500  # characters that are kept of the text passed to `input`
BRIDGE = "grader.bridge.student"  # the module that answers `Bridged` requests, if the setup preloads it
PICTURE_BYTES = 80_000
PICTURE_PIXELS = 1_200  # of its longer side


class Cell(Struct, frozen=True):
    """A run of Python source: a whole file, or one cell of a notebook."""

    text: str
    number: int | None = None
    needs_ipython: bool = False
    typed: str = ""  # the same lines as the student wrote them, if they were not plain Python
    above: str = ""  # the headings that it stands under in a notebook, a line each

    def is_under(self, heading: str) -> bool:
        """Whether a heading above it, or a comment in it, has these words."""
        return _mentions(self.above, heading) or self.comment_line(heading) is not None

    def comment_line(self, heading: str) -> int | None:
        comments = ((number, line) for number, line in enumerate(self.text.split("\n"), 1) if line.startswith("#"))
        return next((number for number, line in comments if _mentions(line, heading)), None)


def _mentions(text: str, heading: str) -> bool:
    """`Question 1` is neither in `Question 10` nor in `Question 1.2`."""
    words = r"\s+".join(map(re.escape, heading.split()))
    return bool(re.search(rf"(?i)(?<!\w){words}(?!\w|\.\d)", text))


def drawn_name(heading: str) -> str:
    """Stands for that figure among the names that an exercise asks for."""
    return f"drawn({heading})"


def heading_in(name: str) -> str | None:
    return name[len("drawn(") : -1] if name.startswith("drawn(") else None


class Place(Struct, frozen=True):
    file: str
    line: int  # from 1, within the cell if there is one
    cell: int | None = None

    def __str__(self) -> str:
        cell = "" if self.cell is None else f", cell {self.cell}"
        return f"{self.file}{cell}, line {self.line}"


class Check(Struct, frozen=True, omit_defaults=True):
    """How answers are judged where no one value is the right one. The student's child does not act on it."""

    function: str | None = None  # of the support file; with none, the answer itself meets the threshold
    at_least: float | None = None
    at_most: float | None = None
    inputs: list[str] = []  # those that the function takes
    withheld: list[str] = []  # those that only it takes, such as the true labels


class Routine(Struct, frozen=True, omit_defaults=True):
    """How an exercise calls the student's code, and what it keeps of the outcome."""

    call: str
    names: list[str]  # what the expressions take from the submission
    read: str | None = None
    raises: list[str] = []
    prints: bool = False
    unchanged: list[str] = []
    object: str | None = None
    setup: str = ""  # statements that run before `call`
    code: list[str] = []  # the inputs that are expressions, to be evaluated after those
    fields: list[str] = []  # the attributes for which an object counts
    exact_type: bool = False
    messages: bool = False  # whether an expected exception's message is kept
    check: Check | None = None
    seconds: float = 1.0
    room: int = 5_000  # the most items and characters that a value, or a case's inputs, may hold
    stepped_over: list[str] = []  # in a trace, the functions whose lines are not followed
    plot: list[str] = []  # the aspects of a figure that are kept in place of the result, such as "data"
    picture: bool = False  # keep that figure as a PNG
    earlier: int = 0  # use the variables as they stood this many changes before the end of the file

    def passed_on(self, inputs: dict[str, Value]) -> dict[str, Value]:
        """Those of a case's inputs that the student's side gets."""
        if self.check is None:
            return inputs
        return {name: value for name, value in inputs.items() if name not in self.check.withheld}

    @property
    def reply_bytes(self) -> int:
        return OUTCOME_BYTES + BYTES_PER_ITEM * self.room

    @property
    def case_bytes(self) -> int:
        """The most that one case's request and reply take together."""
        return self.reply_bytes + BYTES_PER_ITEM * self.room


class Shape(Struct, frozen=True, array_like=True):
    """How an answer is packed, whatever it is: `(0, 3.5)` is a "tuple" with the blanks `(False, False)`."""

    kind: str
    blanks: tuple[bool, ...] = ()  # for each of a sequence's first items, whether it is None
    names: tuple[str, ...] = ()  # a named tuple's fields, or a dict's keys


class Lent(Struct, frozen=True):
    """The reference's version of a function, and what is known of the student's, which it replaces."""

    name: str
    code: bytes  # that defines it, marshalled
    arrays: list[bool] = []  # for each argument that its exercise passes, whether it is an array
    gives: list[Shape] = []  # the shapes that the student's gave, the likeliest first
    lend_as: list[str] = []  # other shapes of the reference's answer, as expressions over `result`
    errors: list[str] = []  # the exceptions that the student's raised in its own exercise
    stops: bool = False  # the student's hung or ended the child there, so it must not be tried


class Load(Struct, frozen=True, tag=True):
    """The first request: load a submission. A later one loads it anew."""

    main: str
    modules: dict[str, list[Cell]]
    allowed: list[str]  # top-level modules beside the standard library
    preload: list[str]
    names: list[str]  # to describe in the reply
    lent: list[Lent] = []
    skip: list[Place] = []  # statements that stopped an earlier child
    definitions_only: bool = False
    keeps_history: bool = False  # of the variables in `names`, for `Routine.earlier`
    statements: dict[str, bytes] = {}  # by the label of a cell, those that the grader has made and marshalled


class Calls(Struct, frozen=True, tag=True):
    """Cases to run, each as the index of its routine and its inputs."""

    routines: list[Routine]
    cases: list[tuple[int, dict[str, Value]]]
    traced: bool = False


class Errand(Struct, frozen=True, tag=True):
    """Work for a preloaded module, whose `serve(loader, data)` yields replies. An empty one asks for the next."""

    service: str = ""
    data: bytes = b""


# What a confined child cannot do: read or write a file outside, connect, start a process, signal another.
Act = Literal["read", "write", "network", "process", "signal"]
ACTS: tuple[Act, ...] = get_args(Act)


class Probe(Struct, frozen=True, tag=True):
    """A child's only request, in place of a submission: try each act on these, which are the grader's own."""

    file: str
    port: int | None  # of a listener on loopback


class Probed(Struct, frozen=True, tag=True):
    refused: list[Act]


class Run(Struct, frozen=True, omit_defaults=True):
    """The inputs of one run of a program."""

    stdin: str = ""
    argv: list[str] = []
    files: dict[str, str] = {}
    seed: int = 0


class Runs(Load, frozen=True, kw_only=True, tag=True):
    """In place of `Load` and `Calls`: run the main file as a program, afresh for each of `runs`."""

    runs: list[Run]
    fakes: dict[str, str]  # a module's name: the source that takes its place
    writes: list[str]  # the files to send back
    room: int  # the most characters that one run may print


# Why code gave no value.
Cause = Literal[
    "exception",
    "syntax",
    "package",  # it needs one that is not allowed
    "input",  # it called input()
    "huge",  # the value is too large or deep, or contains itself
    "shape",  # the routine's `read` could not take the value
    "changed",  # an input that must stay as it was
    "exit",
    "timeout",
    "waiting",
    "memory",
    "disk",
    "threads",
    "crash",
    "garbled",  # it wrote into the child's replies
    "skipped",  # not run, as an earlier case of its group stopped the child
]
MEMORY_EXIT = 86  # the status of a child that ran out of memory


class Failure(Struct, frozen=True, omit_defaults=True):
    cause: Cause
    type: str = ""
    text: str = ""
    frames: list[Place] = []  # the student's own, outermost first


class Traced(Struct, frozen=True, array_like=True):
    """One line that the student's code ran."""

    place: Place | None  # None stands for lines that are left out
    changes: list[str] = []  # "total = 3"


class Outcome(Struct, frozen=True, omit_defaults=True, tag=True):
    """What one case gave. An exception that the routine expects is both a value and a failure."""

    value: Value = None
    failure: Failure | None = None
    printed: str = ""
    shape: Shape | None = None  # of what the call returned, before `read`
    steps: list[Traced] = []  # if they were asked for

    @property
    def output(self) -> Value:
        """What is judged: the value, or a record of the failure, which is never right."""
        failure = self.failure
        if failure is None or (failure.cause == "exception" and isinstance(self.value, Raised)):
            return self.value
        return Crash(failure.type) if failure.cause == "exception" else NoAnswer(failure.cause)


# "end" is a read that met the end of the input.
PieceKind = Literal["printed", "error", "prompt", "typed", "end"]


class Piece(Struct, frozen=True, array_like=True):
    """A stretch of what a terminal would show."""

    kind: PieceKind
    text: str


class Ran(Struct, frozen=True, omit_defaults=True, tag=True):
    """What one run of a program gave."""

    pieces: list[Piece]
    status: int = 0
    failure: Failure | None = None
    files: dict[str, str] = {}
    is_last: bool = False  # the child is no longer as good as new, and runs no more


class Definition(Struct, frozen=True):
    place: Place | None  # None if it is not a function or class from the student's files
    last_line: int
    signature: str
    empty: bool  # its body does nothing yet


class Skipped(Struct, frozen=True):
    """A top-level statement that did not run to its end."""

    place: Place
    failure: Failure
    names: list[str] = []  # what it would have defined


class Running(Struct, frozen=True, tag=True):
    """Sent before a top-level statement that might not come back."""

    place: Place
    names: list[str]


class Loaded(Struct, frozen=True, tag=True):
    definitions: dict[str, Definition] = {}
    others: list[str] = []  # the student's other functions and classes; a method as `Class.method`
    skipped: list[Skipped] = []
    printed: str = ""
    missing: list[str] = []  # of the request's `preload`, the modules that the child had to import


class Bridged(Struct, frozen=True, tag=True):
    """A message between an instructor's tests and the student's code, as a request or as a reply."""

    data: bytes
    is_first: bool = False  # of a run of tests, which knows nothing of any before it


class Served(Struct, frozen=True, tag=True):
    """A service's next reply. It has no data once there are no more."""

    data: bytes = b""


Request = Probe | Load | Runs | Calls | Bridged | Errand
Reply = Probed | Running | Loaded | Outcome | Ran | Bridged | Served


class Setup(Struct, frozen=True):
    """What a fork server or a plain child is started with. It names no secret."""

    expressions: list[str]  # the exercises' `call` and `read`, to be compiled once
    memory_mb: int
    user: int | None = None
    preload: list[str] = []
    extras: list[str] = []  # imported as a child would import them: confined, and with no harm if one fails
    scratch: str = ""  # the runner makes it
    font_cache: str = ""  # a folder for matplotlib's list of fonts
    file_size: int = FILE_SIZE  # more where one case needs it
