import shutil

import pytest

from grader.assignments import load_key, public
from grader.classroom.marking.updating import update
from grader.errors import UsageError


@pytest.fixture
def three(essays):
    essays.grade({"ada": "It uses order.", "bob": "It  uses order.", "cy": "No idea."})
    return essays


def test_equal_answers_are_marked_once_and_students_read_the_items(three, marker):
    grace = marker()
    assert grace.open("ada").save(1, comment=" Good.\r\nMore. ")["points"] == 3
    grace.update()
    assert three.grades() == {"ada": "3", "bob": "3", "cy": "0"}
    assert three.grades("status") == {"ada": "final", "bob": "final", "cy": "pending"}
    assert "Speaks of order." in three.report("bob")
    assert "Gives an example." not in three.report("bob")
    assert three.result("bob")["exercises"][0]["parts"][0]["comment"] == "Good.\nMore."


def test_names_are_hidden_unless_asked_for(essays, marker):
    essays.grade({"lovelace": "Order."})
    address = "answer?question=explain/why"
    assert "lovelace" not in marker().get(address)
    assert "lovelace" in marker().get(address, headers={"Show-Names": "yes"})


def test_a_students_own_mark_outlasts_a_change_for_the_others(essays, marker):
    essays.grade(dict.fromkeys(["ada", "bob", "cy"], "Order."))
    grace = marker()
    grace.open("ada").save(1)
    grace.open("cy", alone=True).save(points="4")
    grace.open("ada").save(2)
    grace.update()
    assert essays.grades() == {"ada": "1", "bob": "1", "cy": "4"}


def test_a_late_equal_answer_is_offered_the_mark_of_the_others(three, marker):
    grace = marker()
    grace.open("ada").save(1)
    three.grade({"dee": "It uses order."})
    grace.get("")
    assert "Give it to the rest" in grace.open("dee").html
    assert three.grades("status")["dee"] == "pending"


def test_changing_an_item_changes_every_answer_that_has_it_but_not_typed_points(three, marker):
    grace = marker()
    grace.open("ada").save(1, 2)
    grace.open("cy").save(1, points="0,5")
    grace.update()
    grace.open("ada").edit_item(1, points="2", text="Speaks of rank.")
    grace.update()
    assert three.grades() == {"ada": "3", "bob": "3", "cy": "0.5"}
    assert all("Speaks of rank." in three.report(student) for student in ("ada", "cy"))
    three.regrade()
    assert three.grades() == {"ada": "3", "bob": "3", "cy": "0.5"}


def test_an_answer_whose_only_item_is_removed_waits_again(three, marker):
    grace = marker()
    grace.open("cy").save(2)
    grace.open("cy").edit_item(2, remove=True)
    grace.update()
    assert three.grades("status")["cy"] == "pending"


def test_the_later_of_the_spec_and_the_page_sets_an_items_points(three, marker):
    grace = marker()
    grace.open("ada").save(1)
    grace.open("ada").edit_item(1, points="2", text="Speaks of order.")
    three.regrade(three.spec.replace("points: 3", "points: 2.5"))
    assert three.grades()["ada"] == "2.5"


def test_an_item_that_the_spec_rewords_stays_on_its_answers(three, marker):
    marker().open("ada").save(1)
    three.regrade(three.spec.replace("Speaks of order", "Says something else"))
    assert three.grades()["ada"] == "3"
    assert len(marker().open("ada").items) == 3


def test_a_rubric_that_opens_with_a_deduction_counts_down_from_full_points(essays, marker):
    essays.grade({"ada": "Order."}, essays.spec.replace("points: 3", "points: -1.5"))
    assert marker().open("ada").save(1)["points"] == 2.5


def test_a_tab_from_before_an_item_changed_makes_no_conflict(three, marker):
    tab = marker().open("cy")
    tab.save(1)
    marker("alan").open("ada").edit_item(1, points="2", text="Order.")
    receipt = tab.save(1, 2)
    assert (receipt["points"], receipt["state"]) == (3, "marked")
    assert "Someone else changed this item" in tab.edit_item(1, points="1", text="Rank.", status=400)


def test_two_markers_who_disagree_make_a_conflict_that_the_page_resolves(three, marker):
    grace, alan = marker(), marker("alan")
    hers, his = grace.open("cy"), alan.open("cy")
    hers.save(1)
    assert his.save(2)["state"] == "conflict"
    assert his.save(2, comment="Still unaware.")["state"] == "conflict"
    grace.open("ada").edit_item(1, points="2", text="Order.")
    grace.update()
    assert three.grades("status")["cy"] == "conflict"
    assert grace.open("cy").save(1)["state"] == "marked"
    alan.update()
    assert (three.grades()["cy"], three.grades("status")["cy"]) == ("2", "final")
    assert "Still unaware." in alan.student("cy")


