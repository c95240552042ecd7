"""Marks while the assignment and the submissions change."""

import shutil

from msgspec.structs import replace


def with_points(key, amount):
    double, explain = key.exercises
    explain = replace(explain, points=amount, parts=[replace(explain.parts[0], points=amount)])
    return replace(key, exercises=[double, explain])


def edit_assignment(course, name, old, new):
    if course.assignment.name != "edited":
        course.assignment = shutil.copytree(course.assignment, course.folder / "edited")
    spec = course.assignment / name
    spec.write_bytes(spec.read_bytes().replace(old, new))


def test_a_void_exercise_has_full_points_whatever_its_marks(graded):
    copy = graded.save(graded.marked({"bob": ("3", "")}), "copy.csv")
    graded.save(graded.marked({"ada": ("1", "Thin."), "bob": ("1", "")}, add=[("007", "double", "2", "")]))
    for name in ("1-double.yaml", "2-explain.yaml"):
        edit_assignment(graded, name, b"kind:", b"void: true\nkind:")
    graded.batch("--marks", copy)
    assert (set(graded.grades().values()), set(graded.grades("status").values())) == ({"10"}, {"final"})
    assert graded.result("ada")["exercises"][1]["parts"][0]["comment"] == "Thin."


def test_an_override_outlasts_changes_to_other_work_and_to_layout(graded, write, code):
    graded.save(graded.marked(add=[("bob", "double", "5", ""), ("ada", "explain", "3", "")]))
    graded.again()
    changes = {
        "bob/answers.yaml": "explain: anew\n\n",
        "bob/solution.py": "# mine\n" + code.squares.replace("    ", "  "),
        "ada/solution.py": code.odd,
    }
    write(graded.source, changes)
    graded.batch()
    assert (graded.grades()["bob"], graded.grades()["ada"]) == ("5", "3")


def test_only_points_given_for_this_upload_release_unreadable_work(course, write, code):
    write(course.source, {"ada.rar": "Rar! 1", "bob/work.rar": "Rar! 1", "cy.rar": "Rar! 1"})
    write(course.source / "di", {"solution.py": code.right, "answers.yaml": "explain: so\n"})
    course.batch()
    comments = [("ada", "", "", "Asked her."), ("ada", "double", "", "Asked her.")]
    course.save(course.marked(add=[*comments, ("bob", "", "0", ""), ("cy", "double", "6", "")]))
    course.again()
    assert list(course.grades("status").values())[:3] == ["unreadable", "final", "final"]
    write(course.source, {"bob/work.rar": "Rar! 2", "cy.rar": "Rar! 2"})
    course.batch()
    assert list(course.grades("status").values())[:3] == ["unreadable"] * 3
    course.save(course.marked(add=[("bob", "", "0", "")]))
    course.again()
    assert course.grades("status")["bob"] == "final"


def test_a_change_of_points_holds_marked_grades_and_asks_the_staff(graded):
    graded.save(graded.marked({"ada": ("4", "")}, add=[("bob", "explain", "4", "")]))
    edit_assignment(graded, "2-explain.yaml", b"points: 4", b"points: 8")
    assert "ada: explain/why: 4: it was given out of 4" in graded.batch()
    assert (graded.grades("status")["ada"], graded.grades("status")["bob"]) == ("pending", "pending")


def test_a_mark_out_of_other_points_is_confirmed_by_new_points_or_an_empty_hash(desk):
    copy = desk.rows(cy="4")
    desk.apply(desk.rows(ada="4", bob="3"))
    desk.key = with_points(desk.key, 8)
    desk.apply(copy, "copy.csv")
    assert [row["note"][:10] for row in desk.rows()] == ["to confirm"] * 3
    rows = desk.rows(ada="8")
    rows[1]["hash"] = ""
    desk.apply(rows)
    assert (desk.points("ada"), desk.points("bob"), desk.points("cy")) == ([8], [3], [])

    desk.key = with_points(desk.key, 2)
    desk.run()
    desk.apply(desk.rows(bob="2"))
    assert (len(desk.standing("ada").to_confirm), desk.points("bob")) == (1, [2])
