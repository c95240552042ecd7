"""A YAML tree read into a typed record. A field's type says what its text means: `title: 3.10` is text."""

import math
import re
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any

from msgspec import inspect as types

from grader.spec import scalars
from grader.spec.document import Node
from grader.spec.problems import Place, Problems, quote, suggest
from grader.spelling import closest

_PROSE = ("title", "prompt", "hint", "introduction", "rubric")
_NOUNS: dict[type, str] = {
    types.StrType: "text",
    types.IntType: "a whole number",
    types.FloatType: "a number",
    types.BoolType: "`true` or `false`",
    types.ListType: "a list, such as `[a, b]`",
    types.VarTupleType: "a list, such as `[a, b]`",
    types.TupleType: "a list, such as `[a, b]`",
    types.DictType: "`key: value` pairs",
    types.StructType: "`key: value` pairs",
}

_type_info = cache(types.type_info)


def convert(node: Node, record: Any, problems: Problems) -> Any:
    """The record, with a blank for each value that `problems` now says is unreadable; or None."""
    problems.lines[()] = node.line
    return _Reader(problems).read(node, _type_info(record), ())


def _options(kind: types.Type) -> list[types.Type]:
    if isinstance(kind, types.Metadata):
        return _options(kind.type)
    if isinstance(kind, types.UnionType):
        return [option for member in kind.types for option in _options(member)]
    return [kind]


def _blank(kind: types.Type) -> Any:
    """Stands in for an unreadable value, so that the rest of the file can still be checked."""
    blanks = {types.StrType: "", types.IntType: 0, types.FloatType: 0, types.ListType: [], types.DictType: {}}
    return blanks.get(type(_options(kind)[0]))


def _label(place: Place) -> str:
    if not place:
        return "the file"
    return f"an item of {_label(place[:-1])}" if isinstance(place[-1], int) else quote(place[-1])


