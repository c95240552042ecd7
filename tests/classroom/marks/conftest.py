"""A class whose work is made up on the spot, so that marks can be tried with no grading."""

import csv

import pytest

from grader.classroom.marks.log import LogFile
from grader.classroom.marks.markbook import MarkBook
from grader.classroom.marks.model import Graded, Subject, Work, short_hash
from grader.classroom.marks.standing import standing
from grader.classroom.output import Output


class Desk:
    def __init__(self, folder, key):
        self.folder, self.key = folder, key
        self.sheet, self.file = folder / "out/marks.csv", LogFile(folder / "out/.batch")
        self.versions = dict.fromkeys(["ada", "bob", "cy"], 0)
        self.graded = {}
        self.run()

    def work(self, student):
        version = self.versions[student]
        hashes = {q: short_hash(f"{q} {version}") for q in ("/", "double/", "explain/", "explain/why")}
        return Work(
            student=student,
            stamp="",
            digest="",
            checksum="",
            graded=Graded(student, hashes, ["explain/why"], short_hash(str(version))),
            answers=[(Subject(student, "explain", "why", hashes["explain/why"]), f"answer {version}")],
            unused={},
            problem=None,
            doubt="",
        )

    def run(self, *copies):
        """As `batch` does it. Gives its notes."""
        output = Output(self.folder / "out", self.key.id)
        with output.opened():
            book = MarkBook(self.key, output, copies, dict.fromkeys(self.versions, ""))
            book.read(self.graded)
            works = {student: self.work(student) for student in self.versions}
            if works != self.graded:
                book.read(works)
            self.graded, self.marks = works, book.write(works)
        return "\n".join(book.notes)

    def standing(self, student):
        return standing(self.key, self.marks.get(student, []), self.graded[student].graded.hashes)

    def points(self, student):
        return sorted(mark.points for mark in self.standing(student).applied)

    def rows(self, *typed, **answers):
        """Those of marks.csv, with points for students' answers, and (student, exercise, points, comment)."""
        with open(self.sheet, encoding="utf-8-sig", newline="") as file:
            return self.edited(list(csv.DictReader(file)), *typed, **answers)

    def edited(self, rows, *typed, **answers):
        rows = [
            row | {"points": answers[row["student"]]} if row["part"] and row["student"] in answers else dict(row)
            for row in rows
        ]
        columns = ("student", "exercise", "points", "comment")
        return rows + [dict.fromkeys(rows[0], "") | dict(zip(columns, row, strict=True)) for row in typed]

    def save(self, rows, name="out/marks.csv"):
        path = self.folder / name
        with open(path, "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def apply(self, rows, name="out/marks.csv"):
        return self.run(self.save(rows, name))


@pytest.fixture
def desk(tmp_path, key):
    return Desk(tmp_path, key)
