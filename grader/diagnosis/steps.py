"""A case as a list of Python expressions, for code whose tests cannot themselves be taken into a child."""

from msgspec import Struct


class Step(Struct, frozen=True, array_like=True):
    expression: str  # over the student's names; `_0` is the value of the first step, and so on
    wanted: str | None = None  # a literal that it must equal
    raises: str = ""  # the name of the exception that it must raise
