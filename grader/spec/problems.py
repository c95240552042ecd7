"""The problems of one spec file, gathered so that its author sees them all at once."""

from collections.abc import Iterable
from pathlib import Path

from grader.spec.model import Origin
from grader.spelling import did_you_mean

Place = tuple[str | int, ...]

MAX_SHOWN = 50


class Problems:
    def __init__(self, path: Path) -> None:
        self.lines: dict[Place, int] = {}
        self.origin = Origin(path, self.lines)
        self._found: dict[tuple[int, str], None] = {}
        self._unreadable: set[Place] = set()

    def add(self, place: Place, cause: str) -> None:
        """Nothing more is said of a value that could not be read."""
        if self.is_readable(place):
            while place and place not in self.lines:
                place = place[:-1]
            self.add_at(self.lines.get(place, 1), cause)

    def add_at(self, line: int, cause: str) -> None:
        self._found[line, cause] = None

    def add_unreadable(self, place: Place, cause: str) -> None:
        self.add(place, cause)
        self._unreadable.add(place)

    def is_readable(self, place: Place) -> bool:
        return not any(place[:end] in self._unreadable for end in range(len(place) + 1))

    @property
    def is_full(self) -> bool:
        return len(self._found) > MAX_SHOWN

    def messages(self) -> list[str]:
        found = sorted(self._found, key=lambda problem: problem[0])
        if self.is_full:
            found[MAX_SHOWN:] = [(found[MAX_SHOWN][0], "more problems follow from here on.")]
        return [f"{self.origin.path}:{line}: {cause}" for line, cause in found]


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of `known`, or else lists them."""
    names = list(known)
    listed = ", ".join(f"`{name}`" for name in names[:30])
    return did_you_mean(word, names, f"Choose from {listed}." if names else "There are none.")


def quote(text: str) -> str:
    line = " ".join(text.split())
    return f"`{line if len(line) <= 60 else line[:57] + '...'}`"
