"""A written assignment, which needs no sandbox, and the marking page on a graded class."""

import shutil
import subprocess
import sys
from html.parser import HTMLParser
from json import loads
from pathlib import Path

import pytest

from grader.assignments import load_key
from grader.classroom.marking.desk import Desk
from grader.classroom.marking.server import make_app
from grader.classroom.run import BatchOptions, run_batch

ESSAY = """\
id: explain
title: Outliers
kind: written
prompt: Why is the median robust?
parts:
  why:
    type: text
    points: 4
    rubric:
      - {points: 3, text: Speaks of order.}
      - {points: 1, text: Gives an example.}
"""


@pytest.fixture
def essays(course, write):
    """`grade({student: answer})` grades the class in this process, with `spec` as the exercise."""

    def grade(answers=(), spec=ESSAY):
        write(course.source, {f"{name}/answers.yaml": f"explain: {text}\n" for name, text in dict(answers).items()})
        return again(spec)

    def again(spec=ESSAY):
        files = {"assignment.yaml": "id: essays\ntitle: Essays\nreference: r.py\n", "r.py": "", "1.yaml": spec}
        key = load_key(str(write(course.folder / "essays", files)))
        return run_batch(key, BatchOptions(submissions=course.source, output=course.out, confined=False))

    course.grade, course.regrade, course.spec = grade, again, ESSAY
    return course


class Tab(HTMLParser):
    """An answer's screen, which saves as the page's script does."""

    def __init__(self, marker, html):
        super().__init__()
        self.marker, self.html, self.items, self.item_forms = marker, html, [], []
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        if attributes.get("id") == "mark":
            self.question, self.targets = attributes["data-question"], loads(attributes["data-targets"])
        if attributes.get("name") == "item":
            self.items.append(attributes["value"])
        if attributes.get("data-post") == "item":
            self.item_forms.append(loads(attributes["data-fields"]))

    def save(self, *ticked, status=200, **fields):
        form = {"question": self.question, "targets": self.targets, "items": [self.items[n - 1] for n in ticked]}
        response = self.marker.post("mark", form | fields, status)
        if status == 200:
            self.targets = response.json["targets"]
        return response.json or response.text

    def edit_item(self, number, status=200, **fields):
        """Number 0 is a new item."""
        return self.marker.post("item", self.item_forms[number] | fields, status).text


class Marker:
    """One `grader mark`, without the socket."""

    def __init__(self, folder, name):
        self.desk = Desk(folder, name)
        self.client = make_app(self.desk, "token", 80).test_client()

    def get(self, path, **options):
        response = self.client.get(f"/token/{path}", follow_redirects=True, **options)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, path, form, status=200):
        response = self.client.post(f"/token/{path}", json=form, headers={"Origin": "http://localhost"})
        assert response.status_code == status, response.text
        return response

    def open(self, student, question="explain/why", alone=False):
        address = f"answer?question={question}&student={self.desk.alias(student)}"
        return Tab(self, self.get(address + ("&alone" if alone else "")))

    def student(self, student):
        return self.get(f"student?student={self.desk.alias(student)}")

    def update(self):
        return self.post("update", {}).json["lines"]


@pytest.fixture
def marker(course):
    return lambda name="grace": Marker(course.out, name)


@pytest.fixture
def serve(course):
    """Starts the installed command, and gives the process and the address that it prints."""
    started = []

    def start(port=0):
        command = shutil.which("grader", path=Path(sys.executable).parent)
        words = [command, "mark", course.out, "--no-browser", "--port", str(port)]
        started.append(subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8"))
        return started[-1], next(line.strip() for line in started[-1].stdout if line.startswith("http"))

    yield start
    for process in started:
        process.kill()
        process.communicate()
