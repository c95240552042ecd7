"""marks.csv in a marker's hands."""

import shutil

import pytest

from grader.classroom import run
from grader.classroom.marks import markbook
from grader.errors import UsageError


def test_a_mark_and_its_comment_reach_the_student_without_regrading(graded):
    graded.save(graded.marked({"ada": ("2.5", "Say more.")}))
    outcome = graded.again()
    assert graded.grades() == {"007": "6", "ada": "8.5", "bob": "0", "王伟": "6"}
    assert graded.grades("status")["ada"] == "final"
    assert (graded.result("ada")["pending"], graded.result("ada")["exercises"][1]["status"]) == (0, "partial")
    assert "Say more." in graded.report("ada")
    assert [(change.student, change.before) for change in outcome.moved] == [("ada", 6)]


def test_a_comment_alone_leaves_the_answer_pending(graded):
    graded.save(graded.marked({"ada": ("", "See me.")}))
    graded.again()
    assert graded.grades("pending")["ada"] == "4"
    assert "See me." in graded.report("ada")


def test_overrides_and_adjustments_count_once_however_often_they_are_read(graded):
    typed = [("bob", "double", "5", "Nearly."), ("ada", "", "-2", "Late."), ("ada", "", "+0.5", "Bonus.")]
    rows = graded.marked(add=typed)
    for _ in range(2):
        graded.save(rows)
        graded.again()
        graded.again()
        assert (graded.grades()["ada"], graded.grades()["bob"]) == ("4.5", "5")
    assert "Nearly." in graded.report("bob")
    assert "Late." in graded.report("ada")


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(";", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16"), (",", "cp1252")]
)
def test_a_round_trip_through_excel_changes_nothing(graded, delimiter, encoding):
    graded.save(graded.marked({"bob": ("1", "- 很好")}))
    graded.again()
    rows = graded.marked({"ada": ("2,5", 'Très "bien";\nmerci'), "007": ("3", ""), "王伟": ("4", "")})[::-1]
    for row in rows:
        row["student"], row["answer"] = row["student"].lstrip("0"), "#NAME?"
    graded.save(rows, delimiter=delimiter, encoding=encoding)
    graded.again()
    assert graded.grades() == {"007": "9", "ada": "8.5", "bob": "1", "王伟": "10"}
    comments = [graded.result(student)["exercises"][1]["parts"][0]["comment"] for student in ("ada", "bob")]
    assert comments == ['Très "bien";\nmerci', "- 很好"]
    written = {row["student"]: row for row in graded.rows("marks.csv", ";" if delimiter == ";" else ",")}
    assert (written["ada"]["answer"], written["ada"]["points"]) == (
        "says ada",
        "2,5" if delimiter == ";" else "2.5",
    )


def test_a_typed_id_without_its_zeros_finds_the_student(graded):
    graded.save(graded.marked(add=[("7", "", "-1", "")]))
    graded.again()
    assert graded.grades()["007"] == "5"


def test_the_instructors_own_columns_are_kept(graded):
    graded.save([row | {"marker": f"for {row['student']}"} for row in graded.marked({"ada": ("1", "")})])
    graded.again()
    assert all(row["marker"] == f"for {row['student']}" for row in graded.rows("marks.csv"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("ada", "double", "6.5", ""), "out of range: double takes 0 to 6"),
        (("ada", "double", "-1", ""), "out of range"),
        (("ada", "", "100", ""), "out of range"),
        (("ada", "double", "04-Mar", ""), "not a number"),
        (("ada", "double", "nan", ""), "not a number"),
        (("adda", "double", "1", ""), "Did you mean `ada`"),
        (("ada", "duble", "1", ""), "Did you mean `double`"),
        (("ada", "double", "1", "#NAME?"), "formula"),
    ],
)
def test_a_bad_row_is_named_and_the_file_is_left_alone(graded, row, cause):
    saved = graded.save(graded.marked({"bob": ("4", "")}, add=[row])).read_bytes()
    with pytest.raises(UsageError, match=rf"marks.csv, row 6 \({row[0]}\): .*{cause}"):
        graded.again()
    assert (graded.out / "marks.csv").read_bytes() == saved


def test_a_column_sorted_on_its_own_is_refused(graded):
    rows = graded.marked({"ada": ("4", "")})
    rows[1]["hash"], rows[2]["hash"] = rows[2]["hash"], rows[1]["hash"]
    graded.save(rows)
    with pytest.raises(UsageError, match=r"row 3 .*another row"):
        graded.again()


