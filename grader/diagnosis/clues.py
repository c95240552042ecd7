"""What a student's source shows of why it fails. It is only skimmed, so it need not compile."""

import builtins
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from grader.sandbox.wire import Failure, Place
from grader.submission import outline
from grader.submission.model import Submission


def is_as_given(submission: Submission, names: Collection[str], starters: Iterable[str]) -> bool:
    """Whether these names, and all of the student's code that they need, are still the starter's."""
    given = {block for starter in starters for block in _blocks(starter)}
    blocks = _all_blocks(submission)
    if not set(names) <= {name for block in blocks if block in given for name in outline.defined(block)}:
        return False
    needed = set(names)
    while True:
        relevant = [block for block in blocks if _sets_any(block, needed)]
        if not given.issuperset(relevant):
            return False
        mentioned = {word for block in relevant for word in _names_read(block)}
        if mentioned <= needed:
            return True
        needed |= mentioned


def finished_elsewhere(submission: Submission, name: str, stub: Place) -> Place | None:
    """Where the student has written a function that the stub at `stub` then replaces."""
    if all(outline.is_stub(block) for block in _all_blocks(submission) if name in outline.defined(block)):
        return None
    places = [place for place in _lines(submission, rf"(?:def|class) +{re.escape(name)}\b") if place != stub]
    return places[-1] if places else None


def about_name(submission: Submission, failure: Failure) -> str:
    """Advice on an exception whose cause lies on another line than the one that raised it."""
    if failure.type == "NameError" and (unknown := re.match(r"name '(\w+)' is not defined", failure.text)):
        return _only_in_script(submission, unknown[1])
    if failure.type == "TypeError" and failure.text.endswith("object is not callable") and failure.frames:
        return _hidden_function(submission, failure.frames[-1])
    return ""


def _only_in_script(submission: Submission, name: str) -> str:
    for block in _all_blocks(submission):
        is_defined = re.search(rf"\b(?:def|class) {name}\b", block) or name in outline.imported(block)
        if block.startswith("if __name__") and (is_defined or outline.assigns(block, name)):
            return (
                f'`{name}` is set only under `if __name__ == "__main__":`, which does not run when your file '
                "is imported, as it is here. Move it above that line."
            )
    return ""


def _hidden_function(submission: Submission, raised_at: Place) -> str:
    line = next((text for place, text in _numbered(submission) if place == raised_at), "")
    for name in re.findall(r"(?<![\w.])(\w+)\(", line[:1000]):
        was_function = hasattr(builtins, name) or _lines(submission, rf"def +{name}\b|from .* import .*\b{name}\b")
        places = _lines(submission, rf"{name} *=(?!=)|for {name} in ")
        if was_function and places:
            return f"At {places[-1]}, a variable `{name}` hides the function of that name. Rename that variable."
    return ""


def _sets_any(block: str, names: set[str]) -> bool:
    if defined := outline.defined(block):
        return not names.isdisjoint(defined)
    changed_in_place = re.findall(r"(?m)^[ \t]*(\w+)[.\[]", block)
    if not names.isdisjoint([*changed_in_place, *outline.imported(block)]):
        return True
    return any(outline.assigns(block, name) for name in names & outline.words(block))


def _names_read(block: str) -> set[str]:
    """Without a function's parameters and variables: the student's trial runs often use the same names."""
    words = outline.words(block)
    if not block.startswith("def ") or "global " in block:
        return words
    heading, _, body = block.partition("\n")
    parameters = re.findall(r"[(,*]\s*(\w+)", heading)
    return {word for word in words.difference(parameters) if not outline.assigns(body, word)}


@lru_cache(maxsize=256)
def _blocks(source: str) -> list[str]:
    return outline.blocks(source)


def _all_blocks(submission: Submission) -> list[str]:
    return [block for cells in submission.modules.values() for cell in cells for block in _blocks(cell.text)]


def _numbered(submission: Submission) -> Iterator[tuple[Place, str]]:
    for file, cells in submission.modules.items():
        for cell in cells:
            for number, line in enumerate(cell.text.split("\n"), 1):
                yield Place(file, number, cell.number), line


def _lines(submission: Submission, start: str) -> list[Place]:
    """Those that begin like this at the left margin."""
    return [place for place, line in _numbered(submission) if re.match(start, line[:1000])]
