"""Looks for a small, plausible input on which some code goes wrong."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.diagnosis.mutants import compared_numbers
from grader.key.draws import BadCase
from grader.key.reference import Reference
from grader.kinds.function.cases import accepted, generate, to_inputs
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.spec import FunctionExercise
from grader.kinds.function.verify.bench import FunctionBench
from grader.kinds.function.verify.domain import Domain, Inputs
from grader.kinds.function.verify.vary import perturbed, size, smaller
from grader.values.compare import among, same
from grader.values.data import can_be_listed, digest, native
from grader.values.model import AnyArray, Crash, NoAnswer, Value
from grader.values.parts import is_finite

DRAWS = 60  # from an exercise's generators
PERTURBED = 200  # inputs like the cases, and half as many again with an edge that no case has
TRIES = 1500
SHRINK_ROUNDS = 40
SHRINK_BATCH = 40
# Counts, not a clock, keep a run repeatable under load. They fall only where the author's own code is slow.
QUICK_CALL = 0.01  # seconds
GENERATOR_SECONDS = 5


class TrialInput(Struct, frozen=True):
    """An input on which the reference works."""

    values: Inputs  # as a spec would list them
    inputs: dict[str, Value]
    answer: Value
    strangeness: int = 0


# Given probes, yields each one that shows something, with the output that does.
Test = Callable[[Sequence[TrialInput]], Iterator[tuple[TrialInput, Value]]]


class InputSearch:
    """The search in one exercise. Its probes are made when they are first needed."""

    def __init__(
        self,
        reference: Reference,
        bench: FunctionBench,
        exercise: FunctionExercise,
        exercise_key: FunctionKey,
        slowest: float,
    ) -> None:
        self._effort = max(0.05, QUICK_CALL / max(slowest, QUICK_CALL))
        self._reference, self._bench, self._exercise, self.exercise = reference, bench, exercise, exercise_key
        self._accepted: dict[bytes, list[Value] | None] = {digest(c.inputs): c.accepted for c in exercise_key.cases}
        self._finite = all(is_finite(answer) for case in exercise_key.cases for answer in case.accepted)
        self._dimensions = {each for case in exercise_key.cases for each in _dimensions(case.inputs)}
        self._is_listable = all(can_be_listed(value) for case in exercise_key.cases for value in case.inputs.values())
        self._found: list[TrialInput] = []

    def find(self, test: Test, *, edges: bool = False) -> tuple[TrialInput, Value] | None:
        """With `edges`, inputs with an edge that no case has are tried too."""
        for probes in self._pools(edges):
            if hit := next(test(probes), None):
                if hit[0] not in self._found:  # one pasted case should close as many gaps as it can
                    hit = self._shrunk(test, *hit)
                    self._found.append(hit[0])
                return hit
        return None

    def is_wrong(self, probe: TrialInput, output: Value) -> bool:
        if same(output, probe.answer, self.exercise.comparison):
            return False
        name = digest(probe.inputs)
        if name not in self._accepted:
            try:
                self._accepted[name] = accepted(self._reference, self._exercise, self.exercise.routine, probe.inputs)
            except BadCase:  # `accept` has no answer, so the exercise does not allow this input
                self._accepted[name] = None
        answers = self._accepted[name]
        return answers is not None and not among(output, answers, self.exercise.comparison)

    def _count(self, usual: int) -> int:
        return round(usual * self._effort)

    def _pools(self, edges: bool) -> Iterator[list[TrialInput]]:
        if not self._is_listable:
            return
        yield [probe for probe in self._found if not probe.strangeness]
        yield self._drawn
        yield [probe for probe in self._varied if not probe.strangeness]
        yield [probe for probe, case in zip(self._cases, self.exercise.cases, strict=True) if case.hidden]
        if edges:
            yield [probe for probe in (*self._found, *self._varied) if probe.strangeness]

    @cached_property
    def _cases(self) -> list[TrialInput]:
        return [TrialInput(_values(case.inputs), case.inputs, case.accepted[0]) for case in self.exercise.cases]

    @cached_property
    def _drawn(self) -> list[TrialInput]:
        groups = [index for index, group in enumerate(self._exercise.groups) if group.generate]
        rng, drawn = np.random.default_rng(0), {}
        deadline = time.thread_time() + GENERATOR_SECONDS
        for index in (groups * DRAWS)[: self._count(DRAWS)]:
            if time.thread_time() > deadline:
                break
            try:
                inputs = generate(self._reference, self._exercise, index, rng)
            except BadCase:
                continue
            drawn[digest(inputs)] = TrialInput(_values(inputs), inputs, None)
        return self._answered(drawn.values())

    @cached_property
    def _domain(self) -> Domain:
        source = [name for name, kind in self._exercise.inputs.items() if kind in ("function", "code")]
        known = [probe.values for probe in (*self._cases, *self._drawn)]
        return Domain(known, source + ["steps"] * bool(self._exercise.object))

    @cached_property
    def _varied(self) -> list[TrialInput]:
        rng, constants = Random(0), compared_numbers(self._reference.source)
        seen = {repr(values) for values in self._domain.known}
        usual: list[TrialInput] = []
        unusual: list[TrialInput] = []
        for _ in range(self._count(TRIES) if self._cases[0].values else 0):
            values = perturbed(self._domain, rng, constants)
            if repr(values) not in seen and (probe := self._probe(values)):
                (unusual if probe.strangeness else usual).append(probe)
            seen.add(repr(values))
            if len(usual) >= self._count(PERTURBED):
                break
        # The least strange and the smallest say most: among them are the empty list and the lone item.
        least_strange = sorted(unusual, key=_plainness)[: self._count(PERTURBED // 2)]
        smallest = sorted(unusual, key=lambda probe: size(probe.values))[:10]
        return self._answered([*usual, *least_strange, *smallest])

    def _probe(self, values: Inputs) -> TrialInput | None:
        if (strangeness := self._domain.strangeness(values)) is None:
            return None
        try:
            inputs = to_inputs(self._exercise, values)
        except BadCase:
            return None
        # Written as `[]`, a table with no rows would lose its second dimension.
        return TrialInput(values, inputs, None, strangeness) if _dimensions(inputs) <= self._dimensions else None

    def _answered(self, probes: Iterable[TrialInput]) -> list[TrialInput]:
        """Those on which the reference works, plainest first. It may hang on any, so it is sandboxed too."""
        ordered = sorted(probes, key=_plainness)
        quick = replace(
            self.exercise, routine=replace(self.exercise.routine, seconds=self.exercise.routine.seconds / 4)
        )
        answered = []
        for start in range(0, len(ordered), 100):
            batch = ordered[start : start + 100]
            outcomes = self._bench.outcomes(self._reference.source, quick, [p.inputs for p in batch], persist=True)
            for probe, outcome in zip(batch, outcomes, strict=True):
                failed = isinstance(outcome.output, Crash | NoAnswer)
                if not failed and (not self._finite or is_finite(outcome.value)):
                    answered.append(replace(probe, answer=outcome.value))
        return answered

    def _shrunk(self, test: Test, probe: TrialInput, output: Value) -> tuple[TrialInput, Value]:
        for _ in range(self._count(SHRINK_ROUNDS)):
            if output in (NoAnswer("timeout"), Crash("Overrun")):  # each try would cost the whole limit
                break
            lighter = (values for values in smaller(self._domain, probe.values) if size(values) < size(probe.values))
            plausible = (p for p in map(self._probe, lighter) if p and p.strangeness <= probe.strangeness)
            hit = None
            for _ in range(5):
                hit = hit or next(test(self._answered(islice(plausible, self._count(SHRINK_BATCH)))), None)
            if hit is None:
                break
            probe, output = hit
        return probe, output


def _values(inputs: dict[str, Value]) -> Inputs:
    return {name: native(value) for name, value in inputs.items()}


def _dimensions(inputs: dict[str, Value]) -> set[tuple[str, int]]:
    return {(name, len(value.shape)) for name, value in inputs.items() if isinstance(value, AnyArray)}


def _plainness(probe: TrialInput) -> tuple[int, int]:
    return probe.strangeness, size(probe.values)
