"""A failing run of a program as plain text, for a terminal or a platform's page."""

import unicodedata

from grader.results.model import Screen, Span


def screen_lines(screens: list[Screen]) -> list[str]:
    """Each screen under its title, with carets below the first difference."""
    lines = []
    for screen in screens:
        lines.append(f"{screen.title}:")
        for spans in screen.lines:
            texts = [_visible(span) for span in spans]
            lines.append(f"  | {''.join(texts)}".rstrip())
            signs = (("^" if span.is_marked else " ") * _width(text) for span, text in zip(spans, texts, strict=True))
            if carets := "".join(signs).rstrip():
                lines.append(f"    {carets}")
    return lines


def _visible(span: Span) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in span.text)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
