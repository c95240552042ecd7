"""Sheets in a regional encoding, and workbooks."""

import io
from pathlib import Path

import openpyxl
import pytest

from grader.classroom.marks.rows import parse_marks
from grader.classroom.roster.people import parse_roster


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Анна Смирнова", "Олег Ким"]),
        ("cp1250", ["Łukasz Wałęsa", "Jiří Dvořák", "Anna Wójcik"]),
        ("gbk", ["王伟", "李娜", "张敏"]),
        ("shift_jis", ["山田太郎", "佐藤花子", "高橋健"]),
    ],
)
def test_a_regional_roster_is_read_and_the_guess_is_listed(graded, encoding, names):
    path = graded.folder / "roster.csv"
    path.write_bytes(f"username,name\nada,{names[0]}\nbob,{names[1]}\n007,{names[2]}\n".encode(encoding))
    outcome = graded.again(roster=path)
    assert [graded.grades("name")[student] for student in ("ada", "bob", "007")] == names
    (doubt,) = [item.detail for item in outcome.items if item.kind == "check sheets"]
    assert doubt.startswith("roster.csv is not saved as UTF-8")
    assert names[0] in doubt


@pytest.mark.parametrize(("name", "encoding"), [("Zoë", "utf-8"), ("Zoë", "utf-16"), ("Zoe", "utf-16-le")])
def test_nothing_is_said_where_no_cell_rests_on_a_guess(name, encoding):
    roster = parse_roster(Path("roster.csv"), f"username,name\nzm,{name}\n".encode(encoding))
    assert (roster.people[0].name, roster.sheet.guess) == (name, "")


def test_a_workbooks_roster_is_found_on_the_visible_sheet_that_has_one():
    saved = workbook(
        hidden=[["id", "name", "email"], [1, "Last Year"]],
        notes=[["Room 4"]],
        students=[["Autumn"], [], [None, "id", "name"], [None, 20261234567, "王伟"], [None, "007", "Bond"]],
    )
    people = parse_roster(Path("roster.xlsx"), saved).people
    assert [(p.row.number, p.id, p.name) for p in people] == [(4, "20261234567", "王伟"), (5, "007", "Bond")]


def comment(course, student):
    return course.result(student)["exercises"][1]["parts"][0]["comment"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Хорошо"),
        ("cp1250", "Dobře, ale chybí příklad"),
        ("gbk", "很好，但是缺少例子"),
        ("shift_jis", "よくできました"),
    ],
)
def test_a_regional_comment_is_read_and_the_guess_is_listed(graded, encoding, text):
    rows = [row for row in graded.marked({"ada": ("3", text)}) if row["student"].isascii()]
    graded.save(rows, encoding=encoding)
    outcome = graded.again()
    assert comment(graded, "ada") == text
    (doubt,) = [item.detail for item in outcome.items if item.kind == "check sheets"]
    assert doubt.startswith("marks.csv is not saved as UTF-8")


def test_a_wrong_guess_does_not_change_a_comment_that_was_read_before(graded):
    graded.save(graded.marked({"ada": ("3", "Çağlar")}))
    graded.again()
    path = graded.save(graded.marked({"bob": ("1", "")}), encoding="cp1254")
    assert "Çağlar" not in str(parse_marks(path, path.read_bytes()).rows)
    graded.again()
    assert (comment(graded, "ada"), graded.grades()["bob"]) == ("Çağlar", "1")


def test_a_workbook_saved_beside_the_marks_is_read_as_it_is_edited(graded):
    opened = graded.rows("marks.csv")

    def save(marks, add=()):
        rows = graded.marked(marks, add, opened)
        (graded.out / "marks.xlsx").write_bytes(workbook(marks=[list(rows[0]), *(list(r.values()) for r in rows)]))
        graded.again()
        return [graded.grades()[student] for student in ("ada", "bob", "007")]

    late = [("007", "", -2, "Late.")]
    assert save({"ada": (2.5, "很好"), "bob": (1, "")}, late) == ["8.5", "1", "4"]
    assert comment(graded, "ada") == "很好"
    assert save({"ada": (4, "很好")}, late) == ["10", "0", "4"]

    # The workbook stays in the folder, and must not undo what is then changed in marks.csv.
    graded.save(graded.marked({"ada": ("1", "")}))
    for given in ([], [graded.out / "marks.xlsx"]):
        graded.again(marks=given)
        assert [graded.grades()[student] for student in ("ada", "007")] == ["7", "4"]
        assert graded.grades("status")["ada"] == "final"
