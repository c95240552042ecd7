"""What a student is told about which file was graded, or why none was."""

import posixpath
from collections.abc import Mapping

from grader.submission.choose import Candidate, Source
from grader.submission.model import Files
from grader.submission.names import (
    ANSWERS,
    DOCUMENT,
    OTHER_ARCHIVE,
    Kind,
    kind_of,
    split_name,
)


def about_choice(chosen: Source, rivals: list[Candidate], expected: str) -> dict[str, bool]:
    if rivals:
        others = _listed([one.source.label for one in rivals])
        return {f"Graded {chosen.label}, not {others}. If that is the wrong one, remove it.": True}
    if posixpath.basename(chosen.path) == expected or chosen.path.endswith(".ipynb"):
        return {}
    return {f"Graded {chosen.label} as your `{expected}`.": False}


def why_ambiguous(expected: str, leaders: list[Candidate]) -> str:
    labels = _listed([one.source.label for one in leaders])
    if not leaders[0].work and leaders[0].rank[0] == 2:
        return (
            f"There is no `{expected}`, and none of {labels} has a function that the exercises ask for. "
            f"Name your file `{expected}`."
        )
    return f"It is not clear which file to grade: {labels}. Hand in only one, named `{expected}`."


def why_absent(expected: str, kinds: tuple[Kind, ...], files: Files, unread: Mapping[str, str]) -> str:
    if missed := missed_files(unread, kinds):
        return f"Found no `{expected}` to grade. `{missed[0]}` was not read: {unread[missed[0]]}."
    present = [*files.contents, *(path for path, why in unread.items() if why == DOCUMENT)]
    present = [path for path in present if ("answer" in split_name(path)[0]) == (expected == ANSWERS)]
    found = f" Found {_listed([f'`{path}`' for path in present])} instead." if present else ""
    return f"There is no `{expected}`.{found} Put your work in {form_of(expected)} with that name."


def form_of(name: str) -> str:
    return "a notebook" if name.endswith(".ipynb") else "a plain text file"


def missed_files(unread: Mapping[str, str], kinds: tuple[Kind, ...]) -> list[str]:
    """What was not read, though it could have held the work."""
    return [
        path
        for path, why in unread.items()
        if not posixpath.basename(path).startswith(".")
        and (kind_of(path) in (*kinds, "archive") or why == OTHER_ARCHIVE)
    ]


def _listed(items: list[str], most: int = 6) -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
