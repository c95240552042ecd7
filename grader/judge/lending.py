"""Says what is lent for a student's faulty function, from what it did in its own exercise."""

from grader.judge.functions import wrong_outputs
from grader.judge.observation import Observation
from grader.key.model import FunctionKey
from grader.sandbox.wire import Lent

MAX_SHAPES = 12
_SURVIVED = ("exception", "shape", "changed", "huge", "input", "package")


def lent_for(name: str, source: str, owner: FunctionKey, seen: Observation) -> Lent:
    """`owner` is the exercise that asks for the function."""
    outcomes = seen.outcomes.get(owner.id, [])
    failures = [outcome.failure for outcome in outcomes if outcome.failure]
    wrong = wrong_outputs(owner, outcomes) if outcomes else {}
    # The shapes of right answers first: a wrong one's may be the very fault.
    ordered = [outcomes[index].shape for index in sorted(range(len(outcomes)), key=wrong.__contains__)]
    shapes = list(dict.fromkeys(shape for shape in ordered if shape)) if name == owner.outermost else []
    return Lent(
        name,
        source,
        arrays=owner.arrays.get(name, []),
        gives=shapes[:MAX_SHAPES],
        lend_as=owner.lend_as,
        errors=sorted({failure.type for failure in failures}),
        stops=any(failure.cause not in _SURVIVED for failure in failures),
    )
