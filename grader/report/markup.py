"""Turn students' text into HTML in which it stays text."""

import keyword
import re
from html import escape

from markupsafe import Markup

from grader.results.model import Excerpt
from grader.submission.outline import PROSE

_TOKEN = rf"({PROSE}|\w+(?:\.\d\w*)?)"
_KEYWORDS = frozenset(keyword.kwlist)


def message(text: str) -> Markup:
    """`Backticks` mark code; a last one with no partner is only a backtick."""
    pieces = escape(text, quote=False).split("`")
    if len(pieces) % 2 == 0:
        pieces[-2:] = ["`".join(pieces[-2:])]
    pieces[1::2] = [f"<code>{code}</code>" for code in pieces[1::2]]
    return Markup("".join(pieces))


def python(source: str) -> Markup:
    """Comments, strings, numbers and keywords in colour. No tag spans a line end.

    Pygments would take longer than all the rest of a report: 40 ms to start, and 0.1 ms a line.
    """
    pieces = re.split(_TOKEN, source)
    pieces[::2] = [escape(between, quote=False) for between in pieces[::2]]
    for index in range(1, len(pieces), 2):
        token = pieces[index]
        if token in _KEYWORDS:
            pieces[index] = f'<i class="k">{token}</i>'
        elif token[0].isdigit():
            pieces[index] = f'<i class="n">{token}</i>'
        elif token[0] in "#\"'":
            tag = '<i class="c">' if token[0] == "#" else '<i class="s">'
            pieces[index] = tag + escape(token, quote=False).replace("\n", f"</i>\n{tag}") + "</i>"
    return Markup("".join(pieces))


def listing(excerpt: Excerpt) -> Markup:
    """Numbered lines, the failing one marked. The style sheet draws the numbers, so they are not copied."""
    rows = []
    for number, line in enumerate(str(python("\n".join(excerpt.lines))).split("\n"), excerpt.start.line):
        tag = "mark" if number == excerpt.marked else "span"
        rows.append(f'<{tag} data-line="{number}">{line}\n</{tag}>')
    return Markup("".join(rows))
