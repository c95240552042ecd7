"""All that the class page shows. It is apart so that a run which changes nothing need not load the page."""

from hashlib import sha256

import msgspec
from msgspec import Struct

from grader.classroom.attention import Item
from grader.classroom.grades import Grade
from grader.classroom.history import ScoreChange


class ClassFacts(Struct, frozen=True):
    grades: list[Grade]
    items: list[Item] = []
    changes: list[ScoreChange] = []
    deadline: str = ""  # in words
    similar: int = 0  # pairs

    def digest(self, stamp: str) -> str:
        rows = [
            (each.label, each.username, each.late, each.lateness, each.state, each.scores, each.marks.applied)
            for each in self.grades
        ]
        shown = stamp, rows, self.items, self.changes, self.deadline, self.similar
        return sha256(msgspec.msgpack.encode(shown)).hexdigest()
