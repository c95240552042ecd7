"""Rewrites LaTeX, Unicode and numpy into the one plain notation that the parser reads."""

import re
import unicodedata

MAX_LENGTH = 1000
SIZE_BAR = "¦"  # `len(x)` may be a symbol spelled `|x|`, but is never an absolute value
OPENERS, CLOSERS = "([{", ")]}"


class NotUnderstood(ValueError):
    """The text is not mathematics that we know. The message says why, to whoever typed it."""


def _each(signs: str, meaning: str) -> dict[int, str]:
    return dict.fromkeys(map(ord, signs), meaning)


_SIGNS = {
    **_each("−–—‐‑‒", "-"),
    **_each("×·⋅∗•∙", "*"),
    **_each("÷⁄∕", "/"),
    **_each("≈≃≅∼→⇒", "="),
    **_each("Σ∑", " sum "),
    **_each("∣‖", "|"),
    **_each("√", " sqrt "),
    **_each("∈", " in "),
    **_each("⊕", "+"),
    **_each("⊖", "-"),
    **_each("‘’", "'"),
}
_COMMANDS = {
    **dict.fromkeys(["left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "bigg", "Bigg"], ""),
    **dict.fromkeys(["displaystyle", "textstyle", "limits", "nolimits", "rm", "(", ")", "[", "]", "!"], ""),
    **dict.fromkeys(["quad", "qquad", ",", ";", ":", " ", "\\"], " "),
    **dict.fromkeys(["cdot", "times", "ast"], "*"),
    **dict.fromkeys(["vert", "lvert", "rvert", "mid"], "|"),
    **dict.fromkeys(["approx", "simeq", "sim", "equiv"], "="),
    **dict.fromkeys(["dfrac", "tfrac", "cfrac"], " frac "),
    **dict.fromkeys(["Sigma", "sum"], " sum "),
    **{"div": "/", "oplus": "+", "ominus": "-", "bar": " bar", "overline": " bar", "hat": " hat"},
}
_FONT = r"\\(?:text(?:rm|it|bf|tt)?|math(?:rm|it|bf|sf|cal|bb)|operatorname|mbox|boxed)\s*\{([^{}]*)\}"
_SIZE = r"\b(?:len|length|size|count|card)\s*\(\s*(\w+)\s*\)|\b(\w+)\.(?:size\b|shape\[0\])|#(\w+)"


def tidy(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise NotUnderstood(f"it is longer than {MAX_LENGTH} characters")
    if not text.isascii():
        text = _from_unicode(text)
    if "\\" in text:
        text = _from_latex(text)
    if "." in text:
        text = re.sub(r"\b(?:np|numpy|math)\.(log\b)?", lambda found: "ln" if found[1] else "", text)
    if text.startswith("*") and text.endswith("*"):  # Markdown's emphasis
        text = text.strip("*")
    for sign, meaning in (("$", ""), ("`", ""), ("&", ""), ("**", "^"), ("~", "="), ("{,}", ",")):
        text = text.replace(sign, meaning)
    return " ".join(text.split()).rstrip(".,; ")


def with_size_bars(text: str) -> str:
    """Every way to count the items of `x`, written one way."""
    return re.sub(_SIZE, lambda found: SIZE_BAR + (found[1] or found[2] or found[3]) + SIZE_BAR, text)


def chain(text: str) -> list[str]:
    """The sides of `label: a = b = c`."""
    if "=" not in text and ":" not in text and ">" not in text:
        return [text]
    sides, start, depth = [], 0, 0
    text = text.replace("->", "=").replace("=>", "=")
    for at, sign in enumerate(text):
        depth += (sign in OPENERS) - (sign in CLOSERS)
        ratio = sign == ":" and text[start:at].strip().isdigit()
        if sign in "=:" and depth <= 0 and not ratio and text[at - 1 : at] not in ("<", ">", "!"):
            sides.append(text[start:at].strip())
            start = at + 1
    return [side for side in (*sides, text[start:].strip()) if side] or [""]


def _from_latex(text: str) -> str:
    text = re.sub(r"\\(?:begin|end)\{\w+\*?\}", "", text).replace("\\_", "_")
    text = re.sub(r"\\\\(?=[A-Za-z]{2})", r"\\", text)  # doubled for a quoted string
    text = re.sub(_FONT, r" \1", text)
    text = re.sub(r"\\[dtc]?frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}", text)

    def command(found: re.Match[str]) -> str:
        return _COMMANDS.get(found[1], f" {found[1]}" if found[1].isalpha() else found[1])

    return re.sub(r"\\([A-Za-z]+|.)", command, text)


def _from_unicode(text: str) -> str:
    pieces: list[str] = []
    script = ""
    for sign in text:
        tag = unicodedata.decomposition(sign).partition(" ")[0]
        wanted = {"<sub>": "_{", "<super>": "^{"}.get(tag, "")
        if wanted != script:
            pieces.append(("}" if script else "") + wanted)
            script = wanted
        plain = unicodedata.normalize("NFKC", sign).translate(_SIGNS)
        if tag == "<fraction>":
            whole = ""
            while pieces and pieces[-1].isdigit():
                whole = pieces.pop() + whole
            plain = f"({whole or 0}+{plain})"
        elif plain in ("\u0304", "\u0305", "\u0302"):
            plain = "hat" if plain == "\u0302" else "bar"
        elif len(plain) == 1 and "Α" <= plain <= "ω":
            plain = " " + unicodedata.name(plain, "?").split()[-1].lower().replace("lamda", "lambda")
        elif unicodedata.category(sign) == "Cf":
            plain = ""
        pieces.append(plain)
    return "".join(pieces) + ("}" if script else "")