class _Reader:
    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        # Values are compared with their like: those whose places differ in list positions alone.
        self.dotted_text: dict[Place, str] = {}
        self.padded_numbers: dict[Place, tuple[Place, str]] = {}

    def read(self, node: Node, kind: types.Type, place: Place) -> Any:
        try:
            return self._read(node, _options(kind), place)
        except ValueError as error:
            self.problems.add_unreadable(place, str(error))
            return _blank(kind)

    def _read(self, node: Node, options: list[types.Type], place: Place) -> Any:
        if isinstance(options[0], types.AnyType):
            return self._free(node, place)
        if scalars.is_null(node):
            if any(isinstance(option, types.NoneType) for option in options):
                return None
            if not node.text:
                raise ValueError(f"{_label(place)} has no value. Give it one, or delete it.")
        if node.mapping:
            if records := [option for option in options if isinstance(option, types.StructType)]:
                return self._record(node, records, place)
            for option in options:
                if isinstance(option, types.DictType):
                    entries = self._entries(node, place).items()
                    return {name: self.read(item, option.value_type, (*place, name)) for name, item in entries}
        elif node.text is None:
            for option in options:
                if isinstance(option, types.ListType | types.VarTupleType):
                    _check_length(len(node.items), option.min_length, option.max_length, place)
                    items = self._items(node, repeat(option.item_type), place)
                    return items if isinstance(option, types.ListType) else tuple(items)
                if isinstance(option, types.TupleType):
                    if len(node.items) != len(option.item_types):
                        raise ValueError(f"{_label(place)} must have exactly {len(option.item_types)} items.")
                    return tuple(self._items(node, option.item_types, place))
        elif (value := _scalar(node, options, place)) is not None:
            return value
        nouns = [_NOUNS.get(type(option), "text") for option in options if not isinstance(option, types.NoneType)]
        if node.text is not None:
            found = quote(node.text) + (" in quotes." if node.style in ("'", '"') else ".")
        else:
            found = "`key: value` pairs." if node.mapping else "a list."
            found += " Put text that holds `: `, or starts with a bracket, in quotes." * ("text" in nouns)
        raise ValueError(f"{_label(place)} must be {' or '.join(dict.fromkeys(nouns))}, not {found}")

    def _items(self, node: Node, kinds: Iterable[types.Type], place: Place) -> list[Any]:
        self.problems.lines.update({(*place, index): item.line for index, item in enumerate(node.items)})
        pairs = enumerate(zip(node.items, kinds, strict=False))
        return [self.read(item, kind, (*place, index)) for index, (item, kind) in pairs]

    def _entries(self, node: Node, place: Place) -> dict[str, Node]:
        return {key.text or "": value for key, value in self._pairs(node, place)}

    def _pairs(self, node: Node, place: Place) -> list[tuple[Node, Node]]:
        """A mapping's entries, with those that `<<` merges in."""
        merged: dict[tuple[str, bool], tuple[Node, Node]] = {}
        own: dict[tuple[str, bool], tuple[Node, Node]] = {}
        for key, value in node.pairs:
            if key.text is None:
                self.problems.add_at(key.line, "a key must be text or a number, not a list or a mapping.")
                continue
            name = (key.text, bool(key.style) and not key.text[:1].isalpha())  # `1` and `"1"` are two keys
            if name == ("<<", False):
                for source in [value] if value.mapping or value.text is not None else value.items:
                    if not source.mapping:
                        raise ValueError("`<<` must be followed by a mapping to merge, such as `*name`.")
                    for other, item in self._pairs(source, place):
                        merged.setdefault((other.text or "", False), (other, item))
            elif name in own:
                first = own[name][0].line
                self.problems.add_at(key.line, f"{quote(key.text)} is already given on line {first}. Keep one.")
            elif node.inline and not key.style and not value.text and re.search(r"\w[:=]", key.text):
                raise ValueError(f"{quote(key.text)} is read as one word. Write `key: value`, with the space.")
            else:
                own[name] = key, value
        pairs = list({**merged, **own}.values())
        self.problems.lines.update({(*place, key.text or ""): key.line for key, _ in pairs})
        return pairs

    def _record(self, node: Node, records: list[types.StructType], place: Place) -> Any:
        entries = self._entries(node, place)
        record = self._choose(entries, records, place)
        fields = {field.encode_name: field for field in record.fields}
        values = {}
        for name, item in entries.items():
            if name not in fields:
                self.problems.add((*place, name), self._unknown(name, item, list(fields)))
                # Reading it as the key that was meant spares the author the errors that would follow.
                meant = closest(name, fields.keys() - entries.keys())
                if meant is None:
                    continue
                self.problems.lines[(*place, meant)] = self.problems.lines[(*place, name)]
                name = meant
            field = fields[name]
            value = self.read(item, field.type, (*place, name))
            if field.required or self.problems.is_readable((*place, name)):
                values[field.name] = value
        for name, field in fields.items():
            if field.required and field.name not in values:
                self.problems.add_unreadable((*place, name), f"`{name}` is missing here. Add it.")
                values[field.name] = _blank(field.type)
        return record.cls(**values)

    def _unknown(self, name: str, item: Node, known: list[str]) -> str:
        if item.inline and item.text == "":
            return f"unknown key {quote(name)}. Between brackets a comma ends a value: put text in quotes."
        return f"unknown key {quote(name)}. {suggest(name, known)}"

    def _choose(self, entries: dict[str, Node], records: list[types.StructType], place: Place) -> types.StructType:
        """The record that the tag names; the tag is taken out of `entries`."""
        field = records[0].tag_field
        if field is None:
            return records[0]
        by_tag = {str(record.tag): record for record in records}
        given = entries.pop(field, None)
        tag = given.text or "" if given else ""
        if tag in by_tag:
            return by_tag[tag]
        cause = f"unknown {field} {quote(tag)}." if given else f"`{field}` is missing here."
        self.problems.add((*place, field), f"{cause} {suggest(tag, by_tag)}")
        if meant := closest(tag, by_tag):
            return by_tag[meant]
        return max(records, key=lambda record: sum(field.encode_name in entries for field in record.fields))

    def _free(self, node: Node, place: Place) -> object:
        if node.mapping:
            pairs = self._pairs(node, place)
            found = {
                scalars.as_value(key, is_key=True): self.read(item, types.AnyType(), (*place, key.text or ""))
                for key, item in pairs
            }
            if len(found) < len(pairs):
                raise ValueError("two of these keys are the same value, spelled differently. Keep one.")
            return found
        if node.text is None:
            return self._items(node, repeat(types.AnyType()), place)
        value = scalars.as_value(node)
        if re.fullmatch(r"[0-9]+(\.[0-9]+)+", node.text):
            self._compare_with_like(node.text, value, place)
        return value

    def _compare_with_like(self, text: str, value: object, place: Place) -> None:
        """`3.10` is a number, as in Python; but beside `"3.9"` or `3.9.1` it was meant as text."""
        like = tuple(step for step in place if isinstance(step, str))
        if isinstance(value, str):
            self.dotted_text.setdefault(like, text)
        elif text.endswith("0") and repr(value) != text:
            self.padded_numbers.setdefault(like, (place, text))
        if like in self.dotted_text and like in self.padded_numbers:
            where, padded = self.padded_numbers[like]
            self.problems.add(
                where,
                f'`{padded}` is the number {float(padded)}, but "{self.dotted_text[like]}" near it is text. '
                f'Write `"{padded}"`, or `{float(padded)}` for the number.',
            )


