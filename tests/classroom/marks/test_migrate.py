"""An output folder of release 0.1.

released.zip holds a constructed class of five, the folder that the release left after three runs, and markers'
copies of its first marks.csv: grace.csv and alan.csv, which it read, and unread.csv, which it did not.
"""

import json
import zipfile
from pathlib import Path

import pytest

from grader.classroom.marks.log import LogFile


@pytest.fixture
def released(course):
    with zipfile.ZipFile(Path(__file__).with_name("released.zip")) as archive:
        archive.extractall(course.folder)
    marks = course.out / ".batch/marks.json"
    text = marks.read_text(encoding="utf-8")
    for name in ("grace.csv", "alan.csv"):
        text = text.replace(f'"FOLDER/{name}"', json.dumps(str((course.folder / name).resolve())))
    marks.write_text(text, encoding="utf-8")
    return course


def shown(course):
    columns = ("student", "exercise", "part", "answer", "points", "comment", "note", "checked")
    return [[row[column] for column in columns] for row in course.rows("marks.csv")]


def test_every_mark_grade_and_column_is_kept_and_old_copies_change_nothing(released, write):
    before = shown(released), released.grades(), released.grades("status")
    assert before[1] == {"ada": "9", "bob": "5", "cy": "5", "di": "0", "ed": "0"}
    released.batch()
    assert (shown(released), released.grades(), released.grades("status")) == before
    released.again(marks=[released.folder / "grace.csv", released.folder / "alan.csv"])
    assert (shown(released), released.grades(), released.grades("status")) == before

    log = LogFile(released.out / ".batch").read()
    assert [mark.points for mark in log.history(log.by_student()["ada"][0].id)] == [2, 3]
    write(released.source, {"bob/answers.yaml": "explain: anew\n", "ed.rar": "Rar! anew"})
    released.batch()
    assert (released.grades()["bob"], released.grades("status")["ed"]) == ("5", "unreadable")


def test_edits_that_the_release_never_read_are_applied(released):
    released.save(released.marked({"ada": ("4", "")}, add=[("ada", "double", "1", "")]))
    grace = released.folder / "grace.csv"
    grace.write_bytes(grace.read_bytes().replace(b",4,1,", b",4,3,"))
    released.batch("--marks", released.folder / "unread.csv", "--marks", grace)
    assert released.grades() == {"ada": "5", "bob": "8", "cy": "5", "di": "7", "ed": "0"}
