"""Divides answers.yaml among its keys, line by line, so that a bad line costs at most its own answer.

Indentation decides, as in YAML. Where it is off, the names that the assignment knows decide.
"""

import re

from msgspec import Struct

from grader.kinds.written.answers.sheet import Sheet, Slot
from grader.kinds.written.answers.values import is_block_header, is_open_quote, without_comment
from grader.kinds.written.key import FormulaKey, NamesKey, PartKey, TextKey

MAX_KEY = 80


class TypedAnswer(Struct):
    """A key, and the raw text of its value."""

    slot: Slot | None  # None if the key is not known
    line: int
    indent: int
    first: str
    rest: list[str] = []
    filled: bool = False
    enclosed: bool = False  # a block scalar or an open quote: the lines under it are text, whatever they hold
    braces: int = 0  # of `exercise: {`, not yet closed

    def __post_init__(self) -> None:
        self.filled = self.first[:1] not in ("", "#")
        if not self.filled or self.first[0].isalnum():
            return
        if self.first.startswith("{") and self.slot and not self.slot.part:
            self.braces = self.first.count("{") - self.first.count("}")
        self.enclosed = is_block_header(self.first) or is_open_quote(self.first)


def split_key(text: str) -> tuple[str, str] | None:
    name, colon, value = text.removeprefix("- ").partition(":")
    if not colon or len(name) > MAX_KEY or " #" in name:
        return None
    return name.strip(" \t\"'"), value.strip()


def _goes_on(entry: TypedAnswer, part: PartKey, text: str, bullet: bool) -> bool:
    """Whether a line that is not indented still belongs to the answer above it."""
    if bullet and not without_comment(entry.first):
        return True
    return isinstance(part, TextKey) or (isinstance(part, FormulaKey) and text[0] in "+-−*/=")


class Divider:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.entries = [TypedAnswer(None, 0, 1_000_000, "")]
        self.heading: TypedAnswer | None = None  # the exercise that we are in
        self.seen: set[str] = set()  # its parts so far

    def read(self, lines: list[str]) -> list[TypedAnswer]:
        for number, line in enumerate(lines, 1):
            text = line.lstrip()
            indent = len(line) - len(text)
            if "\t" in line:
                indent = len(line[:indent].expandtabs(4))
            entry = self.entries[-1]
            if not text or text[0] == "#":
                entry.rest.append(" " * indent + text)
            elif entry.braces > 0 and (indent > entry.indent or text[0] == "}"):
                self._continue(indent, text)
                entry.braces += text.count("{") - text.count("}")
            elif entry.enclosed and indent > entry.indent:
                self._continue(indent, text)
                entry.enclosed = entry.first[0] in "|>" or entry.first[0] not in text.replace('\\"', "")
            elif indent or not (text.startswith(("```", "%", "--- ")) or text.rstrip() in ("---", "...")):
                self._line(number, indent, text.replace("：", ":", 1))
        return self.entries[1:]

    def _line(self, number: int, indent: int, text: str) -> None:
        entry, keyed = self.entries[-1], split_key(text)
        if keyed and self._open(number, indent, *keyed):
            return
        part = entry.slot and entry.slot.part
        under = indent > entry.indent and (part is not None or entry.slot is None)
        if not (under and isinstance(part, TextKey | NamesKey | FormulaKey)) and self._colonless(number, indent, text):
            return
        bullet = part is not None and text.startswith(("- ", "* ", "• "))
        named = keyed is not None and len(keyed[0].split()) <= 3 and not bullet
        wordy = isinstance(part, TextKey | NamesKey) or entry.slot is None
        if under and not (named and entry.filled and not wordy):
            self._continue(indent, text)
        elif keyed and named and not (isinstance(part, TextKey) and self._is_prose(*keyed)):
            self._unknown(number, indent, *keyed)
        elif part and (not entry.filled or _goes_on(entry, part, text, bullet)):
            self._continue(indent, text)
        elif text.strip("{}[], "):
            self.sheet.note(number, "this line was not read. Write each answer as `name: answer`.")

    def _is_prose(self, name: str, value: str) -> bool:
        """`For example: a leaf for each row` goes on with a text; `name: Ada` and a mistyped key do not."""
        slots = (self.entries[-1].slot, None)
        return len(value.split()) > 3 and not any(self.sheet.mistyped(slot, name) for slot in slots)

    def _continue(self, indent: int, text: str) -> None:
        entry = self.entries[-1]
        entry.rest.append(" " * indent + text)
        entry.filled = True

    def _open(self, number: int, indent: int, name: str, value: str) -> bool:
        """Start the entry of a known key."""
        heading = self.heading
        within = heading.slot if heading else None
        if heading and indent > heading.indent and (part := self.sheet.part(within, name)):
            self._start_part(TypedAnswer(part, number, indent, value))
        elif slot := self.sheet.exercise(name):
            self._start_exercise(TypedAnswer(slot, number, indent, value))
        elif (part := self.sheet.part(within, name)) and part.place[1] not in self.seen:
            self._start_part(TypedAnswer(part, number, indent, value))
        elif slot := self.sheet.path(name):
            self.entries.append(TypedAnswer(slot, number, indent, value))
        else:
            return False
        return True

    def _colonless(self, number: int, indent: int, text: str) -> bool:
        """`name = answer`, `name answer`, or a name alone."""
        found = re.match(r"([\w.-]{1,80})(?:\s*[=;]\s*|\s+|$)", text)
        if not found:
            return False
        name, value = found[1], text[found.end() :].strip()
        slot = self.entries[-1].slot
        if slot and isinstance(slot.part, TextKey) and len(without_comment(value).split()) > 3 and "=" not in found[0]:
            return False  # a sentence that happens to start with a key
        return name not in self.seen and self._open(number, indent, name, value)

    def _unknown(self, number: int, indent: int, name: str, value: str) -> None:
        heading = self.heading
        if heading and heading.slot and indent > heading.indent:
            self._start_part(TypedAnswer(self.sheet.unknown(heading.slot, name, number), number, indent, value))
        else:
            self._start_exercise(TypedAnswer(self.sheet.unknown(None, name, number), number, indent, value))

    def _start_exercise(self, entry: TypedAnswer) -> None:
        self.entries.append(entry)
        # An unknown key with a value is a stray line; one without may head parts that belong elsewhere.
        if entry.slot or not entry.filled:
            self.heading, self.seen = entry, set()

    def _start_part(self, entry: TypedAnswer) -> None:
        self.entries.append(entry)
        if entry.slot and entry.slot.part:
            self.seen.add(entry.slot.part.name)
