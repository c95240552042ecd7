"""index.html, and students' words in it and in the spreadsheets."""

import csv
import html

import pytest
from msgspec.structs import replace

from grader.classroom.pages.overview import common_mistakes, distribution, failing_alike, render_overview

MARKUP = "<img src=x onerror=document.title='run'>"


@pytest.fixture
def open_page(browser):
    contexts = []

    def open_it(path, **options):
        contexts.append(browser.new_context(**options))
        page, requests = contexts[-1].new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        return page

    yield open_it
    for context in contexts:
        context.close()


def test_the_top_of_the_distribution_holds_full_marks_and_bonuses():
    assert [each.students for each in distribution([0, 0.99, 1, 9, 10, 12], 10)] == [
        2,
        1,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        3,
    ]


def test_students_are_grouped_by_named_mistake_and_by_like_failure(graded, write, code):
    other = "def double(x):\n    return x + 18\n"
    write(graded.source, {"cy.py": code.odd, "di.py": code.odd.replace("x + 17", "17 + x"), "ed.py": other})
    graded.batch()
    grades = graded.again().grades
    assert [(g.mistake, [s.student.id for s in g.grades]) for g in common_mistakes(graded.key, grades)] == [
        ("squares", ["bob"])
    ]
    assert [[grade.student.id for grade in group.grades] for group in failing_alike(graded.key, grades)] == [
        ["cy", "di"]
    ]


def test_names_answers_and_comments_stay_text_everywhere(course, zipped, code, open_page):
    texts = ["=1+1", "+1+1", "-1+1", "@SUM(1)", MARKUP]
    download = {"x_9_assignsubmission_file/solution.py": code.right}
    for number, text in enumerate(texts):
        folder = f"{text}_{number}_assignsubmission_file"
        download[f"{folder}/solution.py"] = f"def double(x):\n    raise ValueError({MARKUP!r})\n"
        download[f"{folder}/answers.yaml"] = f'explain: "{text}"\n'
        download[f"{folder}/{text}.pdf"] = download[f"{text}{number}.py"] = ""
    course.source = course.folder / "download.zip"
    course.source.write_bytes(zipped(download))
    course.batch()
    course.save(course.marked({str(number): ("1", text) for number, text in enumerate(texts)}))
    export = course.save([{"Student": text, "ID": str(n), "Section": text} for n, text in enumerate(texts)], "r.csv")
    course.again(roster=export)

    for name in ("grades.csv", "marks.csv", "attention.csv", "canvas-upload.csv"):
        with open(course.out / name, encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any(cell.startswith("'") for cell in cells), name
        assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    assert course.result("0")["exercises"][1]["parts"][0]["comment"] == "=1+1"
    assert "<img" not in course.report("4")
    assert MARKUP in html.unescape(course.report("4"))
    page = open_page(course.out / "index.html")
    assert page.locator("img").count() == 0
    page.get_by_role("link", name=MARKUP).last.click()
    assert page.url.endswith("/report.html")


def test_a_class_of_2000_is_sorted_searched_and_followed(graded, open_page):
    real = graded.again().grades
    copies = [
        replace(
            real[i % 4],
            student=replace(real[i % 4].student, id=f"s{i}"),
            name=f"Zoë {i}",
            scores=replace(real[i % 4].scores, total=i * 37 % 1999 / 100),
        )
        for i in range(1996)
    ]
    path = graded.out / "index.html"
    path.write_text(render_overview(graded.key, [*real, *copies], [], []), encoding="utf-8")
    assert open_page(path, java_script_enabled=False).locator("#class tbody tr").count() == 2000

    page = open_page(path)
    scores = sorted(grade.scores.total for grade in [*real, *copies])
    for expected in (scores, scores[::-1]):
        page.locator("#class thead button", has_text="Score").press("Enter")
        assert list(map(float, page.locator("#class td.total").all_text_contents())) == expected
    shown = page.locator("#class tbody tr:not([hidden]) a")
    page.fill("#search", "ZOE 1995")
    assert shown.all_text_contents() == ["Zoë 1995"]
    page.fill("#search", "王")
    assert page.locator("#shown").text_content() == "1 of 2000"
    shown.click()
    assert page.title() == "Tiny lab: 王伟"
