"""The verdict on each group of cases, for the kinds that have them."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.key.cases import Case, GroupKey, points_earned
from grader.results.model import ExerciseResult, GroupResult, points


def group_results(cases: Sequence[Case], groups: list[GroupKey], wrong: Collection[int]) -> list[GroupResult]:
    """`wrong` holds indexes of cases. A group that has none, as it can in a handout, gets no verdict."""
    failed = {cases[index].group for index in wrong}
    return [
        GroupResult(groups[index].name, points(groups[index].points), index not in failed, earned=points(earned))
        for index, earned in points_earned(cases, groups, wrong).items()
    ]


def with_hidden_groups_pending(cases: Sequence[Case], groups: list[GroupKey], result: ExerciseResult) -> ExerciseResult:
    """A handout cannot judge a group whose cases are all hidden."""
    tried = {case.group for case in cases}
    waiting = sum(group.points for index, group in enumerate(groups) if index not in tried)
    if not waiting or result.score is None or result.status in ("missing", "pending"):
        return result
    score = min(result.score, result.max_score - waiting)
    message = f"{result.message} Some of its points rest on hidden cases, which are checked when you hand it in."
    return replace(result, status="pending", score=points(score), pending=points(waiting), message=message.strip())
