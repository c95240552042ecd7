"""Turn a notebook cell into plain Python in which every line keeps its number.

What cannot be said in plain Python becomes a call of `get_ipython()`, which `sandbox/child/notebooks.py` provides.
"""

import ast
import keyword
import re

from grader.submission.outline import PROSE, parsed

# Magics that run Python, whose names then stay defined.
_RUNS_CODE = {"time", "prun", "debug", "memit", "lprun", "mprun", "capture", "python", "python3"}
# Magics that change what later code finds. The rest only show or set up something, and are left out.
_HAS_EFFECT = {"cd", "env", "set_env"}
_OPTIONS = r"(?:-[nrplsfTD] *[^\s-]\S*(?: +|$)|--?[a-zA-Z][\w-]*(?: +|$))*"
_PYLAB = "import numpy; import numpy as np; import matplotlib; from matplotlib import pylab, mlab, pyplot; "
_PYLAB += "from matplotlib import pyplot as plt; figsize = get_ipython().figsize"
_PYLAB_ALL = f"{_PYLAB}; from matplotlib.pylab import *; from numpy import *; get_ipython().forgive_numpy()"

_TARGET = r"""\w[\w.,\[\]'" ]*=[ \t]*"""
_WITHOUT_PERCENT = "pip3?|conda|time|timeit|run|matplotlib|pylab|load_ext|mkdir|cat"
_IPYTHON_LINE = (
    rf"[ \t]*(?:(?:{_TARGET})?[%!]|\?"  # %magic, !shell, files = !ls, ?help
    r"""|[\w.*\[\]'"]+(?:\(\))?\?\??[ \t]*$"""  # help?
    rf"|(?:{_WITHOUT_PERCENT}) +(?!(?:{'|'.join(set(keyword.kwlist) - {'import', 'for'})})\b)\w"
    r"|(?:ls|cd|pwd)(?: +[\w./~-]+)?[ \t]*$)"
)
# A call of Otter's or OK's own tests, which are not there.
_OTHER_GRADERS_CHECK = (
    r"(?:_ *= *\[?)?(?:ok\.(?:grade|submit|auth|backup|score)\("
    r"""|grader\.(?:check\(['"]|check_all\(\)|export\(|to_pdf\())"""
)
_PYTHON_PROMPT, _PYTHON_GOES_ON = r"[ \t]*>>>(?: |$)", r"[ \t]*\.\.\.(?: |$)"
_IPYTHON_PROMPT, _IPYTHON_GOES_ON = r"[ \t]*In \[[\d *]*\]: ?", r"[ \t]*\.{3,}: ?"
# How a notebook that is saved as a script spells a magic.
_EXPORTED = r"(?m)^([ \t]*(?:\w+ = )?)get_ipython\(\)\.(run_line_magic|run_cell_magic|magic)(\(.*\))$"


def cell_magic(source: str) -> tuple[list[str], int]:
    """The words of the `%%magic` that takes over the cell, if any, and the index of the body's first line.

    One that runs the body as it stands, such as `%%time`, does not take it over.
    """
    if "%%" in source:
        for index, line in enumerate(source.split("\n")):
            line = line.strip()
            if line.startswith("%%"):
                magic = [word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", line[2:])]
                if magic and magic[0] not in _RUNS_CODE:
                    return magic, index + 1
            elif line and not line.startswith("#"):
                break
    return [], 0


def plain_python(source: str) -> str:
    """For a cell that no magic takes over, or that `%%timeit` does."""
    source = _dedent(_without_prompts(from_export(source)))
    ipython_line = re.compile(_IPYTHON_LINE, re.MULTILINE)
    token = re.compile(PROSE + r"|\\\n|[][(){}\n]")
    pieces: list[str] = []
    position = 0
    while position < len(source):
        if source.startswith("%%timeit", position):
            return "".join(pieces) + _timed_cell(source[position:])
        if ipython_line.match(source, position):
            end = _end_of_magic(source, position)
            pieces.append(_ipython_line(source[position:end]))
        else:
            end = _end_of_statement(source, position, token)
            pieces.append(_python_statement(source[position:end]))
        position = end
    return "".join(pieces)


def is_export(script: str) -> bool:
    """Whether a `.py` file is a notebook that was saved as a script, and still needs IPython."""
    return bool(re.search(r"(?m)^(?:# In\[|(?:\w+ = )?get_ipython\(\)\.)", script))


def from_export(script: str) -> str:
    return re.sub(_EXPORTED, _exported_magic, script) if "get_ipython()." in script else script


def _exported_magic(found: re.Match[str]) -> str:
    start, method, arguments = found.groups()
    words = [node.value for tree in parsed(arguments) or [] for node in ast.walk(tree) if type(node) is ast.Constant]
    if not words or not all(isinstance(word, str) for word in words):
        return found[0]
    line = " ".join(map(str, words[:2])).replace("\n", " ")
    if method != "run_cell_magic":
        return _ipython_line(f"{start}%{line}")
    if words[0] not in (*_RUNS_CODE, "timeit") or "run_cell_magic" in str(words[-1]):
        return found[0]
    code = plain_python(f"%%{line}\n{words[-1]!s}")
    return f"{start}exec({code!r})"


def _without_prompts(source: str) -> str:
    """Code pasted from a console. A prompt inside a string, as in a docstring's example, shows nothing."""
    for prompt, goes_on in ((_PYTHON_PROMPT, _PYTHON_GOES_ON), (_IPYTHON_PROMPT, _IPYTHON_GOES_ON)):
        at_line_start = re.compile(f"^{prompt}", re.MULTILINE)
        if at_line_start.search(source) and at_line_start.search(re.sub(PROSE, "''", source)):
            lines, is_prompted = [], False
            for line in source.split("\n"):
                found = re.match(f"{prompt}|{goes_on}" if is_prompted else prompt, line)
                is_prompted = bool(found)
                lines.append(line[found.end() :] if found else line)
            source = "\n".join(lines)
    return source


def _dedent(source: str) -> str:
    """IPython lets a whole cell be indented, or all of it below its `%%magic`."""
    lines = source.split("\n")
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith(("#", "%%"))), "")
    indent = first[: len(first) - len(first.lstrip(" \t"))]
    return "\n".join(line.removeprefix(indent) for line in lines) if indent else source


