"""Keeps output readable where it is not Unicode, as in a pipe on Windows, which has a legacy code page."""

import codecs
import io
import sys

# The signs that the grader itself prints.
_PLAIN = {
    **{"✓": "+", "✗": "x", "◐": "~", "○": "o", "…": "...", "·": "-", "•": "*", "¦": "|"},
    **{"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "−": "-", "×": "x", "≈": "~", "→": "->"},
}


def fit_output() -> None:
    codecs.register_error("plain signs", _plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain signs")


def _plain_signs(error: UnicodeError) -> tuple[str, int]:
    """Any other character, such as a letter of a student's name, is given by its number."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_PLAIN.get(character) or ascii(character)[1:-1] for character in lacking), error.end
