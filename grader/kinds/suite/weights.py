"""Shares a suite's points among its tests."""

from collections.abc import Mapping, Sequence

from grader.kinds.suite.model import Test


def names_of(test: Test) -> list[str]:
    """Each name by which `weights` may mean it, the narrowest first."""
    whole, bracket, parameters = test.id.partition("[")
    parts = whole.split("::")
    runs = [parts[start:end] for end in range(len(parts), 0, -1) for start in range(end)]
    names = ["::".join(run) for run in runs]
    return [*(f"{name}[{parameters}" for name in names[: len(parts)] if bracket), *names]


def share(tests: Sequence[Test], weights: Mapping[str, float], points: float | None) -> dict[str, float]:
    """Tests that are named together share that name's weight. If any test has a weight, the rest are worth nothing."""
    named: dict[str, list[Test]] = {}
    for test in tests:
        if name := next((name for name in names_of(test) if name in weights), None):
            named.setdefault(name, []).append(test)
    given = {test.id: max(0.0, test.weight) for test in tests if test.weight is not None}
    given |= {test.id: weights[name] / len(together) for name, together in named.items() for test in together}
    worth = {test.id: given.get(test.id, 0.0 if given else 1.0) for test in tests}
    total = sum(worth.values())
    if points is None or not total:
        return worth
    return {test: weight * points / total for test, weight in worth.items()}
