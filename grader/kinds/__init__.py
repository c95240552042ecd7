"""The table of the kinds of exercise. A kind is imported when it is first used."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from grader.errors import UsageError
from grader.key.model import ExerciseKey
from grader.kinds.base import Kind

AnyKind = Kind[Any, Any]

KINDS = {
    "function": "grader.kinds.function.kind:FunctionKind",
    "suite": "grader.kinds.suite.kind:SuiteKind",
    "program": "grader.kinds.program.kind:ProgramKind",
    "review": "grader.kinds.review.kind:ReviewKind",
    "written": "grader.kinds.written.kind:WrittenKind",
}


def kind_named(name: str) -> AnyKind:
    """A new instance, which may keep what it learns during one build or one class."""
    if name not in KINDS:
        raise UsageError(f"this key has a `{name}` exercise, from a newer grader; upgrade the grader")
    module, _, class_name = KINDS[name].partition(":")
    kind: AnyKind = getattr(import_module(module), class_name)()
    return kind


def all_kinds() -> dict[str, AnyKind]:
    return {name: kind_named(name) for name in KINDS}


def by_kind(exercises: Iterable[ExerciseKey]) -> list[tuple[AnyKind, list[ExerciseKey]]]:
    """Each kind that occurs, with its exercises in their order."""
    found: dict[str, list[ExerciseKey]] = {}
    for exercise in exercises:
        found.setdefault(exercise.kind, []).append(exercise)
    return [(kind_named(name), own) for name, own in found.items()]
