"""What the answer key holds for a function exercise."""

import re

from msgspec import field

from grader.key.cases import Case, GroupKey, Variant, VariantsKey
from grader.key.model import Needs
from grader.rules.model import TEXT_METHODS, EntryPoint
from grader.sandbox.wire import Routine
from grader.submission.names import SOLUTION
from grader.values.model import Comparison


def lent_name(file: str, function: str) -> str:
    """Its name in `Key.lendable`."""
    return function if file == SOLUTION else f"{file}:{function}"


# Cases that stand or fall together: an exercise's id, a group's index and, if each case counts alone, a case's.
Lot = tuple[str, int, int | None]


class FunctionKey(VariantsKey, frozen=True, kw_only=True, tag="function"):
    routine: Routine
    functions: list[str]  # those of `routine.names` that this exercise asks for
    signatures: dict[str, str]  # as the reference has them: "mean(x)"
    comparison: Comparison
    groups: list[GroupKey]
    cases: list[Case]  # practice cases first
    variants: list[Variant] = field(name="forms")
    uses: dict[str, str]  # function name: the exercise that asks for it
    may_use: dict[str, str] = {}  # the same for other earlier functions, in case a student's code calls them
    reference_calls: list[str] = []  # those of them that the reference calls
    lend_as: list[str] = []  # other shapes in which students return this exercise's answer
    arrays: dict[str, list[bool]] = {}  # function name: for each argument in `call`, whether it is an array
    outermost: str | None = None  # the function whose answer is the value of `call`
    returns: list[str] = []  # names for the items of an answer
    check_source: str = ""  # defines the function of `routine.check`
    check_imports: list[str] = []
    share_check: bool = False
    is_read: bool = False  # whether `read` makes something else of a right answer
    answer_kind: str = ""  # what such an answer is, if not what is read from it: "a `Model` object"
    figure: str | None = None  # a name in `Key.templates`

    @property
    def has_one_answer(self) -> bool:
        """With no inputs, to show a case's right output is to give the exercise away."""
        return not any(case.inputs for case in self.cases)

    @property
    def lacks_answer(self) -> bool:
        """Whether this is such an exercise in a handout that does not share it."""
        return not self.cases or any(not case.accepted for case in self.cases)

    def lot(self, index: int) -> Lot:
        """That of the case with this index."""
        group = self.cases[index].group
        return self.id, group, index if self.groups[group].per_case else None

    @property
    def asks_for(self) -> dict[str, str]:
        return {name: self.signatures.get(name, name) for name in self.functions if name.isidentifier()}

    @property
    def start(self) -> EntryPoint:
        routine = self.routine
        steps = {step for case in self.cases for step in case.steps}
        lines = [routine.call, routine.read or "", routine.setup, *steps, *(f".{name}" for name in routine.fields)]
        code = "\n".join(lines)
        methods = frozenset(re.findall(r"\.(\w+)", code))
        shows_objects = re.search(r"""\b(str|repr|format|print)\(|\bf["']""", code)
        return EntryPoint(self.functions, methods | TEXT_METHODS if shows_objects else methods)

    @property
    def builds_on(self) -> list[str]:
        return list(self.uses.values())

    @property
    def needs(self) -> Needs:
        expressions = [text for text in (self.routine.call, self.routine.read, self.routine.setup) if text]
        return Needs(self.routine.seconds, expressions, self.routine.case_bytes)
