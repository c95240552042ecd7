"""Grading when the user starts pytest: `pytest ASSIGNMENT --submission=PATH`, or plain `pytest` in a handout."""

from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from grader.assignments import load_key
from grader.errors import ControlFailed, Exit, UsageError
from grader.harness.grading import Grader, Options
from grader.harness.items import items_of, select
from grader.harness.jobs import attempt
from grader.harness.single import grade_path, student_at
from grader.report.terminal import total
from grader.results.model import Result


class DirectRun:
    def __init__(self, assignment: str) -> None:
        self._assignment = assignment
        self._result: Result | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        config = session.config
        self._path = Path(config.getoption("submission") or self._assignment)
        try:
            self._key = load_key(self._assignment)
            student = student_at(self._path)
        except UsageError as error:
            pytest.exit(f"grader: {error}", Exit.USAGE)
        items = items_of(session, self._key, student, partial(self._grade, student))
        config.hook.pytest_collectreport(report=pytest.CollectReport("", "passed", None, list(items)))
        self._only = select(session, items)
        session.items, session.testscollected = list(items), len(items)
        config.hook.pytest_collection_finish(session=session)
        return True

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if (result := self._result) and result.score is not None:
            terminalreporter.write_line(total(result))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._result and self._result.score is None:
            session.exitstatus = Exit.GRADER_ERROR

    def _grade(self, student: str) -> Result:
        if self._result is None:
            options = Options(only=self._only, secrets=(self._path,))
            with closing(Grader(self._key, options)) as grader:
                try:
                    self._result = attempt(partial(grade_path, self._path), student, self._key, grader, options)
                except ControlFailed as error:
                    pytest.exit(f"grader: {error}", Exit.GRADER_ERROR)
        return self._result
