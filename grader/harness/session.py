"""The pytest run that a command starts: our items only, and nothing from any folder or variable."""

import os
from collections.abc import Callable, Iterator

import pytest

from grader.errors import GraderError, UsageError
from grader.harness.items import ExerciseItem, Publisher, items_of, select
from grader.harness.jobs import Done, Write
from grader.key.model import Key

# Starts the grading of the chosen exercises, and gives each student's result as it is finished.
Start = Callable[[frozenset[str]], Iterator[Done]]

_UNUSED = """
    assertion cacheprovider capture debugging doctest faulthandler freeze_support junitxml legacypath logging
    monkeypatch pastebin recwarn setuponly setupplan skipping stepwise subtests terminal terminalprogress
    threadexception tmpdir unittest unraisableexception warnings python
"""
_ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


def run_session(key: Key, start: Start, expression: str | None, write: Write) -> None:
    run = _Run(key, start)
    arguments = ["-c", os.devnull, "--rootdir", os.path.dirname(__file__), "--noconftest", f"-k={expression or ''}"]
    arguments += [f"-pno:{name}" for name in _UNUSED.split()]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _ENVIRONMENT.items():
            patch.setenv(name, value)
        pytest.main(arguments, plugins=[run, Publisher(key, write)])
    if run.error:
        raise run.error


class _Run:
    def __init__(self, key: Key, start: Start) -> None:
        self._key, self._start = key, start
        self.error: BaseException | None = GraderError("pytest stopped early")

    def pytest_configure(self, config: pytest.Config) -> None:
        config.pluginmanager.unregister(name="fixtures")  # no item has any, and `-p no:` may not name it

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool:
        return True  # items are made as results come, so that a slow submission holds up no other

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            self._loop(session)
            self.error = None
        except pytest.UsageError as error:
            self.error = UsageError(str(error))
        except BaseException as error:  # raised again outside, so that pytest does not dress it up
            self.error = error
        return True

    def pytest_runtest_protocol(self, item: ExerciseItem) -> bool:
        """Only the call: there is nothing to set up or tear down."""
        call = pytest.CallInfo.from_call(item.runtest, "call", KeyboardInterrupt)
        hook = item.config.hook
        hook.pytest_runtest_logreport(report=hook.pytest_runtest_makereport(item=item, call=call))
        return True

    def _loop(self, session: pytest.Session) -> None:
        done: Done
        chosen = select(session, items_of(session, self._key, "", lambda: done))
        if not chosen:
            raise UsageError(f"-k matches no exercise. They are: {', '.join(e.id for e in self._key.exercises)}")
        for done in self._start(chosen):
            every = items_of(session, self._key, done.result.student, lambda: done)  # noqa: B023
            items = [item for item in every if item.name in chosen]
            for item, following in zip(items, [*items[1:], None], strict=True):
                session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
