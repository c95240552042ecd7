"""The records that an assignment's YAML files are read into."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from grader.spec.parts import Part

InputKind = Literal["plain", "array", "int array", "float array", "set", "tuple", "function"]
CASE_FIELDS = ("expect", "raises")  # what a listed case may hold beside its inputs


class Spec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Mistake(Spec, frozen=True, kw_only=True):
    id: str
    instead: dict[str, str | list[str]]
    hint: str
    title: str | None = None
    credit: float = 0.0


class Settings(Spec, frozen=True, kw_only=True):
    """assignment.yaml."""

    id: str
    title: str
    reference: str
    support: str | None = None
    introduction: str = ""
    packages: list[str] = []
    files: list[str] = []
    seed: int = 0
    share_written_answers: bool = False
    mistakes: list[Mistake] = []


class Generate(Spec, frozen=True, kw_only=True, rename={"function": "with"}):
    function: str
    count: int = 8


class Group(Spec, frozen=True, kw_only=True):
    name: str
    points: float
    cases: list[dict[str, Any]] = []
    generate: Generate | None = None


class Limits(Spec, frozen=True, kw_only=True):
    seconds: float = 1.0
    memory_mb: int = 512


class Exercise(Spec, frozen=True, kw_only=True, tag_field="kind"):
    id: str
    title: str
    prompt: str
    credit: dict[str, float] = {}
    void: bool = False


class FunctionExercise(Exercise, frozen=True, kw_only=True, tag="function"):
    call: str
    groups: list[Group]
    inputs: dict[str, InputKind] = {}
    tolerance: float | None = None
    relative_tolerance: float | None = None
    any_order: bool = False
    extra_keys: bool = False
    accept: str | None = None
    read: str | None = None
    raises: list[str] = []
    prints: bool = False
    unchanged: list[str] = []
    object: str | None = None
    uses: list[str] = []
    figure: str | None = None
    figure_data: str | None = None
    limits: Limits = Limits()


class WrittenExercise(Exercise, frozen=True, kw_only=True, tag="written"):
    parts: dict[str, Part]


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
    exercises: list[FunctionExercise | WrittenExercise]
    origin: Origin  # of assignment.yaml
    origins: dict[str, Origin]  # by exercise id
