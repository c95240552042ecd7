"""The values that a notebook's variables had on the way, as a later cell may reuse or change one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from grader.values.convert import to_value
from grader.values.model import encode


class VariableHistory:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._digests: dict[str, int] = {}
        self._changes: list[dict[str, Any]] = []  # for each cell, copies of the variables that it changed

    def note(self, names: Mapping[str, Any]) -> None:
        """Call it after each cell."""
        changed = {}
        for name in self._names:
            with suppress(Exception):  # it is not there yet, or cannot be copied
                if not callable(names[name]):
                    digest = hash(encode(to_value(deepcopy(names[name]))))  # a copy, as reading uses up an iterator
                    if digest != self._digests.get(name):
                        changed[name], self._digests[name] = deepcopy(names[name]), digest
        self._changes.append(changed)

    def before_end(self, names: Sequence[str], steps: int) -> dict[str, Any]:
        """The variables without the last `steps` changes to them. Their first values are never left out."""
        changes = [each for each in self._changes if each.keys() & set(names)]
        kept = changes[: max(1, len(changes) - steps)]
        return {name: each[name] for each in kept for name in names if name in each}
