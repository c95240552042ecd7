"""The notebook's `check()`. This runs in the student's kernel; the grading does not."""

import difflib
import hashlib
import html
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from grader.platforms.environment import prepare, site_packages

OWN_CELL = "# grader: skip"
HISTORY_TAG = "grader-history"  # as in submission/notebook.py, whose imports the kernel may lack


def set_up(wheel: Path, shell: Any, name: str = "notebook.ipynb", select: str = "") -> "NotebookCheck":
    """`wheel` lies in an unpacked handout; `shell` is IPython's. One of several notebooks gives the other two."""
    handout = wheel.parent.parent
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    # An environment of its own, as an installation in the kernel's could change packages that are loaded.
    environment = cache / "grader-notebooks" / f"{wheel.stem.rpartition('.')[2]}-{sys.implementation.cache_tag}"
    python = prepare(wheel, environment)
    sys.path += map(str, site_packages(environment))  # last, for the packages that the kernel lacks

    for file in (handout / "files").rglob("*"):
        if file.is_file() and not (copy := file.relative_to(handout / "files")).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)

    check = NotebookCheck(python, handout, shell, name, select)
    shell.events.register("pre_run_cell", partial(keep_earlier_version, set()))
    shell.events.register("post_run_cell", check.note_run)
    print("Ready. Run your cells, then check().")
    return check


class NotebookCheck:
    """check() grades the cells that you have run. check("name") grades only the exercises of that name."""

    def __init__(self, python: Path, handout: Path, shell: Any, name: str, select: str) -> None:
        self._python = python
        self._handout = handout
        self._shell = shell
        self._name = name
        self._select = select
        self._failed: set[str] = set()

    def note_run(self, run: Any) -> None:
        if run and not run.success:
            self._failed.add(run.info.raw_cell.strip())

    def __call__(self, select: str | None = None) -> "Report":
        select = select or self._select
        history = self._shell.history_manager.input_hist_raw[1:]
        with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
            work = Path(scratch, Path(self._name).name)
            work.write_text(json.dumps(as_notebook(history, self._failed)), encoding="utf-8")
            feedback = Path(scratch, "feedback")
            command: list[str | Path] = [self._python, "-I", "-X", "utf8", "-m", "grader", "check", work]
            command += ["-a", self._handout, "-o", feedback, *(["-k", select] if select else [])]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
            if not (feedback / "report.html").exists():
                raise RuntimeError(done.stderr.strip())
            text = "".join(line for line in done.stdout.splitlines(keepends=True) if scratch not in line)
            result = json.loads((feedback / "result.json").read_bytes())
            report = Report((feedback / "report.html").read_text(encoding="utf-8"), result)
        self._shell.display_pub.publish({"text/html": report.frame(), "text/plain": text})
        return report


class Report:
    """What `check()` returns. `result` is the content of result.json."""

    def __init__(self, page: str, result: dict[str, Any]) -> None:
        self.page = page
        self.result = result

    def frame(self) -> str:
        """The page in a frame, which keeps its styles out of the notebook."""
        # Without this base, a link within the page would load the notebook's own address in the frame.
        page = self.page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        style = "width:100%;height:42rem;border:1px solid #8888;resize:vertical"
        return f'<iframe title="Your report" sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'

    def _ipython_display_(self) -> None:
        """`check()` has shown it already, wherever in its cell the call stands."""


def as_notebook(history: Sequence[str], failed: Collection[str]) -> dict[str, Any]:
    """A cell per run, so that cell 7 in a message is the one marked [7].

    A run that failed is left blank once the student has run a corrected version of it.
    """
    cells = []
    for count, source in enumerate(history, 1):
        corrected = source.strip() in failed and any(_alike(source, later) for later in history[count:])
        if corrected or source.startswith(OWN_CELL):  # each run of the set-up cell would add to the size
            source = ""
        cell = {"cell_type": "code", "execution_count": count, "outputs": [], "source": source}
        cells.append(cell | {"metadata": {"tags": [HISTORY_TAG]}})
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def _alike(source: str, later: str) -> bool:
    words = difflib.SequenceMatcher(None, source.split(), later.split(), autojunk=False)
    return words.quick_ratio() >= 0.6


def keep_earlier_version(written: set[bytes], cell: Any) -> None:
    """Copy a file that a `%%writefile` cell is about to replace: a student may have worked in it.

    `written` is what such cells have written so far, which needs no copy.
    """
    first, _, text = cell.raw_cell.strip().partition("\n")
    magic, _, name = first.strip().partition(" ")
    if magic != "%%writefile":
        return
    written.add(b" ".join(text.encode().split()))
    Path(name.strip()).parent.mkdir(parents=True, exist_ok=True)  # IPython does not make a package's folder
    if (file := Path(name.strip())).is_file() and b" ".join((old := file.read_bytes()).split()) not in written:
        copy = Path(".earlier-versions", f"{hashlib.sha256(old).hexdigest()[:8]}-{file.name}")
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(old)
        print(f"What {file} held until now is kept as {copy}.")
