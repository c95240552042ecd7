"""The records that an assignment's YAML files are read into."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from grader.submission.names import SOLUTION

# Descriptions reach the author's editor through the JSON Schema.
Id = Annotated[str, Meta(description="A unique name: letters and digits, with - _ or . between them.")]
Title = Annotated[str, Meta(min_length=1, description="The heading that students see.")]
Share = Annotated[float, Meta(ge=0, le=1)]
Tolerance = Annotated[float, Meta(ge=0)]


class Spec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Change(Spec, frozen=True, kw_only=True, rename={"place": "in", "old": "from", "new": "to"}):
    """An edit that makes the reference commit a mistake."""

    place: Annotated[str, Meta(min_length=1, description="A function, `Class.method`, or a file's name.")]
    old: Annotated[str, Meta(min_length=1, description="Source text that occurs there once, spacing aside.")]
    new: Annotated[str, Meta(description="The text that takes its place.")]

    @property
    def is_in_file(self) -> bool:
        return self.place.endswith((".py", ".ipynb"))


class Mistake(Spec, frozen=True, kw_only=True):
    """A known wrong way to solve an exercise. It is declared once and tried on every exercise."""

    id: Id
    change: Annotated[
        Change | list[Change], Meta(description="An edit of the reference, or a list with one for each variant.")
    ] = []
    instead: Annotated[
        dict[str, str | Annotated[list[str], Meta(min_length=1)]],
        Meta(description="A function of the reference: its stand-in from support, or a list of them."),
    ] = {}
    hint: Annotated[str, Meta(min_length=1, description="What the student is told. Markdown with $math$.")]
    title: Annotated[str | None, Meta(description="Its name in reports.")] = None
    credit: Annotated[Share, Meta(description="The least share of the points that it keeps.")] = 0.0

    @property
    def changes(self) -> list[Change]:
        return self.change if isinstance(self.change, list) else [self.change]

    @property
    def stand_ins(self) -> list[dict[str, str]]:
        """What each variant of `instead` puts in place of the reference's functions. Lists pair up by position."""
        lists = {name: [each] if isinstance(each, str) else each for name, each in self.instead.items()}
        count = max(map(len, lists.values()), default=0)
        return [{name: each[i % len(each)] for name, each in lists.items()} for i in range(count)]


class Settings(Spec, frozen=True, kw_only=True):
    """assignment.yaml."""

    id: Id
    title: Title
    reference: Annotated[str, Meta(description="Path of the model solution, a file or a folder, from here.")]
    support: Annotated[str | None, Meta(description="Path of the generators, mistakes and tie rules.")] = None
    introduction: Annotated[str, Meta(description="Shown before the exercises. Markdown with $math$.")] = ""
    packages: Annotated[list[str], Meta(description="What students may import: numpy, or numpy==2.1.*.")] = []
    files: Annotated[list[str], Meta(description="Data files that students and their code get.")] = []
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1, description="Picks the hidden cases. Keep it private.")] = 0
    load_seconds: Annotated[
        Annotated[float, Meta(ge=1, le=3600)] | None,
        Meta(description="How long a student's file may take to load. By default it follows the reference's time."),
    ] = None
    share_written_answers: Annotated[bool, Meta(description="Let handouts mark written answers.")] = False
    search: Annotated[bool, Meta(description="Look for small edits that mend wrong code.")] = True
    mistakes: Annotated[list[Mistake], Meta(description="Known mistakes, to be named in reports.")] = []


def split_requirement(requirement: str) -> tuple[str, str]:
    """`numpy == 2.1` as `("numpy", "==2.1")`."""
    name = re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
    return name, requirement.removeprefix(name).replace(" ", "")


class Generate(Spec, frozen=True, kw_only=True, rename={"function": "with"}):
    """Cases drawn at random."""

    function: Annotated[str, Meta(description="A support function from a numpy Generator to the inputs.")]
    count: Annotated[int, Meta(ge=1, le=1000, description="Practice cases; as many again are hidden.")] = 8


