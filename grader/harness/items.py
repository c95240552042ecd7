"""A pytest item for each submission and exercise."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pytest

from grader.judge.result import ExerciseResult, Result
from grader.key.model import Key


class LostPoints(Exception):
    pass


class ExerciseItem(pytest.Item):
    """Its name is the exercise's id alone, so that `-k` never matches a student or a folder by chance."""

    def __init__(self, *, student: str, key: Key, result_of: Callable[[str], Result], **node: Any) -> None:
        super().__init__(**node)
        self.student, self._key, self._result_of = student, key, result_of

    @property
    def result(self) -> ExerciseResult:
        return next(each for each in self._result_of(self.student).exercises if each.id == self.name)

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


def collect(
    session: pytest.Session, key: Key, students: Iterable[str], result_of: Callable[[str], Result]
) -> list[ExerciseItem]:
    """Make the session's items, and let pytest deselect among them."""
    items = [
        ExerciseItem.from_parent(
            session,
            name=task.id,
            nodeid=f"{key.id}/{student}::{task.id}",
            student=student,
            key=key,
            result_of=result_of,
        )
        for student in students
        for task in key.exercises
    ]
    hook = session.config.hook
    hook.pytest_collectreport(report=pytest.CollectReport("", "passed", None, list(items)))
    hook.pytest_collection_modifyitems(session=session, config=session.config, items=items)
    session.items = list(items)
    session.testscollected = len(items)
    return items
