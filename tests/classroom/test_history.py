"""changes.csv: who moved and why."""

import shutil


def changes(course):
    return [(row["student"], row["before"], row["after"], row["why"]) for row in course.rows("changes.csv")]


def test_every_move_is_kept_with_its_cause(graded, write, code):
    assert changes(graded) == []
    graded.save(graded.marked({"ada": ("3", "")}, add=[("007", "", "-1", "Style.")]))
    graded.again()
    graded.again()
    write(graded.source, {"bob/solution.py": code.right, "cy.py": code.squares})
    graded.batch()
    graded.assignment = shutil.copytree(graded.assignment, graded.folder / "changed")
    with open(graded.assignment / "1-double.yaml", "a", encoding="utf-8") as spec:
        spec.write("void: true\n")
    graded.batch()
    assert changes(graded) == [
        ("007", "6", "5", "adjustment 0 to -1"),
        ("ada", "6", "9", "marks changed: explain 0 to 3"),
        ("bob", "0", "6", "new work: double 0 to 6"),
        ("cy", "0", "6", "made void: double 0 to 6"),
    ]
    page = (graded.out / "index.html").read_text(encoding="utf-8")
    assert "adjustment 0 to -1" in page
    assert "<small>void / 6</small>" in page
