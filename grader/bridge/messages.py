"""What the two ends of the bridge say to each other. They take turns, and a question may answer a question."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.sandbox.wire import Failure

MAX_BYTES = 16 * 2**20

# A packed object: None, a bool, a number, text or bytes as it is, or else a list that starts with a tag.
Node = Any


class Garbled(Exception):
    """A message that no honest end would send."""


class Class(Struct, frozen=True, array_like=True):
    """Enough of a class to make its mirror."""

    number: int
    name: str
    module: str
    bases: list[Node]
    operators: list[str]
    is_enum: bool


class Message(Struct, omit_defaults=True):
    kind: Literal["ask", "return", "raise", "huge"]
    action: str = ""  # what is asked
    body: Node = None
    classes: list[Class] = []  # those that are mentioned for the first time
    changes: list[tuple[int, list[Node]]] = []  # the new contents of containers that both ends hold
    forgotten: list[int] = []  # containers that need no longer be kept alike
    is_aside: bool = False  # asked while another message is half read, so its answer must bring no changes
    printed: list[tuple[bool, str]] = []  # each piece, after whether it went to standard error
    failure: Failure | None = None  # where the student's code raised the body


encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Message).decode


def decode(data: bytes) -> Message:
    try:
        return _decode(data)
    except (msgspec.MsgspecError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise Garbled from error
