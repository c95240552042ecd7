"""How soon the marking page shows the next answer: `python benchmarks/marking.py [STUDENTS]`."""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import GRADER, run

EXERCISE = """\
id: explain
title: Explain
kind: written
prompt: Why?
parts:
  why: {type: text, points: 4, rubric: [{points: 2, text: Names noise.}, {points: 2, text: Names variance.}]}
"""
# From the key until the frame that shows the next answer.
TIMED_ENTER = """() => new Promise((done) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  }).observe(document.body, {childList: true});
  document.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
})"""


def graded_class(folder: Path, size: int) -> Path:
    """No two answers are equal."""
    words = random.Random(0)
    files = {"spec/assignment.yaml": "id: essays\ntitle: Essays\nreference: r.py\n", "spec/r.py": ""}
    files["spec/1.yaml"] = EXERCISE
    for number in range(size):
        answer = " ".join(words.choices(["noise", "tree", "split", "data", "leaf"], k=60))
        files[f"class/s{number}/answers.yaml"] = f"explain: {answer}\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    run(GRADER, "batch", folder / "class", "-a", folder / "spec", "-o", folder / "out")
    return folder / "out"


def milliseconds(address: str, answers: int) -> list[float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.keyboard.press("1")
        times = []
        for _ in range(answers):
            page.keyboard.press("1")
            page.wait_for_selector("body[aria-busy=false]")
            times.append(page.evaluate(TIMED_ENTER))
        return times


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [GRADER, "mark", graded_class(Path(folder), size), "--no-browser", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                times = milliseconds(next(line.strip() for line in server.stdout if line.startswith("http")), 40)
            finally:
                server.terminate()
    print(f"The next answer, in a class of {size}: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
