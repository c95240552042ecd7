"""The answer key's records: plain data, so that grading needs no reference."""

from msgspec import Struct

from grader.rules.model import BrokenRule, EntryPoint, Rules
from grader.submission.model import Submission
from grader.submission.names import ANSWERS, SOLUTION

FORMAT = 2
LOAD_MARGIN = 5  # by default, loading may take this many times as long as the reference, or as one call


class Text(Struct, frozen=True):
    markdown: str
    html: str


class Hint(Struct, frozen=True):
    """What a student is told about a named mistake."""

    title: str
    text: Text


Rubric = str | list[tuple[float, str]]  # a note for the marker, or items: points and a sentence


class MarkablePart(Struct, frozen=True):
    """A part of an exercise to which a person can give a mark."""

    name: str
    points: float
    by_hand: bool = False  # whether only a person can
    rubric: Rubric = ""


class AnswerCell(Struct, frozen=True):
    """A cell of the handout's notebook, in which students answer one exercise."""

    text: str
    is_code: bool
    tags: list[str]


class Needs(Struct, frozen=True):
    """What an exercise needs of the sandbox."""

    seconds: float = 1.0  # for one case
    expressions: list[str] = []  # Python that its cases evaluate, to be compiled once for a whole class
    file_size: int = 0  # bytes for one case and its answer
    preload: list[str] = []  # modules of the grader's that a child must have


class ExerciseKey(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """All that code outside a kind may know of an exercise. Each kind has a subclass, tagged with its name."""

    id: str
    title: str
    prompt: Text
    points: float
    void: bool = False
    bonus: bool = False

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def file(self) -> str:
        """Where students write it."""
        return SOLUTION

    @property
    def is_in_code_file(self) -> bool:
        """Whether `file` is a file of Python to be found among the student's."""
        return self.file != ANSWERS

    @property
    def answer_cell(self) -> AnswerCell | None:
        """None if it is answered in a file, or in a cell that stands for one."""
        return None

    @property
    def asks_for(self) -> dict[str, str]:
        """The names that students must define, each with its signature: `{"mean": "mean(x)"}`."""
        return {}

    @property
    def given_files(self) -> dict[str, bytes]:
        """What a handout holds for students to read or run, by path. Their code does not get these."""
        return {}

    @property
    def builds_on(self) -> list[str]:
        """The ids of the exercises whose faults it may carry."""
        return []

    @property
    def markable_parts(self) -> list[MarkablePart]:
        return []

    @property
    def known_mistakes(self) -> set[str]:
        """The ids of the mistakes that show in it."""
        return set()

    @property
    def needs(self) -> Needs | None:
        """None if it runs no code."""
        return Needs()

    def broken_rule(self, submission: Submission) -> BrokenRule | None:
        """The first of its `forbid` and `require` that the submission's code breaks."""
        return None


class CodeKey(ExerciseKey, frozen=True, kw_only=True):
    """The key of an exercise whose spec is a `CodeExercise`."""

    file: str = SOLUTION
    rules: Rules | None = None
    near_miss: float = 0

    @property
    def start(self) -> EntryPoint:
        return EntryPoint(list(self.asks_for))

    def broken_rule(self, submission: Submission) -> BrokenRule | None:
        if self.rules is None:
            return None
        from grader.rules.judge import broken_rule

        return broken_rule(self.rules, self.start, submission.about(self.file))


class Key(Struct, frozen=True, kw_only=True):
    format: int
    id: str
    title: str
    version: str  # hash of the assignment
    introduction: Text
    exercises: list[ExerciseKey]
    hints: dict[str, Hint]  # by mistake id
    packages: dict[str, list[str]]  # distribution: its top-level modules
    preload: list[str]  # modules of those packages that the reference imports
    memory_mb: int
    files: dict[str, bytes]
    templates: dict[str, str]  # figure templates, by path from the assignment's folder
    starter: dict[str, str]  # by path
    share_written_answers: bool
    pins: dict[str, str] = {}  # distribution: its versions, such as "==2.1.*"
    notebook: tuple[str, str] | None = None  # the name and text of a starter notebook, whose code is solution.py
    notebooks: dict[str, str] = {}  # where exercises name their files: each that is written as a notebook, and its name
    load_seconds: float | None = None  # as the author set it
    load_step: float = 5.0  # the seconds that the reference's loading calls for
    search: bool = True  # whether to look for repairs
    practice: bool = False  # true once the hidden cases are taken out
    lendable: dict[str, str] = {}  # function name: reference source that defines it
    sources: dict[str, str] = {}  # absolute path of each file that the key was built from: its hash
    reference: Submission | None = None  # as a student would hand it in, for the control run
    secret: str = ""  # what picked the hidden cases, if the assignment has no private seed

    @property
    def requirements(self) -> list[str]:
        """The packages, as pip takes them."""
        return [name + self.pins.get(name, "") for name in self.packages]

    @property
    def load_limit(self) -> float:
        """Seconds for all the top-level statements of a submission."""
        calls = [needs.seconds for exercise in self.exercises if (needs := exercise.needs)]
        return self.load_seconds or max(self.load_step, LOAD_MARGIN * max(calls, default=0))

    @property
    def code_files(self) -> dict[str, list[str]]:
        """The files in which students write code, each with the names that it must define."""
        files: dict[str, list[str]] = {}
        for exercise in self.exercises:
            if exercise.is_in_code_file:
                files.setdefault(exercise.file, []).extend(exercise.asks_for)
        return files

    def titles_of(self, mistakes: list[str]) -> str:
        """A sentence for each."""
        return " ".join(f"{self.hints[mistake].title.rstrip('.')}." for mistake in mistakes)

    def name_of(self, file: str) -> str:
        """What students know an exercise's file as."""
        return self.notebook[0] if self.notebook and file == SOLUTION else self.notebooks.get(file, file)

    @property
    def given_files(self) -> dict[str, bytes]:
        return {path: content for exercise in self.exercises for path, content in exercise.given_files.items()}

    @property
    def function_names(self) -> list[str]:
        """What the assignment asks students to define."""
        return [name for exercise in self.exercises for name in exercise.asks_for]
