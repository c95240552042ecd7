"""Let a notebook use the values that its cells showed: `_`, `__`, `_3` and `Out[3]`."""

import ast
import re

from grader.submission.outline import parsed

# Not the `_` of `for _ in` or `_, b =`, which only throws a value away.
_USE = r"(?<![\w.])(?:Out\[|_\d+\b|_{1,3}\b(?! +in\b| *=[^=]|,[^=\n]{0,80}(?:=[^=]| in )))"


def uses_history(code: str) -> bool:
    return bool(re.search(_USE, code))


def remembering(code: str, count: int) -> str:
    """The cell's code, with the value that it ends on handed to the shell as output number `count`."""
    statements = parsed(code)
    if not statements or not isinstance(last := statements[-1], ast.Expr):
        return code
    lines = code.encode().split(b"\n")  # the parser counts columns in bytes
    end_line = (last.end_lineno or last.lineno) - 1
    before, after = lines[end_line][: last.end_col_offset], lines[end_line][last.end_col_offset :]
    if after.lstrip().startswith(b";"):  # which keeps the value from being shown
        return code
    lines[end_line] = before + b"))" + after
    first = lines[last.lineno - 1]
    call = f"get_ipython().remember({count}, (".encode()
    lines[last.lineno - 1] = first[: last.col_offset] + call + first[last.col_offset :]
    return b"\n".join(lines).decode()
