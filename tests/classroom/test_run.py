"""`grader batch` over several runs."""

import os
import random
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from grader.classroom import output
from grader.errors import UsageError


def test_only_what_changed_is_regraded_and_moved_scores_are_named(graded, write, code):
    write(graded.source, {"bob/solution.py": code.right, "cy.py": code.right})
    os.utime(graded.source / "ada/solution.py")
    said = graded.batch()
    assert "5 submissions: 2 graded, 3 unchanged" in said
    assert "bob: 0 -> 6" in said
    assert said.strip().endswith(f"Open {graded.out / 'index.html'}")
    assert list(graded.rows("grades.csv")[0])[:6] == [
        "student",
        "score",
        "max_score",
        "pending",
        "double",
        "explain",
    ]


def test_a_changed_assignment_or_reveal_regrades_everyone_and_keeps_the_marks(graded):
    graded.save(graded.marked({"ada": ("3", "")}))
    assert "4 graded" in graded.batch("--reveal")
    graded.assignment = shutil.copytree(graded.assignment, graded.folder / "edited")
    spec = graded.assignment / "1-double.yaml"
    spec.write_bytes(spec.read_bytes().replace(b"points: 6", b"points: 7"))
    assert "ada: 9 -> 10" in graded.batch("--reveal")


def test_a_run_with_nothing_changed_rewrites_nothing_and_imports_nothing_heavy(graded):
    def times():
        return {path: path.stat().st_mtime_ns for path in graded.out.rglob("*.*") if ".batch" not in path.parts}

    graded.again()
    before = times()
    arguments = ["batch", graded.source, "-a", graded.assignment, "-o", graded.out, "--unconfined"]
    imports = graded.cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert times() == before
    assert "grader.classroom.run" in imports
    assert [
        name
        for name in ("harness.run", "pytest", "jinja2", "chardet", "python_calamine", "rich", "numpy")
        if name in imports
    ] == []


def test_deleted_reports_are_written_again_to_the_byte_whatever_the_code_returned(course, write):
    values = ["10 ** 40", "float('nan')", "{(1, 2): b'x'}", "chr(0xD800)", "6.0"]
    write(course.source, {f"s{i}.py": f"def double(x):\n    return {value}\n" for i, value in enumerate(values)})
    course.batch()
    files = {path: path.read_bytes() for path in course.out.glob("students/*/*")}
    shutil.rmtree(course.out / "students")
    course.again()
    assert len(files) == 10
    assert {path: path.read_bytes() for path in files} == files


def test_a_report_holds_nothing_about_anyone_else(graded):
    for name in ("report.html", "result.json"):
        text = (graded.out / "students" / "ada" / name).read_text(encoding="utf-8")
        assert "says ada" in text
        assert "bob" not in text
        assert "王伟" not in text


def test_a_grader_error_is_loud_is_not_exported_and_is_tried_again(course, write, code):
    write(course.source, {"a_1_1_solution.py": code.right, "b_2_2_solution.py": code.right})
    obstacle = write(course.out, {"students/2": "a file where the report's folder should go"}) / "students/2"
    assert "GRADER ERROR: 1 submission" in course.batch(status=3)
    assert (course.grades(), course.grades("status")["2"]) == ({"1": "6", "2": ""}, "grader_error")
    assert [row["ID"] for row in course.rows("canvas-upload.csv")] == ["", "1"]
    obstacle.unlink()
    assert "1 graded, 1 unchanged" in course.batch()
    assert course.grades() == {"1": "6", "2": "6"}


def test_a_file_damaged_in_the_download_holds_the_grade_until_a_whole_one_comes(course, zipped, code):
    whole = zipped({"ada/solution.py": code.right, "ada/answers.yaml": "explain: because\n", "bob.py": code.right})
    course.source = course.folder / "download.zip"
    course.source.write_bytes(whole.replace(b"because", b"becauze"))
    course.batch()
    assert course.grades("status") == {"ada": "unreadable", "bob": "final"}
    course.source.write_bytes(whole)
    course.batch()
    assert course.grades("status") == {"ada": "pending", "bob": "final"}


def test_work_that_was_handed_in_but_passed_over_holds_the_grade(course, write, code):
    files = {
        "two/a.py": code.right,
        "two/b.py": code.squares,
        "rar.rar": "Rar!",
        "torn/lab.ipynb": '{"cells": [',
        "word/solution.py": code.right,
        "word/answers.docx": "",
        "empty/.git/HEAD": "",
        "empty/.grader/engine.py": "",
        "chosen/solution.py": code.squares,
        "chosen/final.py": code.right,
    }
    write(course.source, files)
    course.batch()
    held = dict.fromkeys(["two", "rar", "torn", "word"], "unreadable")
    assert course.grades("status") == held | {"empty": "final", "chosen": "final"}
    assert [row["student"] for row in course.rows("attention.csv") if row["kind"] == "check files"] == ["chosen"]


