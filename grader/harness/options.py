"""How a run grades, beside what the key says."""

import os
from collections.abc import Callable

from msgspec import Struct

from grader.results.model import Result


class Options(Struct, frozen=True, kw_only=True):
    reveal: bool = False
    confined: bool = False  # refuse to run unless the probe was refused everything
    user: int | None = None  # run the child as this user; needs root
    secrets: tuple[str | os.PathLike[str], ...] = ()  # what no child may read, beside the key's own sources
    only: frozenset[str] | None = None  # the exercises that count
    control: bool = True  # grade no one unless the reference earns its points here
    before_search: Callable[[Result], object] | None = None  # is given the result so far, if a search follows
