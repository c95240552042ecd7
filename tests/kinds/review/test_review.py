import copy
import json
import random

import pytest

from grader.assignments import load_assignment, load_key, public
from grader.authoring.verify import verify
from grader.errors import SpecError
from grader.key.store import pack
from grader.platforms.kernel import as_notebook
from grader.platforms.notebook import make_notebook

MEAN = "def mean(xs):\n    return sum(xs) / len(xs)\n"
ANSWER = "Outliers pull the mean."
RUBRIC = [{"points": 4, "text": "Names the secret outlier."}]


def text(source, **metadata):
    return {"cell_type": "markdown", "source": source, "metadata": metadata}


def code(source, picture=None, **metadata):
    outputs = [{"output_type": "display_data", "data": {"image/png": picture}}] if picture else []
    return {"cell_type": "code", "source": source, "metadata": metadata, "outputs": outputs}


def saved(cells):
    return {"work.ipynb": json.dumps({"cells": cells})}


def part(result, exercise="why"):
    return result["exercises"][exercise]["parts"][0]


OTTER = "_Type your answer here, replacing this text._"
STARTERS = {
    "nbgrader": (
        {"cell": "cell-a1"},
        [
            code("def mean(xs):\n    raise NotImplementedError()"),
            text("## Question 2\n\nWhy is the median safer?"),
            text("YOUR ANSWER HERE", nbgrader={"grade_id": "cell-a1"}),
            text("## Question 3\n\nAnd the mode?"),
            text("YOUR ANSWER HERE", nbgrader={"grade_id": "cell-a2"}),
        ],
    ),
    "otter": (
        {"cell": "q2"},
        [
            code("def mean(xs):\n    ..."),
            text("<!--\nBEGIN QUESTION\nname: q2\nmanual: true\n-->\nWhy is the median safer?"),
            text(OTTER, tags=["otter_answer_cell"]),
            text("<!-- END QUESTION -->"),
            text("<!--\nBEGIN QUESTION\nname: q2.1\nmanual: true\n-->\nAnd the mode?"),
            text(OTTER, tags=["otter_answer_cell"]),
            text("<!-- END QUESTION -->"),
        ],
    ),
    "plain": (
        {"under": "Question 1"},
        [
            code("import math"),
            text("### Question 1\nWhy is the median safer?"),
            text("**Answer:**") | {"id": "a1"},
            text("### Question 10\nAnd the mode?"),
            text("**Answer:**") | {"id": "a2"},
        ],
    ),
}


@pytest.fixture(scope="module")
def handout(assignment):
    return assignment(
        [
            {"id": "style", "of": "code", "functions": ["mean"]},
            {"id": "why", "of": "text", "rubric": RUBRIC},
            {"id": "plot", "of": "figure", "picture": "spread.png", "rubric": "A secret note."},
        ]
    )


def handout_cells(folder):
    return json.loads(make_notebook(public(load_key(str(folder))), "grader.whl", b""))["cells"]


def place_of(tag, cells):
    return next(index for index, cell in enumerate(cells) if tag in cell["metadata"].get("tags", []))


@pytest.fixture(scope="module", params=["handout", *STARTERS])
def given(request, assignment, handout):
    """An assignment, the cells that its students get, and the index of the one for `why`."""
    if request.param == "handout":
        cells = handout_cells(handout)
        return handout, cells, place_of("why", cells)
    fields, cells = STARTERS[request.param]
    folder = assignment([{"id": "why", "of": "text"} | fields], cells)
    return folder, handout_cells(folder), 4  # after the handout's own two


def worked_on(cells):
    return [*copy.deepcopy(cells), text("## Scratch"), code(MEAN)]


def typed_over(cells, at):
    cells[at]["source"] = ANSWER


def typed_after(cells, at):
    cells[at]["source"] = "".join(cells[at]["source"]) + "\n\n" + ANSWER


def added_below(cells, at):
    cells.insert(at + 1, text("## My answer\n" + ANSWER))


def added_above(cells, at):
    cells.insert(at, text(ANSWER))


def replaced(cells, at):
    cells[at] = text(ANSWER)


def as_a_comment(cells, at):
    cells.insert(at + 1, code("# " + ANSWER))


def in_the_question(cells, at):
    cells[at - 1]["source"] = "".join(cells[at - 1]["source"]) + "\n" + ANSWER


def duplicated(cells, at):
    cells.insert(at + 1, cells[at] | {"source": ANSWER})


