"""Cut a result down, so that its page stays small whatever a student's code produced."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

Record = TypeVar("Record", bound=Struct)

_FROM_THE_KEY = {"id", "status", "cases", "name", "mistake", "mistakes", "carried", "fix_first"}
# These are small already, and go only where texts are cut to less than this.
_ALL_OR_NOTHING = {"picture": 1_000, "your_table": 200, "expected_table": 200}
_WHOLE_LISTS = {"exercises", "groups", "parts"}


def shorten(record: Record, characters: int, items: int) -> Record:
    """No text longer than `characters` and no list longer than `items`, the assignment's own aside."""
    changes: dict[str, Any] = {}
    for name in record.__struct_fields__:
        value = getattr(record, name)
        if name == "value":  # half a value would draw a false picture
            changes[name] = value if len(repr(value)) <= characters else None
        elif name in _ALL_OR_NOTHING:
            is_kept = characters >= _ALL_OR_NOTHING[name]
            changes[name] = value if is_kept else ("" if name == "picture" else None)
        elif name in _WHOLE_LISTS:
            changes[name] = [shorten(item, characters, items) for item in value]
        elif name not in _FROM_THE_KEY:
            changes[name] = _cut(value, characters, items)
    return msgspec.structs.replace(record, **changes)


def _cut(value: object, characters: int, items: int) -> object:
    if isinstance(value, str) and len(value) > characters:
        return f"{value[:characters]} … ({len(value) - characters:,} more characters)"
    if isinstance(value, list):
        return [_cut(item, max(characters // 10, 40), items) for item in value[:items]]
    return shorten(value, characters, items) if isinstance(value, Struct) else value
