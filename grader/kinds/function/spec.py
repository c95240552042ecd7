"""A function exercise, as an author writes it."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from grader.spec.model import CodeExercise, Group, Limits, Tolerance

InputKind = Literal["plain", "array", "int array", "float array", "set", "tuple", "function", "code"]
Aspect = Literal[
    "data", "order", "labels", "title", "legend", "scales", "limits", "any labels", "any title", "any legend"
]

# What a listed case may hold beside its inputs. Only the first two cannot also be the names of inputs.
RESERVED = ("expect", "raises")
CASE_FIELDS = (*RESERVED, "hidden", "message")


class FunctionExercise(CodeExercise, frozen=True, kw_only=True, tag="function"):
    """Code to write or to repair."""

    call: Annotated[str, Meta(description="A Python expression over the student's names and the inputs.")]
    groups: Annotated[list[Group], Meta(min_length=1, description="The cases, and what they earn.")]
    inputs: Annotated[dict[str, InputKind], Meta(description="An input's name: how it is passed.")] = {}
    tolerance: Annotated[Tolerance | None, Meta(description="Largest absolute error in a number.")] = None
    relative_tolerance: Annotated[Tolerance | None, Meta(description="Largest error as a share.")] = None
    any_order: Annotated[bool, Meta(description="The outermost sequence may be in any order.")] = False
    extra_keys: Annotated[bool, Meta(description="Dicts may hold keys that were not asked for.")] = False
    exact_type: Annotated[bool, Meta(description="A tuple is no list, and an int no float.")] = False
    at_least: Annotated[float | None, Meta(description="Any number from this one up is right.")] = None
    at_most: Annotated[float | None, Meta(description="Any number up to this one is right.")] = None
    check: Annotated[str | None, Meta(description="A support function that judges or measures an answer.")] = None
    share_check: Annotated[bool, Meta(description="Put the source of `check` in public handouts.")] = False
    returns: Annotated[list[str], Meta(description="Names for the items of the answer, for reports.")] = []
    fields: Annotated[list[str], Meta(description="The attributes by which objects are judged.")] = []
    setup: Annotated[str, Meta(description="Python statements that run before each call.")] = ""
    accept: Annotated[str | None, Meta(description="A support function that lists every right answer.")] = None
    read: Annotated[str | None, Meta(description="An expression over `result`, judged in its place.")] = None
    raises: Annotated[list[str], Meta(description="Exceptions that can be a right answer.")] = []
    exact_message: Annotated[bool, Meta(description="Their messages must be the reference's too.")] = False
    prints: Annotated[bool, Meta(description="Judge the printed text in place of the result.")] = False
    plot: Annotated[
        bool | list[Aspect], Meta(description="Judge the figure that is drawn: its data, or the aspects listed.")
    ] = False
    seeded: Annotated[bool, Meta(description="The answer depends on the seeded global generators.")] = False
    unchanged: Annotated[list[str], Meta(description="Inputs that the call must not change.")] = []
    object: Annotated[str | None, Meta(description="Names the value of `call` for a case's `steps`.")] = None
    uses: Annotated[list[str], Meta(description="Earlier exercises' functions that this one builds on.")] = []
    lend_as: Annotated[
        list[str], Meta(description="Other shapes of `result` that a student's later functions may expect.")
    ] = []
    figure: Annotated[str | None, Meta(description="Path of an SVG template for the failing case.")] = None
    figure_data: Annotated[str | None, Meta(description="A support function for the figure's `data`.")] = None
    limits: Annotated[Limits, Meta(description="Time and memory for the student's code.")] = Limits()

    @property
    def total_points(self) -> float:
        return sum(group.points for group in self.groups)

    def notes_in(self, case: dict[str, Any]) -> dict[str, Any]:
        """What a listed case holds beside its inputs."""
        return {name: value for name, value in case.items() if name in CASE_FIELDS and name not in self.inputs}

    @property
    def figures(self) -> list[str]:
        return [self.figure] if self.figure else []
