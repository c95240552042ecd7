"""Files each answer under its exercise and part, and notes what could not be filed."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar
from unicodedata import normalize

from msgspec import Struct

from grader.key.model import Key
from grader.kinds.written.key import ChoiceKey, PartKey, WrittenKey
from grader.spelling import near

Named = TypeVar("Named")

MAX_ANSWER = 20_000
MAX_NOTES = 20
_BLANKS = {"", "null", "~", "todo", "youranswer", "youranswerhere", "answerhere", "fillin", "[]"}
_SEPARATORS = str.maketrans("", "", " \t_-–—.,/'\"“”‘’*`")


class Answer(Struct, frozen=True):
    text: str
    line: int
    dashed: bool = False  # it was a one-item list, whose dash may have been meant as a minus sign
    refused: str = ""  # why it was not read


class Answers(Struct, frozen=True):
    given: dict[tuple[str, str], Answer] = {}  # by exercise id and part name; blanks are left out
    notes: list[str] = []


class Slot(Struct, frozen=True):
    """Where an answer goes. With no part, it is the heading of an exercise that has several."""

    exercise: WrittenKey
    part: PartKey | None
    guessed: bool = False

    @property
    def place(self) -> tuple[str, str]:
        return self.exercise.id, self.part.name if self.part else ""


@lru_cache(maxsize=1024)
def loosely(name: str) -> str:
    return normalize("NFKC", name).casefold().translate(_SEPARATORS)


class Sheet:
    def __init__(self, key: Key) -> None:
        self.exercises = _by_name(
            (exercise.id, exercise) for exercise in key.exercises if isinstance(exercise, WrittenKey)
        )
        self.code_ids = {exercise.id for exercise in key.exercises if not isinstance(exercise, WrittenKey)}
        self.parts: dict[str, dict[str, PartKey]] = {}
        self.given: dict[tuple[str, str], Answer] = {}
        self.guesses: dict[tuple[str, str], Answer] = {}
        self.notes: list[str] = []

    def exercise(self, name: str) -> Slot | None:
        if exercise := self.exercises.get(name) or self.exercises.get(loosely(name)):
            return Slot(exercise, exercise.parts[0] if len(exercise.parts) == 1 else None)
        return None

    def part(self, heading: Slot | None, name: str) -> Slot | None:
        if heading is None:
            return None
        parts = self.parts_of(heading.exercise)
        part = parts.get(name) or parts.get(loosely(name))
        return Slot(heading.exercise, part, heading.guessed) if part else None

    def path(self, name: str) -> Slot | None:
        """A key such as `exercise.part`."""
        for separator in "./ ":
            exercise, _, part = name.rpartition(separator)
            if exercise and (slot := self.part(self.exercise(exercise), part)):
                return slot
        return None

    def unknown(self, heading: Slot | None, name: str, line: int) -> Slot | None:
        """Note a key that is no part of `heading` (with None, no exercise), and allow for a typo."""
        if len(self.notes) > MAX_NOTES:
            return None
        if heading is None and name in self.code_ids:
            self.note(line, f"`{name}` is answered in code, so this line was not read.")
            return None
        if meant := self.mistyped(heading, name):
            self.note(line, f"`{name}` looks like `{meant}`, and stands in for it if that is blank.")
            slot = self.part(heading, meant) if heading else self.exercise(meant)
            return slot and Slot(slot.exercise, slot.part, guessed=True)
        kind = f"part of `{heading.exercise.id}`" if heading else "written exercise"
        known = ", ".join(f"`{other}`" for other in self._names(heading))
        self.note(
            line,
            f"`{name}` is not a {kind}, so it was not read." + (f" Use one of {known}." if known else ""),
        )
        return None

    def mistyped(self, heading: Slot | None, name: str) -> str | None:
        """The one part of `heading` (with None, the one exercise) that `name` is close to."""

        # A digit tells one exercise from the next, so a different digit is no typo.
        rivals = {loosely(other): other for other in self._names(heading) if _digits(other) == _digits(name)}
        close = near(loosely(name), rivals, likeness=0.8)
        return rivals[close[0]] if len(close) == 1 else None

    def _names(self, heading: Slot | None) -> list[str]:
        if heading:
            return [part.name for part in heading.exercise.parts]
        return list(dict.fromkeys(exercise.id for exercise in self.exercises.values()))

    def file(self, slot: Slot, answer: Answer) -> None:
        if len(answer.text) > MAX_ANSWER:
            answer = Answer(answer.text[:200] + "…", answer.line, refused=f"it is longer than {MAX_ANSWER} characters")
        if len(answer.text) < 30 and loosely(answer.text).strip("?<>…") in _BLANKS and not _is_option(slot, answer):
            return
        if slot.part is None:
            parts = ", ".join(f"`{part.name}:`" for part in slot.exercise.parts)
            self.note(answer.line, f"`{slot.exercise.id}` has several parts. Give each a line of its own: {parts}.")
            return
        answers, place = self.guesses if slot.guessed else self.given, slot.place
        if earlier := answers.get(place):
            what = f"`{slot.part.name}` of " * (len(slot.exercise.parts) > 1) + f"`{slot.exercise.id}`"
            self.note(answer.line, f"{what} is also answered on line {earlier.line}. The later answer counts.")
        answers[place] = answer

    def note(self, line: int, message: str) -> None:
        if len(self.notes) < MAX_NOTES:
            self.notes.append(f"answers.yaml, line {line}: {message}")
        elif len(self.notes) == MAX_NOTES:
            self.notes.append(f"answers.yaml has more such problems from line {line} on.")

    def parts_of(self, exercise: WrittenKey) -> Mapping[str, PartKey]:
        if exercise.id not in self.parts:
            self.parts[exercise.id] = _by_name((part.name, part) for part in exercise.parts)
        return self.parts[exercise.id]


def _by_name(pairs: Iterable[tuple[str, Named]]) -> dict[str, Named]:
    exact = dict(pairs)
    return {loosely(name): value for name, value in exact.items()} | exact


def _digits(name: str) -> list[str]:
    return [sign for sign in name if sign.isdigit()]


def _is_option(slot: Slot, answer: Answer) -> bool:
    """`null`, `>` and `-` are blanks, unless they are what a choice offers."""
    options = slot.part.options.items() if isinstance(slot.part, ChoiceKey) else ()
    return any(answer.text.casefold() == word.casefold() for name, more in options for word in (name, *more))
