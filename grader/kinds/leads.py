"""What a kind hands to the repair search for an exercise whose code it ran."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from grader.diagnosis.headway import Headway
from grader.key.model import CodeKey
from grader.kinds.attempts import Attempt
from grader.results.model import ExerciseResult
from grader.sandbox.wire import Lent, Skipped
from grader.values.model import Value


class Search(Struct, frozen=True, kw_only=True):
    service: str  # the module that tries cases in the child, such as `grader.diagnosis.call_search`
    aims: list[bytes]  # for it: the practice cases with the outputs that will do; each in turn. Nothing hidden
    effort: float = 1  # the share of the usual budget of steps that it gets
    lent: list[Lent] = []
    stops: list[Skipped] = []  # top-level statements that are known to stop a child
    resembles: set[str] = set()  # known mistakes that the code's own outputs bear out
    headway: Headway


class Lead(Struct, frozen=True, kw_only=True):
    exercise: CodeKey
    result: ExerciseResult  # on the cases that the key has, with no hidden group pending
    wrong: Mapping[int, Value]  # what the code gave on each case that it failed
    # Makes the exercise's final result of such a one.
    finish: Callable[[ExerciseResult], ExerciseResult] | None = None
    names: list[str]  # those of the student's that the cases use
    script: bool = False  # whether the cases run the whole file
    # Grades this exercise alone and afresh, on all cases, and gives a new lead.
    regrade: Callable[[Attempt], "tuple[ExerciseResult, Lead | None]"]
    search: Search | None  # None if a known mistake explains it, or no practice case fails
