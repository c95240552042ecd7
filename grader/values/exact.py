"""For exercises that ask for the exact type: where a value that is otherwise right has another one."""

from collections.abc import Callable
from typing import Any

from grader.values.difference import Difference
from grader.values.model import Dict, Fields, List, Set, Tuple, Value
from grader.values.show import type_of
from grader.values.tables import identity


def wrong_type(got: Value, want: Value, order: Callable[[Value], Any], any_order: bool = False) -> Difference | None:
    """`order` is a key by which equal items sort alike."""
    if type_of(got) != type_of(want):
        return Difference("type", got, want)
    if isinstance(got, Dict) and isinstance(want, Dict):
        given = {identity(key): (key, item) for key, item in got.pairs}
        for key, wanted in want.pairs:
            their_key, item = given.get(identity(key), (key, wanted))
            if found := wrong_type(their_key, key, order) or wrong_type(item, wanted, order):
                return found.inside("field" if isinstance(want, Fields) else "key", key)
    elif isinstance(got, List | Tuple | Set) and isinstance(want, List | Tuple | Set):
        if any_order or isinstance(want, Set):
            pairs = zip(sorted(got.items, key=order), sorted(want.items, key=order), strict=False)
            return next(filter(None, (wrong_type(item, wanted, order) for item, wanted in pairs)), None)
        for position, (item, wanted) in enumerate(zip(got.items, want.items, strict=False)):
            if found := wrong_type(item, wanted, order):
                return found.inside("index", position)
    return None
