"""Runs a suite against the reference while it commits known mistakes."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.decoding import decode_source
from grader.key.build import Building
from grader.key.cases import Variant
from grader.key.portable import as_submission
from grader.key.recipes import Recipe, recipes_in, source_with
from grader.key.reference import Reference
from grader.key.variants import Trial, build_variants
from grader.kinds.load_limits import SLOW
from grader.kinds.suite.bench import SuiteBench, with_source
from grader.kinds.suite.judge import wrong_outputs
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.spec import SuiteExercise
from grader.sandbox.wire import Cell
from grader.submission.model import Submission
from grader.values.model import Value

# In the units of `key.variants.BUDGET`.
RUN_COST = 1_000
TEST_COST = 100


def variants_in(exercise: SuiteKey, spec: SuiteExercise, building: Building, bench: SuiteBench) -> list[Variant]:
    reference = building.reference
    reachable = reference.outline.reach(exercise.asks_for)
    earlier = [name for each in building.earlier if each.file == exercise.file for name in each.asks_for]
    tested_before = reference.outline.reach(earlier) - exercise.asks_for.keys()

    def wrong_under(recipes: Sequence[Recipe]) -> dict[int, Value] | None:
        run = bench.run(exercise, committing(reference, exercise.file, recipes))
        hangs = any(each.problem and each.problem.failure.cause in SLOW for each in run.failed)
        return None if hangs or run.unread else wrong_outputs(run)

    trial = Trial(
        cases=exercise.cases,
        groups=exercise.groups,
        credit=spec.credit,
        wrong_outputs=wrong_under,
        cost=lambda: RUN_COST + TEST_COST * len(exercise.plan.tests),
        distance=lambda recipe: int(recipe.names & reachable <= tested_before),
    )
    return build_variants(reference, [recipe for recipe in recipes_in(reference) if recipe.names & reachable], trial)


def committing(reference: Reference, file: str, recipes: Sequence[Recipe]) -> Submission:
    """The reference as it would be handed in with these mistakes."""
    handed_in = as_submission(reference).about(file)
    source = source_with(reference, recipes) or reference.source
    stand_ins = {name: recipe.instead[name] for recipe in recipes for name in recipe.names & recipe.instead.keys()}
    if support := reference.assignment.settings.support if stand_ins else None:
        path = PurePosixPath(support)
        source += "".join(f"\nfrom {path.stem} import {helper} as {name}" for name, helper in stand_ins.items())
        text = decode_source((reference.folder / support).read_bytes()).text
        imported = {reference.path.name: [Cell(reference.source)], path.name: [Cell(text)]}
        handed_in = replace(handed_in, modules=imported | handed_in.modules)
    return with_source(handed_in, source)
