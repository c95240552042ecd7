"""Decide which of several files is the solution, or the answers, by the work that each one holds."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from grader.sandbox.wire import Cell
from grader.submission import outline
from grader.submission.model import Asked
from grader.submission.names import split_name


class Source(Struct, frozen=True, eq=False):
    """A file that was handed in, or that a notebook writes."""

    path: str
    cells: list[Cell]
    notebook: str | None = None  # the one that writes it
    guess: str = ""  # its encoding, if that was guessed

    @property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells)

    @property
    def folder(self) -> str:
        return self.path[: self.path.rfind("/") + 1]

    @property
    def label(self) -> str:
        if self.notebook:
            return f"the `{posixpath.basename(self.path)}` cell of `{self.notebook}`"
        return f"`{self.path}`"


class Candidate(Struct, frozen=True, eq=False):
    source: Source
    work: dict[str, str]  # each function or answer that it holds: its text
    unfinished: bool  # it still has blanks to fill
    rank: tuple[int, ...]  # by name and place; the lowest is what the assignment asks for
    borrowed: int = 0  # how much of the work it only imports


def best(candidates: Sequence[Candidate]) -> list[Candidate]:
    """One candidate, or those between which only the student can decide."""
    working = [one for one in candidates if one.work] or candidates
    left = [one for one in working if not any(_gives_way(one, other) for other in working)]
    first = min(one.rank for one in left)
    # Between files that are not named as asked, where one lies is no evidence of which is meant.
    if first[0] < 2:
        left = [one for one in left if one.rank == first]
    left.sort(key=lambda one: (one.borrowed, one.rank))
    same = left[0].work and all(one.work == left[0].work for one in left)
    return left[:1] if same else left


def _gives_way(one: Candidate, other: Candidate) -> bool:
    """The file that the assignment asks for gives way only if the student left it for another."""
    if one.rank[0] == 0:
        return one.unfinished and len(one.work) < len(other.work)
    return one.work.keys() < other.work.keys()


def code_candidates(sources: Sequence[Source], names: Sequence[str], starter: str) -> list[Candidate]:
    blocks = {source: outline.blocks(source.text) for source in sources}
    modules = {source.path: source for source in reversed(sources)}
    given, wanted = set(outline.blocks(outline.unix_lines(starter))), set(names)
    found: dict[Source, dict[str, str]] = {}

    def definitions(source: Source, depth: int = 0) -> dict[str, str]:
        """The last text that the source gives each wanted name, through its imports too."""
        if source not in found:
            own = found[source] = {}
            for block in blocks[source]:
                own.update((name, block) for name in outline.defined(block) if name in wanted)
                for line in outline.imports_from(block):
                    sibling = modules.get(f"{source.folder}{line.module.replace('.', '/')}.py")
                    if sibling and depth < 20:
                        theirs = definitions(sibling, depth + 1)
                        own.update(theirs if "*" in line.names else {})
                        own.update((name, theirs.get(name, block)) for name in wanted.intersection(line.names))
        return found[source]

    candidates = []
    for source in sources:
        texts = definitions(source)
        work = {name: text for name, text in texts.items() if text not in given and not outline.is_stub(text)}
        rank = _name_rank(source.path, "solution", "py"), source.path.count("/"), bool(source.notebook)
        borrowed = len(set(work.values()).difference(blocks[source]))
        candidates.append(Candidate(source, work, len(work) < len(texts), rank, borrowed))
    return candidates


def answer_candidates(sources: Sequence[Source], folder: str, asked: Asked) -> list[Candidate]:
    """`folder` is the solution's."""

    candidates = []
    for source in sources:
        work = asked.answers_in(source.text)
        stem = split_name(source.path)[0]
        is_settings = re.match(r"environment|_?config|conda|docker|mkdocs", stem)
        if "answer" not in stem and (is_settings or not work):
            continue
        elsewhere = source.folder != folder
        rank = (
            _name_rank(source.path, "answers", "yaml"),
            elsewhere,
            source.path.count("/"),
            bool(source.notebook),
        )
        candidates.append(Candidate(source, work, len(work) < asked.answer_count, rank))
    named = [one for one in candidates if one.work and "answer" in split_name(one.source.path)[0]]
    return named or candidates


def modules_used(main: str, layout: Mapping[str, Source]) -> dict[str, Source]:
    """`main`, the whole package that it is in, and the modules that they name, directly or through one another."""
    by_name: dict[str, list[str]] = {}
    for path in layout:
        if path.endswith(".py") and path != main:
            name = posixpath.basename(path.removesuffix(".py").removesuffix("/__init__"))
            by_name.setdefault(name, []).append(path)
    for path in layout:  # a notebook is no module, but `%run` can name it
        name = path.removesuffix(".ipynb")
        if path.endswith(".ipynb") and path != main and f"from {name} import *" in layout[main].text:
            by_name.setdefault(name, [path])
    package = main.partition("/")[0] + "/"
    is_in_package = f"{package}__init__.py" in layout
    used = [main, *(path for path in layout if is_in_package and path.startswith(package) and path != main)]
    for path in used:
        if not by_name:
            break
        named = outline.words("\n".join(outline.blocks(layout[path].text)))
        for name in sorted(named.union(main.split("/")[:-1]) & by_name.keys()):
            used += by_name.pop(name)
    return {path: layout[path] for path in used}


def _name_rank(path: str, stem: str, extension: str) -> int:
    if posixpath.basename(path).lower() == f"{stem}.{extension}":
        return 0
    return 1 if split_name(path)[0] == stem else 2
