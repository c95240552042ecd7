"""Runs one case. The reference and students' code both go through here, so both are seen alike."""

import io
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from types import CodeType
from typing import Any, TextIO

from grader.sandbox.child.drawings import GALLERY, Drawn, meant_by, plot_of, png_of, watching
from grader.sandbox.child.imports import NotAllowed
from grader.sandbox.child.shapes import shape_of
from grader.sandbox.wire import PRINT_LIMIT, Cause, Failure, Outcome, Place, Routine
from grader.values.convert import TooBig, clean, to_value, toolbox
from grader.values.model import Bytes, Function, List, Raised, Value, encode
from grader.values.rebuild import rebuild

# The file name of a code object: the student's file and cell that it stands for.
Origins = Mapping[str, tuple[str, int | None]]
MAX_MESSAGE = 1_000


class NoKeyboard(EOFError):
    """What `input()` raises."""


class Capture:
    """Keeps the start of what is printed inside a `with`."""

    def __init__(self, limit: int = PRINT_LIMIT, with_errors: bool = True) -> None:
        self._room = limit
        self._pieces: list[str] = []
        self._with_errors = with_errors

    def keep(self, text: str, is_error: bool) -> None:
        if self._room > 0 and (self._with_errors or not is_error):
            self._pieces.append(clean(text, self._room))
            self._room -= len(text) or 1

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def __enter__(self) -> "Capture":
        _entered.append((self, sys.stdout, sys.stderr))
        sys.stdout, sys.stderr = STREAMS
        return self

    def __exit__(self, *_: object) -> None:
        sys.stdout, sys.stderr = _entered[-1][1:]
        _entered.pop()


# The captures in force, innermost last, each with the streams that it replaced.
_entered: list[tuple[Capture, TextIO, TextIO]] = []


class _Stream(io.TextIOBase):
    """Writes to the capture in force, as code may keep a stream from earlier: `from sys import stdout`."""

    encoding = "utf-8"
    errors = "strict"

    def __init__(self, is_error: bool) -> None:
        self._is_error = is_error
        self.name = "<stderr>" if is_error else "<stdout>"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2 if self._is_error else 1

    def write(self, text: str) -> int:
        for capture, _, _ in _entered[-1:]:
            capture.keep(text, self._is_error)
        return len(text)

    def close(self) -> None:
        """It is shared, so no one may close it."""

    def reconfigure(self, **_: object) -> None:
        """Windows users call this, or wrap `buffer`, to print in UTF-8."""

    @property
    def buffer(self) -> "_Bytes":
        return _Bytes(self)


STREAMS = _Stream(is_error=False), _Stream(is_error=True)


class _Bytes(io.BufferedIOBase):
    def __init__(self, stream: _Stream) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._stream.write(str(data, "utf-8", "replace"))
        return len(data)


def describe(error: BaseException, origins: Origins) -> Failure:
    """An exception as plain data. Running out of memory is passed on, as the process is no use after it."""
    if isinstance(error, MemoryError):
        raise error
    frames: list[Place] = []
    link = error.__traceback__
    while link:
        if origin := origins.get(link.tb_frame.f_code.co_filename):
            frames.append(Place(origin[0], link.tb_lineno or 1, origin[1]))
        link = link.tb_next
    causes: dict[type, Cause] = {
        NotAllowed: "package",
        NoKeyboard: "input",
        SystemExit: "exit",
        TooBig: "huge",
    }
    try:
        text = clean(str(error.name if isinstance(error, NotAllowed) else error), 400)
    except Exception:
        text = ""
    last = list(dict.fromkeys(reversed(frames)))[:5]
    return Failure(causes.get(type(error), "exception"), clean(type(error).__name__, 60), text, last[::-1])