def test_a_sheet_without_hashes_marks_the_answers_that_it_shows(graded):
    columns = ["student", "exercise", "part", "answer", "max_points", "points", "comment"]
    rows = graded.marked({"ada": ("3", ""), "007": ("2", "")}, add=[("bob", "double", "5", ""), ("bob", "", "-1", "")])
    rows[0]["answer"] = "what 007 wrote last week"
    for _ in range(2):
        graded.save([{column: row[column] for column in columns} for row in rows])
        outcome = graded.again()
        assert graded.grades() == {"007": "6", "ada": "9", "bob": "4", "王伟": "6"}
        assert [item.student for item in outcome.items if item.kind == "set aside"] == ["007"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b"says ada,4,,", b"says ada,4,2,5,", "row 3 .*shifted"), (b",part,", b",x,", "no column part")],
)
def test_a_sheet_whose_columns_have_moved_or_gone_is_refused(graded, old, new, cause):
    path = graded.out / "marks.csv"
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(UsageError, match=cause):
        graded.again()


def test_a_row_copied_for_another_student_is_a_new_mark(graded):
    graded.save(graded.marked(add=[("ada", "", "-2", "Late.")]))
    graded.again()
    rows = graded.rows("marks.csv")
    graded.save([*rows, rows[-1] | {"student": "007"}])
    graded.again()
    assert (graded.grades()["ada"], graded.grades()["007"]) == ("4", "4")


@pytest.mark.parametrize("fate", ["deleted", "emptied", "cut down", "older copy", "state lost"])
def test_no_accident_loses_a_mark(graded, fate):
    older = graded.rows("marks.csv")
    graded.save(graded.marked({"ada": ("3", "Good.")}, add=[("bob", "double", "2", ""), ("007", "", "-1", "")]))
    graded.again()
    path, grades = graded.out / "marks.csv", graded.grades()
    assert grades == {"007": "5", "ada": "9", "bob": "2", "王伟": "6"}
    if fate == "deleted":
        path.unlink()
    elif fate == "emptied":
        path.write_bytes(b"")
    elif fate == "cut down":
        graded.save([row for row in graded.rows("marks.csv") if row["student"] == "王伟"])
    elif fate == "older copy":
        graded.save(older)
    else:
        shutil.rmtree(graded.out / ".batch")
    graded.batch() if fate == "state lost" else graded.again()
    assert graded.grades() == grades
    assert sorted(row["points"] for row in graded.rows("marks.csv") if row["points"]) == ["-1", "2", "3"]


def test_a_mark_is_taken_back_by_emptying_it_and_an_override_by_deleting_its_row(graded):
    graded.save(graded.marked({"ada": ("3", ""), "bob": ("1", "")}, add=[("bob", "double", "2", "")]))
    graded.again()
    graded.save([row for row in graded.marked({"ada": ("", "")}) if row["part"]])
    outcome = graded.again()
    assert (graded.grades("pending")["ada"], graded.grades()["bob"]) == ("4", "1")
    assert sum("Taken back" in note for note in outcome.notes) == 2


def test_a_sheet_kept_open_over_several_runs_can_be_corrected(graded):
    window = graded.rows("marks.csv")
    graded.save(graded.marked({"ada": ("1", "")}, add=[("007", "", "-3", "late")], rows=window))
    graded.again()
    graded.save(graded.marked({"ada": ("2", "")}, add=[("007", "", "-1", "late")], rows=window))
    graded.again()
    assert (graded.grades()["ada"], graded.grades()["007"]) == ("8", "5")


def test_marks_are_set_aside_when_the_work_changes_and_return_with_it(graded, write, code):
    typed = [("bob", "double", "5", ""), ("bob", "", "-1", "Late.")]
    window = graded.marked({"ada": ("4", "Good."), "bob": ("2", ""), "007": ("1", "")}, add=typed)
    graded.save(window)  # not yet read when the work changes
    write(graded.source, {"ada/answers.yaml": "explain: new\n", "bob/solution.py": code.odd})
    (graded.source / "007").rename(graded.folder / "007")
    said = graded.batch()
    assert graded.grades() == {"ada": "6", "bob": "1", "王伟": "6"}
    assert "Good." not in graded.report("ada")
    assert "set aside" in said
    aside = [(r["student"], r["answer"], r["points"]) for r in graded.rows("marks.csv") if "aside" in r["note"]]
    assert aside == [("bob", "", "5"), ("007", "says 007", "1"), ("ada", "says ada", "4")]

    graded.save(window)
    graded.again()
    assert graded.grades()["bob"] == "1"

    graded.save([row | {"hash": ""} if row["exercise"] == "double" else row for row in graded.rows("marks.csv")])
    write(graded.source, {"ada/answers.yaml": "explain:   says   ada\r\n"})
    (graded.folder / "007").rename(graded.source / "007")
    graded.batch()
    assert graded.grades() == {"007": "7", "ada": "10", "bob": "6", "王伟": "6"}


