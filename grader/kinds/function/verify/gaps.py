"""Finds wrong code that the cases let through: known mistakes, and mutants of the reference."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from grader.diagnosis.mistakes import alike, best, matching
from grader.diagnosis.mutants import Mutant, mutants
from grader.key.cases import Case, Variant
from grader.key.model import Key
from grader.key.notebooks import place_in
from grader.key.recipes import Recipe, recipes_in
from grader.key.reference import Reference
from grader.kinds.base import by_file
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import NOT_RUN
from grader.kinds.function.spec import FunctionExercise
from grader.kinds.function.variants import outputs_under, wrong_outputs
from grader.kinds.function.verify.bench import FunctionBench
from grader.kinds.function.verify.search import InputSearch, TrialInput
from grader.results.findings import Finding, as_yaml
from grader.spec.model import Mistake
from grader.values.compare import among
from grader.values.model import Value
from grader.values.show import as_python

LEAST_SECONDS = 0.06  # a mutant that needs this, and twenty times the reference's time, counts as hung
AT_A_TIME = 20
KEEPS_MARKS = "keeps full marks"
ONLY_HIDDEN = "fails only hidden cases"


class Gaps:
    def __init__(
        self,
        key: Key,
        reference: Reference,
        bench: FunctionBench,
        exercises: list[FunctionKey],
        slowest: dict[str, float],
    ) -> None:
        """`slowest` has the time of the reference's longest call in each of `exercises`."""
        self._slowest = slowest
        self._key, self._about, self._bench, self._exercises = key, reference.about, bench, exercises
        self._assignment = reference.assignment
        specs = {e.id: e for e in self._assignment.exercises if isinstance(e, FunctionExercise)}
        self._searches = {
            exercise.id: InputSearch(
                reference.about(exercise.file), bench, specs[exercise.id], exercise, slowest[exercise.id]
            )
            for exercise in exercises
        }
        self._reached = {exercise.id: self._reach(exercise, exercise.routine.names) for exercise in exercises}
        self._recipes = {file: recipes_in(reference.about(file)) for file in key.code_files}
        self._by_case: dict[tuple[str, str], Finding] = {}
        self._mistakes_by_case: set[tuple[str, str, str]] = set()
        self._others: list[Finding] = []
        self.mutants_tried = 0

    @property
    def findings(self) -> list[Finding]:
        return [*self._others, *self._by_case.values()]

    def try_mistakes(self) -> None:
        for index, mistake in enumerate(self._assignment.settings.mistakes):
            trials = [
                (recipe, exercise)
                for exercise in self._exercises
                for recipe in self._recipes_of(mistake.id, exercise)
                if exercise in self._homes(set(recipe.names))
            ]
            showings = self._showings(mistake)
            if not trials and not showings and self._is_in_void_exercise(mistake):
                continue
            reported = [self._try_variant(recipe, exercise) for recipe, exercise in trials]
            if any(reported) or self._shows_in_another_kind(mistake):
                continue
            if cause := _why_never_named(mistake, showings):
                where = self._assignment.origin.at("mistakes", index)
                self._others.append(Finding(where, f"The mistake `{mistake.id}` {cause}"))

    def _recipes_of(self, mistake: str, exercise: FunctionKey) -> list[Recipe]:
        return [recipe for recipe in self._recipes[exercise.file] if recipe.mistake.id == mistake]

    def _showings(self, mistake: Mistake) -> list[tuple[FunctionKey, Variant]]:
        variants = [(exercise, variant) for exercise in self._exercises for variant in exercise.variants]
        return [(exercise, variant) for exercise, variant in variants if variant.mistakes == [mistake.id]]

    def try_mutants(self, failed: Collection[str]) -> None:
        """Exercises that the reference has `failed` are left out: they would catch every mutant."""
        hurried = {exercise.id: self._hurried(exercise) for exercise in self._exercises if exercise.id not in failed}
        for file, of_file in by_file(hurried.values()).items():
            self._try_mutants_of(self._about(file), of_file)

    def _try_mutants_of(self, reference: Reference, hurried: list[FunctionKey]) -> None:
        for mutant in mutants(reference.source):
            exercises = [exercise for exercise in hurried if mutant.defines & self._reached[exercise.id]]
            homes = {exercise.id for exercise in self._homes(set(mutant.defines))}
            self.mutants_tried += bool(exercises)
            # Its own exercise must catch it: in a later one the student would look in the wrong function.
            own, later = [t for t in exercises if t.id in homes], [t for t in exercises if t.id not in homes]
            if exercises and not self._is_settled(mutant, own, search_all=True) and not self._is_settled(mutant, later):
                self._others.append(Finding(self._place(mutant, exercises[0]), mutant.change, weight="unseparated"))

    def _homes(self, names: set[str]) -> list[FunctionKey]:
        """The exercises in which a fault in these functions is the student's own, not a carried one."""
        return [each for each in self._exercises if names & (self._reached[each.id] - self._reach(each, each.uses))]

    def _reach(self, exercise: FunctionKey, names: Iterable[str]) -> set[str]:
        return self._about(exercise.file).outline.reach(names)

    def _is_in_void_exercise(self, mistake: Mistake) -> bool:
        void = [exercise for exercise in self._key.exercises if exercise.void and isinstance(exercise, FunctionKey)]
        return any(
            self._reach(exercise, exercise.routine.names) & recipe.names
            for exercise in void
            for recipe in self._recipes_of(mistake.id, exercise)
        )

    def _shows_in_another_kind(self, mistake: Mistake) -> bool:
        others = [exercise for exercise in self._key.exercises if not isinstance(exercise, FunctionKey)]
        return any(mistake.id in exercise.known_mistakes for exercise in others)

    def _try_variant(self, variant: Recipe, exercise: FunctionKey) -> bool:
        """Whether it has been reported: as a hang, or as a gap with a case that closes it."""
        search, mistake = self._searches[exercise.id], variant.mistake
        label = f"the mistake `{mistake.id}` ({variant.label})"
        wrong = wrong_outputs(
            self._about(exercise.file), [variant], exercise.routine, exercise.cases, exercise.comparison
        )
        if wrong is None:
            message = f"In `{exercise.id}`, {label} does not finish. It is caught there as a timeout, and not named."
            self._others.append(Finding(self._assignment.origin.at("mistakes"), message, weight="note"))
            return True

        def shows(rival: Recipe | None, probes: Sequence[TrialInput]) -> Iterator[tuple[TrialInput, Value]]:
            for probe, got in zip(probes, self._outputs(variant, exercise, probes), strict=True):
                outputs = [got, self._output(rival, exercise, probe.inputs)] if rival else [got]
                if not (rival and alike(exercise, outputs[0], outputs[1])) and any(
                    search.is_wrong(probe, o) for o in outputs
                ):
                    yield probe, got

        if all(exercise.cases[index].hidden for index in wrong):
            unseen = not any(known.mistakes == [mistake.id] for known in exercise.variants)
            hit = search.find(partial(shows, None), edges=unseen)
            return self._add(exercise, hit, f"{label} {ONLY_HIDDEN if wrong else KEEPS_MARKS}", mistake.id)
        if _name_given(exercise, wrong) == mistake.id:
            return False
        twins = _matching_alone(exercise, wrong) - {mistake.id}
        return any(
            self._add(
                exercise, search.find(partial(shows, rival)), f"{label} cannot be told from `{twin.id}`", mistake.id
            )
            for twin in self._assignment.settings.mistakes
            if twin.id in twins
            for rival in self._recipes_of(twin.id, exercise)
            if all(
                alike(exercise, self._output(rival, exercise, exercise.cases[i].inputs), got)
                for i, got in wrong.items()
            )
        )

    def _output(self, variant: Recipe, exercise: FunctionKey, inputs: dict[str, Value]) -> Value:
        return outputs_under(self._about(exercise.file), [variant], exercise.routine, [inputs])[0]

    def _outputs(self, variant: Recipe, exercise: FunctionKey, probes: Sequence[TrialInput]) -> Iterator[Value]:
        """A few at a time: to commit a mistake costs more than a call, and the first may be all that is wanted."""
        waiting = [probe.inputs for probe in probes]
        while waiting:
            outputs = outputs_under(self._about(exercise.file), [variant], exercise.routine, waiting[:AT_A_TIME])
            yield from outputs
            del waiting[: len(outputs)]

    def _hurried(self, exercise: FunctionKey) -> FunctionKey:
        """With a time limit short enough that hung mutants cost little, if the reference itself keeps it."""
        seconds = min(exercise.routine.seconds, max(LEAST_SECONDS, 20 * self._slowest[exercise.id]))
        hurried = replace(exercise, routine=replace(exercise.routine, seconds=seconds))
        return exercise if self._fails(self._about(exercise.file).source, hurried, hurried.cases) else hurried

    def _fails(self, source: str, exercise: FunctionKey, cases: list[Case]) -> bool:
        outcomes = self._bench.outcomes(source, exercise, [case.inputs for case in cases])
        pairs = zip(outcomes, cases, strict=True)
        return not all(among(outcome.output, case.accepted, exercise.comparison) for outcome, case in pairs)

    def _place(self, mutant: Mutant, exercise: FunctionKey) -> str:
        return place_in(self._about(exercise.file).path, mutant.line)

    def _is_settled(self, mutant: Mutant, exercises: list[FunctionKey], *, search_all: bool = False) -> bool:
        """Whether a practice case catches it, or one that would has been found."""

        def shows(search: InputSearch, probes: Sequence[TrialInput]) -> Iterator[tuple[TrialInput, Value]]:
            outcomes = self._bench.outcomes(mutant.source, search.exercise, [probe.inputs for probe in probes])
            for probe, outcome in zip(probes, outcomes, strict=True):
                if outcome != NOT_RUN and search.is_wrong(probe, outcome.output):
                    yield probe, outcome.output

        if not exercises:
            return False
        if any(self._fails(mutant.source, each, [c for c in each.cases if not c.hidden]) for each in exercises):
            return True
        catching = [each for each in exercises if self._fails(mutant.source, each, each.cases)]
        what = f"{self._place(mutant, exercises[0])}, where {mutant.change}, {ONLY_HIDDEN if catching else KEEPS_MARKS}"
        searches = [self._searches[exercise.id] for exercise in catching or (exercises if search_all else [])]
        return any(
            self._add(search.exercise, search.find(partial(shows, search), edges=mutant.for_edge), what)
            for search in searches
        )

    def _add(self, exercise: FunctionKey, hit: tuple[TrialInput, Value] | None, what: str, mistake: str = "") -> bool:
        """A `mistake` is listed once under a case, or its many forms would crowd out all else."""
        if hit is None:
            return False
        probe, output = hit
        case = as_yaml(probe.values)
        if mistake and (exercise.id, case, mistake) in self._mistakes_by_case:
            return True
        self._mistakes_by_case.add((exercise.id, case, mistake))
        blank = Finding(
            self._assignment.origins[exercise.id].at("groups"),
            f"`{exercise.id}` needs the case below, whose answer is {_shown(probe.answer)}. In this exercise:",
            details=[],
            case=f"- {case}",
        )
        self._by_case.setdefault((exercise.id, case), blank).details.append(f"{what}; it would give {_shown(output)}")
        return True


def _why_never_named(mistake: Mistake, showings: list[tuple[FunctionKey, Variant]]) -> str | None:
    if not showings:
        return "is wrong on no case, and no input was found on which it is. Check its `change` or stand-in."
    if all(exercise.cases[case].hidden for exercise, variant in showings for case in variant.wrong):
        return "shows only on hidden cases. List a case that shows it."
    if any(_name_given(exercise, variant.wrong) == mistake.id for exercise, variant in showings):
        return None
    twins = {twin for exercise, variant in showings for twin in _matching_alone(exercise, variant.wrong)}
    names = ", ".join(f"`{name}`" for name in sorted(twins - {mistake.id}))
    return f"is never named, as it gives the outputs of {names}. Add a case, or make them one."


def _name_given(exercise: FunctionKey, wrong: dict[int, Value]) -> str | None:
    named = best(matching(exercise, wrong))
    return " and ".join(named.mistakes) if named else None


def _matching_alone(exercise: FunctionKey, wrong: dict[int, Value]) -> set[str]:
    return {known.mistakes[0] for known in matching(exercise, wrong) if len(known.mistakes) == 1}


def _shown(value: Value) -> str:
    return as_python(value, 6, 100)