def test_what_every_folder_holds_does_not_bury_the_file_that_matters(course, write, code):
    for student in "abcdefghijkl":
        litter = dict.fromkeys([".git/HEAD", "__pycache__/solution.pyc", "README.md"], "")
        write(course.source / student, {"solution.py": code.right} | litter)
    write(course.source, {"l/solution.pdf": ""})
    for shown in (course.batch(), (course.out / "index.html").read_text(encoding="utf-8")):
        assert [shown.count(name) for name in ("solution.pdf", "README.md", ".git/", "__pycache__")] == [1, 1, 0, 0]
    assert len(course.rows("attention.csv")) == 3 * 12 + 1


def test_a_gradebook_held_open_is_reported_and_the_rest_is_written(graded, monkeypatch):
    replace_file = output.replace_file

    def windows(path, data):
        if path.name == "grades.csv":
            raise PermissionError
        replace_file(path, data)

    monkeypatch.setattr(output, "replace_file", windows)
    graded.save(graded.marked({"ada": ("3", "")}))
    assert graded.again().locked == ["grades.csv"]
    assert graded.result("ada")["score"] == 9


def test_unfit_paths_are_refused_before_anything_is_written(graded):
    with pytest.raises(UsageError, match="would be overwritten"):
        graded.again(roster=graded.out / "grades.csv")
    for source, cause in [
        (graded.folder / "absent", "no file or folder"),
        (graded.source / "ada", "one student's work"),
        (graded.source / "ada/solution.py", "neither a folder nor a whole zip"),
        (graded.out, "among the work"),
    ]:
        graded.source = source
        with pytest.raises(UsageError, match=cause):
            graded.again()


def test_another_assignments_folder_is_refused(graded):
    graded.assignment = shutil.copytree(graded.assignment, graded.folder / "other")
    spec = graded.assignment / "assignment.yaml"
    spec.write_bytes(spec.read_bytes().replace(b"id: tiny", b"id: other"))
    assert "holds the grades of tiny" in graded.batch(status=2)


def test_two_runs_never_share_a_folder(graded):
    with output.Output(graded.out, "tiny").opened():
        assert "another run" in graded.batch(status=2)


def test_a_run_killed_at_random_moments_resumes_to_the_same_grades(graded, write, code):
    graded.save(graded.marked({"ada": ("3", "Good.")}, add=[("007", "", "-1", "Late."), ("bob", "double", "2", "")]))
    copy = graded.save(graded.marked({"王伟": ("1", "")}), "copy.csv")
    write(graded.source, {f"s{i}.py": [code.right, code.squares, code.odd][i % 3] + f"# {i}" for i in range(40)})
    killed, graded.out = graded.out, shutil.copytree(graded.out, graded.folder / "unbroken")
    graded.batch("--marks", copy)
    unbroken, graded.out = graded.out, killed

    command = [sys.executable, "-m", "grader", "batch", graded.source, "-a", graded.assignment, "-o", killed]
    rng = random.Random(5)
    for reports in (0, 10, 20, 30, 44, 44):
        with psutil.Popen([*command, "--unconfined", "--marks", copy], stdout=subprocess.DEVNULL) as process:
            # Waiting for progress, not for a time, spreads the kills over the run on any machine.
            memory, started = killed / ".batch/run.json", time.time_ns()
            while process.poll() is None and (
                memory.stat().st_mtime_ns < started or len(os.listdir(killed / "students")) < reports
            ):
                time.sleep(0.002)
            time.sleep(rng.uniform(0, 0.03))
            if process.poll() is None:
                process.kill()
    graded.batch()
    for name in ("grades.csv", "marks.csv", "students/ada/result.json", "students/s39/report.html"):
        assert (killed / name).read_bytes() == (unbroken / name).read_bytes()
    assert [graded.grades()[student] for student in ("ada", "007", "bob", "王伟")] == ["9", "5", "2", "7"]


@pytest.mark.needs_posix
def test_a_terminal_gets_a_progress_bar(course, write, code):
    write(course.source, {"ada.py": code.right})
    ours, theirs = os.openpty()
    command = [
        sys.executable,
        "-m",
        "grader",
        "batch",
        course.source,
        "-a",
        course.assignment,
        "-o",
        course.out,
    ]
    subprocess.run([*command, "--unconfined"], stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    drawn = os.read(ours, 100_000)
    os.close(ours)
    os.close(theirs)
    assert b"Grading" in drawn
    assert b"1/1" in drawn
