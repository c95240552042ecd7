"""What old sheets, scripts' sheets and markers' copies do to the marks."""

import random

import pytest

from grader.classroom.marks.model import Mark


def script(*rows):
    return [dict(zip(("student", "exercise", "points", "comment"), row, strict=True)) for row in rows]


@pytest.mark.parametrize("comments", [("Late.", "Style."), ("", "")])
@pytest.mark.parametrize("first", ["typed", "script"])
@pytest.mark.parametrize("second", ["typed", "script"])
def test_an_adjustment_in_an_older_sheet_adds_to_the_one_that_it_lacks(desk, comments, first, second):
    older = desk.rows()
    sheet = {"typed": lambda row: desk.edited(older, row), "script": script}
    late, style = sheet[first](("ada", "", "-10", comments[0])), sheet[second](("ada", "", "-2", comments[1]))
    desk.apply(late)
    assert "lacked 1" in desk.apply(style)
    assert desk.points("ada") == [-10, -2]
    desk.apply(late)
    assert desk.points("ada") == [-10, -2]


@pytest.mark.parametrize("name", ["out/marks.csv", "copy.csv"])
def test_no_older_sheet_revives_a_mark_that_was_taken_back(desk, name):
    late = ("ada", "", "-10", "Late.")
    typed = desk.rows(late, bob="3")
    desk.apply(typed)
    written = desk.rows()
    desk.apply([row for row in desk.rows(bob="") if row["part"]])
    for older in (written, typed, script(late)):
        desk.apply(older, name)
        assert desk.marks == {}
    desk.apply(desk.rows(late))
    assert desk.points("ada") == [-10]


def test_a_script_corrects_its_own_marks(desk):
    for override, late in [("2", "-5"), ("3", "-1"), ("2", "-5")]:
        desk.apply(script(("ada", "double", override, ""), ("ada", "", late, "Late.")), "script.csv")
        assert desk.points("ada") == [int(late), int(override)]


def test_two_markers_copies_by_one_path_both_count_or_conflict(desk):
    one = desk.rows(("cy", "", "-1", "Late."), ada="4", bob="1")
    two = desk.rows(("cy", "", "-2", "Style."), bob="3", cy="2")
    for rows in (desk.rows(), one, desk.rows(), two, one, two):
        desk.apply(rows, "marks.csv")
    assert (desk.points("ada"), desk.points("bob"), desk.points("cy")) == ([4], [], [-2, -1, 2])
    assert [[mark.points for mark in marks] for marks in desk.standing("bob").conflicts] == [[1, 3]]


def test_a_file_that_keeps_none_of_several_marks_is_a_second_opinion(desk):
    for rows in (desk.rows(ada="1", bob="2", cy="4"), desk.rows(ada="3", bob="3")):
        desk.apply(rows, "lab3.csv")
    assert [len(desk.standing(student).conflicts) for student in ("ada", "bob")] == [1, 1]
    assert desk.points("cy") == [4]


@pytest.mark.parametrize("first", [{"ada": "1", "bob": "2"}, {"ada": "1", "bob": "2", "cy": "4"}])
def test_a_second_opinion_under_one_name_conflicts_even_if_it_agrees_in_part(desk, first):
    one, two = desk.rows(**first), desk.rows(**first | {"ada": "3", "bob": "3"})
    desk.apply(one, "lab3.csv")
    assert "may be another marker's" in desk.apply(two, "lab3.csv")
    assert "may be another marker's" not in desk.apply(two, "lab3.csv")
    assert [len(desk.standing(student).conflicts) for student in ("ada", "bob", "cy")] == [1, 1, 0]


def test_an_unmarked_copy_under_the_same_name_takes_nothing_back(desk):
    for rows in (desk.rows(ada="1", bob="2"), desk.rows()):
        desk.apply(rows, "lab3.csv")
    assert (desk.points("ada"), desk.points("bob")) == ([1], [2])


