"""A student's code as the repair search sees it: which parts an exercise reaches, and the edits made so far."""

import ast
import difflib
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.diagnosis.repair import pieces
from grader.diagnosis.repair.sources import Change, Module, Source
from grader.key.model import Key
from grader.results.model import ExerciseResult
from grader.sandbox.child.recovery import DEFINITIONS
from grader.sandbox.wire import Cell
from grader.submission import outline
from grader.submission.model import Submission

LONGEST_CODE = 200_000  # characters; a submission with more is not looked into
# Packages with no settings for code to change, but those that `may_keep_state` knows of.
_WITHOUT_SETTINGS = frozenset(
    "bisect cmath collections copy fractions functools heapq itertools math numpy operator re statistics "  # noqa: SIM905
    "string typing".split()
)


def files_of(submission: Submission) -> list[tuple[Source, ...]]:
    """The main file, after those of the student's files that it may import."""
    ordered: list[str] = []
    met: set[str] = set()

    def visit(path: str) -> None:
        met.add(path)
        others = sorted(submission.modules.keys() - met)
        words = outline.words("\n".join(cell.text for cell in submission.modules[path])) if others else set()
        for other in others:
            name = PurePosixPath(other.removesuffix("/__init__.py")).stem
            if other not in met and name in words:
                visit(other)
        ordered.append(path)

    if submission.main:
        visit(submission.main)
    files = [tuple(_source(path, cell) for cell in submission.modules[path]) for path in ordered]
    if sum(len(source.text) for sources in files for source in sources) > LONGEST_CODE:
        return []
    return [sources for sources in files if sources]


def reached(
    submission: Submission, names: Collection[str], script: bool = False, apart_from: Collection[str] = ()
) -> list[pieces.CodePiece]:
    """The top-level statements that go into making `names`, or into running the main file as a script."""
    return pieces.needed(_pieces(tuple(files_of(submission)), script), names, apart_from)


def definitions_reached(submission: Submission, names: Collection[str]) -> set[str]:
    """The student's functions and classes that `names` are, or call."""
    statements = [statement for piece in reached(submission, names) for statement in piece.statements]
    return {each.name for each in statements if isinstance(each, DEFINITIONS)}


def names_mentioned(submission: Submission, names: Collection[str], apart_from: Collection[str] = ()) -> set[str]:
    """What the code behind `names` may take from the rest, whether or not that is there."""
    return {name for piece in reached(submission, names, apart_from=apart_from) for name in piece.names.mentioned}


def blanks_called(
    key: Key,
    results: Mapping[str, ExerciseResult],
    submission: Submission,
    names: Collection[str],
    apart_from: Collection[str] = (),
) -> list[str]:
    """The exercises that are not done yet, and whose functions the code behind `names` calls."""
    blanks = [each for each in key.exercises if each.id in results and results[each.id].status == "missing"]
    if not any(each.asks_for for each in blanks):
        return []
    statements = [each for piece in reached(submission, names, apart_from=apart_from) for each in piece.statements]
    calls = [node.func for each in statements for node in ast.walk(each) if isinstance(node, ast.Call)]
    called = {each.id for each in calls if isinstance(each, ast.Name)}.difference(apart_from)
    return [each.id for each in blanks if not called.isdisjoint(each.asks_for)]


def has_a_loop(submission: Submission, names: Collection[str], apart_from: Collection[str]) -> bool:
    """In the code behind `names`, but for the functions that are `apart_from` it."""
    own = [piece for piece in reached(submission, names) if piece.names.scope.bound.isdisjoint(apart_from)]
    nodes = (node for piece in own for statement in piece.statements for node in ast.walk(statement))
    return any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)


def may_vary(submission: Submission, names: Collection[str] | None = None) -> bool:
    """Whether `names`, or else any of the code, may answer otherwise in a used child than in a new one.

    Any function may have left something for them: in a variable, or in a package.
    """
    every = _pieces(tuple(files_of(submission)), False)
    code = every if names is None else pieces.needed(every, names)
    may_set_a_package = any(piece.names.imported - _WITHOUT_SETTINGS for piece in code)
    return not code or may_set_a_package or any(pieces.may_keep_state(piece, every) for piece in code)


@lru_cache(maxsize=2)
def _pieces(files: tuple[tuple[Source, ...], ...], script: bool) -> list[pieces.CodePiece]:
    modules = [Module(sources, {}, script and sources is files[-1]) for sources in files]
    return [piece for module in modules for piece in pieces.split(module)]


class Mended:
    """Edits to one student's work. It never changes: `plus` gives a new one."""

    def __init__(self, texts: dict[Source, str] | None = None) -> None:
        self._texts = texts or {}  # by the source as it was handed in

    def apply(self, submission: Submission) -> Submission:
        modules = {path: [self._cell(path, cell) for cell in cells] for path, cells in submission.modules.items()}
        return replace(submission, modules=modules)

    def plus(self, submission: Submission, edited: Iterable[Source]) -> "Mended":
        """`edited` are new versions of sources of the submission."""
        return Mended(self._texts | {_handed_in(submission, each.file, each.cell): each.text for each in edited})

    def as_handed_in(self, submission: Submission, change: Change) -> Change:
        """A change to the mended code, with its lines counted as the student has them."""
        source = _handed_in(submission, change.file, change.cell)
        if source not in self._texts:
            return change
        before, after = source.text.split("\n"), self._texts[source].split("\n")
        origin: dict[int, int] = {}
        for _, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
            last = max(end, 1)
            origin |= {line + 1: min(start + line - new_start + 1, last) for line in range(new_start, new_end)}
        return replace(change, lines=tuple(dict.fromkeys(origin.get(line, line) for line in change.lines)))

    def _cell(self, path: str, cell: Cell) -> Cell:
        return replace(cell, text=self._texts.get(_source(path, cell), cell.text))


def _source(path: str, cell: Cell) -> Source:
    return Source(path, cell.text, cell.number)


def _handed_in(submission: Submission, path: str, number: int | None) -> Source:
    return next(_source(path, cell) for cell in submission.modules[path] if cell.number == number)
