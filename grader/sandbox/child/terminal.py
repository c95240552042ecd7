"""The keyboard and screen of one run of a program."""

import io
import sys
from collections.abc import Callable
from itertools import groupby
from typing import Any, NoReturn

from grader.sandbox.child.calls import Capture, NoKeyboard
from grader.sandbox.wire import PROMPT_LIMIT, Cause, Piece, PieceKind
from grader.values.convert import clean

READS_PAST_THE_END = 50  # after these, the program is taken to ask for ever


class Terminal(Capture):
    """Types one line at each read, and notes in order all that would be on the screen."""

    def __init__(self, typed: str, room: int, stop: Callable[[Cause], NoReturn]) -> None:
        """`stop` ends the program in a way that a bare `except:` cannot catch."""
        super().__init__()
        self._stop = stop
        self._left = {"printed": room, "error": room, "prompt": room}
        self._shown: list[tuple[PieceKind, str]] = []
        self._unread = io.BytesIO(typed.encode())
        self._ends = 0
        self.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(self._type)), encoding="utf-8")

    @property
    def pieces(self) -> list[Piece]:
        runs = groupby(self._shown, key=lambda shown: shown[0])
        return [Piece(kind, "".join(text for _, text in shown)) for kind, shown in runs]

    def keep(self, text: str, is_error: bool) -> None:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            self._show("error" if is_error else "printed", text)
        if self._left["printed"] < 0:
            self._stop("huge")

    def input(self, prompt: object = "", /) -> str:
        sys.stdout.flush()
        self._show("prompt", str(prompt)[-PROMPT_LIMIT:])
        line = sys.stdin.readline()
        if not line:
            raise NoKeyboard("EOF when reading a line")
        return line.removesuffix("\n")

    def open(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if file in (0, "/dev/stdin"):
            return self.stdin.buffer if "b" in mode else self.stdin
        return open(file, mode, *args, **kwargs)

    def _show(self, kind: PieceKind, text: str) -> None:
        if self._left[kind] >= 0:
            self._shown.append((kind, clean(text, self._left[kind])))
            self._left[kind] -= len(text) or 1

    def _type(self, most: int) -> bytes:
        if line := self._unread.readline(most):
            self._shown.append(("typed", line.decode(errors="replace")))
        else:
            self._ends += 1
            if self._ends > READS_PAST_THE_END:
                self._stop("input")
            self._shown.append(("end", ""))
        return line


class _Keyboard(io.RawIOBase):
    name = "<stdin>"

    def __init__(self, type_line: Callable[[int], bytes]) -> None:
        self._type_line = type_line

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        line = self._type_line(len(buffer))
        buffer[: len(line)] = line
        return len(line)
