"""Judges answers that are picked from words: a choice, or some names from a list."""

import re
from collections.abc import Mapping, Sequence
from unicodedata import normalize

from grader.kinds.written.key import ChoiceKey, NamesKey
from grader.kinds.written.rules import name_key
from grader.kinds.written.verdict import WITHHELD, Verdict

MAX_LENGTH = 2000
_WORD = r"\w+(?:['’.]\w+)*[+#]*"
_DENIALS = {"not", "no", "never", "neither", "nor", "isn't", "isn’t", "non", "cannot"}
# A stretch that holds one of these is part of a sentence, not a list of names.
_SMALL_WORDS = {
    "a",
    "an",
    "the",
    "i",
    "we",
    "you",
    "it",
    "is",
    "are",
    "be",
    "of",
    "to",
    "in",
    "for",
    "by",
    "on",
}
_SMALL_WORDS |= {
    "use",
    "set",
    "both",
    "which",
    "that",
    "this",
    "these",
    "they",
    "can",
    "would",
    "also",
    "etc",
}
_SMALL_WORDS |= {"e.g", "i.e", "as", "with", "so", "how", "at", "per", "limit", "limits"}


def judge_choice(part: ChoiceKey, text: str, followed: object) -> Verdict:
    chosen = _chosen(normalize("NFKC", text[:MAX_LENGTH]), _table(part.options))
    # Naming two options is hedging, unless either would do.
    if not chosen or (len(chosen) > 1 and not set(chosen) <= set(part.right or ())):
        options = ", ".join(f"`{option}`" for option in part.options)
        return Verdict(0, f"This is not one of the options. Write just one of {options}.")
    option = chosen[0]
    if part.right is None:
        return Verdict(None, WITHHELD)
    if option in part.right:
        return Verdict(1, value=option)
    mistakes = [(known, 1.0) for known in part.mistakes if option in known.values]
    leads_to = followed if isinstance(followed, list | tuple | set) else [followed]
    follows = followed is not None and option in map(str, leads_to)
    return Verdict(0, "This is not the right option.", option, mistakes, follows)


def judge_names(part: NamesKey, text: str) -> Verdict:
    if part.right is None:
        return Verdict(None, WITHHELD)
    if len(text) > MAX_LENGTH:
        return Verdict(0, f"This is longer than {MAX_LENGTH} characters. Write just the names.")
    listed = _listed(normalize("NFKC", text), _table(part.right) | _table({other: [] for other in part.others}))
    wrong = [name for name in listed if name not in part.right]
    right = len(listed) - len(wrong)
    # The worst `count` of those listed are marked, so a longer list gains nothing.
    earned = max(0, min(right, part.count - len(wrong)))
    if earned == part.count:
        return Verdict(1)
    message = f"Asked for: {part.count}. Different right names found: {right}."
    if wrong:
        message += " Not accepted: " + ", ".join(f"`{name[:40]}`" for name in wrong[:5]) + "."
    if earned < min(right, part.count):
        message += " Each wrong name beyond the number asked for cancels a right one."
    return Verdict(earned / part.count, message)


def _table(names: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {name_key(spelling): name for name, synonyms in names.items() for spelling in (name, *synonyms)}


def _scan(text: str, table: Mapping[str, str]) -> list[tuple[str, bool]]:
    """Each known name in the text, and each other word, with whether it is known. The longest name wins."""
    words = list(re.finditer(_WORD, text))
    longest = max(map(len, table))
    found, at = [], 0
    while at < len(words):
        start, name, after = words[at].start(), None, at + 1
        for last in range(at, len(words)):
            key = name_key(text[start : words[last].end()])
            if len(key) > longest:
                break
            if known := table.get(key) or table.get(key + ")"):
                name, after = known, last + 1
        found.append((name or words[at][0], name is not None))
        at = after
    return found


def _chosen(text: str, table: Mapping[str, str]) -> list[str]:
    """The options that an answer picks: alone, before a reason, or in a sentence."""
    if option := table.get(name_key(text)):
        return [option]
    head, *reason = re.split(r"[,;:(.\n]| [-–—] |\b(?:because|since|as|than)\b", text, maxsplit=1)
    listing = reason and re.split(r"[,;)]", re.sub(r"^\W*(?:or|and|maybe)\b", "", reason[0]))[0]
    for stretch in (text,) if listing and name_key(listing) in table else (head, text):
        words = _scan(stretch, table)
        if any(not known and word.lower() in _DENIALS for word, known in words):
            return []
        options = [word for word, known in words if known]
        # In a sentence, "a" and "I" are words and not options.
        options = [each for each in options if len(words) < 4 or each.lower() not in ("a", "i")]
        if options:
            return list(dict.fromkeys(options))
    return []


def _listed(text: str, table: Mapping[str, str]) -> list[str]:
    """The distinct names that an answer offers, right or wrong, without what it says about them."""
    items = [table.get(name_key(item)) for item in text.split(",")]
    if all(items):
        return list(dict.fromkeys(filter(None, items)))

    def aside(found: re.Match[str]) -> str:
        """Brackets explain a name, unless they hold the names themselves, as a call does."""
        names = _names_in(found[2], table)
        return f"{found[1] if not names or name_key(found[1]) in table else ''} {f', {names},' * bool(names)}"

    text = re.sub(r"(\b\w+|)\(([^()]*)\)", aside, text)
    text = re.sub(r"=\s*[\w.'\"-]+|(?:^|\s)\d+[.)]\s", ",", text)
    listed: list[str] = []
    for line in text.split("\n"):
        explaining = False
        for item in re.split(r"[,;]", line):
            head, *explanation = re.split(r":|(?<=\S) +[-–—] ", item, maxsplit=1)
            after = _names_in(explanation[0], table) if explanation else ""
            # In "My choices: a, b", what comes before the colon is no name.
            listed += _offered(_scan(head, table), explaining or bool(after))
            listed += _offered(_scan(after, table), explaining)
            explaining |= bool(explanation) and not after
    return list({name_key(name): name for name in listed}.values())


def _names_in(text: str, table: Mapping[str, str]) -> str:
    """The names in an aside, if it holds little else."""
    words = [(word, known) for word, known in _scan(text, table) if known or not word[0].isdigit()]
    names = [word for word, known in words if known or "_" in word]
    return ", ".join(names) if any(known for _, known in words) and len(words) <= 2 * len(names) + 1 else ""


def _offered(words: list[tuple[str, bool]], prose: bool) -> list[str]:
    """The known names, and whatever else is put forward as a name."""
    prose = prose or any(word.lower() in _SMALL_WORDS for word, known in words if not known)
    offered: list[str] = []
    names: list[str] = []
    rest: list[str] = []
    for word, known in (*words, ("and", False)):
        if known or "_" in word.strip("_"):
            names.append(word)
        elif word.lower() not in ("and", "or"):
            rest += [word] * (not word.replace(".", "").isdigit())
        else:
            offered += names
            if not prose and not names and 0 < len(rest) <= 3:
                offered.append(" ".join(rest))
            elif not prose and len(names) > 1 and len(rest) > 1:  # a list with no commas
                offered += rest
            names, rest = [], []
    return offered
