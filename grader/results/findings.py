"""What `verify` has to say, and how a case is written so that it can be pasted."""

import json
import math
import re
from typing import Literal

from msgspec import Struct


class Finding(Struct, frozen=True):
    where: str  # file:line
    message: str
    details: list[str] = []
    case: str | None = None  # a line for the exercise's `cases`
    weight: Literal["finding", "note", "unseparated"] = "finding"  # only the first fails the run


class Review(Struct, frozen=True):
    findings: list[Finding]
    mutants: int = 0  # how many were tried


def as_yaml(value: object) -> str:
    """On one line, and in forms that a spec reads back as the same value."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)}: {as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_yaml, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value).replace("inf", ".inf").replace("nan", ".nan")
    text = json.dumps(value, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in text)


def _key(key: object) -> str:
    bare = isinstance(key, str) and re.fullmatch(r"(?!(?i:true|false|null)$)[A-Za-z_]\w*", key)
    return str(key) if bare else as_yaml(key)