class Group(Spec, frozen=True, kw_only=True):
    """Cases that earn their points together or not at all."""

    name: Annotated[str, Meta(min_length=1, description="Shown to the student.")]
    points: Annotated[float, Meta(ge=0, le=10_000, description="Earned if every case passes.")]
    per_case: Annotated[bool, Meta(description="Each case that passes earns an equal share of the points.")] = False
    cases: Annotated[
        list[dict[str, Any]], Meta(description="Each has the inputs, and may have expect, raises and hidden.")
    ] = []
    generate: Annotated[Generate | None, Meta(description="Random cases, both practice and hidden.")] = None


class Limits(Spec, frozen=True, kw_only=True):
    """What the student's code may use."""

    seconds: Annotated[float, Meta(gt=0, le=600, description="CPU time for each call.")] = 1.0
    memory_mb: Annotated[int, Meta(ge=16, le=65_536, description="Memory, in megabytes.")] = 512


class Exercise(Spec, frozen=True, kw_only=True, tag_field="kind"):
    """The fields of every exercise. Each kind adds its own in a subclass, whose tag is the kind's name."""

    id: Id
    title: Title
    prompt: Annotated[str, Meta(description="What the student is asked to do. Markdown with $math$.")]
    credit: Annotated[dict[str, Share], Meta(description="A mistake's id: its credit in this exercise.")] = {}
    void: Annotated[bool, Meta(description="Give everyone full points.")] = False
    bonus: Annotated[bool, Meta(description="Its points add to the score, and not to the maximum.")] = False

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def total_points(self) -> float | None:
        """None if they are known only once the key is built."""
        raise NotImplementedError

    @property
    def figures(self) -> list[str]:
        """The templates that it names, by path from the assignment's folder."""
        return []

    @property
    def named_files(self) -> list[str]:
        """All the files that it names. The key is rebuilt when one changes, and a copy takes them along."""
        return self.figures


class CodeExercise(Exercise, frozen=True, kw_only=True):
    """The fields of every exercise in which students write code."""

    file: Annotated[str, Meta(description="Which of the student's files it is about.")] = SOLUTION
    forbid: Annotated[list[str], Meta(description="Names, .methods, packages and constructs not to be used.")] = []
    require: Annotated[list[str], Meta(description="Those that must be used, such as recursion.")] = []
    near_miss: Annotated[
        float, Meta(ge=0, lt=1, description="The least share that code keeps if one small edit mends it.")
    ] = 0

    @property
    def is_script(self) -> bool:
        """Whether its file does its work as soon as it is run, and so must never be imported."""
        return False


def any_of(records: Iterable[type[Exercise]]) -> object:
    """The type of an exercise's file."""
    return reduce(or_, records)


class Origin(Struct, frozen=True):
    """A spec file, and the line of each place in it, such as `("groups", 0, "points")`."""

    path: Path
    lines: Mapping[tuple[str | int, ...], int]

    def at(self, *place: str | int) -> str:
        """`file:line` of the place, or of the nearest one around it that the file has."""
        while place and place not in self.lines:
            place = place[:-1]
        return f"{self.path}:{self.lines.get(place, 1)}"


class Assignment(Struct, frozen=True):
    folder: Path
    settings: Settings
    exercises: list[Exercise]
    origin: Origin  # of assignment.yaml
    origins: dict[str, Origin]  # by exercise id

    @property
    def code_exercises(self) -> list[CodeExercise]:
        return [exercise for exercise in self.exercises if isinstance(exercise, CodeExercise)]

    def reference_for(self, file: str) -> Path:
        """The model solution of one of the student's files."""
        path = self.folder / self.settings.reference
        return (path / script_or_notebook(path, file) if path.is_dir() else path).resolve()


def script_or_notebook(folder: Path, file: str) -> str:
    """In a reference's folder, `lab.ipynb` stands for a `lab.py` that is not there."""
    notebook = file.removesuffix(".py") + ".ipynb"
    return notebook if os.path.isfile(folder / notebook) and not os.path.exists(folder / file) else file
