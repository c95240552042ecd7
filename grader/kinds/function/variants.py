"""Runs the reference on a function exercise's cases while it commits known mistakes."""

import sys
from collections.abc import Sequence
from functools import partial
from types import FrameType

from grader.key.cases import Case, GroupKey, Variant
from grader.key.recipes import DoesNotLoad, Recipe, committing, recipes_in
from grader.key.reference import Reference
from grader.key.variants import Trial, build_variants
from grader.kinds.function.cases import comparison_of
from grader.kinds.function.spec import FunctionExercise
from grader.sandbox.wire import Routine
from grader.values.compare import among
from grader.values.model import Comparison, Crash, Value

CASE_COST = 8  # to set up one case and compare its answer takes about as long as this many small calls
HUNG = Crash("Overrun")


def variants_in(
    reference: Reference, exercise: FunctionExercise, routine: Routine, cases: list[Case], layers: list[list[str]]
) -> list[Variant]:
    """`layers` are the used functions, earliest first, and then the exercise's own."""
    reachable = reference.outline.reach(routine.names)
    reaches = [reference.outline.reach(layer) for layer in layers]

    def distance(recipe: Recipe) -> int:
        altered = recipe.names & reachable
        layer = max(next((i for i, reach in enumerate(reaches) if name in reach), 0) for name in altered)
        return len(layers) - 1 - layer

    trial = Trial(
        cases=cases,
        groups=[GroupKey(group.name, group.points, group.per_case) for group in exercise.groups],
        credit=exercise.credit,
        wrong_outputs=partial(
            wrong_outputs, reference, routine=routine, cases=cases, comparison=comparison_of(exercise)
        ),
        cost=partial(_cost, reference, routine, cases),
        distance=distance,
    )
    return build_variants(reference, [recipe for recipe in recipes_in(reference) if recipe.names & reachable], trial)


def wrong_outputs(
    reference: Reference, recipes: Sequence[Recipe], routine: Routine, cases: list[Case], comparison: Comparison
) -> dict[int, Value] | None:
    """By case index. None if it hangs: a student's hang ends the group, so it could match nothing."""
    outputs = outputs_under(reference, recipes, routine, [case.inputs for case in cases])
    if HUNG in outputs:
        return None
    return {index: got for index, got in enumerate(outputs) if not among(got, cases[index].accepted, comparison)}


def outputs_under(
    reference: Reference, recipes: Sequence[Recipe], routine: Routine, inputs: list[dict[str, Value]]
) -> list[Value]:
    """Up to the first hang. Wrong code may well loop, so it gets little more time than a student's."""
    try:
        with committing(reference, recipes):
            return [outcome.output for outcome in reference.run_each(routine, inputs, seconds=2 * routine.seconds)]
    except DoesNotLoad:
        return [HUNG]


def _cost(reference: Reference, routine: Routine, cases: list[Case]) -> float:
    """The work of running every case, by measures that are the same on each machine and version of Python."""
    calls, path = 0, str(reference.path)

    def count(frame: FrameType, event: str, _: object) -> None:
        nonlocal calls
        if event == "call" and frame.f_code.co_filename == path and frame.f_code.co_name.isidentifier():
            calls += 1

    before = sys.getprofile()
    sys.setprofile(count)
    try:
        for case in cases:
            reference.run(routine, case.inputs)
    finally:
        sys.setprofile(before)
    return (calls + sum(CASE_COST + case.input_size / 10 for case in cases)) * max(1, routine.seconds)
