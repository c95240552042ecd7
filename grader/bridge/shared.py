"""Mutable plain values of which both ends hold a copy. What one end changes goes out with its next message."""

import sys
from dataclasses import dataclass
from operator import is_
from typing import Any

from grader.bridge.copies import FORMS, Form, Parts

MAX_KEPT = 2_000  # from one call to the next, as every message costs a look at each


@dataclass(slots=True)
class Container:
    thing: Any
    form: Form
    seen: Parts  # its contents as the other end knows them

    def references(self) -> int:
        return sys.getrefcount(self.thing)

    def catch_up(self) -> bool:
        """Whether it has changed since the last time."""
        before, self.seen = self.seen, self.form.parts(self.thing)
        if self.form.is_flat:
            return before != self.seen
        return len(before) != len(self.seen) or not all(map(is_, before, self.seen))


_UNUSED = Container([], FORMS[list], []).references()


class Shared:
    def __init__(self) -> None:
        self.containers: dict[int, Container] = {}  # a container comes before those inside it
        self.numbers: dict[int, int] = {}  # by `id`

    def add(self, number: int, thing: Any, form: Form, seen: Parts) -> Container:
        self.numbers[id(thing)] = number
        container = self.containers[number] = Container(thing, form, seen)
        return container

    def changed(self) -> list[tuple[int, Parts]]:
        return [(number, each.seen) for number, each in self.containers.items() if each.catch_up()]

    def forget(self, number: int) -> None:
        del self.numbers[id(self.containers.pop(number).thing)]

    def forget_unused(self) -> list[int]:
        """Those that nothing at this end refers to any more."""
        unused = []
        for number in list(self.containers):
            if self.containers[number].references() <= _UNUSED:
                self.forget(number)
                unused.append(number)
        return unused

    def forget_oldest(self) -> list[int]:
        """Those that are too many to keep."""
        oldest = list(self.containers)[:-MAX_KEPT]
        for number in oldest:
            self.forget(number)
        return oldest
