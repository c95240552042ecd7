"""The standard library's plain values: how each is taken apart, and put together from parts that may be lies."""

import datetime
import pathlib
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

Parts = list[Any]


class Form(NamedTuple):
    """How one type is copied."""

    tag: str
    parts: Callable[[Any], Parts]
    build: Callable[[Parts], Any] | None = None  # without it, a `blank` is filled, which may then contain itself
    fill: Callable[[Any, Parts], object] | None = None  # for a mutable type: replaces the contents
    blank: Callable[[], Any] | None = None
    is_flat: bool = False  # its parts are made anew each time, and hold no other object


def _record(kind: Any, *fields: str) -> Form:
    """A type that is made from these attributes, in this order."""
    read = attrgetter(*fields)
    return Form(kind.__name__, lambda thing: list(read(thing)), lambda parts: kind(*parts))


def _text(kind: Any) -> Form:
    return Form(kind.__name__, lambda thing: [str(thing)], lambda parts: kind(str.__str__(parts[0])))


def _clock(kind: Any, *fields: str) -> Form:
    read = attrgetter(*fields, "hour", "minute", "second", "microsecond", "tzinfo", "fold")
    return Form(kind.__name__, lambda thing: list(read(thing)), lambda parts: kind(*parts[:-1], fold=parts[-1]))


def _pairs(parts: Parts) -> list[tuple[Any, Any]]:
    return list(zip(parts[::2], parts[1::2], strict=True))


def _mapping(kind: Any, methods: Any = dict) -> Form:
    """It is read and filled by `methods`, whatever a subclass overrides."""

    def fill(thing: Any, parts: Parts) -> None:
        methods.clear(thing)
        for key, item in _pairs(parts):
            methods.__setitem__(thing, key, item)

    return Form(kind.__name__, lambda thing: list(chain.from_iterable(methods.items(thing))), None, fill, kind)


def _collection(kind: Any) -> Form:
    return Form(kind.__name__, lambda thing: list(kind.__iter__(thing)), None, kind.__init__, kind)


def _fill_defaultdict(thing: Any, parts: Parts) -> None:
    thing.clear()
    thing.__init__(parts[0], _pairs(parts[1:]))


def _fill_namespace(thing: Any, parts: Parts) -> None:
    vars(thing).clear()
    vars(thing).update({name: item for name, item in _pairs(parts) if not name.startswith("__")})


def _flatten(mapping: Any) -> Parts:
    return list(chain.from_iterable(mapping.items()))


def _whole_number(number: int) -> Parts:
    return [int.to_bytes(number, int.bit_length(number) // 8 + 1, "big", signed=True)]


FORMS: dict[type, Form] = {
    int: Form(
        "int", _whole_number, lambda parts: int.from_bytes(bytes.__getitem__(parts[0], slice(None)), "big", signed=True)
    ),
    float: Form("float", lambda number: [float.__float__(number)], lambda parts: float.__float__(parts[0])),
    str: Form(
        "str",
        lambda text: [str.encode(text, "utf-8", "surrogatepass")],
        lambda parts: bytes.decode(parts[0], "utf-8", "surrogatepass"),
    ),
    bytes: Form("bytes", lambda data: [b"".join([data])], b"".join),
    tuple: Form("tuple", lambda thing: list(tuple.__iter__(thing)), tuple),
    frozenset: Form("frozenset", lambda thing: list(frozenset.__iter__(thing)), frozenset),
    list: _collection(list),
    set: _collection(set),
    dict: _mapping(dict),
    Counter: _mapping(Counter),
    OrderedDict: _mapping(OrderedDict, OrderedDict),
    defaultdict: Form(
        "defaultdict", lambda thing: [thing.default_factory, *_flatten(thing)], None, _fill_defaultdict, defaultdict
    ),
    deque: Form(
        "deque",
        lambda thing: [thing.maxlen, *thing],
        fill=lambda thing, parts: thing.__init__(parts[1:], parts[0]),
        blank=deque,
    ),
    bytearray: Form(
        "bytearray",
        lambda data: [bytes(data)],
        fill=lambda data, parts: data.__init__(b"".join(parts)),
        blank=bytearray,
        is_flat=True,
    ),
    SimpleNamespace: Form("namespace", lambda thing: _flatten(vars(thing)), None, _fill_namespace, SimpleNamespace),
    type({}.keys()): Form("keys", list, lambda parts: dict.fromkeys(parts).keys()),
    type({}.values()): Form("values", list, lambda parts: dict(enumerate(parts)).values()),
    type({}.items()): Form("items", list, lambda parts: dict(parts).items()),
    complex: _record(complex, "real", "imag"),
    range: _record(range, "start", "stop", "step"),
    slice: _record(slice, "start", "stop", "step"),
    Fraction: _record(Fraction, "numerator", "denominator"),
    Decimal: _text(Decimal),
    UUID: _text(UUID),
    type(pathlib.Path()): _text(pathlib.Path),
    pathlib.PurePosixPath: _text(pathlib.PurePosixPath),
    pathlib.PureWindowsPath: _text(pathlib.PureWindowsPath),
    ZoneInfo: _text(ZoneInfo),
    datetime.date: _record(datetime.date, "year", "month", "day"),
    datetime.timedelta: _record(datetime.timedelta, "days", "seconds", "microseconds"),
    datetime.datetime: _clock(datetime.datetime, "year", "month", "day"),
    datetime.time: _clock(datetime.time),
    datetime.timezone: Form(
        "timezone", lambda zone: list(zone.__getinitargs__()), lambda parts: datetime.timezone(*parts)
    ),
}

# An instance of a subclass of these, such as a named tuple, is a handle that also holds a copy of its contents.
CONTENT_TYPES = (int, float, str, bytes, tuple, frozenset, list, set, OrderedDict, dict)


def content_type(kind: type) -> Any:
    """The plain type that `kind` extends, or None."""
    for base in CONTENT_TYPES:
        if issubclass(kind, base):
            return base
    return None
