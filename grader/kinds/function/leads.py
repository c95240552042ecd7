"""What the repair search is given of a function exercise."""

from collections.abc import Mapping, Set

import msgspec

from grader.diagnosis import mistakes
from grader.diagnosis.call_search import Practice
from grader.diagnosis.headway import Headway
from grader.key.cases import Case, Variant
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import Observation
from grader.kinds.leads import Search
from grader.sandbox.wire import Lent
from grader.values.model import Crash, NoAnswer, Value
from grader.values.parts import size

MAX_ITEMS = 200_000
PLOT_EFFORT = 4  # the usual budget would pay for only a dozen figures
_STOPS = ("timeout", "waiting", "memory", "disk", "threads", "crash", "garbled")


def search_for(
    exercise: FunctionKey, seen: Observation, wrong: Mapping[int, Value], lent: list[Lent], not_made: Set[str]
) -> Search | None:
    """`seen` is the run with `lent`. A child that is told an exercise's one answer could make it the edit."""
    practice = [index for index, case in enumerate(exercise.cases) if not case.hidden and _is_small(case)]
    if exercise.has_one_answer or wrong.keys().isdisjoint(practice):
        return None
    right = {index: exercise.cases[index].accepted for index in practice}
    possible = [each for each in exercise.variants if not each.distance or not_made.isdisjoint(each.mistakes)]
    resembling = [variant for variant in possible if _shared_outputs(exercise, variant, wrong)]
    # Failing a whole repair, one that leaves a known mistake counts. Code that only raises may hide any.
    gives_values = any(_is_telling(wrong[index]) for index in practice if index in wrong)
    variants = resembling if gives_values and resembling else possible
    headway = Headway(exercise, wrong)
    variants = [each for each in variants if headway.is_made(each.wrong)]
    known = {index: [each.wrong[index] for each in variants if index in each.wrong] for index in practice}
    aims = [right]
    if any(known.values()):
        aims.append({index: [*right[index], *filter(_is_telling, known[index])] for index in practice})
    return Search(
        service="grader.diagnosis.call_search",
        aims=[_encoded(exercise, aim) for aim in aims],
        effort=PLOT_EFFORT if exercise.routine.plot else 1,
        lent=lent,
        stops=[skipped for skipped in seen.loaded.skipped if skipped.failure.cause in _STOPS],
        resembles={mistake for each in resembling if _is_evident(exercise, each, wrong) for mistake in each.mistakes},
        headway=headway,
    )


def _shared_outputs(exercise: FunctionKey, variant: Variant, wrong: Mapping[int, Value]) -> list[Value]:
    return [
        output
        for index, output in variant.wrong.items()
        if index in wrong and _is_telling(output) and mistakes.alike(exercise, wrong[index], output)
    ]


def _is_evident(exercise: FunctionKey, variant: Variant, wrong: Mapping[int, Value]) -> bool:
    """Whether the mistake is the student's, and not one that an edit would write.

    Code that makes it fails wherever it does, and mostly in the same way. A few outputs may be shared by chance,
    and a constant shares one many times.
    """
    if not variant.wrong.keys() <= wrong.keys():
        return False
    shared = _shared_outputs(exercise, variant, wrong)
    return 2 * len(shared) >= len(variant.wrong) and not mistakes.is_one_output(exercise, shared)


def _is_small(case: Case) -> bool:
    """The search's budget is in steps, and one step on a large array can take a second."""
    return case.input_size + size(case.accepted[0]) <= MAX_ITEMS


def _is_telling(output: Value) -> bool:
    """Any broken code may crash where a known mistake does."""
    return not isinstance(output, Crash | NoAnswer)


def _encoded(exercise: FunctionKey, answers: dict[int, list[Value]]) -> bytes:
    cases = [(exercise.routine.passed_on(exercise.cases[index].inputs), outputs) for index, outputs in answers.items()]
    return msgspec.msgpack.encode(Practice(exercise.routine, exercise.comparison, cases))
