"""Reads answers.yaml as beginners type it. Every answer stays text: `1.0`, `no` and `1e-4` are as typed."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from grader.key.model import Key
from grader.kinds.written.answers.lines import Divider, TypedAnswer, split_key
from grader.kinds.written.answers.sheet import Answer, Answers, Sheet, Slot
from grader.kinds.written.answers.values import (
    MAX_ITEMS,
    TooMuch,
    compose,
    node_text,
    value_text,
    without_comment,
)
from grader.kinds.written.key import ChoiceKey, FormulaKey, NumberKey, TextKey

if TYPE_CHECKING:
    from yaml import Node

__all__ = ["Answer", "Answers", "read_answers"]

MAX_LINES = 10_000
MAX_REPEATS = 4  # of one key; the later answer counts, so still earlier ones need no reading
_INVISIBLE = str.maketrans("\u00a0\u202f\u3000", "   ", "\ufeff\u200b\u2060")
# YAML that lines alone cannot explain: a document in braces, an explicit key, an anchor.
_BEYOND_LINES = r"(?m)^(?:--- +)?\{|^ *\? |[:,\[-] +&[\w-]+(?:\s|$)"
_starters: dict[tuple[str, str], dict[tuple[str, str], str]] = {}


def read_answers(text: str, key: Key) -> Answers:
    sheet = _read(text, key)
    placeholders = _placeholders(key)
    given = {
        place: answer
        for answers in (sheet.guesses, sheet.given)
        for place, answer in answers.items()
        if answer.text != placeholders.get(place)
    }
    return Answers(given, sheet.notes)


def _placeholders(key: Key) -> dict[tuple[str, str], str]:
    """What the starter holds in place of each answer, unless a student might really mean it."""
    starter = key.starter.get("answers.yaml", "")
    if (key.version, starter) not in _starters:
        sheet = _read(starter, key)
        found = _starters[key.version, starter] = {}
        for (exercise, name), answer in sheet.given.items():
            part = sheet.parts_of(sheet.exercises[exercise])[name]
            number = isinstance(part, NumberKey) and answer.text.strip("-.").replace(".", "").isdigit()
            if not number and not (isinstance(part, ChoiceKey) and answer.text in part.options):
                found[exercise, name] = answer.text
    return _starters[key.version, starter]


def _read(text: str, key: Key) -> Sheet:
    sheet = Sheet(key)
    text = text if text.isascii() else text.translate(_INVISIBLE)
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\x00")
    if "\x00" in text[:200]:
        sheet.notes.append("answers.yaml is not plain text, so it was not read. Save it as plain text (UTF-8).")
        return sheet
    unusual = ("{" in text or "&" in text or "? " in text) and re.search(_BEYOND_LINES, text)
    if unusual and (root := compose(text)) and _is_map(root):
        _file_map(sheet, None, root, 0)
        return sheet
    lines = text.split("\n", MAX_LINES)
    if len(lines) > MAX_LINES and lines.pop().strip():
        sheet.note(MAX_LINES + 1, f"only the first {MAX_LINES} lines were read.")
    if text.lstrip().startswith("{"):
        lines = [_without_braces(line) for line in lines]
    entries = [(entry.slot, entry) for entry in Divider(sheet).read(lines) if entry.slot and entry.filled]
    to_come = Counter(slot.place for slot, _ in entries)
    for slot, entry in entries:
        to_come[slot.place] -= 1
        if to_come[slot.place] < MAX_REPEATS:
            _file_entry(sheet, slot, entry)
    return sheet


def _file_entry(sheet: Sheet, slot: Slot, entry: TypedAnswer) -> None:
    if entry.first.startswith("{") and (slot.part is None or ":" in entry.first):
        _file_braces(sheet, slot, entry)
        return
    try:
        text = value_text(entry.first, entry.rest)
    except TooMuch:
        sheet.file(slot, _too_much(entry.line))
        return
    if isinstance(slot.part, ChoiceKey) and not text and without_comment(entry.first) == ">":
        text = ">"
    cut = isinstance(slot.part, TextKey) and " #" in entry.first and re.search(r"\w (#\w{1,20})", entry.first)
    if cut and cut[1] not in text:
        sheet.note(entry.line, f"`#` starts a comment, so the text stops at `{cut[1]}`. Put it in quotes.")
    dashed = isinstance(slot.part, FormulaKey) and not without_comment(entry.first)
    dashed = dashed and next(filter(None, map(without_comment, entry.rest)), "").startswith("- ")
    sheet.file(slot, Answer(text, entry.line, dashed))


def _file_braces(sheet: Sheet, heading: Slot, entry: TypedAnswer) -> None:
    """`exercise: {part: answer, ...}`. Where YAML refuses it, or would split `0,5`, the keys divide it."""
    text = "\n ".join([entry.first, *entry.rest])
    if (node := compose(text)) and _is_map(node) and all(sheet.part(heading, _name(key)) for key, _ in node.value):
        _file_map(sheet, heading, node, entry.line - 1)
        return
    text = " ".join(without_comment(line) for line in text.split("\n")).strip()[1:].removesuffix("}")
    for piece in re.split(r",(?= ?[\"']?[A-Za-z][\w.-]{0,80}[\"']? ?:)", " ".join(text.split()), maxsplit=MAX_ITEMS):
        if keyed := split_key(piece.strip(" ,")):
            if slot := sheet.part(heading, keyed[0]) or sheet.unknown(heading, keyed[0], entry.line):
                _file_entry(sheet, slot, TypedAnswer(slot, entry.line, 0, keyed[1].lstrip("{")))
        else:
            sheet.file(heading, Answer(piece.strip(), entry.line))


def _file_map(sheet: Sheet, heading: Slot | None, node: Node, offset: int, merged: bool = False) -> None:
    for key, value in node.value[:MAX_ITEMS]:
        name, line = _name(key), offset + key.start_mark.line + 1
        if name == "<<" and _is_map(value) and not merged:
            _file_map(sheet, heading and Slot(heading.exercise, heading.part, guessed=True), value, offset, merged=True)
            continue
        slot = sheet.part(heading, name) if heading else sheet.exercise(name) or sheet.path(name)
        if not (slot := slot or sheet.unknown(heading, name, line)):
            continue
        if heading is None and _is_map(value) and (slot.part is None or _has_part(sheet, slot, value)):
            _file_map(sheet, slot, value, offset)
            continue
        try:
            sheet.file(slot, Answer(node_text(value), line))
        except TooMuch:
            sheet.file(slot, _too_much(line))


def _has_part(sheet: Sheet, heading: Slot, node: Node) -> bool:
    return any(sheet.part(heading, _name(key)) for key, _ in node.value[:MAX_ITEMS])


def _is_map(node: Node) -> bool:
    return (
        node.tag.endswith(":map")
        and isinstance(node.value, list)
        and all(isinstance(pair, tuple) for pair in node.value)
    )


def _name(key: Node) -> str:
    return node_text(key)[:80] if isinstance(key.value, str) else "?"


def _too_much(line: int) -> Answer:
    return Answer("(too large to show)", line, refused=f"it expands to more than {MAX_ITEMS} items")


def _without_braces(line: str) -> str:
    """A line of JSON that does not parse, as a line of YAML."""
    line = line.rstrip(", \t").removesuffix("{")
    if line.lstrip().startswith("{"):
        line = line.replace("{", " ", 1)
    return line.rstrip("}, ") if line.count("}") > line.count("{") else line
