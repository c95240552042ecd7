"""What the answer key holds for a program exercise."""

from msgspec.structs import replace

from grader.key.cases import Case, GroupKey, VariantsKey
from grader.key.model import Needs
from grader.kinds.program.text import Leniency
from grader.sandbox.wire import Ran, Run
from grader.values.model import Comparison


class RunCase(Case, frozen=True):
    """Its inputs are `run`, and `accepted` holds the judged part of `right`."""

    run: Run = Run()
    right: Ran | None = None  # what the reference did; None in a handout that withholds it
    matches: str | None = None


class ProgramKey(VariantsKey, frozen=True, kw_only=True, tag="program"):
    groups: list[GroupKey]
    cases: list[RunCase]  # practice cases first
    leniency: Leniency
    judges_status: bool
    writes: list[str]
    raises: list[str]
    seeded: bool
    fakes: dict[str, str]  # a module's name: its source
    seconds: float
    room: int  # the most characters that a run may print, or write to one file

    @property
    def has_one_answer(self) -> bool:
        """With no inputs, to show the right output is to give the exercise away."""
        return not self.seeded and all(case.run == Run() for case in self.cases)

    def without_hidden(self) -> "ProgramKey":
        cases = [case for case in self.cases if not case.hidden]
        variants = []
        for variant in self.variants:
            # Practice cases come first, so they keep their indexes.
            if wrong := {index: got for index, got in variant.wrong.items() if index < len(cases)}:
                variants.append(replace(variant, wrong=wrong))
        return replace(self, cases=cases, variants=variants)

    @property
    def comparison(self) -> Comparison:
        return Comparison(self.leniency.tolerance, self.leniency.relative_tolerance)

    @property
    def needs(self) -> Needs:
        return Needs(self.seconds)
