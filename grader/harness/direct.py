"""Grading when the user starts pytest: `pytest ASSIGNMENT --submission=PATH`, or plain `pytest` in a handout."""

from collections.abc import Generator
from functools import cache, partial
from pathlib import Path

import pytest

from grader.assignments import load_key
from grader.errors import ControlFailed, Exit, UsageError
from grader.harness.items import Publisher, items_of, select
from grader.harness.jobs import Done, in_background
from grader.harness.options import Options
from grader.harness.single import Feedback, grade_path, student_at
from grader.report.terminal import total


class DirectRun:
    def __init__(self, assignment: str) -> None:
        self._assignment = assignment
        self._feedback: Feedback | None = None

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, object, object]:
        config.option.numprocesses = 0  # each of xdist's workers would grade the whole submission
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        config = session.config
        path, folder = Path(config.option.submission or self._assignment), config.option.feedback
        try:
            key, student = load_key(self._assignment), student_at(path)
            self._feedback = Feedback(key, folder)
        except UsageError as error:
            pytest.exit(f"grader: {error}", Exit.USAGE)

        @cache
        def grade() -> Done:
            options = Options(only=chosen, secrets=(path, folder) if folder else (path,))
            try:
                return next(in_background(key, student, partial(grade_path, path), options, None))
            except ControlFailed as error:
                pytest.exit(f"grader: {error}", Exit.GRADER_ERROR)

        config.pluginmanager.register(Publisher(key, self._feedback))
        items = items_of(session, key, student, grade)
        config.hook.pytest_collectreport(report=pytest.CollectReport("", "passed", None, list(items)))
        chosen = select(session, items)
        session.items, session.testscollected = list(items), len(items)
        config.hook.pytest_collection_finish(session=session)
        return True

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._feedback and self._feedback.result:
            terminalreporter.write_line(total(self._feedback.result))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._feedback and self._feedback.result and self._feedback.result.score is None:
            session.exitstatus = Exit.GRADER_ERROR
