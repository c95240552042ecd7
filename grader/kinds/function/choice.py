"""Chooses which failing case a report shows."""

import math
from collections import defaultdict
from collections.abc import Collection

from grader.key.cases import Case, Variant
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import NOT_RUN
from grader.sandbox.wire import Outcome
from grader.values.model import Raised
from grader.values.parts import length, real_numbers


def case_to_show(
    exercise: FunctionKey, outcomes: list[Outcome], wrong: Collection[int], named: Variant | None
) -> int | None:
    """The smallest of the `wrong` cases that fail in the way that lost most points.

    The very smallest is often an edge, such as no input, which says little of the main fault.
    """
    cases = exercise.cases
    ways = {index: (_is_special(cases[index]), _symptom(outcomes[index])) for index in wrong}
    groups: defaultdict[tuple[bool, str], set[int]] = defaultdict(set)
    for index, way in ways.items():
        groups[way].add(cases[index].group)

    def rank(index: int) -> tuple[bool, bool, bool, float, bool, int]:
        is_special, _ = ways[index]
        shows_no_name = named is not None and index not in named.wrong
        lost = sum(exercise.groups[group].points for group in groups[ways[index]])
        case = cases[index]
        return outcomes[index] == NOT_RUN, case.hidden, shows_no_name, -lost, is_special, case.input_size

    return min(wrong, key=rank, default=None)


def _is_special(case: Case) -> bool:
    """Whether it has an empty input, or its answer is that there is none."""
    has_no_answer = all(answer is None or isinstance(answer, Raised) for answer in case.accepted)
    return has_no_answer or any(length(value) == 0 for value in case.inputs.values())


def _symptom(outcome: Outcome) -> str:
    if outcome.failure:
        return outcome.failure.type or outcome.failure.cause
    if outcome.value is None:
        return "none"
    return "nan" if any(map(math.isnan, real_numbers(outcome.value))) else "value"
