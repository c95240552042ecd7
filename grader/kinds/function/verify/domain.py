"""What an exercise plausibly allows as input, as far as its own cases show.

An input has traits, such as "y is unsorted" or "p does not add up to 1". One that no case has is taken
to be ruled out. Some traits are edges (an empty list, a negative number): they are worth trying only where
something else says that the author cares about them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations, filterfalse, groupby, pairwise, permutations
from typing import Any

Inputs = dict[str, Any]
Role = tuple[str | int, ...]  # what like values share: ("X", "*", 0) is the first column of X
Route = tuple[Any, ...]  # the keys and indices that lead to one value
Trait = tuple[Any, ...]

_EDGES = {
    "empty",
    "single",
    "length",
    "repeats",
    "constant",
    "negative",
    "zero",
    "range",
    "order",
    "absent",
    "text",
    "unsorted",
}
_FEW = 8  # fewer values than this say little about a range


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def is_sequence(value: object) -> bool:
    return isinstance(value, (list, tuple))


class Domain:
    def __init__(self, known: list[Inputs], source: Collection[str] = ()) -> None:
        """`source` names the inputs whose text is Python, and so is never edited."""
        self.known, self.source = known, source
        lists = [name for name in known[0] if all(is_sequence(case[name]) for case in known)]
        self.partition = _partition(known, lists)  # (whole, part, part), or ()
        self.linked = {
            name: [
                other
                for other in lists
                if other == name
                or (
                    not {name, other} & {*self.partition, *source}
                    and all(len(case[name]) == len(case[other]) for case in known)
                )
            ]
            for name in lists
        }
        self._rows: set[str] = set()  # inputs whose inner lists have columns that each mean something
        self._maps: set[str] = set()  # inputs whose dicts' keys are data, not the names of fields
        self._learn_structure()
        self.values: dict[Role, list[Any]] = defaultdict(list)
        for case in known:
            for _, role, value in self.walk(case):
                self.values[role].append(value)
        self._lengths = {role: {len(v) for v in values if is_sequence(v)} for role, values in self.values.items()}
        self.ranges = {role: span for role, values in self.values.items() if (span := _range(values))}
        self._seen = {trait for case in known for trait in self._traits(case)}
        for kind, *rest in list(self._seen):  # what lies between two allowed things is allowed
            if kind == "order" and rest[-1] == -1 and (kind, *rest[:-1], 1) in self._seen:
                self._seen.add((kind, *rest[:-1], 0))
            if kind == "negative" and self.ranges.get(rest[0], (0, 0))[1] > 0:
                self._seen.add(("zero", *rest))

    def _learn_structure(self) -> None:
        widths, key_sets = defaultdict(set), defaultdict(set)
        for case in self.known:
            for route, _, value in self.walk(case):
                if is_sequence(value) and len(route) == 2 and is_sequence(case[route[0]]):
                    widths[route[0]].add(len(value))
                elif isinstance(value, dict):
                    key_sets[route[0]].add(frozenset(value))
        self._rows = {name for name, seen in widths.items() if len(seen) == 1}
        self._maps = {name for name, seen in key_sets.items() if len(seen) > 4}

    def is_map(self, route: Route) -> bool:
        return route[0] in self._maps

    def walk(self, inputs: Inputs) -> Iterator[tuple[Route, Role, Any]]:
        """Every value at every depth."""
        queue: list[tuple[Route, Role, Any]] = [
            ((name,), (self.partition[0] if name in self.partition else name,), value) for name, value in inputs.items()
        ]
        for route, role, value in queue:
            yield route, role, value
            if isinstance(value, dict):
                for key, item in value.items():  # a field means the same at any depth of a tree
                    queue.append(((*route, key), (role[0], ".", "*" if self.is_map(route) else str(key)), item))
            elif is_sequence(value):
                columns = role[1:] == ("*",) and role[0] in self._rows
                queue += [((*route, i), (*role, i if columns else "*"), item) for i, item in enumerate(value)]

    def strangeness(self, inputs: Inputs) -> int | None:
        """How many edges it has that no case has; None if it is not plausible at all."""
        new = set()
        for trait in filterfalse(self._seen.__contains__, self._traits(inputs)):
            if trait[0] not in _EDGES:
                return None
            new.add(trait)
        return len(new)

    def never(self, trait: str, role: Role) -> bool:
        return (trait, role) not in self._seen

    def _traits(self, inputs: Inputs) -> Iterator[Trait]:
        for route, role, value in self.walk(inputs):
            if is_number(value):
                yield from self._of_number(value, role)
                continue
            yield "type", role, "list" if is_sequence(value) else type(value)
            if is_sequence(value):
                yield from ((trait, role) for trait in self._of_sequence(value, role))
            elif isinstance(value, dict):
                yield ("keys", role[0], frozenset(value)) if not self.is_map(route) else ("map", role[0])
                yield from [("empty", role)] if not value else []
            elif isinstance(value, str) and route[0] not in self.source:
                words = ["^", *map(_pattern, value.split(" ")), "$"]
                yield from (("text", role, pair) for pair in pairwise(words))
        yield from self._between(inputs)

    def _of_number(self, value: float, role: Role) -> Iterator[Trait]:
        low, high = self.ranges.get(role, (0, 0))
        yield "type", role, "number"
        if value <= 0:
            yield "negative" if value else "zero", role
        if value % 1:
            yield "fraction", role
        if not low <= value <= high:
            yield "range", role

    def _of_sequence(self, items: list[Any], role: Role) -> Iterator[str]:
        lengths = self._lengths.get(role, set())
        if len(lengths) == 1 and len(items) not in lengths:
            if len(role) > 1 and len(self.values[role]) > 1:
                yield "width"
            elif len(self.values[role]) >= 3 and max(lengths) <= 4 and not self.partition:
                yield "length"  # perhaps a point or a pair
        if len(items) < 2:
            yield "single" if items else "empty"
        distinct = len(set(map(repr, items)))
        if distinct < len(items):
            yield from ["repeats", "constant"] if distinct == 1 else ["repeats"]
        are_numbers = all(map(is_number, items))
        if items and are_numbers and abs(sum(items) - 1) > 1e-9:
            yield "sum is not 1"
        if are_numbers or all(isinstance(item, str) for item in items):
            if role[0] not in self.source and (list(items) != sorted(items)):
                yield "unsorted"
        elif all(map(is_sequence, items)):
            columns = list(zip(*items, strict=False))
            if len({len(row) for row in items}) > 1:
                yield "ragged"
            if len(columns) != len(items):
                yield "not square"
            if columns != list(map(tuple, items)):
                yield "not symmetric"
            if any(len(set(map(repr, column))) < len(column) for column in columns):
                yield "column repeats"

    def _between(self, inputs: Inputs) -> Iterator[Trait]:
        numbers = {name: value for name, value in inputs.items() if is_number(value)}
        lists = {name: value for name, value in inputs.items() if is_sequence(value) and name not in self.source}
        sizes = {(name, "rows"): len(value) for name, value in lists.items() if name not in self.partition}
        sizes |= {(name, "columns"): len(rows[0]) for name, rows in lists.items() if rows and is_sequence(rows[0])}
        for (first, a), (second, b) in combinations(sizes.items(), 2):
            if a != b:
                yield "sizes differ", first, second
        for (name, x), (other, y) in combinations(numbers.items(), 2):
            yield "order", name, other, (x > y) - (x < y)
        for name, items in lists.items():
            for other, value in inputs.items():
                if other in numbers and value > len(items):
                    yield "order", other, name, "beyond its length"
                if other not in lists and value not in items:
                    yield "absent", other, name
        if self.partition and not _splits(inputs, *self.partition):
            yield ("not a partition",)


def _pattern(word: str) -> str:
    """`Room-101` gives `Aa-0`."""
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word)
    return "".join(kind for kind, _ in groupby(kinds))


def _splits(inputs: Inputs, whole: str, first: str, second: str) -> bool:
    return Counter(map(repr, inputs[whole])) == Counter(map(repr, [*inputs[first], *inputs[second]]))


def _partition(known: list[Inputs], lists: list[str]) -> tuple[str, ...]:
    """Three inputs of which one always holds just the items of the other two."""
    return next((names for names in permutations(lists[:6], 3) if all(_splits(c, *names) for c in known)), ())


def _range(values: list[Any]) -> tuple[float, float] | None:
    numbers = [value for value in values if is_number(value) and abs(value) < math.inf]
    if not numbers:
        return None
    low, high = min(numbers), max(numbers)
    if len(numbers) >= _FEW or (low >= 0 and high <= 1):  # the latter may be shares, or flags
        return low, high
    return low - abs(low) - 1, high + abs(high) + 1
