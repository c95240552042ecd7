"""What a value is once it has left the code that made it.

None, booleans, floats, text and 64-bit integers stand for themselves; all else is a record. A record
checks its own fields, so one that is decoded from a child's bytes agrees with itself.
"""

import math
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, msgpack

MAX_DEPTH = 100
MAX_ROOM = 20_000_000  # the most items and characters in one value
MAX_DIMENSIONS = 64  # as in numpy

NANOSECONDS = {"D": 86_400 * 10**9, "h": 3_600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
# The dtypes that cross as buffers, each with the bytes of one item.
ITEM_BYTES = {
    **{dtype: int(dtype[1:]) for dtype in "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()},  # noqa: SIM905
    **{f"{kind}8[{unit}]": 8 for kind in "Mm" for unit in NANOSECONDS},
}
FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_402_300_799  # of the years 1 and 9999

Shape: TypeAlias = Annotated[list[Annotated[int, Meta(ge=0)]], Meta(max_length=MAX_DIMENSIONS)]
Nanoseconds: TypeAlias = Annotated[int, Meta(ge=0, lt=10**9)]


class Record(Struct, frozen=True, array_like=True, tag=True):
    """Keys hold these by class name and field order, so a change to either is a new key format."""


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("the parts of a value disagree")


class List(Record, frozen=True):
    """A list, or any other sequence or iterator that has no record of its own."""

    items: "list[Value]"


class Items(List, frozen=True):
    """One that is no list, where the exercise asks for the exact type."""

    type_name: str  # such as "range" or "iterator"


class Tuple(Record, frozen=True):
    items: "list[Value]"


class Set(Record, frozen=True):
    items: "list[Value]"


class Dict(Record, frozen=True):
    pairs: "list[tuple[Value, Value]]"


class Fields(Dict, frozen=True):
    """An object, as those of its attributes that the exercise names."""

    type_name: str


class Bytes(Record, frozen=True):
    data: bytes


class BigInt(Record, frozen=True):
    """An integer beyond 64 bits."""

    data: bytes

    def __int__(self) -> int:
        return int.from_bytes(self.data, "big", signed=True)


class Complex(Record, frozen=True):
    real: float
    imaginary: float


class Decimal(Record, frozen=True):
    text: str

    def __post_init__(self) -> None:
        float(self.text)


class Fraction(Record, frozen=True):
    numerator: int | BigInt
    denominator: int | BigInt

    def __post_init__(self) -> None:
        _require(int(self.denominator) > 0)


class Moment(Record, frozen=True):
    """A date, or a date and time. `kind` is the type that held it."""

    kind: Literal["date", "datetime", "datetime64", "Timestamp"]
    seconds: int  # since 1970, on the local clock
    nanoseconds: Nanoseconds = 0
    offset: Annotated[int, Meta(gt=-86_400, lt=86_400)] | None = None  # seconds ahead of UTC
    zone: str | None = None  # such as "Europe/Oslo"

    def __post_init__(self) -> None:
        _require(FIRST_SECOND <= self.seconds <= LAST_SECOND)


class Duration(Record, frozen=True):
    kind: Literal["timedelta", "timedelta64", "Timedelta"]
    seconds: int
    nanoseconds: Nanoseconds = 0


class TimeOfDay(Record, frozen=True):
    text: str  # as in ISO 8601


class Period(Record, frozen=True):
    text: str
    frequency: str


class Interval(Record, frozen=True):
    left: "Value"
    right: "Value"
    closed: Literal["left", "right", "both", "neither"]


class Missing(Record, frozen=True):
    """pandas' and numpy's own marks for a missing value."""

    kind: Literal["NA", "NaT"] = "NA"


class Array(Record, frozen=True):
    """A numpy array of numbers, dates or durations."""

    dtype: str
    shape: Shape
    data: bytes  # little-endian, row by row

    def __post_init__(self) -> None:
        _require(self.dtype in ITEM_BYTES and len(self.data) == math.prod(self.shape) * ITEM_BYTES[self.dtype])


class ObjectArray(Record, frozen=True):
    """A numpy array of anything else, such as text."""

    dtype: str
    shape: Shape
    cells: "list[Value]"  # row by row

    def __post_init__(self) -> None:
        _require(len(self.cells) == math.prod(self.shape))


AnyArray: TypeAlias = Array | ObjectArray


class Column(Record, frozen=True):
    """The cells of a column, or of one level of an index. The other fields only serve to rebuild it."""

    cells: AnyArray
    dtype: str  # pandas' name for it
    categories: "Column | None" = None
    ordered: bool = False

    def __post_init__(self) -> None:
        _require(len(self.cells.shape) == 1 and (self.categories is None or self.categories.categories is None))

    @property
    def length(self) -> int:
        return self.cells.shape[0]


class Index(Record, frozen=True):
    """The labels of a table's rows or columns. A MultiIndex has several levels."""

    levels: list[Column]
    names: "list[Value]"
    frequency: str | None = None

    def __post_init__(self) -> None:
        _require(len({level.length for level in self.levels}) == 1 and len(self.names) == len(self.levels))

    @property
    def length(self) -> int:
        return self.levels[0].length

    @property
    def is_labelled(self) -> bool:
        """An unnamed index of integers only numbers the rows, or remembers where they once were."""
        is_integers = self.levels[0].dtype.lower().rstrip("0123456789") in ("int", "uint")
        return self.names != [None] or (self.length > 0 and not is_integers)


class Series(Record, frozen=True):
    index: Index
    column: Column
    name: "Value" = None

    def __post_init__(self) -> None:
        _require(self.column.length == self.index.length)


class Frame(Record, frozen=True):
    """A DataFrame."""

    index: Index
    header: Index
    columns: list[Column]

    def __post_init__(self) -> None:
        _require(len(self.columns) == self.header.length)
        _require(all(column.length == self.index.length for column in self.columns))


Coordinate: TypeAlias = float | str  # a number, a category or a date
Mark: TypeAlias = tuple[Coordinate, Coordinate, str]  # x, y or a bar's length, and its name in the legend


class Marks(Record, frozen=True):
    """One line of a plot, or all of its points, or all of its bars."""

    kind: Annotated[str, Meta(pattern=r"^[a-z ]{1,20}$")]
    items: Annotated[list[Mark], Meta(min_length=1)]
    name: str = ""  # in the legend
    is_ordered: bool = False


class Panel(Record, frozen=True):
    """One set of axes."""

    marks: list[Marks]
    unnamed: list[Marks]  # where ticks have names: the same marks by their positions
    settings: dict[str, str | bool]  # such as {"x label": "Month"}; True where any text will do


class Plot(Record, frozen=True):
    """What a matplotlib figure holds, as far as the exercise judges it."""

    panels: list[Panel]
    others: list[list[Panel]] = []  # a file's other figures, of which one may be the answer
    is_answer: bool = False  # a right one, and not what a mistake gives


class Opaque(Record, frozen=True):
    """An object whose content cannot cross."""

    type_name: str


class Raised(Record, frozen=True):
    """An exception that the exercise counts as an answer."""

    exception: str
    message: str | None = None  # where that counts too


class Checked(Record, frozen=True):
    """An answer with the verdict of a check or a threshold. Any two that have passed are the same."""

    answer: "Value"
    passed: bool
    message: str = ""
    reached: float | None = None  # the number that was held against the threshold


class Function(Record, frozen=True):
    """An input that an author gives as source."""

    source: str


class Crash(Record, frozen=True):
    """In the place of an answer: an exception that the exercise does not expect."""

    exception: str


class NoAnswer(Record, frozen=True):
    """In the place of an answer: any other failure, such as "timeout"."""

    cause: str


Table: TypeAlias = Series | Frame
Value: TypeAlias = (
    bool
    | int
    | float
    | str
    | List
    | Items
    | Tuple
    | Set
    | Dict
    | Fields
    | Bytes
    | BigInt
    | Complex
    | Decimal
    | Fraction
    | Moment
    | Duration
    | TimeOfDay
    | Period
    | Interval
    | Missing
    | Array
    | ObjectArray
    | Series
    | Frame
    | Plot
    | Opaque
    | Raised
    | Checked
    | Function
    | Crash
    | NoAnswer
    | None
)

# Equal only for the very same value: 1 is not 1.0, and NaN is NaN. It takes lists and dicts of values too.
encode = msgpack.Encoder().encode


def integer(whole: int) -> int | BigInt:
    if -(2**63) <= whole < 2**63:
        return whole
    return BigInt(whole.to_bytes(whole.bit_length() // 8 + 1, "big", signed=True))


class Comparison(Struct, frozen=True):
    """What an exercise forgives."""

    tolerance: float | None = None
    relative_tolerance: float | None = None
    any_order: bool = False
    extra_keys: bool = False
    exact_type: bool = False
