"""What a search for the work to be judged gives."""

from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct

from grader.results.model import ToJudge

WAITS = "A person will mark this."


class FoundAnswer(Struct, frozen=True):
    message: str
    work: ToJudge | None = None  # None if it is missing
    answer: str = ""
    lacks_picture: bool = False  # the cells of a figure were saved without one


def stand_in(what: str, contents: Iterable[object]) -> str:
    """The answer where only text fits, as in marks.csv. Marks go by it, so it changes whenever the work does."""
    return f"[{what} {sha256(ascii(list(contents)).encode()).hexdigest()[:16]}]"
