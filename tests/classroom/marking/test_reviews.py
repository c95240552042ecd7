"""Review exercises, from a batch through the marking page to the reports."""

import base64
import json

import pytest

FIGURE = "id: plot\ntitle: Plot\nkind: review\nof: figure\npicture: plot.png\nprompt: Draw it.\npoints: 3\n"
TEXT = "id: why\ntitle: Why\nkind: review\nof: text\nprompt: Say why.\npoints: 4\n"
CODE = "id: style\ntitle: Style\nkind: review\nof: code\nprompt: Be tidy.\npoints: 2\n"
SCRIPT = "<script>alert(1)</script>"


def notebook(*cells):
    return json.dumps({"cells": list(cells)})


def drawing(data, beside="[<Line2D at 0x1>]"):
    outputs = [{"data": {"text/plain": beside}}, {"data": data}]
    return notebook({"cell_type": "code", "source": "draw()", "metadata": {"tags": ["plot"]}, "outputs": outputs})


@pytest.fixture
def hand_in(essays, write):
    def grade(spec, files):
        write(essays.source, files)
        essays.regrade(spec)
        return essays

    return grade


def test_equal_pictures_are_marked_once_and_a_new_picture_sets_its_mark_aside(hand_in, marker):
    pictures = {"ada": "AAAA", "bob": "AAAA", "cy": "BBBB"}
    course = hand_in(FIGURE, {f"{name}/hw.ipynb": drawing({"image/png": data}) for name, data in pictures.items()})
    tab = marker().open("ada", "plot/answer")
    assert 'src="data:image/png;base64,AAAA"' in tab.html
    tab.save(points="2")
    again = {"ada/hw.ipynb": drawing({"image/png": "AAAA"}, "0x2"), "bob/hw.ipynb": drawing({"image/png": "CCCC"})}
    hand_in(FIGURE, again)
    assert course.grades("status") == {"ada": "final", "bob": "pending", "cy": "pending"}
    hand_in(FIGURE + "void: true\n", {})
    assert (set(course.grades().values()), set(course.grades("status").values())) == ({"3"}, {"final"})


def test_a_large_picture_file_is_kept_for_the_marker_and_not_listed_as_ungraded(hand_in, marker):
    picture = b"\x89PNG" + bytes(1_100_000)
    course = hand_in(FIGURE, {"ada/Plot.png": picture})
    assert base64.b64encode(picture).decode() in marker().open("ada", "plot/answer").html
    assert course.rows("attention.csv") == []


def test_a_students_svg_and_text_stay_inert(hand_in, marker):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>'
    files = {"ada/hw.ipynb": drawing({"image/svg+xml": svg}), "bob/hw.ipynb": drawing({"image/png": f'">{SCRIPT}'})}
    hand_in(FIGURE, files)
    assert not any(SCRIPT in marker().open(name, "plot/answer").html for name in ("ada", "bob"))
    answer = {"cell_type": "markdown", "source": SCRIPT, "metadata": {"tags": ["why"]}}
    course = hand_in(TEXT, {"ada/hw.ipynb": notebook(answer)})
    for page in (marker().open("ada", "why/answer").html, course.report("ada")):
        assert SCRIPT not in page
        assert "&lt;script&gt;alert(1)" in page


def shown_for(hand_in, marker, source, cell_type="markdown"):
    answer = {"cell_type": cell_type, "source": source, "metadata": {"tags": ["why"]}}
    hand_in(TEXT, {"ada/hw.ipynb": notebook(answer)})
    return marker().open("ada", "why/answer").html.partition('id="answer"')[2].partition("</section>")[0]


def test_a_text_cell_is_rendered_and_a_code_cell_is_not(hand_in, marker):
    source = "# Skew\n\n- **Few** earn $x^2$\n\n|a|b|\n|-|-|\n|1|2|"
    shown = shown_for(hand_in, marker, source)
    assert all(piece in shown for piece in ("<li><strong>Few</strong>", "<msup>", "<td>1</td>", source))
    assert "<h1>" not in shown_for(hand_in, marker, "# Few earn much", "code")


def test_links_images_and_formulas_that_cannot_be_typeset_stay_as_typed(hand_in, marker):
    typed = ["[a](/b)", "![c](d.png)", "[e]: /f", r"$\nosuch$", "$" + r"\sqrt" * 300 + " x$", r"$\def\a{x}\a$"]
    shown = shown_for(hand_in, marker, "\n\n".join([*typed, "<img src=g> <a:b> $<b>\\nosuch$"]))
    rendered = shown.partition("markdown")[2].partition("<details")[0]
    assert all(piece in rendered for piece in typed)
    assert not any(tag in rendered for tag in ("<a", "<img", "<b>", "<math"))


def test_a_lost_answer_is_shown_with_its_notebook_and_marked_in_the_sheet(hand_in, marker):
    set_up = {"cell_type": "code", "source": "#" + "QUJD" * 60_000, "metadata": {"tags": ["grader-skip"]}}
    course = hand_in(TEXT, {"ada/hw.ipynb": notebook(set_up, {"cell_type": "markdown", "source": "Outliers."})})
    shown = marker().open("ada", "why/answer").html
    assert ("Outliers." in shown, "QUJD" in shown) == (True, False)
    course.save(course.marked({"ada": ("3", "Found it.")}))
    course.regrade(TEXT)
    assert (course.grades(), course.grades("status")) == ({"ada": "3"}, {"ada": "final"})


def test_a_comment_on_a_line_of_reviewed_code_reaches_the_report(hand_in, marker):
    course = hand_in(CODE, {"ada/solution.py": "def f(a):\n    return a\n"})
    grace = marker()
    line = {"place": {"file": "solution.py", "line": 2, "cell": None}, "code": "    return a", "comment": "Name it."}
    grace.open("ada", "style/answer").save(points="1", lines=[line])
    grace.update()
    assert "Name it." in course.report("ada")
