"""Turn an author's Markdown and mathematics into HTML that needs no script and makes no request."""

from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.key.model import Text


def render_text(markdown: str, image: Callable[[str, str], str] | None = None) -> Text:
    """`image(path, title)` gives the markup to inline. Raises ValueError for bad mathematics."""
    parser, context = _parser(), {"image": image}
    tokens = parser.parse(markdown, context)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(max(int(token.tag[1]) + 1, 3), 6)}"  # the page has the first two levels
    return Text(markdown, parser.renderer.render(tokens, parser.options, context))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # Without `allow_digits`, "$5 or $10" stays money.
    dollarmath_plugin(parser, allow_labels=False, allow_digits=False, double_inline=True)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _mathematics)
    parser.add_render_rule("image", _image)
    return parser


def _mathematics(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, _context: Any) -> str:
    latex, display = tokens[index].content.strip(), tokens[index].type != "math_inline"
    try:
        mathml = LatexToMathML(fancy_error=False).convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ValueError(f"cannot typeset ${latex}$: {error}") from None
    return f'<span class="formula">{mathml}</span>' if display else mathml


def _image(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, context: Any) -> str:
    token = tokens[index]
    address, description = str(token.attrs["src"]), escape(token.content)
    parts = urlsplit(address)
    if parts.scheme or parts.netloc:  # loading it would tell a stranger who reads the page
        return f'<a href="{escape(address)}">{description or escape(address)}</a>'
    if context["image"] is None:
        return description
    markup = context["image"](unquote(address), str(token.attrs.get("title", "")))
    label = f' role="img" aria-label="{description}"' if description else ""
    return f'<span class="figure"{label}>{markup}</span>'
