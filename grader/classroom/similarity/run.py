"""Compares the class, and writes similarity.csv and similarity.html if anything has changed."""

from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.classroom.marks.model import Work
from grader.classroom.output import Output
from grader.classroom.sheets import to_csv
from grader.classroom.similarity.model import Answers, Author
from grader.classroom.similarity.pairs import ClassComparison, compare_authors
from grader.key.model import Key

PAGE, SHEET = "similarity.html", "similarity.csv"
FILES = (PAGE, SHEET)
REFERENCE = "(reference)"


class Kept(Struct, frozen=True):
    """The part of a student's record that is read here."""

    fingerprinted: Answers = {}


def write_similarity(
    key: Key, output: Output, stamp: str, names: Mapping[str, str], works: Mapping[str, Work], earlier: Sequence[Author]
) -> None:
    """`names` and `works` are by student. The output's memory keeps the number of pairs."""

    @cache
    def comparison() -> ClassComparison:
        authors = []
        for student, name in names.items():
            if kept := output.student(student).load(Kept):
                authors.append(Author(student, name, "class", kept.fingerprinted))
        compared = compare(key, [*authors, *earlier])
        output.memory.similar = len(compared.pairs)
        return compared

    def write_page(path: Path) -> None:
        from grader.classroom.similarity.page import render_similarity

        path.write_bytes(render_similarity(key, comparison()).encode("utf-8", "replace"))

    digests = {student: works[student].digest for student in names if student in works}
    signature = sha256(msgspec.msgpack.encode((stamp, names, digests, earlier))).hexdigest()
    output.make(SHEET, signature, lambda path: path.write_bytes(similarity_csv(comparison())))
    output.make(PAGE, signature, write_page)


def compare(key: Key, authors: Sequence[Author]) -> ClassComparison:
    """With one another and with the reference."""
    from grader.classroom.similarity.answers import answers_of, starter_answers

    if key.reference:
        authors = [*authors, Author(REFERENCE, "", "reference", answers_of(key, key.reference))]
    return compare_authors([exercise.id for exercise in key.exercises], authors, starter_answers(key))


def similarity_csv(comparison: ClassComparison) -> bytes:
    rows = [
        (pair.student.id, pair.other.id, pair.similarity, " ".join(match.exercise for match in pair.matches))
        for pair in comparison.pairs
    ]
    return to_csv([("student", "other", "similarity", "exercises"), *rows])
