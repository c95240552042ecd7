"""Find each of the files that an assignment names, under whatever name and in whatever folder it came."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.sandbox.wire import Cell
from grader.submission import outline
from grader.submission.choose import Candidate, Source, code_candidates
from grader.submission.model import Asked
from grader.submission.names import split_name

# How well a name fits, the best first. `choose.best` goes by place only between files of the first two.
SAME, ALIKE, MENTIONED, UNRELATED = range(4)
_COPY_MARK = r"(?:[ _+]?\(\d+\)|-\d+|[ -]+copy(?: \d+)?)+$"  # from a browser, Canvas or a file manager


def fit(path: str, file: str) -> tuple[int, int]:
    """How well a path that was handed in fits an asked-for file. Lower is better."""
    stem, wanted = split_name(path)[0], split_name(file)[0]
    folders = shared_folders(path, file)
    parent = posixpath.basename(posixpath.dirname(path))
    if wanted == "__init__" and not folders:
        return UNRELATED, 0
    if posixpath.basename(path) == posixpath.basename(file):
        return SAME, -folders
    if _words(wanted) in (_words(stem), _words(re.sub(_COPY_MARK, "", stem))):
        return ALIKE, -folders
    is_named = _words(wanted) in _words(stem) or (stem == "main" and _words(parent) == _words(wanted))
    if is_named and not _is_test(path):
        return MENTIONED, -len(wanted)
    return UNRELATED, 0


def meant_for(path: str, files: Iterable[str]) -> list[str]:
    """The asked-for files that its name fits best, if it fits any."""
    fits = {file: fit(path, file) for file in files}
    best = min(fits.values())
    return [file for file, each in fits.items() if each == best and each[0] != UNRELATED]


def shared_folders(path: str, file: str) -> int:
    """How many of the folders just above the two have the same names."""
    count = 0
    for one, other in zip(path.lower().split("/")[-2::-1], file.lower().split("/")[-2::-1], strict=False):
        if one != other:
            break
        count += 1
    return count


def candidates_by_file(code: Sequence[Source], asked: Asked) -> dict[str, list[Candidate]]:
    meanings = {source: meant_for(source.path, asked.code_files) for source in code}
    spare = [source for source in code if not meanings[source] and may_be_work(source.path, asked)]
    found = {}
    for file, names in asked.code_files.items():
        named = [source for source in code if file in meanings[source]]
        is_only_file = len(asked.code_files) == 1
        # A file under another name is known by the functions in it, or by there being nothing else that it could be.
        others = spare if names or is_only_file else []
        if len(named) == 1 and not others:
            found[file] = [Candidate(named[0], {}, False, (fit(named[0].path, file)[0],))]
            continue
        candidates = _with_work([*named, *others], file, asked)
        own, working = candidates[: len(named)], [one for one in candidates[len(named) :] if one.work]
        if any(one.work for one in own):
            found[file] = own
        else:
            found[file] = own + working or (candidates if is_only_file else [])
    return found


def may_be_work(path: str, asked: Asked) -> bool:
    """Whether a file under a name that is not asked for could be the student's answer to an exercise."""
    supplied = {posixpath.basename(name) for name in (*asked.files, *asked.starter)}
    return posixpath.basename(path) not in supplied and not _is_test(path)


def is_begun(cells: Sequence[Cell], starter: str) -> bool:
    """Whether a file holds any statement of the student's own."""
    given = {"", *outline.blocks(outline.unix_lines(starter))}
    return any(block not in given for cell in cells for block in outline.blocks(cell.text))


def in_asked_layout(file: str, chosen: dict[str, Source], code: Sequence[Source], asked: Asked) -> dict[str, Source]:
    """The code that `file` can import, by the path that it would have if all lay as the assignment asks."""
    root, missing_folders = root_of(chosen[file].path, file)
    supplied = {
        path: Source(path, [Cell(text)])
        for path, text in asked.starter.items()
        if path.endswith(".py") and path not in asked.code_files
    }
    beside = {
        missing_folders + source.path.removeprefix(root): source
        # Running a notebook writes its files over those of the same name.
        for source in sorted(code, key=lambda source: source.notebook is not None)
        if source.path.startswith(root) and source not in chosen.values()
    }
    return supplied | beside | chosen


def root_of(path: str, file: str) -> tuple[str, str]:
    """The student's folder that matches one of the assignment's, and that one. Each is empty or ends in `/`."""
    below = shared_folders(path, file) + 1
    return posixpath.join(*path.split("/")[:-below], ""), posixpath.join(*file.split("/")[:-below], "")


def _with_work(sources: list[Source], file: str, asked: Asked) -> list[Candidate]:
    names, starter = asked.code_files[file], asked.starter.get(file, "")
    candidates = []
    for one in code_candidates(sources, names, starter):
        source = one.source
        rank = *fit(source.path, file), source.path.count("/"), bool(source.notebook)
        if not names and is_begun(source.cells, starter):  # a program is one piece of work
            one = replace(one, work={file: "\n".join(outline.blocks(source.text))})
        candidates.append(replace(one, rank=rank))
    return candidates


def _words(stem: str) -> str:
    """`Making-Faces` as ` making faces `, so that `in` finds whole words."""
    return " " + " ".join(re.findall(r"[^\W_]+", stem.lower())) + " "


def _is_test(path: str) -> bool:
    return bool(re.search(r"^tests?_|_tests?$|^conftest$", split_name(path)[0]))