def _scalar(node: Node, options: list[types.Type], place: Place) -> object:
    """None if the text fits none of the options."""
    text = node.text or ""
    takes_text = any(isinstance(option, types.StrType) for option in options)
    for option in options:
        if isinstance(option, types.LiteralType):
            allowed = {str(value): value for value in option.values}
            if text in allowed:
                return allowed[text]
            raise ValueError(f"{_label(place)} cannot be {quote(text)}. {suggest(text, allowed)}")
        if node.style:
            continue
        if isinstance(option, types.BoolType) and not takes_text and text.lower() in scalars.FLAGS:
            return scalars.FLAGS[text.lower()]
        if isinstance(option, types.IntType | types.FloatType):
            number = scalars.as_number(text)
            if number is not None and (isinstance(option, types.FloatType) or isinstance(number, int)):
                return _within_bounds(number, option, place)
    for option in options:
        if isinstance(option, types.StrType):
            _check_length(len(text.strip()), option.min_length, option.max_length, place)
            return scalars.as_prose(node) if place and place[-1] in _PROSE else scalars.as_text(node)
    return None


def _within_bounds(number: float, kind: types.IntType | types.FloatType, place: Place) -> float:
    if isinstance(kind, types.FloatType) and not -math.inf < number < 1e308:
        raise ValueError(f"{_label(place)} must be a finite number.")
    for words, bound, holds in (
        ("at least", kind.ge, kind.ge is None or number >= kind.ge),
        ("more than", kind.gt, kind.gt is None or number > kind.gt),
        ("at most", kind.le, kind.le is None or number <= kind.le),
        ("less than", kind.lt, kind.lt is None or number < kind.lt),
    ):
        if not holds:
            raise ValueError(f"{_label(place)} must be {words} {bound:,}, not {quote(str(number))}.")
    return number


def _check_length(length: int, least: int | None, most: int | None, place: Place) -> None:
    if least and length < least:
        raise ValueError(f"{_label(place)} " + (f"needs at least {least} items." if least > 1 else "is empty."))
    if most and length > most:
        raise ValueError(f"{_label(place)} is too long: its length is {length:,}, and the limit is {most:,}.")