def test_a_mark_for_a_question_that_was_removed_does_not_blame_the_work(graded):
    graded.save(graded.marked({"ada": ("4", "")}))
    graded.again()
    graded.assignment = shutil.copytree(graded.assignment, graded.folder / "shorter")
    (graded.assignment / "2-explain.yaml").unlink()
    assert "no longer in the assignment" in graded.batch()
    assert "no longer in the assignment" in graded.rows("marks.csv")[0]["note"]


def test_markers_copies_merge_and_a_conflict_holds_the_grade_until_it_is_settled(graded):
    one = graded.save(graded.marked({"ada": ("4", "Yes."), "bob": ("1", "")}), "one.csv")
    two = graded.save(graded.marked({"ada": ("4", "Fine."), "bob": ("3", ""), "007": ("2", "")}), "two.csv", ";")
    for _ in range(2):
        outcome = graded.again(marks=[one, two])
        assert graded.grades() == {"007": "8", "ada": "10", "bob": "0", "王伟": "6"}
        assert [str(item) for item in outcome.items if item.kind == "conflict"] == ["bob: explain/why: 1 against 3"]
    assert graded.grades("status")["bob"] == "conflict"
    assert "Yes.\nFine." in graded.report("ada")

    graded.save([row for row in graded.rows("marks.csv") if row["points"] != "1"])
    for copies in ([one, two], []):
        graded.again(marks=copies)
        assert (graded.grades()["bob"], graded.grades("status")["bob"]) == ("3", "final")


def test_a_marker_can_revise_their_own_copy(graded):
    blank = graded.rows("marks.csv")
    for amount in ("1", "3", "1"):
        copy = graded.save(graded.marked({"ada": (amount, "")}, [("007", "", f"-{amount}", amount)], blank), "c.csv")
        graded.again(marks=[copy])
        assert (graded.grades()["ada"], graded.grades()["007"]) == (
            str(6 + int(amount)),
            str(6 - int(amount)),
        )


def test_a_locked_sheet_is_applied_and_what_was_merged_meanwhile_is_kept(graded, monkeypatch):
    def locked(path, data):
        raise PermissionError

    copy = graded.save(graded.marked({"bob": ("2", "")}), "copy.csv")
    graded.save(graded.marked({"ada": ("3", "")}))
    with monkeypatch.context() as patch:
        patch.setattr(markbook, "replace_file", locked)
        assert "open in another program" in graded.again(marks=[copy]).notes[0]
    graded.again()
    assert [row["points"] for row in graded.rows("marks.csv")] == ["", "3", "2", ""]


def test_a_kill_before_the_sheet_is_rewritten_loses_nothing(graded, monkeypatch):
    def killed(path, data):
        raise KeyboardInterrupt

    copy = graded.save(graded.marked({"bob": ("2", "")}), "copy.csv")
    graded.save(graded.marked(add=[("ada", "", "-1", "")]))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(markbook, "replace_file", killed)
        graded.again(marks=[copy])
    graded.again()
    assert (graded.grades()["ada"], graded.grades()["bob"]) == ("5", "2")


def test_a_mark_saved_while_the_class_is_being_graded_is_applied(graded, monkeypatch):
    def slow_grading(key, settings, jobs):
        graded.save(graded.marked({"ada": ("3", "")}))
        return {}

    monkeypatch.setattr(run, "_stands", lambda *_: False)
    monkeypatch.setattr(run, "_grade", slow_grading)
    run.run_batch(graded.key, run.BatchOptions(submissions=graded.source, output=graded.out, confined=False))
    assert graded.grades()["ada"] == "9"


def test_a_save_at_the_last_moment_is_not_overwritten(graded, monkeypatch):
    write = markbook.MarkBook.write

    def save_first(book, works):
        graded.save(graded.marked({"bob": ("2", "")}))
        return write(book, works)

    graded.save(graded.marked({"ada": ("3", "")}))
    with monkeypatch.context() as patch:
        patch.setattr(markbook.MarkBook, "write", save_first)
        graded.again()
    graded.again()
    assert (graded.grades()["ada"], graded.grades()["bob"]) == ("9", "2")


def test_another_assignments_marks_are_refused(graded):
    text = (graded.out / "marks.csv").read_bytes().replace(b"tiny revision", b"other-lab revision")
    (graded.folder / "copy.csv").write_bytes(text)
    with pytest.raises(UsageError, match="marks of other-lab, not of tiny"):
        graded.again(marks=[graded.folder / "copy.csv"])
