"""index.html, and students' words in it and in the spreadsheets."""

import csv
import html
import shutil

import pytest
from msgspec.structs import replace

from grader.classroom.deadlines.terms import DeadlineOptions
from grader.classroom.pages.facts import ClassFacts
from grader.classroom.pages.faults import shared_faults
from grader.classroom.pages.overview import distribution, render_overview

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
ROSTER = "username,name,email\nada,Søren O'Brien,so@example.edu\nbob,Bo Lind,\n007,伟 李,\nzed,Zed Away,\n"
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
    faults = [(each.mistake, [grade.student.id for grade in each.grades]) for each in shared_faults(graded.key, grades)]
    assert faults == [("", ["cy", "di"]), ("squares", ["bob"])]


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
    path.write_text(render_overview(graded.key, ClassFacts([*real, *copies]), []), encoding="utf-8")
    assert open_page(path, java_script_enabled=False).locator("#class tbody tr").count() == 2000

    page = open_page(path)
    page.get_by_role("button", name="Show the other 1750").click()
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


@pytest.fixture
def listed(graded, write):
    graded.roster = write(graded.folder, {"roster.csv": ROSTER}) / "roster.csv"
    graded.again(roster=graded.roster)
    return graded


def test_students_are_found_however_their_name_is_typed(listed, open_page):
    page = open_page(listed.out / "index.html")
    mistake = listed.key.hints["squares"].title
    wanted = {"soren": "ada", "obrien": "ada", "O’Brien": "ada", "李伟": "007", "away": "zed", mistake: "bob"}
    for query, student in wanted.items():
        page.fill("#search", query)
        assert page.locator("#class tbody th small").all_text_contents() == [student], query
    assert page.locator("a[href='marks.csv']").count() == 0


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP])
def test_the_search_names_and_titles_are_in_sight_at_any_width(listed, open_page, viewport):
    page = open_page(listed.out / "index.html", viewport=viewport)
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    assert page.locator("#search").bounding_box()["y"] < 200
    page.fill("#search", "lind")
    page.evaluate("document.getElementById('rows').scrollLeft = 9999")
    name = page.locator("#class tbody a").bounding_box()
    assert name["x"] > 0
    assert name["y"] < viewport["height"] / 2
    assert page.locator("#class .exercise").all_text_contents() == ["Double / 6", "Explain / 4"]


def test_going_back_from_a_report_keeps_the_search_the_order_and_the_place(graded, open_page):
    real = graded.again().grades
    grades = [replace(real[i % 4], name=f"{'Ann' if i % 2 else 'Bea'} {i}") for i in range(200)]
    path = graded.out / "index.html"
    path.write_text(render_overview(graded.key, ClassFacts(grades), []), encoding="utf-8")
    page = open_page(path, viewport=PHONE)
    page.fill("#search", "ann")
    page.locator("#class thead button", has_text="Student").dblclick()
    link = page.get_by_role("link", name="Ann 41", exact=True)
    link.scroll_into_view_if_needed()
    order, place = page.locator("#class tbody a").all_text_contents(), link.bounding_box()
    assert (order[0], len(order)) == ("Ann 199", 100)
    link.click()
    page.wait_for_url("**/report.html")
    page.go_back()
    assert page.input_value("#search") == "ann"
    assert page.locator("#class tbody a").all_text_contents() == order
    assert link.bounding_box() == place


def test_rows_add_up_and_held_students_are_left_out_of_the_mean(graded, write, open_page):
    write(graded.source, {"cy.zip": b"PK"})
    graded.batch()
    graded.save(graded.marked(add=[("ada", "double", "5", ""), ("ada", "", "-1", "Style.")]))
    sheet = write(graded.folder, {"times.csv": "student,handed in\nada,2027-02-02\n"}) / "times.csv"
    graded.again(deadline=DeadlineOptions(due="2027-02-01", late="2/day", extensions=str(sheet), timezone="UTC"))
    page = open_page(graded.out / "index.html")
    row = page.locator("#class tbody tr", has=page.get_by_role("link", name="ada"))
    assert row.locator(".n").all_text_contents() == ["2", "-2", "-1", "5", "0"]
    assert row.locator(".override").text_content() == "5"
    assert page.locator(".figures div", has_text="Mean").locator("dd").text_content() == "3.5 / 10"
    assert "held: unreadable" in page.locator("#class tbody tr", has_text="cy").text_content()
    assert "6 → 2" in page.locator("#changes").inner_text()


def test_reports_and_sheets_know_the_names_and_titles_that_the_page_shows(course, write, code):
    course.assignment = shutil.copytree(course.assignment, course.folder / "lab")
    spec = course.assignment / "1-double.yaml"
    spec.write_text(spec.read_text(encoding="utf-8").replace("title: Double", "title: Times two"), encoding="utf-8")
    write(course.source, {"ruizana_4021_9_solution.py": code.squares, "lindbo_4022_8_solution.py": code.squares})
    files = {
        "export.csv": 'Student,ID,SIS Login ID,Section\n"Ruiz, Ana",4021,aruiz,A\n"Lind, Bo",4022,blind,A\n',
        "typed.csv": "student,exercise,part,points\naruiz,Times two,,5\nBo Lind,double,,2\n",
    }
    write(course.folder, files)
    course.batch("--roster", course.folder / "export.csv", "--marks", course.folder / "typed.csv")
    assert course.grades() == {"4021": "5", "4022": "2"}
    assert "Feedback for <bdi>Ruiz, Ana</bdi>" in course.report("4021")