HABITS = [typed_over, typed_after, added_below, added_above, replaced, as_a_comment, in_the_question, duplicated]


@pytest.mark.parametrize("keeps_labels", [True, False])
def test_an_answer_is_found_however_it_was_typed(given, grade, keeps_labels):
    folder, starter, at = given
    for habit in HABITS:
        cells = worked_on(starter)
        habit(cells, at)
        if not keeps_labels:
            cells = [cell | {"metadata": {}, "id": "new"} for cell in cells]
        found = part(grade(saved(cells), folder))
        assert found["status"] == "pending", habit
        assert ANSWER in found["answer"], habit
        assert not any(words in found["answer"] for words in ("median", "mode", "Please do", "def mean")), habit


def test_an_untouched_placeholder_is_missing(given, grade):
    folder, starter, at = given
    cells = worked_on(starter)
    assert part(grade(saved(cells), folder))["status"] == "missing"
    cells.insert(at + 2, text("An answer to a later question."))
    assert part(grade(saved(cells), folder))["status"] == "missing"


def test_the_marks_that_otter_puts_round_a_question_are_no_answer(given, grade):
    folder, starter, at = given
    cells = worked_on(starter)
    cells.insert(at + 1, text("<!-- END QUESTION -->\n\n<!-- BEGIN QUESTION -->"))
    assert part(grade(saved(cells), folder))["status"] == "missing"


def test_an_answer_whose_place_is_gone_waits_with_the_whole_notebook(given, grade):
    result = grade(saved([code(MEAN), text(ANSWER)]), given[0])
    assert result["exercises"]["why"]["pending"] == 4
    assert part(result)["to_judge"]["spots"] == [{"file": "work.ipynb", "cell": None}]


def test_no_loss_of_cells_or_labels_makes_a_typed_answer_missing(given, grade):
    folder, starter, at = given
    rng = random.Random(0)
    for _ in range(15):
        cells = worked_on(starter)
        rng.choice([typed_over, typed_after, replaced])(cells, at)
        kept = [cell for cell in cells if ANSWER in cell["source"] or rng.random() < 0.7]
        kept = [cell | {"metadata": {}, "id": "new"} if rng.random() < 0.5 else cell for cell in kept]
        found = part(grade(saved(kept), folder))
        assert found["status"] == "pending", kept
        assert ANSWER in found["answer"] or not found["to_judge"]["is_found"], kept


def test_a_copy_of_one_answers_cell_can_answer_the_next_question(assignment, grade):
    cells = copy.deepcopy(STARTERS["nbgrader"][1])
    reviews = [{"id": "why", "of": "text", "cell": "cell-a1"}, {"id": "mode", "of": "text", "cell": "cell-a2"}]
    folder = assignment(reviews, cells)
    cells[2]["source"] = ANSWER
    result = grade(saved([*cells, cells[2] | {"source": "It may not be unique."}]), folder)
    assert (part(result)["answer"], part(result, "mode")["answer"]) == (ANSWER, "It may not be unique.")


@pytest.mark.parametrize(
    ("extra", "status"),
    [
        ({}, "missing"),
        ({"README.md": "Hello", "tasks.html": "<p>", "report.html": "<p>", "spread.png": b"png"}, "missing"),
        ({"essay.pdf": b"%PDF-1.4"}, "pending"),
        ({"why.txt": ANSWER}, "pending"),
        ({"hw.ipynb": '{"cells": ['}, "pending"),
        ({"answers.yaml": f"why: {ANSWER}"}, "pending"),
        ({"solution.py": f'{MEAN}\n"""## Why (4 points)\n\n{ANSWER}\n"""'}, "pending"),
    ],
)
def test_with_no_notebook_it_waits_if_another_file_could_hold_it(handout, grade, extra, status):
    assert part(grade({"solution.py": MEAN} | extra, handout))["status"] == status


def test_check_in_a_notebook_says_that_it_cannot_see_text_cells(handout, grade):
    found = part(grade({"notebook.ipynb": json.dumps(as_notebook([MEAN], []))}, handout))
    assert (found["status"], "cannot see" in found["message"]) == ("pending", True)


def test_answers_with_the_same_text_and_different_pasted_pictures_differ(handout, grade):
    cells = handout_cells(handout)
    answers = set()
    for picture in ("AAAA", "BBBB"):
        pasted = {"source": "![](attachment:a.png)", "attachments": {"a.png": {"image/png": picture}}}
        cells[place_of("why", cells)] |= pasted
        answers.add(part(grade(saved(cells), handout))["answer"])
    assert len(answers) == 2


