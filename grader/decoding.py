"""Turn a file's bytes into text. Line ends stay as they are."""

import io
import tokenize
from contextlib import suppress

from msgspec import Struct

# What editors and spreadsheets save. Rarer encodings would win many guesses about short files.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
REGIONAL = (
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874",
    "mac-roman", "gb18030", "big5", "cp932", "cp949",
)  # fmt: skip


class Decoded(Struct, frozen=True):
    text: str
    guess: str = ""  # the encoding, if it had to be guessed: only the ASCII in `text` is then sure


def decode(data: bytes, sample: bytes = b"") -> Decoded:
    """Any text but Python source. A guess goes by `sample`, if only that part of `data` is in a human language."""
    # UTF-8 needs no guess, and loading chardet would add more than half to the time of a `check`.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return Decoded(data.decode("utf-8-sig"))
    import chardet

    found = chardet.detect(sample or data, include_encodings=UNICODE + REGIONAL, max_bytes=len(data))
    encoding = found["encoding"] or "UTF-8"
    text = data.decode(encoding, "replace")
    is_sure = found["confidence"] == 1 and "\ufffd" not in text
    return Decoded(text, "" if is_sure else encoding)


def decode_source(data: bytes) -> Decoded:
    """Python source as Python reads it, by its `coding` line. What Python would refuse is read as any text."""
    try:
        # A coding line has nothing to say about ASCII, and some codecs are very slow on it.
        encoding = "ascii" if data.isascii() else tokenize.detect_encoding(io.BytesIO(data).readline)[0]
        text = data.decode(encoding)
        text.encode()  # an escaping codec can give half of a character
    except (SyntaxError, UnicodeError, LookupError):
        return decode(data)
    return decode(data) if "\0" in text else Decoded(text)


def misreadings(text: str, guess: str) -> set[str]:
    """What `text` can become once it is saved in a regional encoding, and read back by `guess`."""
    if text.isascii():
        return {text}
    return {text.encode(encoding, "replace").decode(guess or "utf-8", "replace") for encoding in REGIONAL}
