"""A suite exercise, as an author writes it."""

from pathlib import PurePosixPath
from typing import Annotated

from msgspec import Meta

from grader.spec.checks import MAX_DATA_BYTES, Checking, check_file, is_inside
from grader.spec.model import CodeExercise, Limits, Spec
from grader.spec.problems import quote

Points = Annotated[float, Meta(ge=0, le=10_000)]


class SuiteLimits(Spec, frozen=True, kw_only=True):
    """What the student's code may use."""

    seconds: Annotated[
        Annotated[float, Meta(gt=0, le=600)] | None,
        Meta(description="CPU time for each test. By default 2, or more where the reference needs it."),
    ] = None
    memory_mb: Annotated[int, Meta(ge=16, le=65_536, description="Memory, in megabytes.")] = Limits().memory_mb


class SuiteExercise(CodeExercise, frozen=True, kw_only=True, tag="suite"):
    """Code that is judged by pytest, unittest or doctest files, which run as they are."""

    tests: Annotated[list[str], Meta(description="Paths of the test files that students get.")] = []
    hidden_tests: Annotated[list[str], Meta(description="Paths of the test files that students never get.")] = []
    points: Annotated[
        Points | None, Meta(description="Shared among the tests by weight. By default, the sum of their weights.")
    ] = None
    weights: Annotated[dict[str, Points], Meta(description="A test's name or a file's path: its weight.")] = {}
    limits: Annotated[SuiteLimits, Meta(description="Time and memory for the student's code.")] = SuiteLimits()

    @property
    def total_points(self) -> float | None:
        """Without `points`, only the key knows all the weights."""
        return self.points

    @property
    def named_files(self) -> list[str]:
        return [*self.tests, *self.hidden_tests]


def check_suite(spec: SuiteExercise, checking: Checking) -> None:
    folder, problems = checking.folder, checking.problems
    if not spec.named_files:
        problems.add((), "a suite needs `tests` or `hidden_tests`, such as `tests: [leap_test.py]`.")
    seen: set[PurePosixPath] = set()
    size = 0
    for field in ("tests", "hidden_tests"):
        for index, name in enumerate(getattr(spec, field)):
            place = (field, index)
            if not is_inside(name):
                problems.add(place, f"{quote(name)} lies outside the assignment's folder. Move it inside.")
            elif PurePosixPath(name) in seen:
                problems.add(place, f"{quote(name)} is listed twice.")
            elif check_file(folder, name, place, problems):
                size += (folder / name).stat().st_size
            seen.add(PurePosixPath(name))
    if size > MAX_DATA_BYTES:
        problems.add(("tests",), f"a suite may hold {MAX_DATA_BYTES:,} bytes in all, and this has {size:,}.")
