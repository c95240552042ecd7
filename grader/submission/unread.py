"""Decide whether a student handed in work that was not read. A grade without it is never final.

An extra file counts only where work is missing, so a PDF beside complete work holds no one back.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from grader.submission import outline
from grader.submission.choose import Source, code_candidates
from grader.submission.model import Asked, Submission
from grader.submission.names import (
    ANSWERS,
    DOCUMENT,
    NOT_USED,
    OTHER_ARCHIVE,
    SOLUTION,
    is_litter,
    kind_of,
    split_name,
    why_skip_file,
)

# Why a file was left out, where the download or this machine may be to blame.
DAMAGE = ("its archive is damaged", "it could not be opened")
_NEVER_WORK = {"tasks", "readme", "license", "requirements"}  # by stem
_EXPORTS = {"pdf", "html", "htm"}
_PHOTOS = {"jpg", "jpeg", "heic"}
# These also lie beside honest work, as plots and notes, so they count only where nothing at all is done.
_LAST_RESORT = {"png", "txt", "md", "rmd", "qmd", "tex", "xml", "gdoc", "url", "webloc", "lnk"}


def unread_work(asked: Asked, submission: Submission, idle_cells: list[str]) -> str | None:
    """The cause, in words for the student. `idle_cells` tells of the work in cells that do not run."""
    damage = [f"`{path}` was not read: {why}." for path, why in submission.unused.items() if why.startswith(DAMAGE)]
    if causes := damage or idle_cells:
        return " ".join(causes[:5])
    extras = {path: why for path, why in submission.unused.items() if not _is_harmless(path, asked)}
    progress = Progress(asked, submission)
    for path, why in extras.items():
        if cause := next(_causes(path, why, progress), None):
            return cause
    return None


class Progress:
    """How much of the assignment the graded files hold. Most submissions never need to ask."""

    def __init__(self, asked: Asked, submission: Submission) -> None:
        self.asked, self.submission = asked, submission

    @cached_property
    def names_done(self) -> set[str]:
        return {name for file in self.asked.code_files for name in self._names_done_in(file)}

    def _names_done_in(self, file: str) -> set[str]:
        own = self.submission.about(file)
        sources = [Source(path, cells) for path, cells in own.modules.items()]
        candidates = code_candidates(sources, self.asked.code_files[file], self.asked.starter.get(file, ""))
        work: Mapping[str, str] = next((one.work for one in candidates if one.source.path == own.main), {})
        return {name for name, text in work.items() if not outline.is_placeholder(text)}

    @cached_property
    def files_lacking(self) -> list[str]:
        """The asked-for files that are missing, or are still as the starter has them."""
        from grader.submission.locate import is_begun

        def is_done(file: str, own: Submission) -> bool:
            return own.main is not None and is_begun(own.modules[own.main], self.asked.starter.get(file, ""))

        return [file for file, own in self.submission.by_file.items() if not is_done(file, own)]

    @cached_property
    def has_answers(self) -> bool:

        return bool(self.asked.answers_in(self.submission.answers or ""))

    @property
    def lacks_code(self) -> bool:
        return bool(self.asked.function_names) and not self.names_done

    @property
    def lacks_answers(self) -> bool:
        return ANSWERS in self.asked.starter and not self.has_answers

    @property
    def is_blank(self) -> bool:
        has_a_file = len(self.files_lacking) < len(self.submission.by_file)
        return not (self.names_done or self.has_answers or has_a_file)

    def imports(self, module: str) -> bool:
        cells = (cell for cells in self.submission.modules.values() for cell in cells)
        pattern = rf"(?im)^[ \t]*(?:from|import) .*\b{re.escape(module)}\b"
        return any(re.search(pattern, cell.text) for cell in cells)


def may_hold_prose(path: str) -> bool:
    """Whether a file that no exercise reads could hold a student's writing."""
    stem, extension = split_name(path)
    is_likely = why_skip_file(posixpath.basename(path)) in (DOCUMENT, OTHER_ARCHIVE) or kind_of(path) == "archive"
    return (is_likely or extension in _PHOTOS | _LAST_RESORT) and not is_litter(path) and stem not in _NEVER_WORK


def _is_harmless(path: str, asked: Asked) -> bool:
    """Whether a tool or the handout put it there."""
    supplied = {posixpath.basename(name) for name in (*asked.files, *asked.starter)}
    supplied -= {SOLUTION, ANSWERS, *map(posixpath.basename, asked.code_files)}
    if asked.names_files:
        supplied.add(f"{asked.id}.ipynb")
        supplied -= set(map(posixpath.basename, asked.notebooks.values()))
    return is_litter(path) or split_name(path)[0] in _NEVER_WORK or posixpath.basename(path) in supplied


