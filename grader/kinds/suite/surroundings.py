"""What a test changes outside the student's modules and means for them: patches, seeds, settings and its folder."""

import builtins
import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

_PATCHABLE = {
    "builtins": ("input", "open", "print"),
    "random": ("random", "randint", "randrange", "choice", "choices", "shuffle", "sample", "uniform"),
    "time": ("time", "sleep", "monotonic", "perf_counter"),
    "sys": ("argv", "exit"),
}


def _raw_environment() -> dict[Any, Any]:
    """It is looked at before every call, and `os.environ` would decode each variable."""
    raw: dict[Any, Any] = vars(os.environ)["_data"]
    return raw


class Surroundings:
    """Made before the tests are imported, and after numpy if they use it."""

    def __init__(self, shared: str) -> None:
        self._shared, self._folder = shared, os.getcwd()
        self._environment = _raw_environment().copy()
        self._originals = [
            (module, name, vars(import_module(module)), getattr(import_module(module), name))
            for module, names in _PATCHABLE.items()
            for name in names
        ]
        self._sent: dict[tuple[str, str], Any] = {}
        self._seeded: dict[str, Callable[[], Any]] = {}
        self._watch_seed("random", random.getstate)
        if generators := sys.modules.get("numpy.random"):
            self._watch_seed("numpy.random", generators.get_state)

    def news(self) -> list[tuple[Any, ...]]:
        """The questions that bring the child up to date."""
        patched = {
            (module, name): names[name]
            for module, name, names, original in self._originals
            if names[name] is not original
        }
        if sys.stdin is not sys.__stdin__ and type(sys.stdin).__module__ != "_pytest.capture":
            patched["sys", "stdin"] = sys.stdin
            patched["builtins", "input"] = builtins.input  # which reads it here
        news: list[tuple[Any, ...]] = [("restore", *key) for key in self._sent if key not in patched]
        news += [("patch", *key, value) for key, value in patched.items() if self._sent.get(key) is not value]
        news += [("seed", module, get_state()) for module, get_state in self._seeded.items()]
        self._sent, self._seeded = patched, {}
        return news + self._moves() + self._settings()

    def _moves(self) -> list[tuple[Any, ...]]:
        before = self._folder
        with suppress(OSError):  # the test has removed the folder that it is in
            self._folder = os.getcwd()
        if self._folder == before:
            return []
        return [("chdir", self._folder if self._folder.startswith(self._shared) else None)]

    def _settings(self) -> list[tuple[Any, ...]]:
        """Only the variables that a test has changed: the others are the instructor's own."""
        before, now = self._environment, _raw_environment()
        if now == before:
            return []
        self._environment = now.copy()
        names = [os.fsdecode(name) for name in {*before, *now} if before.get(name) != now.get(name)]
        return [("setenv", name, os.environ.get(name)) for name in names if name != "PYTEST_CURRENT_TEST"]

    def _watch_seed(self, module: str, get_state: Callable[[], Any]) -> None:
        """States go one way only, or a student could choose a test's random inputs."""
        names = vars(sys.modules[module])
        original = names["seed"]
        original(0)  # so that one submission always gets one score

        def seed(*arguments: Any, **keywords: Any) -> None:
            original(*arguments, **keywords)
            self._seeded[module] = get_state

        names["seed"] = seed
