"""What a piece of YAML text means. Where readers of YAML disagree, the author is asked."""

import math
import re

from grader.spec.document import Node
from grader.spec.problems import quote

NULLS = ("", "~", "null", "Null", "NULL")
FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_WHOLE = re.compile(rf"[-+]?(?:{_DIGITS}|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)")
_DECIMAL = re.compile(rf"[-+]?(?:{_DIGITS}\.?|(?:{_DIGITS})?\.{_DIGITS})(?:[eE][-+]?[0-9]+)?")
_SPECIAL = {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}
_OTHER_SPELLINGS = {"None": "null", "nan": ".nan", "NaN": ".nan", "inf": ".inf", "-inf": "-.inf"}
_MAX_DIGITS = 4000  # Python itself refuses to convert more than 4,300


def is_null(node: Node) -> bool:
    return not node.style and node.text in NULLS


def as_number(text: str) -> int | float | None:
    """None if `text` is no number. Raises ValueError if it can be read in two ways."""
    text = text.replace("\N{MINUS SIGN}", "-")
    if _WHOLE.fullmatch(text):
        if len(text) > _MAX_DIGITS:
            raise ValueError(f"a number may have {_MAX_DIGITS:,} digits at most.")
        if re.match(r"[-+]?0[0-9_]", text):
            raise ValueError(
                f"{quote(text)} may be decimal, octal or text. Drop the leading zero, or put it in quotes."
            )
        return int(text, 0)
    if _DECIMAL.fullmatch(text):
        if math.isinf(number := float(text)):
            raise ValueError(f"{quote(text)} is too large for a number. If it is text, put it in quotes.")
        return number
    return _SPECIAL.get(text.lower())


def as_text(node: Node) -> str:
    """The text as it is written. Raises ValueError where YAML has cut it short."""
    text = node.text or ""
    if node.inline and not node.style and node.rest.startswith(",") and text.count("(") > text.count(")"):
        raise ValueError(
            f"between brackets a comma ends a value, so this one stops at {quote(text)}. "
            "Put text in quotes, and write a tuple as a list."
        )
    if not node.style and re.fullmatch("[“‘][^“”‘’]*[”’]", text):
        raise ValueError(f"curly quotes would be part of the text {quote(text)}. Type straight ones.")
    return text


def as_prose(node: Node) -> str:
    """As `as_text`, for Markdown, whose `#` and backslashes YAML may have taken for its own."""
    text = node.text or ""
    if not node.style and node.rest.startswith(" #") and not text.endswith((".", "?", "!")):
        raise ValueError(
            f"` #` starts a comment, so the text stops at {quote(text[-40:])}. "
            "Put the text in 'single quotes', or two spaces before the comment."
        )
    formulas = "".join(text.split("$")[1:-1:2])
    if node.style == '"' and re.search(r"[\a\b\f\v\r\x1b\x85\xa0\u2028\u2029]|[\t\n][a-z]", formulas):
        raise ValueError("in \"double quotes\" the `\\t` of `\\times` is a tab, and so on. Use 'single quotes'.")
    return text if not node.inline else as_text(node)


def as_value(node: Node, *, is_key: bool = False) -> object:
    """A value whose type no field fixes, such as an input. Raises ValueError if it is ambiguous."""
    text = as_text(node)
    if node.style:
        return text
    if text in NULLS:
        return None
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return FLAGS[text.lower()]
    other = str(FLAGS[text.lower()]).lower() if text.lower() in FLAGS else _OTHER_SPELLINGS.get(text)
    if other and not is_key:
        raise ValueError(f'`{text}` can be read in two ways. Write `{other}`, or `"{text}"` for the text.')
    number = as_number(text)
    return text if number is None else number
