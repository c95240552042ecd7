"""Tells a person at a terminal what a slow command is doing."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 2.0
REDRAW_SECONDS = 0.5


@contextmanager
def waiting_for(step: str) -> Iterator[Callable[[str], None]]:
    """Shows the step and the time so far, once that is long. Gives the function that names the next step."""
    screen = sys.stderr  # a reference that is running may have taken its place later
    began, done = time.monotonic(), threading.Event()

    def begin(next_step: str) -> None:
        nonlocal step
        step = next_step

    def draw() -> None:
        line, pause = "", QUIET_SECONDS
        while not done.wait(pause):
            line, pause = f"{step} ... {time.monotonic() - began:.0f} s".ljust(len(line)), REDRAW_SECONDS
            print(f"\r{line}", end="", file=screen, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=screen, flush=True)

    if screen is None or not screen.isatty():
        yield begin
        return
    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield begin
    finally:
        done.set()
        drawer.join()
