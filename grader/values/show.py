"""Plain values as Python source, and as ordinary Python data."""

import math
from typing import Any

from grader.values.model import Value


def as_python(value: Value, digits: int | None = None) -> str:
    """Source that gives the value back; exactly so unless floats are cut to `digits` significant ones."""
    if type(value) is float:
        if not math.isfinite(value):
            return f"float('{value}')"
        return repr(value if digits is None else float(f"{value:.{digits}g}") + 0.0)
    if type(value) is list:
        return f"[{_listed(value, digits)}]"
    if type(value) is not dict:
        return repr(value)
    ((tag, content),) = value.items()
    match tag:
        case "tuple":
            return f"({_listed(content, digits)}{',' * (len(content) == 1)})"
        case "set":
            return f"{{{_listed(content, digits)}}}" if content else "set()"
        case "dict":
            return "{" + ", ".join(f"{as_python(k, digits)}: {as_python(v, digits)}" for k, v in content) + "}"
        case "array":
            items, dtype, shape = content
            if 0 in shape:
                kind = {"i": "int", "u": "int", "b": "bool", "U": "str"}.get(dtype[:1], "float")
                return f"np.array([], dtype={kind})" if len(shape) == 1 else f"np.empty({tuple(shape)}, dtype={kind})"
            return f"np.array({as_python(items, digits)})"
        case "int":
            return str(int(content, 16)) if len(content) < 3000 else str(content)
        case "complex":
            return repr(complex(*content))
        case "bytes":
            return repr(bytes.fromhex(content))
        case "function":
            return str(content)
        case "raises" | "error":
            return f"<raises {content}>"
    return f"<{content} object>"


def native(value: Value) -> Any:
    """Lists, dicts, numbers and text; a tuple, set or array becomes a list."""
    if type(value) is list:
        return [native(item) for item in value]
    if type(value) is not dict:
        return value
    ((tag, content),) = value.items()
    if tag == "dict":
        return {as_python(k) if type(k) in (list, dict) else k: native(v) for k, v in content}
    if tag in ("tuple", "set", "array"):
        return native(content[0] if tag == "array" else content)
    return as_python(value)


def clipped(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _listed(values: list[Value], digits: int | None) -> str:
    return ", ".join(as_python(value, digits) for value in values)
