"""A pytest item for each submission and exercise, and the plugin that publishes their reports."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

from grader.harness.jobs import Done, Write, saved
from grader.harness.whole import grader_error
from grader.key.model import Key
from grader.report.terminal import render_exercise
from grader.results.model import ExerciseResult, with_exercises


class LostPoints(Exception):
    pass


class ExerciseItem(pytest.Item):
    """Its name is the exercise's id alone, so that `-k` never matches a student or a folder by chance."""

    result: ExerciseResult | None = None

    def __init__(self, *, key: Key, done: Callable[[], Done], **node: Any) -> None:
        super().__init__(**node)
        self._key, self.done = key, done
        self.location = (".", 0, self.name)  # pytest would work it out from paths, which is slow

    def runtest(self) -> None:
        self.result = result = next(each for each in self.done().result.exercises if each.id == self.name)
        self.user_properties += [("score", result.score), ("max_score", result.max_score)]
        if result.score is None or result.score + result.pending < result.max_score - 0.005:
            if result.bonus and result.score is not None:
                pytest.skip("a bonus that is not fully earned")
            raise LostPoints
        if result.pending:
            pytest.skip(f"{result.pending:g} points wait for a person to mark them")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not (self.result and excinfo.errisinstance(LostPoints)):
            return super().repr_failure(excinfo, style)
        is_read = self.config.pluginmanager.has_plugin("terminalreporter")
        return render_exercise(self._key, self.result) if is_read else self.result.message

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def items_of(session: pytest.Session, key: Key, student: str, done: Callable[[], Done]) -> list[ExerciseItem]:
    return [
        ExerciseItem.from_parent(session, name=each.id, nodeid=f"{key.id}/{student}::{each.id}", key=key, done=done)
        for each in key.exercises
    ]


def select(session: pytest.Session, items: list[ExerciseItem]) -> frozenset[str]:
    """Let pytest take out what `-k` deselects, and give the ids of the exercises that are left."""
    session.config.hook.pytest_collection_modifyitems(session=session, config=session.config, items=items)
    return frozenset(item.name for item in items)


class Publisher:
    """After a submission's last item, puts its result together from the reports, and has it written."""

    def __init__(self, key: Key, write: Write) -> None:
        self._key, self._write = key, write
        self._reported: dict[str, ExerciseResult] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: ExerciseItem, call: pytest.CallInfo[None]) -> pytest.TestReport:
        report = pytest.TestReport.from_item_and_call(item, call)
        vars(report)["result"] = item.result if call.when == "call" else None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if result := getattr(report, "result", None):
            self._reported[result.id] = result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: ExerciseItem, nextitem: object) -> Generator[None, object, object]:
        ran = yield
        if nextitem is None:
            graded, save = item.done()
            # A lost report is the grader's failure, and so never a lower score.
            if lost := {each.id for each in graded.exercises} - self._reported.keys():
                failure = grader_error(self._key, graded.student, "pytest did not report it.", lost)
                self._reported |= {each.id: each for each in failure.exercises}
            exercises = [self._reported.pop(each.id) for each in graded.exercises]
            self._write(saved(self._key, with_exercises(graded, exercises), save))
        return ran
