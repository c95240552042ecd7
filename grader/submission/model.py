"""The records of what a student handed in."""

from collections.abc import Callable

from msgspec import Struct

from grader.sandbox.wire import Cell
from grader.submission.names import SOLUTION


class Files(Struct, frozen=True):
    """A student's files, archives unpacked, by relative POSIX path."""

    contents: dict[str, bytes]
    left_out: dict[str, str] = {}  # path: why it was not read
    problem: str | None = None  # why the work cannot be graded: a broken, oversized or climbing archive


class Asked(Struct, frozen=True, kw_only=True):
    """What an assignment asks for and supplies, by which a student's work is told from other files."""

    id: str
    exercise_ids: list[str]
    code_files: dict[str, list[str]]  # by path: the names that each must define
    starter: dict[str, str]  # by path
    notebooks: dict[str, str]  # the code files that are written as notebooks, each with that notebook's name
    files: list[str]  # the paths of its data files
    prompts: list[str]  # as Markdown
    answer_count: int  # how many answers belong in answers.yaml
    answers_in: Callable[[str], dict[str, str]]  # those that a text gives, by question

    @property
    def function_names(self) -> list[str]:
        return [name for names in self.code_files.values() for name in names]

    @property
    def names_files(self) -> bool:
        """Whether code belongs anywhere but in the one solution.py."""
        return any(file != SOLUTION for file in self.code_files)


class IdleCell(Struct, frozen=True):
    """A cell whose text is not run as Python."""

    text: str
    number: int | None
    kind: str  # "Markdown", "raw", "`%%bash`"


class Submission(Struct, frozen=True, kw_only=True):
    student: str
    main: str | None = None  # the solution's path among `modules`
    modules: dict[str, list[Cell]] = {}  # by path from the solution's folder; a line keeps its number
    data: dict[str, bytes] = {}  # the student's data files, for the child's working folder
    answers: str | None = None  # the text of answers.yaml
    no_code: str = ""  # to the student: why `main` is None
    no_answers: str = ""  # to the student: why `answers` is None
    code_guess: str = ""  # to the student: the encoding of some code was guessed, and could matter
    answers_guess: str = ""  # the same for the answers
    notes: list[str] = []  # to the student: "Graded hw3.py, as there is no solution.py."
    doubt: str = ""  # those of the notes that tell of a choice between files with differing work
    unused: dict[str, str] = {}  # path: why it plays no part in the grade
    problem: str | None = None  # as in `Files`
    unread: str | None = None  # to the student: why some of the work may not have been read
    idle: dict[str, str] = {}  # the same by function name, for those in a cell that does not run
    handed_in: dict[str, bytes] = {}  # every file that was read, for what a person judges
    by_file: "dict[str, Submission]" = {}  # where exercises name their files: each one's code and data

    def about(self, file: str) -> "Submission":
        """The submission as the exercises about one file see it."""
        return self.by_file.get(file, self)
