"""Students' files that are not saved as UTF-8."""

import pytest

from grader.assignments import load_key
from grader.classroom.run import BatchOptions, run_batch

ASSIGNMENT = {
    "assignment.yaml": "id: heat\ntitle: Heat\nreference: private/solution.py\nseed: 1\n",
    "1-show.yaml": """\
id: show
title: Show
kind: function
prompt: Write `show(x)`.
call: show(x)
inputs: {x: plain}
groups:
  - {name: numbers, points: 6, cases: [{x: 1}, {x: 3}]}
""",
    "2-convert.yaml": """\
id: convert
title: Convert
kind: written
prompt: Convert 100 and 23 degrees.
parts:
  hot: {type: number, points: 2, value: 37.78, places: 2}
  cold: {type: number, points: 2, value: -5}
""",
    "private/solution.py": 'def show(x):\n    return f"{x} °C"\n',
}
RIGHT = ASSIGNMENT["private/solution.py"]
ANSWERS = "convert:\n  hot: 37.78\n  cold: -5\n"
# Each with the encoding of both files, then the score, the status, and the file that is pointed out.
CLASS = {
    "coding-line": ("# coding: cp1252\n" + RIGHT, ANSWERS, "cp1252", 10, "final", None),
    "utf16": (RIGHT, ANSWERS, "utf-16", 10, "final", None),
    "no-coding-line": (RIGHT, ANSWERS, "cp1252", 10, "final", "solution.py"),
    "comment": (
        '# Zoë\ndef show(x):\n    """Déjà."""\n    return 0\n',
        "# Zoë\n" + ANSWERS,
        "cp1252",
        4,
        "final",
        None,
    ),
    "dash": (RIGHT.replace("°", "\\xb0"), ANSWERS.replace("-", "–"), "cp1252", 10, "final", "answers.yaml"),
    "times": ("", ANSWERS.replace("37.78", "68×5/9").replace("-5", "5"), "cp1252", 2, "final", "answers.yaml"),
    "misread-code": (RIGHT, ANSWERS, "cp437", 4, "unreadable", "solution.py"),
    "misread-answer": ("", ANSWERS.replace("37.78", "340÷9"), "cp437", 2, "unreadable", "answers.yaml"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, write, private_cache):
    folder = tmp_path_factory.mktemp("heat")
    key = load_key(str(write(folder / "heat", ASSIGNMENT)))
    for student, (code, answers, encoding, *_) in CLASS.items():
        files = {"solution.py": code.encode(encoding), "answers.yaml": answers.encode(encoding)}
        write(folder / "class" / student, files)
    return folder, run_batch(key, BatchOptions(submissions=folder / "class", output=folder / "out", confined=False))


@pytest.mark.parametrize("student", CLASS)
def test_a_guess_is_named_and_never_makes_a_loss_final(graded, student):
    folder, outcome = graded
    score, state, file = CLASS[student][3:]
    (grade,) = [grade for grade in outcome.grades if grade.student.id == student]
    assert (grade.scores.total, grade.state) == (score, state)
    report = (folder / "out" / "students" / student / "report.html").read_text(encoding="utf-8")
    named = {item.detail.split("`")[1] for item in outcome.items if item.student == student and "UTF-8" in item.detail}
    assert named == ({file} if file else set())
    assert ("is not saved as UTF-8" in report) == bool(file)


def test_prose_in_a_regional_encoding_is_read_and_quoted(read):
    text = "explain:\n  why: Дерево запоминает шум\n"
    submission = read({"answers.yaml": text.encode("cp1251")})
    assert submission.answers == text
    assert "`why: Дерево запоминает шум`" in submission.answers_guess


def test_a_notebook_that_an_editor_saved_again_is_named(read, notebook):
    saved = notebook("unit = '20 @C'").replace(b"@", b"\xb0")
    guess = read({"lab.ipynb": saved}).code_guess
    assert guess.startswith("`lab.ipynb` is not saved as UTF-8")
    assert "`unit = '20 °C'`" in guess
