"""What a value is once it has left the code that made it."""

from typing import Any, TypeAlias

from msgspec import Struct

Value: TypeAlias = Any


class Comparison(Struct, frozen=True):
    tolerance: float | None = None
    relative_tolerance: float | None = None
    any_order: bool = False
    extra_keys: bool = False
