"""A program exercise, as an author writes it."""

from typing import Annotated, Literal

from msgspec import Meta

from grader.spec.model import CodeExercise, Generate, Limits, Spec, Tolerance


class ProgramCase(Spec, frozen=True, kw_only=True):
    """One run of the program."""

    stdin: Annotated[list[str] | str, Meta(description="The lines that are typed. Then comes end of file.")] = []
    argv: Annotated[list[str], Meta(description="The arguments after the file's name.")] = []
    files: Annotated[dict[str, str], Meta(description="A file's name: the text that it starts with.")] = {}
    seed: Annotated[int, Meta(ge=0, lt=2**32, description="For the global random generators.")] = 0
    hidden: Annotated[bool, Meta(description="It counts, and is in no handout or report.")] = False
    expect: Annotated[list[str] | str | None, Meta(description="What the reference must print.")] = None
    status: Annotated[int | None, Meta(description="The exit status that the reference must have.")] = None
    matches: Annotated[
        str | None, Meta(description="A regular expression. Any printed text in which it is found is right.")
    ] = None


class ProgramGroup(Spec, frozen=True, kw_only=True):
    """Cases that earn their points together or not at all."""

    name: Annotated[str, Meta(min_length=1, description="Shown to the student.")]
    points: Annotated[float, Meta(ge=0, le=10_000, description="Earned if every case passes.")]
    per_case: Annotated[bool, Meta(description="Each case that passes earns an equal share of the points.")] = False
    cases: Annotated[list[ProgramCase], Meta(description="The listed runs.")] = []
    generate: Annotated[Generate | None, Meta(description="Random cases, both practice and hidden.")] = None


class ProgramExercise(CodeExercise, frozen=True, kw_only=True, tag="program"):
    """A file that is run as `__main__`, afresh for each case."""

    groups: Annotated[list[ProgramGroup], Meta(min_length=1, description="The cases, and what they earn.")]
    writes: Annotated[list[str], Meta(description="Files that are judged beside the printed text.")] = []
    ignore: Annotated[list[Literal["case", "spacing", "status"]], Meta(description="What is not judged.")] = []
    tolerance: Annotated[Tolerance | None, Meta(description="Largest absolute error in a number.")] = None
    relative_tolerance: Annotated[Tolerance | None, Meta(description="Largest error as a share.")] = None
    pattern: Annotated[
        str | None, Meta(description="A regular expression. Only what it finds in the printed text is judged.")
    ] = None
    raises: Annotated[list[str], Meta(description="Exceptions with which a right program can end.")] = []
    seeded: Annotated[bool, Meta(description="The output depends on the seeded global generators.")] = False
    fakes: Annotated[dict[str, str], Meta(description="A module's name: the path of a file to take its place.")] = {}
    limits: Annotated[Limits, Meta(description="Time for each run, and memory.")] = Limits()

    @property
    def total_points(self) -> float:
        return sum(group.points for group in self.groups)

    @property
    def is_script(self) -> bool:
        return True

    @property
    def named_files(self) -> list[str]:
        return list(self.fakes.values())
