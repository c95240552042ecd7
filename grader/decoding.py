"""Turn a file's bytes into text. Line ends stay as they are."""

import io
import re
import tokenize
from contextlib import suppress

from msgspec import Struct

# What editors and spreadsheets save. Rarer encodings would win many guesses about short files.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
REGIONAL = (
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874",
    "mac-roman", "gb18030", "big5", "cp932", "cp949",
)  # fmt: skip
WESTERN = "Windows-1252"
FAINT = 0.003  # chardet's confidence in a reading of one or two odd letters


class Decoded(Struct, frozen=True):
    text: str
    guess: str = ""  # the encoding, if it had to be guessed: only the ASCII in `text` is then sure


def decode(data: bytes) -> Decoded:
    """Any text but Python source."""
    # UTF-8 needs no guess, and loading chardet would add more than half to the time of a `check`.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return Decoded(data.decode("utf-8-sig"))
    import chardet

    candidates = chardet.detect_all(
        _prose(data), ignore_threshold=True, include_encodings=UNICODE + REGIONAL, max_bytes=len(data)
    )
    encoding, confidence = candidates[0]["encoding"] or "UTF-8", candidates[0]["confidence"]
    # A few lone accents fit many code pages about equally, and the Western one is by far the commonest.
    western = sum(each["confidence"] for each in candidates if each["encoding"] == WESTERN)
    if confidence < 3 * western + FAINT and not re.search(rb"[\x80-\xff]{3}|\0", data):
        encoding, confidence = WESTERN, 0
    text = data.decode(encoding, "replace")
    is_sure = confidence == 1 and "\ufffd" not in text
    return Decoded(text, "" if is_sure else encoding)


def _prose(data: bytes) -> bytes:
    """The phrases with more than ASCII. Among headings, ids and code, one Russian comment would pass for English."""
    if b"\0" in data:  # UTF-16 cannot be cut at bytes
        return data
    return b",".join(phrase for phrase in re.split(rb'[,;:#"\t\r\n]', data) if not phrase.isascii())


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
