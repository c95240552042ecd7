"""The picture that a student's function or cell draws, for any kind that shows one."""

import base64
import struct
import zlib

from msgspec.structs import replace

from grader.kinds.attempts import Attempt
from grader.kinds.loading import ask_afresh
from grader.sandbox.wire import PICTURE_BYTES, PICTURE_PIXELS, Routine
from grader.values.model import Bytes, Value

DRAWING_SECONDS = 10  # beside the time of the call itself
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HEADER = ">IIBBBBB"  # width, height, bits, colour type, compression, filter, interlace
_PALETTE = 3


def picture_of(attempt: Attempt, routine: Routine, inputs: dict[str, Value]) -> str:
    """A PNG in base 64, or nothing. A new child draws it, which has seen no other input and so can show none."""
    drawing = replace(routine, picture=True, seconds=routine.seconds + DRAWING_SECONDS)
    drawing = replace(drawing, plot=routine.plot or ["data"], room=max(routine.room, PICTURE_BYTES))
    for outcome in ask_afresh(attempt, [(drawing, inputs)]):
        if isinstance(outcome.value, Bytes):
            return base64.b64encode(plain_png(outcome.value.data)).decode()
    return ""


def plain_png(data: bytes) -> bytes:
    """The picture written anew from its palette and pixels alone. Empty unless it is a small PNG with a palette."""
    if len(data) > PICTURE_BYTES or not data.startswith(_SIGNATURE):
        return b""
    try:
        chunks = _chunks(data)
        width, height, bits, colours, *_ = struct.unpack(_HEADER, chunks[b"IHDR"])
        palette = chunks[b"PLTE"]
        if not (0 < width <= PICTURE_PIXELS and 0 < height <= PICTURE_PIXELS):
            return b""
        if colours != _PALETTE or bits not in (1, 2, 4, 8) or len(palette) % 3 or len(palette) > 3 * 2**bits:
            return b""
        length = height * (1 + (width * bits + 7) // 8)
        pixels = zlib.decompressobj().decompress(chunks[b"IDAT"], length)
    except (KeyError, struct.error, zlib.error):
        return b""
    if len(pixels) != length:
        return b""
    header = struct.pack(_HEADER, width, height, bits, _PALETTE, 0, 0, 0)
    written = {b"IHDR": header, b"PLTE": palette, b"IDAT": zlib.compress(pixels), b"IEND": b""}
    png = _SIGNATURE + b"".join(_chunk(name, content) for name, content in written.items())
    return png if len(png) <= 2 * PICTURE_BYTES else b""


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """Those of one name are joined."""
    chunks: dict[bytes, bytes] = {}
    start = len(_SIGNATURE)
    while start < len(data):
        length, name = struct.unpack_from(">I4s", data, start)
        chunks[name] = chunks.get(name, b"") + data[start + 8 : start + 8 + length]
        start += length + 12
    return chunks


def _chunk(name: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))
