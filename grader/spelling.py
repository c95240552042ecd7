"""Spells a plural, and finds the name that a mistyped word was meant to be."""

from collections.abc import Iterable


def counted(amount: float, noun: str) -> str:
    return f"1 {noun}" if amount == 1 else f"{amount:.10g} {noun}s"


def near(word: str, known: Iterable[str], likeness: float = 0.7) -> list[str]:
    """The names that are close to `word` in any case, closest first."""
    from difflib import get_close_matches  # most runs never need it

    by_lower = {name.lower(): name for name in known if name}
    return [by_lower[match] for match in get_close_matches(word.lower()[:100], by_lower, cutoff=likeness)]


def closest(word: str, known: Iterable[str]) -> str | None:
    return next(iter(near(word, known)), None)


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the closest name."""
    meant = closest(word, known)
    return f"Did you mean `{meant}`?" if meant else otherwise
