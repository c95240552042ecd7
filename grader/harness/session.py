"""The pytest run that a command starts: our items only, and nothing from any folder or variable."""

import os
from collections.abc import Callable, Collection, Iterator

import pytest

from grader.errors import GraderError, UsageError
from grader.harness.items import ExerciseItem, items_of, select
from grader.key.model import Key
from grader.results.model import Result

# Starts the grading of the chosen exercises, and gives each student's result as it is finished.
Start = Callable[[frozenset[str]], Iterator[tuple[str, Result]]]

_UNUSED = """
    assertion cacheprovider capture debugging doctest faulthandler freeze_support junitxml legacypath logging
    monkeypatch pastebin recwarn setuponly setupplan skipping stepwise subtests terminal terminalprogress
    threadexception tmpdir unittest unraisableexception warnings python
"""
_ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


def run_session(
    key: Key,
    students: Collection[str],
    start: Start,
    expression: str | None,
    on_done: Callable[[Result], object] | None,
) -> dict[str, Result]:
    run = _Run(key, start, on_done)
    arguments = [
        "-c",
        os.devnull,
        "--rootdir",
        os.path.dirname(__file__),
        "--noconftest",
        f"-k={expression or ''}",
    ]
    arguments += [word for name in _UNUSED.split() for word in ("-p", f"no:{name}")]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _ENVIRONMENT.items():
            patch.setenv(name, value)
        status = pytest.main(arguments, plugins=[run])
    if run.error:
        raise run.error
    if len(run.results) < len(students):
        raise GraderError(f"pytest stopped early, with status {int(status)}")
    return run.results


class _Run:
    def __init__(self, key: Key, start: Start, on_done: Callable[[Result], object] | None) -> None:
        self._key, self._start, self._on_done = key, start, on_done
        self.results: dict[str, Result] = {}
        self.error: BaseException | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.pluginmanager.unregister(name="fixtures")  # no item has any, and `-p no:` may not name it

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool:
        return True  # no folder is searched; the loop below makes the items

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            self._loop(session)
        except pytest.UsageError as error:
            self.error = UsageError(str(error))
        except BaseException as error:  # raised again outside, so that pytest does not dress it up
            self.error = error
        return True

    def _loop(self, session: pytest.Session) -> None:
        def items(student: str) -> list[ExerciseItem]:
            return items_of(session, self._key, student, lambda: self.results[student])

        chosen = select(session, items(""))
        if not chosen:
            raise UsageError(f"-k matches no exercise. They are: {', '.join(t.id for t in self._key.exercises)}")
        # Items are made and run as their results come, so one slow submission holds up no other.
        for student, result in self._start(chosen):
            self.results[student] = result
            for item in items(student):
                if item.name in chosen:
                    # pytest's own protocol sets up fixtures and formats failures, which costs more than grading.
                    call = pytest.CallInfo.from_call(item.runtest, "call", KeyboardInterrupt)
                    session.testsfailed += call.excinfo is not None
            if self._on_done:
                self._on_done(result)
