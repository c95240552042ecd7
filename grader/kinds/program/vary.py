"""Makes runs that are like an exercise's own, among which `verify` looks for a case that it lacks."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.sandbox.wire import Run

MOST_LINES = 20  # of one file, or of those that are typed
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class _Part(NamedTuple):
    """Of a run's input. In parts of one shape, a number's place says what it means."""

    shape: tuple[str, str]
    text: str
    run_with: Callable[[str], Run]  # another text in its place


def on_thresholds(runs: list[Run], thresholds: list[float]) -> Iterator[Run]:
    """With one number moved onto a threshold of the reference, within the range that like cases cover."""
    by_shape: dict[tuple[str, str], list[_Part]] = {}
    for part in (part for run in runs for part in _parts(run)):
        by_shape.setdefault(part.shape, []).append(part)
    for alike in by_shape.values():
        columns = zip(*(_NUMBER.findall(part.text) for part in alike), strict=True)
        _, text, run_with = alike[0]
        for found, column in zip(_NUMBER.finditer(text), columns, strict=True):
            least, most = min(map(float, column)), max(map(float, column))
            is_whole = not any("." in number for number in column)
            for number in (threshold + step for threshold in thresholds for step in (0, -1, 1)):
                if least <= number <= most and (isinstance(number, int) or not is_whole):
                    yield run_with(f"{text[: found.start()]}{number}{text[found.end() :]}")


def at_edges(runs: list[Run]) -> Iterator[Run]:
    """With one line or argument in other capitals, padded, left out, doubled or moved."""
    for run in sorted(runs, key=lambda run: len(repr(run))):
        yield from (replace(run, stdin=text) for text in _untidy(run.stdin))
        for index, word in enumerate(run.argv):
            if word not in run.files:
                yield replace(run, argv=[*run.argv[:index], word.swapcase(), *run.argv[index + 1 :]])
        for name, content in run.files.items():
            yield from (replace(run, files=run.files | {name: text}) for text in _untidy(content))


def _untidy(text: str) -> Iterator[str]:
    lines = text.splitlines()
    for index, line in enumerate(lines[:MOST_LINES]):
        above, below = lines[:index], lines[index + 1 :]
        for rest in ([line.swapcase(), *below], [f" {line} ", *below], below, [line, line, *below], [*below, line]):
            yield "".join(f"{each}\n" for each in [*above, *rest])


def _parts(run: Run) -> Iterator[_Part]:
    """All that is typed, all the arguments, and each line of a file, whose words are data."""
    yield _Part(("stdin", _NUMBER.sub("0", run.stdin)), run.stdin, lambda text: replace(run, stdin=text))
    argv = "\0".join(run.argv)
    yield _Part(("argv", _NUMBER.sub("0", argv)), argv, lambda text: replace(run, argv=text.split("\0")))
    for name, content in run.files.items():
        for index, line in enumerate(content.split("\n")[:MOST_LINES]):
            shape = re.sub(r"[^\W\d]+", "a", _NUMBER.sub("0", line))
            yield _Part(("file", shape), line, partial(_with_line, run, name, index))


def _with_line(run: Run, name: str, index: int, line: str) -> Run:
    lines = run.files[name].split("\n")
    lines[index] = line
    return replace(run, files=run.files | {name: "\n".join(lines)})