def test_two_markers_of_one_answer_conflict_though_their_files_have_one_name(desk):
    for rows in (desk.rows(ada="1"), desk.rows(ada="3")):
        desk.apply(rows, "marks.csv")
    assert len(desk.standing("ada").conflicts) == 1


@pytest.mark.parametrize("name", ["marks.csv", "grace.csv"])
def test_a_marker_takes_back_what_they_delete_or_empty(desk, name):
    rows = desk.rows(("cy", "double", "5", ""), ("cy", "", "-1", ""), ada="4", bob="1")
    desk.apply(rows, name)
    assert f"Taken back in {name}: cy, the total: -1" in desk.apply(rows[:-1], name)
    desk.apply(desk.edited(rows[:-2], ada=""), name)
    assert list(desk.marks) == ["bob"]
    desk.apply(rows[2:3], name)
    assert desk.marks == {}


def test_a_marker_who_is_known_by_their_comments_changes_one_mark_and_takes_back_another_at_once(desk):
    for rows in (desk.rows(ada="4", bob="1"), desk.rows(bob="2")):
        rows[1]["comment"] = "Say why."
        desk.apply(rows, "grace.csv")
    assert (desk.points("ada"), desk.points("bob")) == ([], [2])


def test_a_file_that_marks_other_answers_is_another_markers_whatever_its_name(desk):
    for rows in (desk.rows(ada="4", bob="1"), desk.rows(bob="2", cy="3")):
        desk.apply(rows, "returned.csv")
    assert (desk.points("ada"), len(desk.standing("bob").conflicts), desk.points("cy")) == ([4], 1, [3])


def test_a_mark_given_before_there_is_any_work_is_for_the_first_work(desk):
    desk.versions["di"] = 0
    sheet = script(("di", "double", "5", ""))
    desk.apply(sheet, "script.csv")
    assert desk.points("di") == [5]
    desk.versions["di"] = 1
    desk.apply(sheet, "script.csv")
    assert desk.points("di") == []


def test_a_copy_of_some_rows_takes_back_only_what_it_empties(desk):
    desk.apply(desk.rows(("cy", "", "-1", ""), ada="4", bob="1"))
    desk.apply(desk.rows(ada="")[:1], "part.csv")
    assert sorted(desk.marks) == ["bob", "cy"]


def test_a_typed_adjustment_counts_once_under_any_name(desk):
    rows = desk.rows(("ada", "", "-1", "Late."), ("ada", "", "-1", "Late."))
    for name in ("one.csv", "one.csv", "renamed.csv", "out/marks.csv"):
        desk.apply(rows, name)
        assert desk.points("ada") == [-1, -1]


def test_an_override_typed_into_a_copy_is_for_the_work_as_it_was_when_the_copy_was_made(desk):
    copy = desk.rows(("ada", "double", "5", ""), ("bob", "double", "5", ""))
    desk.versions["ada"] = 1
    desk.run()
    desk.apply(copy, "copy.csv")
    assert (desk.points("ada"), desk.points("bob")) == ([], [5])
    desk.versions["ada"] = 0
    desk.run()
    assert desk.points("ada") == [5]


@pytest.mark.parametrize("second", ["2", ""])
@pytest.mark.parametrize("kept", [0, 1])
def test_two_different_changes_to_one_mark_conflict_until_one_row_is_kept(desk, second, kept):
    desk.apply(desk.rows(ada="1"))
    copies = [desk.save(desk.rows(ada="4"), "one.csv"), desk.save(desk.rows(ada=second), "two.csv")]
    desk.run(*copies)
    assert len(desk.standing("ada").conflicts) == 1
    rows = desk.rows()
    desk.apply([rows[kept], *rows[2:]])
    desk.run(*copies)
    assert not desk.standing("ada").conflicts
    assert desk.points("ada") == [int(amount) for amount in [("4", second)[kept]] if amount]


