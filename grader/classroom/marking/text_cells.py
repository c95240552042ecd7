"""A student's Markdown as HTML that runs, fetches and links to nothing. Their HTML, links and images stay as typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST_RENDERED = 20_000  # characters
# The typesetter recurses, and a long formula or one that defines commands can overflow the server's stack.
LONGEST_FORMULA = 400
_DEFINES = re.compile(r"\\(?:[a-z]*(?:def|command)|let)(?![a-z])")


def render_markdown(text: str) -> str:
    """Empty for a text that is too long to render while a marker waits."""
    return _parser().render(text) if len(text) <= LONGEST_RENDERED else ""


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    parser.disable(["link", "autolink", "reference", "image"])
    dollarmath_plugin(parser, allow_labels=False, allow_digits=False, double_inline=True)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _mathematics)
    return parser


def _mathematics(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, _context: Any) -> str:
    latex, display = tokens[index].content.strip(), tokens[index].type != "math_inline"
    shown = f"<code>${escape(latex)}$</code>"
    if len(latex) <= LONGEST_FORMULA and not _DEFINES.search(latex):
        with suppress(LatexError):
            shown = LatexToMathML().convert_with_local_state(latex, displaystyle=display)
    return f'<span class="formula">{shown}</span>' if display else shown