def _end_of_magic(source: str, position: int) -> int:
    while (end := source.find("\n", position)) >= 0:
        if source[end - 1] != "\\":
            return end + 1
        position = end + 1
    return len(source)


def _end_of_statement(source: str, position: int, token: re.Pattern[str]) -> int:
    """Within a string or brackets, a line that starts with % or != is Python."""
    depth = 0
    for found in token.finditer(source, position):
        mark = found[0]
        if mark == "\n" and depth <= 0:
            return found.end()
        depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
    return len(source)


def _python_statement(statement: str) -> str:
    if re.match(_OTHER_GRADERS_CHECK, statement):
        return "\n" * statement.count("\n")
    # IPython reads a lone `;`, as students put below a plot, as empty text.
    statement = re.sub(r"^([ \t]*);(?=[ \t]*(?:#|$))", r'\1""', statement)
    # A notebook is always the main program, though it is not loaded under that name.
    return re.sub(r"""^if __name__ *== *['"]__main__['"]""", "if True", statement)


def _ipython_line(typed: str) -> str:
    text = typed.lstrip(" \t")
    indent, line_ends = typed[: len(typed) - len(text)], "\n" * typed.count("\n")
    text = text.replace("\\\n", " ").strip()
    assignment = re.match(f"({_TARGET})[%!]", text)
    target = assignment[1] if assignment else ""
    command = text.removeprefix(target)
    if target and command.startswith("!"):
        code = f"get_ipython().getoutput({command[1:]!r})"
    elif command.startswith(("!", "?")) or command.endswith("?"):
        code = ""
    else:
        name, _, arguments = command.lstrip("%").partition(" ")
        code = _magic(name, arguments.strip(), is_assigned=bool(target), is_nested=bool(indent))
    if not code and indent:
        code = "pass"  # it may be all that its block holds
    return f"{indent}{target}{code}{line_ends}"


def _magic(name: str, arguments: str, *, is_assigned: bool, is_nested: bool) -> str:
    """The Python that has a magic's effect, or nothing if no code could tell that it ran."""
    operand = re.sub(f"^{_OPTIONS}", "", arguments) if name != "time" else arguments
    if name == "capture":
        return f"{operand} = get_ipython().capture()" if operand.isidentifier() else ""
    if name == "timeit":
        return _run_once(operand)
    if name in _RUNS_CODE and operand and not operand.startswith(("#", "%", "!")):
        return operand
    if is_assigned or name in _HAS_EFFECT:
        return f"get_ipython().run_line_magic({name!r}, {arguments!r})"
    if is_nested:  # `import *` may not stand in a function
        return ""
    if name == "pylab":
        return _PYLAB if "--no-import-all" in arguments else _PYLAB_ALL
    script = re.match(r"""["']?(?:\./)?((?:[^\W\d]\w*/)*[^\W\d]\w*)(?:\.py|\.ipynb)?["']?(?:\s|$)""", operand)
    if name == "run" and script:
        return f"from {script[1].replace('/', '.')} import *"
    return ""


def _timed_cell(cell: str) -> str:
    first_line, _, body = cell.partition("\n")
    set_up = re.sub(f"^%%timeit *{_OPTIONS}", "", first_line)
    code = plain_python(body.replace("%%timeit", "#"))
    return _run_once(f"{set_up}\n{code}") + "\n" * cell.count("\n")


def _run_once(code: str) -> str:
    """What `timeit` runs may change an object, but the names that it binds are its own."""
    return f"get_ipython().timeit({code!r}, {{**globals(), **locals()}})"
