"""All that a student's code can do on the trusted side: use what a test handed to it, by its public names."""

import sys
from types import CodeType, FrameType, ModuleType
from typing import Any

from grader.bridge.end import ACTIONS, operate

_LABELS = {"__name__", "__qualname__", "__doc__"}
_OF_NAMED_TUPLES = {"_fields", "_asdict", "_replace"}
_RUNNERS = {"_pytest", "pluggy", "grader"}
_MOCK_SETTINGS = {"method_calls", "return_value", "side_effect"}


def perform(action: str, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """`target` must be known to have been handed over."""
    if action in ("get", "set", "delete"):
        return _use_attribute(action, target, *arguments)
    if action == "dir":
        return [name for name in dir(target) if _is_open(target, name)]
    if action in ACTIONS:
        return ACTIONS[action](target)
    return operate(action, target, *arguments, **keywords)


def _use_attribute(action: str, target: Any, name: Any, *value: Any) -> Any:
    if type(name) is not str:
        raise TypeError("attribute name must be string")
    if action == "get" and name in _LABELS:
        label = getattr(target, name)
        return label if type(label) is str else None
    # The test's own functions and classes are shared by all of its tests, and may be what it checks with.
    is_fixed = action != "get" and isinstance(target, type | ModuleType)
    if _is_open(target, name) and not is_fixed and not _hides_method(action, target, name):
        result = ACTIONS[action](target, name, *value)
        if not isinstance(result, ModuleType | FrameType | CodeType):
            return result
    raise AttributeError(f"{type(target).__name__!r} object has no attribute {name!r}")


def _hides_method(action: str, target: Any, name: str) -> bool:
    return action != "get" and callable(getattr(type(target), name, None))


def _is_open(target: Any, name: str) -> bool:
    kind = target if isinstance(target, type) else type(target)
    if name.startswith("_"):
        return issubclass(kind, tuple) and name in _OF_NAMED_TUPLES
    if name == "mro" or (issubclass(kind, str) and name.startswith("format")):  # a format can walk attributes
        return False
    if isinstance(target, ModuleType) or _belongs_to_runner(kind):
        return False
    return not _controls_mock(kind, name)


def _belongs_to_runner(kind: type) -> bool:
    homes = {str(base.__module__) for base in kind.__mro__}
    return "unittest.case" in homes or any(home.partition(".")[0] in _RUNNERS for home in homes)


def _controls_mock(kind: type, name: str) -> bool:
    """Such as `call_count`, which is the test's evidence, and `configure_mock`, which walks attributes."""
    mock = sys.modules.get("unittest.mock")
    if mock is None or not issubclass(kind, mock.NonCallableMock):
        return False
    return name in _MOCK_SETTINGS or hasattr(mock.NonCallableMock, name)
