"""The list and the page as `grader batch` writes them."""

import json
import shutil

import pytest

from grader.classroom.similarity import answers
from grader.errors import UsageError

ESSAY = (
    "explain: Doubling <img src=x onerror='window.ran=1'> is what my grandmother did with recipes whenever cousins "
    "arrived unannounced, taking each amount on the card and adding the very same amount again until every bowl "
    "overflowed, which shows that a product by two is nothing more than one addition of a number to its own self, "
    "however many eggs the hens had laid that morning.\n"
)


def notebook(source):
    cells = [{"cell_type": "code", "source": text} for text in source.split("\n\n", 1)]
    return json.dumps({"nbformat": 4, "cells": cells})


@pytest.fixture(scope="module")
def compared_once(tmp_path_factory, assignment, cli, write, samples):
    folder = tmp_path_factory.mktemp("similar")
    files = {
        "class/ada/solution.py": samples.unusual,
        "class/=bob/lab.ipynb": notebook(samples.disguised),
        "class/cy/solution.py": samples.usual,
        "class/cy/answers.yaml": ESSAY,
        "class/di/solution.py": samples.usual,
        "class/di/answers.yaml": ESSAY.upper().replace("EXPLAIN", "explain"),
        "class/ed/solution.py": samples.usual,
        "class/flo/solution.py": "def double(x:\n",
        "2025/zoe.py": samples.unusual,
    }
    done = cli("batch", write(folder, files) / "class", "-a", assignment, "-o", folder / "out", "--unconfined")
    assert f"2 pairs with similar work to look at: {folder / 'out' / 'similarity.html'}" in done.stdout, done.stderr
    return folder


@pytest.fixture
def compared(course, compared_once):
    shutil.copytree(compared_once, course.folder, dirs_exist_ok=True)
    return course


def pairs(course):
    return {(row["student"], row["other"], row["exercises"]) for row in course.rows("similarity.csv")}


def test_a_file_and_its_disguise_in_a_notebook_are_listed_and_so_is_copied_prose(compared):
    rows = compared.rows("similarity.csv")
    assert list(rows[0]) == ["student", "other", "similarity", "exercises"]
    assert pairs(compared) == {("'=bob", "ada", "double"), ("cy", "di", "double explain")}
    assert 1 > float(rows[0]["similarity"]) >= float(rows[1]["similarity"]) >= 0.6


def test_only_the_staffs_pages_tell_of_it(compared):
    assert 'href="similarity.html">2 pairs with similar work' in (compared.out / "index.html").read_text(
        encoding="utf-8"
    )
    assert compared.grades()["ada"] == compared.grades()["ed"] == "6"
    for path in [*(compared.out / "students" / "ada").iterdir(), compared.out / "grades.csv"]:
        assert "similar" not in path.read_text(encoding="utf-8").lower()


def test_an_unchanged_run_compares_nothing_and_still_counts_the_pairs(compared, monkeypatch):
    compared.again()
    monkeypatch.delattr(answers, "answers_of")
    assert compared.again().similar == 2


def test_fingerprints_outlast_a_new_mark_and_a_student_who_leaves_is_dropped(compared):
    compared.save(compared.marked(add=[("ada", "double", "1", "by hand")]))
    shutil.rmtree(compared.source / "di")
    compared.again()
    assert compared.grades()["ada"] == "1"
    assert pairs(compared) == {("'=bob", "ada", "double")}


def test_earlier_work_is_compared_and_remembered_until_it_is_turned_off(compared):
    before = pairs(compared)
    compared.batch("--earlier", compared.folder / "2025")
    assert ("ada", "2025/zoe", "double") in pairs(compared)
    assert "zoe" not in compared.grades()
    (compared.folder / "2025" / "zoe.py").rename(compared.folder / "2025" / "yan.py")
    compared.again()
    assert ("ada", "2025/yan", "double") in pairs(compared)
    assert "Groups of more than two" in (compared.out / "similarity.html").read_text(encoding="utf-8")
    shutil.rmtree(compared.folder / "2025")
    with pytest.raises(UsageError, match="--earlier none"):
        compared.again()
    compared.batch("--earlier", "none")
    compared.again()
    assert pairs(compared) == before


def test_the_class_itself_or_an_empty_folder_is_refused_as_earlier_work_and_not_remembered(compared):
    (compared.folder / "empty").mkdir()
    for folder, why in {"class": "being graded", "empty": "no submissions"}.items():
        with pytest.raises(UsageError, match=why):
            compared.again(earlier=[compared.folder / folder])
    assert compared.again().similar == 2


def test_a_copy_of_the_reference_is_listed(course, write, samples):
    course.assignment = shutil.copytree(course.assignment, course.folder / "assignment")
    write(course.assignment, {"private/solution.py": samples.unusual})
    write(course.source, {"ada.py": samples.disguised, "bob.py": samples.usual})
    course.batch()
    assert pairs(course) == {("ada", "(reference)", "double")}


@pytest.mark.parametrize("width", [390, 1280])
def test_the_page_marks_what_is_shared_and_runs_nothing(browser, compared_once, width):
    with browser.new_context(offline=True, viewport={"width": width, "height": 800}) as context:
        page = context.new_page()
        page.goto((compared_once / "out" / "similarity.html").as_uri())
        for summary in page.locator("summary").all()[1:]:
            summary.click()
        marked = "\n".join(page.locator("pre mark.rare").all_inner_texts())
        assert "while ds or 0 < c:" in marked and "while digits or carry > 0:" in marked and "grandmother" in marked
        assert "spare" not in marked and "spare = 17" in page.inner_text("main")
        assert "<script>window.ran" in marked and "<img src=x" in marked
        assert page.locator("script, img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        left, right = (side.bounding_box() for side in page.locator(".sides > div").all()[:2])
        assert (left["y"] == right["y"]) == (width > 390)