def test_a_mark_from_a_tab_that_shows_old_work_is_set_aside(three, marker):
    tab = marker().open("cy")
    three.grade({"cy": "Now I know."})
    assert "set aside" in tab.save(1)["surprise"]
    three.regrade()
    assert three.grades("status")["cy"] == "pending"
    three.grade({"cy": "No idea."})
    assert three.grades()["cy"] == "3"


def test_a_sheet_saved_meanwhile_and_the_page_both_count(three, marker):
    grace = marker()
    grace.open("ada").save(1)
    three.save(three.marked({"cy": ("1", "From the sheet.")}))
    grace.update()
    assert three.grades() == {"ada": "3", "bob": "3", "cy": "1"}
    three.save(three.marked({"ada": ("3", "Reworded in the sheet.")}))
    grace.update()
    grace.open("ada").edit_item(1, points="2", text="Order.")
    grace.update()
    assert three.grades() == {"ada": "2", "bob": "2", "cy": "1"}
    assert "Reworded in the sheet." in three.report("ada")


@pytest.mark.parametrize("typed", ["5", "-1", "nan", "lots"])
def test_unfit_points_are_refused_with_the_range(three, marker, typed):
    assert "from 0 to 4" in marker().open("ada").save(points=typed, status=400)


def test_an_update_needs_neither_the_download_nor_the_assignment(three, marker):
    marker().open("cy").save(1, 2)
    for folder in (three.source, three.folder / "essays"):
        shutil.rmtree(folder)
    three.out = three.out.rename(three.folder / "moved")
    assert update(three.out).is_complete
    assert three.grades()["cy"] == "4"


def test_an_update_remembers_the_class_list_and_the_options(graded, marker):
    roster = graded.folder / "canvas.csv"
    roster.write_text("Student,ID,SIS User ID,SIS Login ID,Section\nAda L,11,,ada,A\n", encoding="utf-8")
    graded.again(roster=roster, column="Lab 1", out_of=20)
    roster.unlink()
    marker().open("ada").save(points="3")
    update(graded.out)
    assert [(row["ID"], row["Lab 1"]) for row in graded.rows("canvas-upload.csv")[1:]] == [("11", "18")]


def test_an_update_that_is_cut_short_can_be_run_again(three, marker, monkeypatch):
    marker().open("cy").save(1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("grader.report.html.render_report", lambda *_: 1 / 0)
        update(three.out)
    update(three.out)
    assert three.result("cy")["score"] == 3


def test_a_folder_that_remembers_no_run_asks_for_one(three, marker):
    (three.out / ".batch" / "last-run").unlink()
    with pytest.raises(UsageError, match="Run `grader batch` on it once more"):
        marker()


def test_work_that_fails_alike_shares_a_mark_but_not_comments_on_lines(graded, marker, write, code):
    same_outputs = "# mine\ndef double(x):\n    return 17 + x\n"
    write(graded.source, {"cy/solution.py": code.odd, "dee/solution.py": same_outputs})
    graded.batch()
    grace = marker()
    line = {"place": {"file": "solution.py", "line": 2}, "code": "    return x + 17", "comment": "Why <17>?"}
    grace.open("cy", "double/").save(points="2", comment="Close.", lines=[line])
    grace.open("dee", "double/").save(points="3", comment="Close.")
    grace.update()
    assert graded.grades("double") == {"007": "6", "ada": "6", "bob": "0", "cy": "3", "dee": "3", "王伟": "6"}
    assert "Why &lt;17&gt;?" in graded.report("cy")
    assert "Why &lt;17" not in graded.report("dee")


def test_a_handout_has_no_rubric_items(three):
    assert public(load_key(str(three.folder / "essays"))).exercises[0].parts[0].rubric == ""


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("Gives an example", "Speaks of order", "two items"), ("points: 3", "points: 5", "has only 4")],
)
def test_an_unfit_rubric_is_refused(essays, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        essays.grade({"ada": "Order."}, essays.spec.replace(old, new))


def test_other_items_for_the_same_points_are_a_conflict_and_typed_points_keep_the_items(essays, marker):
    essays.grade({"ada": "Order.", "bob": "Rank."}, essays.spec.replace("points: 3", "points: 1"))
    grace, alan = marker(), marker("alan")
    hers, his = grace.open("ada"), alan.open("ada")
    hers.save(1)
    assert his.save(2)["state"] == "conflict"
    hers, his = grace.open("bob"), alan.open("bob")
    hers.save(1)
    assert his.save(points="1")["state"] == "marked"
    grace.update()
    assert essays.grades("status") == {"ada": "conflict", "bob": "final"}
    assert "Speaks of order." in essays.report("bob")
    grace.open("ada").save(2)
    grace.update()
    assert essays.grades("status")["ada"] == "final"
