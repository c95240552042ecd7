"""Hashes of the work that each mark is for. Layout, and the work on other exercises, do not count."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from hashlib import sha256

from grader.classroom.marks.model import TOTAL, short_hash
from grader.key.model import Key
from grader.results.model import Result
from grader.submission.model import Submission
from grader.submission.outline import PROSE
from grader.submission.sections import once_for_each, sections

_TOKEN = re.compile(rf"\w+|\\\n|\n[ \t]*|{PROSE}|\S")
_CONTINUES = ("else", "elif", "except", "finally")


def answer_hash(answer: str) -> str:
    return short_hash(" ".join(unicodedata.normalize("NFC", answer).split()))


def work_hashes(key: Key, submission: Submission, result: Result, upload: str, unread: bool) -> dict[str, str]:
    """By question. Where an exercise's work was not found, all that was handed in stands for it."""
    keys = {exercise.id: exercise for exercise in key.exercises}
    code = {file: _code_and_data(submission.about(file)) for file in key.code_files}
    hashes = {TOTAL: upload}
    for exercise in result.exercises:
        hashes |= {f"{exercise.id}/{part.name}": answer_hash(part.answer) for part in exercise.parts}
        if exercise.parts:
            work = [f"{part.name} {answer_hash(part.answer)}" for part in exercise.parts if part.answer]
        else:
            statements, data = code.get(keys[exercise.id].file, ([], []))
            work = [statement.text for statement in _reached(statements, list(keys[exercise.id].asks_for))]
            work += data
        found = work and not unread
        hashes[f"{exercise.id}/"] = short_hash("\n".join(work)) if found else hashes[TOTAL]
    return hashes


class _Statement:
    """A top-level statement, as its tokens."""

    def __init__(self, tokens: list[str]) -> None:
        self.text = " ".join(tokens)
        self.mentions = set(re.findall(r"\w+", self.text))  # in strings too, which may be f-strings
        self.affects = self._affects()
        self.imports_all = "import *" in self.text

    def _affects(self) -> set[str]:
        """The names whose values it may set or change."""
        if definition := re.match(r"(?:@.*\n)*(?:0 )?(?:async )?(?:def|class) (\w+)", self.text):
            return {definition[1]}
        if re.match(r"(print|assert|if __name__) ", self.text):
            return set()
        if assignment := re.match(r"([\w ,]+) = ", self.text):
            return set(re.findall(r"\w+", assignment[1]))
        return self.mentions


def _code_and_data(submission: Submission) -> tuple[list[_Statement], list[str]]:
    cells = (cell for module in submission.modules.values() for cell in module)
    statements = [each for cell in cells for section in sections(cell.text) for each in _statements(section.text)]
    return statements, [sha256(content).hexdigest() for _, content in sorted(submission.data.items())]


def _reached(statements: list[_Statement], functions: Sequence[str]) -> list[_Statement]:
    """The code behind these functions; all of it, if one is not there under its name."""
    names = set(functions)
    if not names or not all(any(name in statement.affects for statement in statements) for name in names):
        return statements
    while True:
        reached = [s for s in statements if s.imports_all or not s.affects.isdisjoint(names)]
        more = names.union(*(statement.mentions for statement in reached))
        if more == names:
            return reached
        names = more


@once_for_each
def _statements(source: str) -> list[_Statement]:
    grouped: list[list[str]] = []
    decorated = False
    for depth, line in _lines(source):
        if grouped and (depth or decorated or line[0] in _CONTINUES):
            grouped[-1] += [f"\n{depth}", *line]
        else:
            grouped.append(line)
        decorated = line[0] == "@"
    return [_Statement(tokens) for tokens in grouped]


def _lines(source: str) -> Iterator[tuple[int, list[str]]]:
    """Each logical line's depth and tokens, less comments and docstrings. It need not compile."""
    indents, indent, brackets = [0], 0, 0
    line: list[str] = []
    for token in _TOKEN.findall(source + "\n"):
        first = token[0]
        if first == "\n" and brackets <= 0:
            if line and not (len(line) == 1 and line[0][0] in "'\""):
                indents = [*(outer for outer in indents if outer < indent), indent]
                yield len(indents) - 1, line
            line, indent, brackets = [], len(token.expandtabs()) - 1, 0
        elif first not in "\n#\\":
            brackets += (first in "([{") - (first in ")]}")
            line.append(token.replace("'", '"') if first == "'" and '"' not in token else token)
    if line:
        yield 0, line
