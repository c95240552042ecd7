"""Tells an edit that mends a slip on top of a known mistake from one that only breaks code into its outputs."""

from collections.abc import Collection, Mapping

from grader.diagnosis.mistakes import WithCases, is_constant, is_one_output
from grader.values.model import Value


class Headway:
    """For code that `failed` those cases. An edit can make almost any code give NaN, `None` or `False`."""

    def __init__(self, exercise: WithCases, failed: Collection[int]) -> None:
        self._exercise, self._failed = exercise, set(failed)

    def is_made(self, wrong: Mapping[int, Value]) -> bool:
        """By edited code that has the `wrong` outputs of a known mistake.

        A slip may hide the mistake on a few cases by chance, but hardly on most of them.
        """
        broken = wrong.keys() - self._failed
        if 2 * len(broken) > len(wrong) or is_constant(self._exercise, wrong):
            return False
        mends_a_case = not self._failed <= wrong.keys()
        return mends_a_case or not is_one_output(self._exercise, wrong.values())
