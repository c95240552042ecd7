"""Runs one case while noting each of the student's lines, and the variables that it changed."""

import sys
from collections import deque
from collections.abc import Mapping
from itertools import islice
from types import FrameType, ModuleType
from typing import Any

from msgspec.structs import replace

from grader.sandbox.child.calls import Origins, run_case
from grader.sandbox.wire import Outcome, Place, Routine, Traced
from grader.values.convert import clean
from grader.values.model import Value

FIRST_STEPS, LAST_STEPS = 24, 10  # those between are left out
WATCHED_STEPS = 1_500  # of a longer run, only the first steps are shown
MOST_CHANGES = 6  # for one line
MOST_ITEMS = 30
MOST_CHARACTERS = 90  # of a value


def run_traced(routine: Routine, names: Mapping[str, Any], inputs: dict[str, Value], origins: Origins) -> Outcome:
    # What another exercise asks for has a card of its own, so a call of it is one step.
    recorder = _Recorder(origins, set(routine.stepped_over))
    sys.settrace(recorder.enter)
    try:
        outcome = run_case(routine, names, inputs, origins)
    finally:
        sys.settrace(None)
    return replace(outcome, steps=recorder.steps())


class _Enough(BaseException):
    """Ends a run that is too long to follow."""


class _Recorder:
    def __init__(self, origins: Origins, stepped_over: set[str]) -> None:
        self._origins, self._stepped_over = origins, stepped_over
        self._steps: list[Traced] = []
        self._is_cut = False

    def steps(self) -> list[Traced]:
        steps = self._steps
        if self._is_cut:
            return [*steps[: FIRST_STEPS + LAST_STEPS], Traced(None)]
        if len(steps) > FIRST_STEPS + LAST_STEPS + 1:
            return [*steps[:FIRST_STEPS], Traced(None), *steps[-LAST_STEPS:]]
        return steps

    def enter(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self._origins or code.co_name.startswith("<") or self._is_stepped_over(frame):
            return None
        follower = _Follower(self, frame)
        return follower.follow

    def begin(self, frame: FrameType) -> Traced:
        if len(self._steps) >= WATCHED_STEPS:
            self._is_cut = True
            raise _Enough
        file, cell = self._origins[frame.f_code.co_filename]
        self._steps.append(Traced(Place(file, frame.f_lineno, cell), []))
        return self._steps[-1]

    def is_last(self, step: Traced) -> bool:
        return self._steps[-1] is step

    def again(self, step: Traced) -> Traced:
        self._steps.append(Traced(step.place, []))
        return self._steps[-1]

    def _is_stepped_over(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code.co_filename != "<exercise>":
            if frame.f_code.co_name in self._stepped_over and frame.f_code.co_filename in self._origins:
                return True
            frame = frame.f_back
        return False


class _Follower:
    """Follows one call."""

    def __init__(self, recorder: _Recorder, frame: FrameType) -> None:
        self._recorder = recorder
        self._step = recorder.begin(frame)
        self._held: dict[str, str] = {}
        self._is_raising = False

    def follow(self, frame: FrameType, event: str, given: Any) -> Any:
        if event == "exception":
            self._is_raising = True
            return self.follow
        place = self._step.place
        is_first = not self._held and not self._step.changes
        if event == "line" and place and place.line == frame.f_lineno and not is_first:
            return self.follow  # another turn of a comprehension, or of a loop on one line
        held = {name: _shown(value) for name, value in frame.f_locals.items()}
        changes = [f"{name} = {_short(text)}" for name, text in held.items() if self._held.get(name) != text]
        changes = changes[:MOST_CHANGES]
        if event == "return" and not self._is_raising:
            changes.append(f"gives {_short(_shown(given))}")
        if changes and not self._recorder.is_last(self._step):
            self._step = self._recorder.again(self._step)  # the line goes on after a call that it made
        self._step.changes.extend(changes)
        self._held, self._is_raising = held, False
        if event == "line":
            self._step = self._recorder.begin(frame)
        return self.follow


def _short(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        text = f"{text[: MOST_CHARACTERS - 30]} … {text[-25:]}"
    return clean(text, MOST_CHARACTERS)


def _shown(value: Any, depth: int = 3) -> str:
    """It uses up no iterator, names no address, and calls no `__repr__` of the student's."""
    try:
        return _written(value, depth)
    except Exception:
        return f"<{type(value).__name__}>"


def _written(value: Any, depth: int) -> str:
    kind = type(value)
    if isinstance(value, float):
        return repr(float(f"{value:.6g}"))
    if kind in (str, bytes):
        return repr(value[:400]) + ("…" if len(value) > 400 else "")
    if value is None or kind in (bool, int, complex, range):
        return repr(value)
    if kind.__module__ == "numpy":
        if not value.shape:
            return _shown(value.item(), depth)
        return f"array({_shown(value.tolist(), depth)})" if value.size <= 400 else f"<array of shape {value.shape}>"
    if not depth:
        return "…"
    if isinstance(value, dict):
        pairs = [f"{_shown(key, depth - 1)}: {_shown(item, depth - 1)}" for key, item in _first(value.items())]
        return f"{{{_joined(pairs, len(value))}}}"
    if isinstance(value, list | tuple | set | frozenset | deque):
        items = _joined([_shown(item, depth - 1) for item in _first(value)], len(value))
        if isinstance(value, tuple):
            return f"({items},)" if len(value) == 1 else f"({items})"
        if isinstance(value, set | frozenset):
            return f"{{{items}}}" if value else "set()"
        return f"[{items}]"
    if kind.__module__.startswith("pandas") and hasattr(value, "shape"):
        return f"<{kind.__name__} of shape {value.shape}>"
    if kind.__module__ in ("fractions", "decimal", "datetime"):
        return repr(value)
    if callable(value) or not hasattr(value, "__dict__") or kind is ModuleType:
        return f"<{kind.__name__}>"
    fields = [f"{name}={_shown(item, depth - 1)}" for name, item in _first(vars(value).items())]
    return f"{kind.__name__}({_joined(fields, len(vars(value)))})"


def _first(items: Any) -> list[Any]:
    return list(islice(items, MOST_ITEMS))


def _joined(items: list[str], count: int) -> str:
    return ", ".join(items) + (f", … {count - len(items)} more" if count > len(items) else "")