class Season:
    """Random doings of several markers. Each mark has a comment of its own, by which it is followed."""

    def __init__(self, desk, seed):
        self.desk, self.random = desk, random.Random(seed)
        self.copies, self.backups = [], []
        self.seen = {}  # by comment: the version of the work that its marker saw, or None for an adjustment
        self.ended = set()

    def step(self):
        doings = [self.edit_sheet, self.hand_out, self.edit_copy, self.edit_copy, self.pass_again]
        self.random.choice([*doings, self.restore, self.resubmit, self.append])()

    def edit(self, rows, versions, may_end=True):
        comment, student = f"mark {len(self.seen)}", self.random.choice(list(versions))
        row = self.random.choice(rows)
        amount = str(self.random.randint(1, 4))
        is_alone = sum(other["hash"] == row["hash"] for other in rows) == 1
        if self.random.random() < 0.4 or not is_alone or (row["comment"] and not may_end):
            exercise = self.random.choice(["double", ""])
            if not any((r["student"], r["exercise"]) == (student, "double") for r in rows) or not exercise:
                rows[:] = self.desk.edited(rows, (student, exercise, amount, comment))
                self.seen[comment] = versions[student] if exercise else None
        elif row["comment"] and self.random.random() < 0.5:
            self.ended.add(row["comment"])
            row |= {"points": "", "comment": ""}
        elif row["part"]:
            self.ended.add(row["comment"])
            row |= {"points": amount, "comment": comment}
            self.seen[comment] = int(row["answer"].split()[1])

    def edit_sheet(self):
        rows = self.desk.rows()
        self.backups.append(self.desk.rows())
        self.edit(rows, self.desk.versions)
        self.desk.apply(rows)

    def restore(self):
        if self.backups:
            rows = self.random.choice(self.backups)
            rows = self.desk.edited(rows, ("ada", "", "-1", f"mark {len(self.seen)}"))
            self.seen[rows[-1]["comment"]] = None
            self.desk.apply(rows)

    def hand_out(self):
        name = self.random.choice(["marks.csv", f"marker-{len(self.copies)}.csv"])
        self.copies.append((name, self.desk.rows(), dict(self.desk.versions), []))

    def edit_copy(self):
        if self.copies:
            name, rows, versions, passed = self.random.choice(self.copies)
            before = len(self.seen)
            self.edit(rows, versions, may_end=name != "marks.csv")
            if passed or name != "marks.csv" or len(self.seen) > before:
                passed.append(self.desk.apply(rows, name))

    def pass_again(self):
        for name, rows, _, passed in self.copies:
            if passed and self.random.random() < 0.5:
                self.desk.apply(rows, name)

    def resubmit(self):
        self.desk.versions[self.random.choice(list(self.desk.versions))] = self.random.randrange(3)
        self.desk.run()

    def append(self):
        student, comment = self.random.choice(list(self.desk.versions)), f"mark {len(self.seen)}"
        subject, answer = self.desk.graded[student].answers[0]
        self.desk.file.append([Mark(marker="page", subject=subject, points=2, comment=comment, answer=answer)])
        self.seen[comment] = self.desk.versions[student]
        self.desk.run()


@pytest.mark.parametrize("seed", range(8))
def test_in_any_order_no_mark_is_lost_revived_doubled_or_applied_to_other_work(desk, seed, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    season = Season(desk, seed)
    for _ in range(40):
        season.step()
        in_force = [mark.comment for marks in desk.marks.values() for mark in marks if mark.comment]
        assert sorted(in_force) == sorted(season.seen.keys() - season.ended)
        assert sorted(row["comment"] for row in desk.rows() if row["comment"]) == sorted(in_force)
        for student, version in desk.versions.items():
            now = desk.standing(student)
            assert all(season.seen[c] in (None, version) for mark in now.applied for c in mark.comment.split("\n"))
            assert all(season.seen[mark.comment] != version for mark in now.set_aside if mark.comment)
    assert len(season.seen) > 5
