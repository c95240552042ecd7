"""The page in Chromium, served by the installed command."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(browser):
    context, errors = browser.new_context(), []
    context.set_default_timeout(10_000)
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert not errors


def keys(page, text):
    """Types with no pause, and waits until the page has caught up. A line break is Enter."""
    for character in text:
        page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(character, character))
    page.wait_for_selector("body[aria-busy=false]", state="attached")


def test_a_class_of_150_is_marked_by_keyboard_and_every_file_agrees(essays, write, serve, page):
    answer_of = {str(1000 + number): number % 30 for number in range(150)}
    write(essays.source, {f"s_{s}_{s}9_answers.yaml": f"explain: Answer {n}\n" for s, n in answer_of.items()})
    essays.regrade()
    page.goto(serve()[1])
    keys(page, "1")
    keys(page, "a-0.5\tToo vague.\n")
    presses = ["1", "12", "13cSay more.\n", "p2.25\n", "0"]
    for _ in range(30):
        shown = page.locator("#answer .prose").inner_text()
        keys(page, presses[int(shown.split()[1]) % 5] + "\n")
    expect(page.locator("main")).to_contain_text("150 of 150 marked")
    keys(page, "1")
    keys(page, "e2\n")
    keys(page, "u")
    expect(page.locator("#updated")).to_contain_text("150 of 150 grades are final")
    page.keyboard.press("Escape")
    keys(page, "/")

    expected = {student: [2, 3, 1.5, 2.25, 0][number % 5] for student, number in answer_of.items()}
    rows = [row.split("\t") for row in page.locator("#found tr").all_inner_texts()]
    assert {row[0].strip("s() "): float(row[1]) for row in rows} == expected
    assert {student: float(score) for student, score in essays.grades().items()} == expected
    assert {row["ID"]: float(row["Essays"]) for row in essays.rows("canvas-upload.csv")[1:]} == expected
    for student, score in expected.items():
        report = essays.report(student)
        assert f"Score <b>{score}</b>" in report
        assert ("Too vague." in report) == ("Say more." in report) == (score == 1.5)


def test_a_mark_made_while_the_server_is_down_is_saved_when_it_is_back(essays, serve, page, marker):
    essays.grade({"ada": "Order."})
    server, address = serve()
    page.goto(address)
    keys(page, "11")
    server.kill()
    server.wait()
    page.keyboard.type("2")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    page.context.new_page().goto(serve(urlsplit(address).port)[1])
    expect(page.locator("#total")).to_have_text("4")
    marker().update()
    assert essays.grades() == {"ada": "4"}


def test_a_conflict_stops_the_marker_and_one_key_resolves_it(essays, serve, page, marker):
    essays.grade({"ada": "Order."})
    page.goto(serve()[1])
    keys(page, "1")
    marker("alan").open("ada").save(2, comment="From Alan.")
    keys(page, "1\n")
    expect(page.locator(".choice")).to_have_count(2)
    keys(page, "Au")
    assert essays.grades() == {"ada": "1"}
    assert "From Alan." in essays.report("ada")


def test_a_regrade_request_is_served_by_keyboard(graded, serve, page):
    page.goto(serve()[1])
    keys(page, "/bob\na-1\tLate.\n")
    page.get_by_role("link", name="Double").focus()
    page.keyboard.press("Enter")
    keys(page, "p5\nlj\nNot a square.\n\n")
    expect(page.locator("#total")).to_have_text("4")
    expect(page.locator("#history")).to_contain_text("solution.py, line 2: “Not a square.”")
    keys(page, "u")
    assert graded.grades()["bob"] == "4"
    assert "Not a square." in graded.report("bob")


def test_students_text_outputs_and_svg_stay_inert(essays, write, serve, page):
    markup = "<b id=live>x</b><script>document.title='ran'</script>"
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'>{markup.partition('</b>')[2]}</svg>"
    outputs = [
        {"data": {"text/html": markup}},
        {"data": {"image/svg+xml": svg}},
        {"data": {"image/png": '">' + markup}},
    ]
    cells = [{"cell_type": "markdown", "source": markup}, {"cell_type": "code", "source": "1", "outputs": outputs}]
    write(essays.source / "ada", {"work.ipynb": json.dumps({"cells": cells}), "plot.svg": svg})
    essays.grade({"ada": json.dumps(markup)})
    page.goto(serve()[1])
    for key in "1o":
        keys(page, key)
        expect(page.locator("main")).to_contain_text(markup)
        assert page.locator("#live, main script, main svg").count() == 0
    assert page.locator("main img").count() == 3
    assert page.title() == "Marking Essays"
