"""The progress bar, where there is a terminal to draw it on."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

REDRAW_SECONDS = 0.1


@contextmanager
def progress(total: int) -> Iterator[Callable[[object], None]]:
    """Gives the function to call as each submission is done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # No thread redraws it: workers start much faster from a process that has only one.
    bar = Progress(
        "Grading",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    exercise, drawn = bar.add_task("", total=total), 0.0

    def advance(_: object) -> None:
        nonlocal drawn
        bar.advance(exercise)
        if time.monotonic() - drawn > REDRAW_SECONDS:
            bar.refresh()
            drawn = time.monotonic()

    with bar:
        yield advance
