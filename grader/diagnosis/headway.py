"""Tells an edit that mends a slip on top of a known mistake from one that only breaks code into its outputs."""

from collections.abc import Collection, Mapping

from grader.diagnosis.mistakes import WithCases, alike, is_one_output
from grader.key.cases import is_edge
from grader.values.compare import among
from grader.values.model import Value


class Headway:
    """For code that `failed` those cases. An edit can make almost any code give NaN, `None` or `False`."""

    def __init__(self, exercise: WithCases, failed: Collection[int]) -> None:
        self._exercise, self._failed = exercise, set(failed)
        self._edges = [variant for variant in exercise.variants if is_edge(variant, exercise.cases)]

    def is_made(self, wrong: Mapping[int, Value]) -> bool:
        """By edited code that has the `wrong` outputs of a known mistake."""
        if any(self._gives_only(output, wrong) for output in wrong.values()):
            return False
        mends_a_case = not self._failed <= wrong.keys()
        return mends_a_case or not is_one_output(self._exercise, wrong.values())

    def _gives_only(self, output: Value, wrong: Mapping[int, Value]) -> bool:
        """On most cases, and on all but edges such as no input: a guard decides those, whatever the rest does."""
        exercise = self._exercise
        others = [edge for edge in self._edges if not alike(exercise, output, next(iter(edge.wrong.values())))]
        guarded = {index for edge in others for index in edge.wrong}
        every = range(len(exercise.cases))
        if not all(self._gives(output, index, wrong) for index in every if index not in guarded):
            return False
        return 2 * sum(self._gives(output, index, wrong) for index in every) > len(every)

    def _gives(self, output: Value, index: int, wrong: Mapping[int, Value]) -> bool:
        if index in wrong:
            return alike(self._exercise, wrong[index], output)
        return among(output, self._exercise.cases[index].accepted, self._exercise.comparison)
