"""Inputs near an exercise's own cases: perturbed and recombined ones, and smaller ones."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from grader.kinds.function.verify.domain import Domain, Inputs, Role, Route, is_number, is_sequence


def size(value: Any) -> int:
    """Roughly how much there is to read."""
    if isinstance(value, dict):
        return sum(map(size, value.values())) + 4
    if isinstance(value, (list, tuple, set)):
        return sum(map(size, value)) + 4
    return 4 + len(str(value).removesuffix(".0"))


def perturbed(domain: Domain, rng: Random, constants: Sequence[float]) -> Inputs:
    """A known case with a few changes. `constants` are numbers worth trying."""
    inputs = min(rng.choices(domain.known, k=2), key=size)
    for _ in range(rng.choice([1, 1, 2, 3, 5])):
        everything = [found for found in domain.walk(inputs) if found[0][:1] != domain.partition[:1]]
        # By role first, so that a lone number is changed as often as the items of a long list.
        role = rng.choice(list(dict.fromkeys(role for _, role, _ in everything)))
        route, value = rng.choice([(route, value) for route, other, value in everything if other == role])
        donor = rng.choice(domain.values.get(role) or [value])
        if is_sequence(value) and (rng.random() < 0.85 or len(domain.linked.get(route[0], "")) > 1):
            inputs = _edit_list(domain, inputs, route, role, rng)
        elif is_number(value) and rng.random() < 0.7:
            nearby = [item for _, _, item in everything if is_number(item)]
            inputs = _put(inputs, route, _number(value, domain, role, rng, [*constants], nearby))
        elif isinstance(value, str) and isinstance(donor, str) and route[0] not in domain.source:
            inputs = _put(inputs, route, _text(value, donor, rng))
        elif isinstance(value, bool):
            inputs = _put(inputs, route, not value)
        elif isinstance(value, dict) and isinstance(donor, dict) and domain.is_map(route):
            entries = [*value.items(), *donor.items()]
            inputs = _put(inputs, route, dict(rng.sample(entries, rng.randint(0, len(entries)))))
        else:
            inputs = _put(inputs, route, donor)
    return _repaired(domain, inputs, sort=rng.random() < 0.6)


def smaller(domain: Domain, inputs: Inputs) -> Iterator[Inputs]:
    """Inputs with something taken out or rounded; the boldest cuts come first."""
    everything = [found for found in domain.walk(inputs) if found[0][:1] != domain.partition[:1]]
    for route, _, value in everything:
        if is_sequence(value):
            for start, stop in _cuts(len(value)):
                order = [*range(start), *range(stop, len(value))]
                yield _repaired(domain, _reorder(domain, inputs, route, order))
        elif isinstance(value, dict):
            yield from (_put(inputs, route, item) for item in value.values() if isinstance(item, dict))
            if domain.is_map(route):
                yield from (_put(inputs, route, {k: v for k, v in value.items() if k != key}) for key in value)
        elif isinstance(value, str) and route[0] not in domain.source:
            words = value.split(" ")
            yield from (_put(inputs, route, " ".join(words[:a] + words[b:])) for a, b in _cuts(len(words)))
        if len(route) == 1:
            yield from (_repaired(domain, _put(inputs, route, _rounded(value, places))) for places in range(4))


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    for width in dict.fromkeys(width for width in (length // 2, length // 4, 1) if width):
        yield from ((start, start + width) for start in range(0, min(length, 40 * width), width))


def _rounded(value: Any, places: int) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item, places) for key, item in value.items()}
    if is_sequence(value):
        return type(value)(_rounded(item, places) for item in value)
    return round(value, places) + 0.0 if isinstance(value, float) else value


def _get(value: Any, route: Route) -> Any:
    return _get(value[route[0]], route[1:]) if route else value


def _put(value: Any, route: Route, new: Any) -> Any:
    """A copy of `value` with `new` at the end of `route`."""
    if not route:
        return new
    step, item = route[0], _put(value[route[0]], route[1:], new)
    if isinstance(value, dict):
        return {**value, step: item}
    return type(value)([*value[:step], item, *value[step + 1 :]])


def _together(domain: Domain, route: Route) -> list[Route]:
    """The lists whose items go in step with those of the one at `route`."""
    return [(name,) for name in domain.linked.get(route[0], route)] if len(route) == 1 else [route]


def _reorder(domain: Domain, inputs: Inputs, route: Route, order: list[int]) -> Inputs:
    for each in _together(domain, route):
        items = _get(inputs, each)
        inputs = _put(inputs, each, type(items)(items[index] for index in order if index < len(items)))
    return inputs


def _edit_list(domain: Domain, inputs: Inputs, route: Route, role: Role, rng: Random) -> Inputs:
    order = list(range(len(_get(inputs, route))))
    choice = rng.random()
    if choice < 0.35 and order:  # keep some, or none
        return _reorder(domain, inputs, route, sorted(rng.sample(order, rng.randrange(len(order)))))
    if choice < 0.5:
        return _reorder(domain, inputs, route, rng.sample(order, len(order)))
    if choice < 0.7 and order:
        return _reorder(domain, inputs, route, sorted([*order, rng.choice(order)]))
    # Take items over from another case.
    other, at, which = rng.choice(domain.known), rng.randint(0, len(order)), rng.random()
    for each in _together(domain, route):
        source = other[each[0]] if len(each) == 1 and not domain.partition else None
        source = source or rng.choice(domain.values.get(role) or [[]])
        if is_sequence(source):
            items, start = _get(inputs, each), int(which * len(source))
            inputs = _put(inputs, each, type(items)([*items[:at], *source[start : start + 2], *items[at:]]))
    return inputs


def _number(
    value: float, domain: Domain, role: Role, rng: Random, constants: list[float], nearby: list[float]
) -> float:
    low, high = domain.ranges.get(role, (0, 0))
    constant = rng.choice(constants or [0])
    drawn = round(rng.uniform(low, high), 2)
    new = rng.choice(
        [value + 1, value - 1, -value, 0, constant, constant, constant + 1, rng.choice(nearby), drawn, drawn]
    )
    if not abs(new) < 1e300:
        return value
    if domain.never("fraction", role):
        new = round(new)
    # 2.3 - 1 is not 1.3, and a gap of one bit between two values would separate almost anything.
    return float(f"{new:.12g}") + 0.0 if float in (type(value), type(new)) else new


def _text(value: str, donor: str, rng: Random) -> str:
    words, others = value.split(" "), donor.split(" ")
    if rng.random() < 0.3:
        return rng.choice(["", value.capitalize(), value.swapcase(), f" {value}", f"{value}!"])
    if len(words) == len(others) == 1:  # one word may be a label, or have a format of its own
        return donor
    return " ".join(words[: rng.randint(0, len(words))] + others[rng.randrange(len(others)) :])


def _repaired(domain: Domain, inputs: Inputs, sort: bool = False) -> Inputs:
    """Restores what the cases always have and a change breaks: an order, a sum of 1, a partition."""
    if domain.partition:
        whole, first, second = domain.partition
        inputs = {**inputs, whole: [*inputs[first], *inputs[second]]}
    for name in domain.linked:
        items, role = inputs[name], (domain.partition[0] if name in domain.partition else name,)
        if items and all(map(is_number, items)):
            if domain.never("sum is not 1", role) and not domain.never("fraction", (*role, "*")) and sum(items) > 0:
                shares = [round(item / sum(items), 3) for item in items[:-1]]
                items = [*shares, round(1 - sum(shares), 3)]
            inputs = {**inputs, name: sorted(items) if sort and domain.never("unsorted", role) else items}
    return inputs