def test_a_figure_is_a_saved_output_or_a_file_and_is_known_by_its_content(handout, grade):
    def plot(cell):
        cells = handout_cells(handout)
        cells[place_of("plot", cells)] = cell
        return part(grade(saved(cells), handout), "plot")

    one, same, other = (plot(code("draw()", picture)) for picture in ("AAAA", "AAAA", "BBBB"))
    assert one["answer"] == same["answer"] != other["answer"]
    cleared = plot(code("draw()"))
    assert (cleared["status"], "no picture" in cleared["message"]) == ("pending", True)
    assert part(grade(saved(handout_cells(handout)), handout), "plot")["status"] == "missing"
    as_file = part(grade({"solution.py": MEAN, "plots/Spread.JPG": b"jpeg"}, handout), "plot")
    assert as_file["to_judge"]["spots"] == [{"file": "plots/Spread.JPG", "cell": None}]


def test_code_is_its_functions_and_their_helpers_with_their_comments(handout, grade):
    def style(source):
        return part(grade({"solution.py": source}, handout), "style")

    helped = "def total(xs):\n    return sum(xs)\n\ndef mean(xs):\n    return total(xs) / len(xs)\n"
    assert [each["start"]["line"] for each in style(helped)["to_judge"]["code"]] == [4, 1]
    assert style(MEAN)["answer"] == style("def other():\n    return 1\n\n" + MEAN)["answer"]
    assert style(MEAN)["answer"] != style("# The average.\n" + MEAN)["answer"]
    assert style(MEAN.replace("mean", "average"))["status"] == "pending"
    assert style(MEAN.replace(":", ""))["status"] == "pending"
    assert style(load_key(str(handout)).starter["solution.py"])["status"] == "missing"


def test_no_rubric_is_in_a_handout(handout):
    key = load_key(str(handout))
    assert "secret outlier" in repr(key.exercises)
    assert "secret " not in repr(public(key)) + repr(pack(public(key)))


def test_verify_has_nothing_to_say_of_reviews(given):
    findings = verify(load_assignment(given[0])).findings
    assert [
        each.message for each in findings if any(f"`{id}`" in each.message for id in ("why", "plot", "style"))
    ] == []


@pytest.mark.parametrize(
    ("fields", "starter", "words"),
    [
        ({}, None, "`of` is missing"),
        ({"of": "cod", "file": "solution.py"}, None, "`cod`"),
        ({"of": "text", "functions": ["mean"]}, None, "has no `functions`"),
        ({"of": "code", "functions": ["maen"]}, None, "does not define `maen`"),
        ({"of": "code", "file": "other.py"}, None, "no other exercise is about"),
        ({"of": "figure", "picture": "a.pdf"}, None, "picture's name"),
        ({"of": "text", "rubric": [{"points": 9, "text": "Good."}]}, None, "only 4"),
        ({"of": "text", "cell": "q1"}, None, "Put that notebook in starter/"),
        ({"of": "text", "cell": "q1"}, STARTERS["otter"][1], "has no cell for this answer"),
        ({"of": "text", "under": "Question"}, STARTERS["plain"][1], "cells 2 and 4"),
    ],
)
def test_an_authors_slip_is_named(assignment, fields, starter, words):
    with pytest.raises(SpecError, match=words):
        load_key(str(assignment([{"id": "why"} | fields], starter)))


def test_a_function_or_a_cleared_cell_is_drawn_for_the_marker(assignment, grade):
    draw = "import matplotlib.pyplot as plt\n\ndef draw(xs):\n    plt.plot(xs)\n"
    settings = "id: hw\ntitle: Homework\nreference: solution.py\npackages: [matplotlib]\n"
    reviews = [{"id": "line", "of": "figure", "call": "draw([1, 4, 2])"}, {"id": "plot", "of": "figure"}]
    folder = assignment(reviews, files={"assignment.yaml": settings, "solution.py": MEAN + draw})
    cells = handout_cells(folder)
    cells[place_of("plot", cells)]["source"] = draw + "plt.bar([1, 2], [3, 1])"
    result = grade(saved(cells), folder)
    line, bars = (part(result, name)["to_judge"]["picture"] for name in ("line", "plot"))
    assert line.startswith("iVBOR") and bars.startswith("iVBOR") and line != bars
    broken = part(grade({"solution.py": "def draw(xs):\n    return 1 / 0\n"}, folder), "line")
    assert (broken["status"], "drew no figure" in broken["message"]) == ("pending", True)