def _causes(path: str, why: str, progress: Progress) -> Iterator[str]:
    """Each reason to think that this file, which plays no part in the grade, was meant to."""
    submission = progress.submission
    reason = "it is not code or answers" if why == NOT_USED else why
    not_read = f"`{path}` was not read: {reason}."
    if progress.asked.names_files:
        yield from _causes_among_files(path, why, progress)
    elif _may_hold_code(path, why, progress):
        if why == NOT_USED and kind_of(path) in ("code", "notebook"):
            yield submission.no_code
        yield f"{not_read} Hand in your code as plain text in `{SOLUTION}`, or as a notebook (`.ipynb`)."
    if _may_hold_answers(path, why, progress):
        if why == NOT_USED and kind_of(path) == "answers":
            yield submission.no_answers
        yield f"{not_read} Hand in your written answers as plain text in `{ANSWERS}`."


def _causes_among_files(path: str, why: str, progress: Progress) -> Iterator[str]:
    """The same for code, where the assignment names its files."""
    from grader.submission.locate import may_be_work, meant_for

    meant = meant_for(path, progress.asked.code_files)
    lacking = [file for file in progress.files_lacking if file in meant or not meant]
    notebooks = progress.asked.notebooks
    wanted = " or ".join(f"`{notebooks.get(file, file)}`" for file in lacking[:3])
    form = "as a notebook" if notebooks and notebooks.keys() >= set(lacking or meant) else "as plain text"
    if kind_of(path) not in ("code", "notebook"):
        is_packed = why == OTHER_ARCHIVE or kind_of(path) == "archive"
        is_named = bool(meant) and split_name(path)[1] in ("txt", "")
        is_likely = bool(meant) or is_packed or progress.is_blank
        if lacking and (is_named or (is_likely and _may_hold_anything(path, why, progress))):
            reason = "it is not code or answers" if why == NOT_USED else why
            yield f"`{path}` was not read: {reason}. Hand in your code {form} in {wanted}."
    elif why != NOT_USED:
        if (
            lacking
            or posixpath.basename(path) in map(posixpath.basename, meant)
            or progress.imports(split_name(path)[0])
        ):
            yield f"`{path}` was not read: {why}. Hand in your code {form}."
    elif meant:
        yield from (own.no_code for file in lacking if (own := progress.submission.about(file)).no_code)
    elif lacking and may_be_work(path, progress.asked):
        yield f"`{path}` was not graded, as no exercise asks for that name. If it is your {wanted}, rename it."


def _may_hold_code(path: str, why: str, progress: Progress) -> bool:
    names, stem = progress.asked.function_names, split_name(path)[0]
    if not names:
        return False
    if kind_of(path) in ("code", "notebook"):
        if why == NOT_USED:
            return progress.submission.main is None
        is_asked_for = posixpath.basename(path) == SOLUTION
        return is_asked_for or progress.imports(stem) or not progress.names_done.issuperset(names)
    if "answer" in stem and ANSWERS in progress.asked.starter:
        return False
    return (stem == "solution" or _may_hold_anything(path, why, progress)) and progress.lacks_code


def _may_hold_answers(path: str, why: str, progress: Progress) -> bool:
    if ANSWERS not in progress.asked.starter:
        return False
    if "answer" in split_name(path)[0]:
        if kind_of(path) == "answers" and why == NOT_USED:
            return progress.submission.answers is None
        return posixpath.basename(path) == ANSWERS or progress.lacks_answers
    return _may_hold_anything(path, why, progress) and progress.lacks_answers and not _is_export(path, progress)


def _may_hold_anything(path: str, why: str, progress: Progress) -> bool:
    extension = split_name(path)[1]
    if why in (DOCUMENT, OTHER_ARCHIVE) or kind_of(path) == "archive" or extension in _PHOTOS:
        return True
    return kind_of(path) == "data" and extension in _LAST_RESORT and progress.is_blank


def _is_export(path: str, progress: Progress) -> bool:
    """Whether it is a printout of the code that was graded, and so holds nothing more."""
    stem, extension = split_name(path)
    graded = posixpath.basename(progress.submission.main or "").lower()
    return extension in _EXPORTS and stem in (graded, split_name(graded)[0]) and bool(progress.names_done)
