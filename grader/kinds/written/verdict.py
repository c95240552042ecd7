"""What one written answer amounts to."""

from collections.abc import Sequence

from msgspec import Struct

from grader.kinds.written.key import PartMistake

WITHHELD = "The form is fine. The answer itself is marked after you hand it in."


class Verdict(Struct, frozen=True):
    share: float | None  # of the part's points; None while it waits for a person
    message: str = ""
    value: float | str | None = None  # the number or option, for later parts to follow from
    mistakes: Sequence[tuple[PartMistake, float]] = ()  # the known mistakes that it matches, and how fully
    follows: float = 0  # the share that it earns from the student's own earlier answers
    charged_in: dict[str, str] = {}  # each mistake that is named, once all answers are taken together: who pays for it
