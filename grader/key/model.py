"""The answer key's records: plain data, so that grading needs no reference."""

from msgspec import Struct

from grader.kinds.written.key import PartKey
from grader.sandbox.wire import Routine
from grader.submission.model import Submission
from grader.values.model import Comparison, Value
from grader.values.parts import items, size

FORMAT = 2
LOAD_MARGIN = 5  # by default, loading may take this many times as long as the reference, or as one call


class Text(Struct, frozen=True):
    markdown: str
    html: str


class Hint(Struct, frozen=True):
    """What a student is told about a named mistake."""

    title: str
    text: Text


class Case(Struct, frozen=True, array_like=True):
    group: int
    hidden: bool
    inputs: dict[str, Value]
    accepted: list[Value]  # the reference's answer first; more than one is a tie
    figure_data: Value = None

    @property
    def steps(self) -> list[str]:
        """The lines that try an object, in an exercise that has one."""
        return [step for step in items(self.inputs.get("steps")) or [] if isinstance(step, str)]

    @property
    def input_size(self) -> int:
        return sum(map(size, self.inputs.values()))


class Group(Struct, frozen=True):
    name: str
    points: float


class Form(Struct, frozen=True):
    """One form of a mistake, as it shows in one exercise."""

    mistake: str
    credit: float
    distance: int  # 0 if it lies in the exercise's own function; more, the further back in `uses`
    wrong: dict[int, Value]  # its output by case index, where that is not right


class ExerciseKey(Struct, frozen=True, kw_only=True, tag_field="kind"):
    id: str
    title: str
    prompt: Text
    points: float
    void: bool = False


class FunctionKey(ExerciseKey, frozen=True, kw_only=True, tag="function"):
    routine: Routine
    functions: list[str]  # those of `routine.names` that this exercise asks for
    signatures: dict[str, str]  # as the reference has them: "mean(x)"
    comparison: Comparison
    groups: list[Group]
    cases: list[Case]  # practice cases first
    forms: list[Form]
    uses: dict[str, str]  # function name: the exercise that asks for it
    lend_as: list[str] = []  # other shapes in which students return this exercise's answer
    arrays: dict[str, list[bool]] = {}  # function name: for each argument in `call`, whether it is an array
    outermost: str | None = None  # the function whose answer is the value of `call`
    figure: str | None = None  # a name in `Key.templates`

    @property
    def has_one_answer(self) -> bool:
        """With no inputs, to show a case's right output is to give the exercise away."""
        return not any(case.inputs for case in self.cases)

    @property
    def lacks_answer(self) -> bool:
        """Whether this is such an exercise in a handout that does not share it."""
        return any(not case.accepted for case in self.cases)


class WrittenKey(ExerciseKey, frozen=True, kw_only=True, tag="written"):
    parts: list[PartKey]


class Key(Struct, frozen=True, kw_only=True):
    format: int
    id: str
    title: str
    version: str  # hash of the assignment
    introduction: Text
    exercises: list[FunctionKey | WrittenKey]
    hints: dict[str, Hint]  # by mistake id
    packages: dict[str, list[str]]  # distribution: its top-level modules
    preload: list[str]  # modules of those packages that the reference imports
    memory_mb: int
    files: dict[str, bytes]
    templates: dict[str, str]  # figure templates, by path from the assignment's folder
    starter: dict[str, str]  # solution.py and answers.yaml
    share_written_answers: bool
    load_seconds: float | None = None  # as the author set it
    load_step: float = 5.0  # the seconds that the reference's loading calls for
    practice: bool = False  # true once the hidden cases are taken out
    lendable: dict[str, str] = {}  # function name: reference source that defines it
    sources: dict[str, str] = {}  # absolute path of each file that the key was built from: its hash
    reference: Submission | None = None  # as a student would hand it in, for the control run
    secret: str = ""  # what picked the hidden cases, if the assignment has no private seed

    @property
    def load_limit(self) -> float:
        """Seconds for all the top-level statements of a submission."""
        calls = [exercise.routine.seconds for exercise in self.exercises if isinstance(exercise, FunctionKey)]
        return self.load_seconds or max(self.load_step, LOAD_MARGIN * max(calls, default=0))

    @property
    def function_names(self) -> list[str]:
        """What the assignment asks students to define."""
        return [name for exercise in self.exercises if isinstance(exercise, FunctionKey) for name in exercise.functions]
