"""Writes down, as Python expressions, what a test does with the reference. A child can then replay it by itself.

The repair search does so thousands of times, and `verify` varies the calls. Only literals and the reference's
own objects can be written down, so a test that passes anything else has no recording.
"""

import ast
from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from grader.bridge.handles import Mirror, is_handle
from grader.diagnosis.steps import Step

MAX_STEPS = 200
MAX_TEXT = 5_000  # characters of one value
MAX_ITEMS = 500

_BRACKETS: dict[type, str] = {list: "[{}]", tuple: "({},)", set: "{{{}}}"}


class Unwritable(Exception):
    pass


class Recorder:
    def __init__(self) -> None:
        self._globals: dict[int, str] = {}  # by a handle's `id`: its name in the main module
        self._main: object = None
        self.begin()

    def begin(self) -> None:
        self.steps: list[Step] | None = []
        self._names: dict[int, str] = {}  # the same for this test's objects

    def give_up(self) -> None:
        self.steps = None

    def before(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> list[str]:
        """The values as they are passed, as a call may change them."""
        try:
            return [self._source(value) for value in (*arguments, *keywords.values())]
        except Unwritable:
            self.give_up()
            return []

    def after(self, question: tuple[Any, ...], passed: list[str], result: Any, raises: str = "") -> None:
        action, target, arguments, _ = question
        if action == "main":
            self._main = result
        elif action == "get" and target is self._main:
            if _is_object(result):
                self._globals.setdefault(id(result), arguments[0])
        elif self.steps is not None:
            try:
                self._add(self.steps, question, passed, result, raises)
            except Unwritable:
                self.give_up()

    def _add(self, steps: list[Step], question: tuple[Any, ...], passed: list[str], result: Any, raises: str) -> None:
        action, target, arguments, keywords = question
        if len(steps) > MAX_STEPS or not (action == "get" or action.startswith("__")):
            raise Unwritable
        changed = []
        for index, value in enumerate((*arguments, *keywords.values())):
            if (now := self._source(value)) != passed[index]:
                steps.append(Step(passed[index]))
                passed[index] = f"_{len(steps) - 1}"
                changed.append(Step(passed[index], now))
        named = [f"{name}={text}" for name, text in zip(keywords, passed[len(arguments) :], strict=True)]
        inside, owner = ", ".join([*passed[: len(arguments)], *named]), self._source(target)
        forms = {"get": f"{owner}.{arguments and arguments[0]}", "__call__": f"{owner}({inside})"}
        if _is_object(result):
            self._names[id(result)] = f"_{len(steps)}"
        # With no inputs it has one answer, which the test may do no more than hint at.
        is_secret = id(target) in self._globals and not passed
        wanted = None if raises or is_secret else literal(result)
        steps += [Step(forms.get(action, f"{owner}.{action}({inside})"), wanted, raises), *changed]

    def _source(self, value: Any) -> str:
        if text := _written(value, self._globals | self._names):
            return text
        raise Unwritable


def literal(value: Any) -> str | None:
    """Source that gives the value again, if it is small and plain."""
    return _written(value, {})


def only_known(steps: list[Step], constants: Collection[object]) -> list[Step]:
    """Without the answers that the tests do not spell out: a handout holds these steps."""

    def is_known(wanted: str) -> bool:
        return all(each is None or isinstance(each, bool) or each in constants for each in constants_in(wanted))

    return [step if step.wanted is None or is_known(step.wanted) else replace(step, wanted=None) for step in steps]


def constants_in(source: str) -> Iterator[object]:
    return (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))


def _is_object(value: Any) -> bool:
    return is_handle(value) or isinstance(value, Mirror)


def _written(value: Any, names: dict[int, str]) -> str | None:
    left = MAX_ITEMS

    def write(part: Any) -> str:
        nonlocal left
        left -= 1
        kind = type(part)
        if left < 0:
            raise Unwritable
        if part is None or kind in (bool, str, bytes) or (kind in (int, float) and abs(part) < 1e300):
            return repr(part)
        if kind is dict:
            return "{" + ", ".join(f"{write(key)}: {write(item)}" for key, item in part.items()) + "}"
        if kind in _BRACKETS:
            return _BRACKETS[kind].format(", ".join(map(write, part))) if part else repr(part)
        if id(part) in names:
            return names[id(part)]
        raise Unwritable

    try:
        text = write(value)
    except (Unwritable, RecursionError):
        return None
    return text if len(text) <= MAX_TEXT else None
