"""Sort a submission's work by exercise, and fingerprint it."""

import ast
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property
from itertools import islice

from msgspec import Struct

from grader.classroom.similarity.fingerprints import alive, code_spans, flatten, names_read, prose_spans
from grader.classroom.similarity.model import Answers, FingerprintedAnswer, MatchedSpan, Passage
from grader.classroom.similarity.parsing import statements, within_limits
from grader.classroom.similarity.shapes import CodeShape, shapes_of
from grader.key.model import Key
from grader.results.model import ExerciseResult, Result
from grader.sandbox.wire import Cell
from grader.submission.model import Submission
from grader.submission.sections import once_for_each, sections

MOST_STATEMENTS = 2_000  # at the top level of one submission
LONGEST_LINE = 200  # characters kept to show
LONGEST_PROSE = 4_000


class AskedNames(Struct, frozen=True):
    """Where an exercise's code lies: under these names or, if there are none, in the rest of this file."""

    exercise: str
    names: Sequence[str]
    file: str


class ShapedStatement:
    """A top-level statement, wherever it stands. Its lines are counted within its section."""

    def __init__(self, offset: int, node: ast.stmt, shapes: list[CodeShape]) -> None:
        self.lines = range(offset + node.lineno, offset + (node.end_lineno or node.lineno) + 1)
        self._first, self._shapes = node.lineno, shapes  # its first line, as the shapes count
        self._is_function = shapes[0].parameters is not None
        self.is_definition = self._is_function or shapes[0].text.startswith("ClassDef")

    @cached_property
    def reads(self) -> set[str]:
        """The names that it takes from the rest of the file."""
        if not self._is_function:
            return names_read(self._shapes)
        body = self._shapes[0].body or []
        local = {name for shape in flatten(body) for name in shape.writes}
        return names_read(body).difference(local, self._shapes[0].parameters or ())

    @cached_property
    def writes(self) -> list[str]:
        if self.is_definition:
            return self._shapes[0].writes
        return [name for shape in flatten(self._shapes) for name in shape.writes]

    def spans(self, read: Set[str]) -> list[MatchedSpan]:
        """`read` has the names that the exercise's code takes from the file."""
        return self._all_spans if self.is_definition else self._spans(alive(self._shapes, read))

    @cached_property
    def _all_spans(self) -> list[MatchedSpan]:
        return self._spans(self._shapes)

    def _spans(self, shapes: list[CodeShape]) -> list[MatchedSpan]:
        return [span for shape in shapes for span in code_spans(shape, self._first)]


class CodeBlock(Struct, frozen=True, eq=False):
    """Such a statement in one student's work."""

    statement: ShapedStatement
    file: str
    place: str
    line: int
    lines: list[str]

    def passage(self, read: Set[str]) -> Passage:
        text = "\n".join([line[:LONGEST_LINE] for line in self.lines])
        return Passage(self.place, self.line, _storable(text), self.statement.spans(read))


def asked_by(key: Key) -> list[AskedNames]:
    return [AskedNames(exercise.id, list(exercise.asks_for), exercise.file) for exercise in key.exercises]


def answers_of(key: Key, submission: Submission, result: Result | None = None) -> Answers:
    """Work that was not graded has no `result`, and only its code is compared."""
    code = code_by_exercise(asked_by(key), submission)
    if result is None:
        return {exercise: FingerprintedAnswer(passages) for exercise, passages in code.items()}
    return {
        exercise.id: FingerprintedAnswer([*code.get(exercise.id, []), *_prose(exercise)], _wrong_output(exercise))
        for exercise in result.exercises
    }


def starter_answers(key: Key) -> Answers:
    modules = {path: [Cell(text)] for path, text in key.starter.items() if path.endswith(".py")}
    return answers_of(key, Submission(student="starter", main=next(iter(modules), None), modules=modules))


def code_by_exercise(asked: Sequence[AskedNames], submission: Submission) -> dict[str, list[Passage]]:
    """Each block counts once: for the exercise that asks for it, or else the first that reaches it."""
    blocks = list(islice(_blocks(submission.modules), MOST_STATEMENTS))
    by_name = _by_name(blocks)
    owners = {block: each for each in asked for name in each.names for block in by_name.pop(name, [])}
    passages = {}
    for each in sorted(asked, key=lambda each: not each.names):
        if not each.names and each.file.endswith(".py"):
            file = each.file if each.file in submission.modules else submission.main
            owners = {block: each for block in blocks if block.file == file} | owners
        reached, read = [block for block, owner in owners.items() if owner is each], set(each.names)
        for block in reached:  # it grows as helpers are found
            read |= block.statement.reads
            for name in block.statement.reads & by_name.keys():
                helpers = [helper for helper in by_name.pop(name) if helper not in owners]
                owners.update(dict.fromkeys(helpers, each))
                reached += helpers
        passages[each.exercise] = [block.passage(read) for block in blocks if owners.get(block) is each]
    return passages


def _by_name(blocks: list[CodeBlock]) -> dict[str, list[CodeBlock]]:
    """What gives each name its value. A later definition replaces a draft in the same file."""
    by_name: dict[str, list[CodeBlock]] = {}
    for block in blocks:
        for name in dict.fromkeys(block.statement.writes):
            earlier = by_name.setdefault(name, [])
            if block.statement.is_definition:
                earlier[:] = [each for each in earlier if each.file != block.file]
            earlier.append(block)
    return by_name


def _blocks(modules: Mapping[str, list[Cell]]) -> Iterator[CodeBlock]:
    cells = [(file, cell) for file, cells in modules.items() for cell in cells]
    for (file, cell), text in zip(cells, within_limits(cell.text for _, cell in cells), strict=False):
        place = _storable(file if cell.number is None else f"{file}, cell {cell.number}")
        lines = (cell.typed or text).split("\n")
        for section in sections(text):
            for statement in _shaped(section.text):
                first = section.offset + statement.lines[0]
                yield CodeBlock(statement, file, place, first, lines[first - 1 : section.offset + statement.lines[-1]])


@once_for_each
def _shaped(text: str) -> list[ShapedStatement]:
    found = []
    for offset, node in statements(text):
        with suppress(RecursionError):  # nested too deep to be anyone's answer
            if shapes := shapes_of([node]):
                found.append(ShapedStatement(offset, node, shapes))
    return found


def _prose(exercise: ExerciseResult) -> Iterator[Passage]:
    """Only what a person marks: a right number, choice or formula is the same for everyone."""
    for part in exercise.parts:
        if part.status == "pending" and (not part.to_judge or part.to_judge.is_prose):
            text = _storable(part.answer[:LONGEST_PROSE])
            yield Passage(part.name, None, text, prose_spans(text))


def _wrong_output(exercise: ExerciseResult) -> str:
    """A crash, a blank or a mistake that the author foresaw is no sign of anything."""
    return exercise.fingerprint if exercise.status in ("failed", "partial") else ""


def _storable(text: str) -> str:
    """A notebook or a file's name can hold half a character."""
    return text.encode(errors="replace").decode()