def run_case(
    routine: Routine,
    names: Mapping[str, Any],
    inputs: dict[str, Value],
    origins: Origins,
    seed: int = 0,
    evaluate: Callable[[CodeType, dict[str, Any]], object] = eval,
) -> Outcome:
    scope = toolbox()
    if routine.plot and GALLERY in names:
        scope["drawn"] = names[GALLERY].drawn
    scope.update({name: names[name] for name in routine.names if name in names})
    scope.update({name: rebuild(value) for name, value in inputs.items() if name not in routine.code})
    seed_generators(seed)
    capture = Capture(routine.room, with_errors=False) if routine.prints else Capture()
    shape = None
    try:
        with capture, watching({}, bool(routine.plot)) as drawings:
            _set_up(routine, inputs, scope)
            before = {name: _state(scope[name], routine) for name in routine.unchanged}
            result = evaluate(compiled(routine.call), scope)
            with suppress(Exception):  # a student's own kind of list may refuse to be looked at
                shape = shape_of(result)
            if routine.plot:
                value, failure = _figure(routine, meant_by(result, drawings)), None
            else:
                value, failure = _observe(routine, result, scope, capture, origins)
        for name, original in before.items():
            if _state(scope[name], routine) != original:
                failure = Failure("changed", text=name)
    except BaseException as error:
        value, failure = _expected(error, routine), describe(error, origins)
    return Outcome(value, failure, capture.text[:PRINT_LIMIT], shape)


def _set_up(routine: Routine, inputs: dict[str, Value], scope: dict[str, Any]) -> None:
    if routine.setup:
        eval(compiled(routine.setup), scope)
    for name in routine.code:
        if isinstance(code := inputs[name], Function):
            scope[name] = eval(compiled(code.source), scope)


def _state(thing: object, routine: Routine) -> bytes:
    return encode(to_value(thing, fields=routine.fields))


def _value(thing: object, routine: Routine) -> Value:
    return to_value(thing, routine.room, routine.fields, routine.exact_type)


def tidy(printed: str) -> str:
    """Printed text without the blanks that no one can see."""
    return "\n".join(line.rstrip() for line in printed.rstrip().splitlines())


def _observe(
    routine: Routine, result: object, scope: dict[str, Any], capture: Capture, origins: Origins
) -> tuple[Value, Failure | None]:
    if routine.object:
        scope[routine.object] = result
        return List([_step(line, routine, scope) for line in scope["steps"]]), None
    if routine.read is None:
        return _value(tidy(capture.text) if routine.prints else result, routine), None
    try:
        evened = eval(compiled(routine.read), {**scope, "result": result, "printed": tidy(capture.text)})
    except Exception as error:
        if describe(error, origins).frames:
            raise
        return _value(result, routine), Failure("shape", type(error).__name__)
    return _value(evened, routine), None


def _figure(routine: Routine, drawn: Drawn) -> Value:
    return Bytes(png_of(drawn)) if routine.picture else plot_of(drawn, routine.plot, routine.room)


def _step(line: str, routine: Routine, scope: dict[str, Any]) -> Value:
    try:
        return _value(eval(compiled(line), scope), routine)
    except Exception as error:
        if value := _expected(error, routine):
            return value
        raise


def _expected(error: BaseException, routine: Routine) -> Raised | None:
    """The value that stands for `error`, if the routine expects its class or a parent of it."""
    for kind in type(error).__mro__:
        if kind.__name__ in routine.raises:
            return Raised(kind.__name__, _message(error) if routine.messages else None)
    return None


def _message(error: BaseException) -> str:
    """As it was written: `str` would put a KeyError's in quotes."""
    try:
        return clean(str(error.args[0] if isinstance(error, KeyError) and error.args else error), MAX_MESSAGE)
    except Exception:
        return ""


@cache
def compiled(source: str) -> CodeType:
    try:
        return compile(source.strip(), "<exercise>", "eval")
    except SyntaxError:  # a step may be a statement
        return compile(source.strip(), "<exercise>", "exec")


def seed_generators(seed: int = 0) -> None:
    for name in ("random", "numpy.random"):
        if module := sys.modules.get(name):
            module.seed(seed)
