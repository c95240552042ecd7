"""A pytest item for each submission and exercise."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from grader.key.model import Key
from grader.results.model import ExerciseResult, Result


class LostPoints(Exception):
    pass


class ExerciseItem(pytest.Item):
    """Its name is the exercise's id alone, so that `-k` never matches a student or a folder by chance."""

    def __init__(self, *, key: Key, whole: Callable[[], Result], **node: Any) -> None:
        super().__init__(**node)
        self._key, self._whole = key, whole

    @property
    def result(self) -> ExerciseResult:
        return next(each for each in self._whole().exercises if each.id == self.name)

    def runtest(self) -> None:
        result = self.result
        self.user_properties += [("score", result.score), ("max_score", result.max_score)]
        if result.score is None or result.score + result.pending < result.max_score - 0.005:
            raise LostPoints
        if result.pending:
            pytest.skip(f"{result.pending:g} points wait for a person to mark them")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not excinfo.errisinstance(LostPoints):
            return super().repr_failure(excinfo, style)
        from grader.report.terminal import render_exercise

        return render_exercise(self._key, self.result)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def items_of(session: pytest.Session, key: Key, student: str, result: Callable[[], Result]) -> list[ExerciseItem]:
    return [
        ExerciseItem.from_parent(
            session, name=exercise.id, nodeid=f"{key.id}/{student}::{exercise.id}", key=key, whole=result
        )
        for exercise in key.exercises
    ]


def select(session: pytest.Session, items: list[ExerciseItem]) -> frozenset[str]:
    """Let pytest take out what `-k` deselects, and give the ids of the exercises that are left."""
    session.config.hook.pytest_collection_modifyitems(session=session, config=session.config, items=items)
    return frozenset(item.name for item in items)
