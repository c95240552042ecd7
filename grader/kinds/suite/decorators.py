"""gradescope-utils' decorators, for suites that import them where that package is not installed."""

import functools
import sys
from collections.abc import Callable
from importlib.util import find_spec
from types import ModuleType
from typing import Any

Decorator = Callable[[Any], Any]


def _label(attribute: str) -> Callable[..., Decorator]:
    def with_value(val: object = None, *_: object) -> Decorator:  # `val` is that package's word
        def decorate(test: Any) -> Any:
            setattr(test, attribute, val)
            return test

        return decorate

    return with_value


def _give_setter(test: Any, keyword: str, attribute: str) -> Any:
    @functools.wraps(test)
    def with_setter(*arguments: Any, **keywords: Any) -> Any:
        keywords[keyword] = functools.partial(setattr, with_setter, attribute)
        return test(*arguments, **keywords)

    return with_setter


def _partial_credit(weight: float) -> Decorator:
    return lambda test: _give_setter(_label("__weight__")(weight)(test), "set_score", "__score__")


def _leaderboard(*_: object, **__: object) -> Decorator:
    return lambda test: _give_setter(test, "set_leaderboard_value", "__leaderboard_value__")


def provide() -> None:
    if find_spec("gradescope_utils"):
        return
    names = "gradescope_utils", "gradescope_utils.autograder_utils", "gradescope_utils.autograder_utils.decorators"
    for name in names:
        sys.modules[name] = ModuleType(name)
    labels = {name: _label(f"__{name}__") for name in ("weight", "number", "visibility", "hide_errors", "tags")}
    vars(sys.modules[names[-1]]).update(labels, partial_credit=_partial_credit, leaderboard=_leaderboard)
