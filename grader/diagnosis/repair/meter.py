"""Runs student code while counting its steps, and cuts it off when it has taken too many.

A step is one line or one turn of a loop. Nothing here reads a clock, so load changes nothing.
"""

import gc
import math
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from msgspec import Struct

FILE_PREFIX = "<repair "  # code compiled under such a file name is the student's
MARK = "__repair__"  # a name among the globals of that code; to ask a frame for its file name is slower
LIBRARY_CALL_STEPS = 40
WEIGH_EVERY = 8  # steps; often enough to catch a value that doubles on each turn of a loop
_GROWING = (list, int, str, tuple, bytes)

Line = tuple[str, int]  # a file name and a line in it


class Cut(BaseException):
    """The code took too many steps, or asked for one huge one."""


class Failed(Exception):
    """For a case to raise in place of an exception that it has already caught."""

    def __init__(self, error: str, raised_at: Line | None) -> None:
        self.error, self.raised_at = error, raised_at


class MeteredRun(Struct, frozen=True):
    right: bool
    steps: int
    cut: bool = False
    error: str = ""  # the name of the exception's type
    raised_at: Line | None = None
    inner_calls: int = 0  # of functions that are not the student's
    spared: int = 0  # those of the steps that were counted and not taken
    largest: float = 0  # bytes of any variable


class Notes(Struct):
    """What a closely watched run did."""

    lines: set[Line] = set()
    types: set[tuple[str, type]] = set()  # a variable's name, and a type that it held


class Account:
    """Lets code inside a run, while it is measured, count steps that it does not take."""

    skip: Callable[[int, int], int]  # takes their number and what it cost to spare them; gives the count so far


def cut() -> NoReturn:
    sys.settrace(None)  # as Python does when a tracer raises: no tracer means a run that was cut
    raise Cut


class Paused:
    """Stops the count for a case's own work, which takes four times as long when it is watched."""

    def __enter__(self) -> "Paused":
        self.pause()
        return self

    def __exit__(self, *_: object) -> None:
        self.resume()

    def pause(self) -> None:
        self._tracer, self._is_paused = sys.gettrace(), True  # none if the run was cut, and it stays so
        sys.settrace(None)

    def resume(self) -> None:
        if self._is_paused:
            self._is_paused = False
            sys.settrace(self._tracer)


def measure(action: Callable[[], bool], limit: int, room: float, notes: Notes | None = None) -> MeteredRun:
    """Calls `action`, which says whether the student's code was right, within `limit` steps.

    `room` is how many bytes a variable may grow by.
    """
    steps = inner_calls = spared = 0
    next_check = 0
    usual = largest = 0.0

    def count(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps, next_check, usual, largest
        steps += 1
        if steps > next_check:
            next_check = steps + WEIGH_EVERY
            largest = _largest_variable(frame, largest)
            usual = usual or largest  # a large input is no fault of the code's
            if steps > limit or largest >= 4 * usual + room:
                cut()
        return tracer

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        assert notes is not None
        notes.lines.add((frame.f_code.co_filename, frame.f_lineno))
        if event == "return" and steps < 500:
            notes.types.update((name, type(value)) for name, value in frame.f_locals.items())
        return count(frame, event, argument)

    def enter(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps, inner_calls
        if MARK in frame.f_globals:
            return tracer
        inner_calls += 1
        # Only the outermost call counts towards the limit: what a library does inside depends on its caches.
        caller = frame.f_back
        if caller is not None and MARK in caller.f_globals and not frame.f_code.co_name.startswith(("_", "<")):
            steps += LIBRARY_CALL_STEPS
        return None

    def skip(skipped: int, cost: int) -> int:
        nonlocal steps, spared
        steps += skipped
        spared += skipped - cost
        return steps

    Account.skip = skip
    tracer = count if notes is None else watch
    outer_tracer, collecting = sys.gettrace(), gc.isenabled()
    right, error, raised_at = False, "", None
    gc.disable()  # the collector would run finalisers, and so steps, at moments of its own
    sys.settrace(enter)
    try:
        right = bool(action())
    except KeyboardInterrupt:
        raise
    except Failed as failed:
        error, raised_at = failed.error, failed.raised_at
    except BaseException as raised:
        error, raised_at = type(raised).__name__, _last_line(raised)
    finally:
        was_cut = sys.gettrace() is None
        sys.settrace(outer_tracer)
        if collecting:
            gc.enable()
    if was_cut:
        return MeteredRun(False, max(steps, limit), cut=True, inner_calls=inner_calls, spared=spared)
    return MeteredRun(
        right, steps, error=error, raised_at=raised_at, inner_calls=inner_calls, spared=spared, largest=largest
    )


def _largest_variable(frame: FrameType, so_far: float) -> float:
    """A list that has been added to itself has no end: numpy spends seconds in one step on it."""
    largest = so_far or 1
    for value in frame.f_locals.values():
        if type(value) is list and value and value[-1] is value:
            return math.inf
        if type(value) in _GROWING and (size := value.__sizeof__()) > largest:
            largest = size
    return largest


def _last_line(error: BaseException) -> Line | None:
    line = None
    entry = error.__traceback__
    while entry is not None:
        file = entry.tb_frame.f_code.co_filename
        if file.startswith(FILE_PREFIX):
            line = (file, entry.tb_lineno)
        entry = entry.tb_next
    return line
