"""Fixtures that run the grader as its users do."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from msgspec.structs import replace

pytest_plugins = ["pytester"]

settings.register_profile(
    "quick", max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# The markers for what a system may lack, each with its meaning and whether this system has that.
# A test is skipped only for one of these, or for a missing `tool`.
NEEDS = {
    "needs_linux": ("Linux's fork server, Landlock, seccomp, /proc or mounts", sys.platform == "linux"),
    "needs_confinement": ("a system that confines children", sys.platform in ("linux", "darwin")),
    "needs_posix": ("POSIX signals, links, modes, terminals, file names or a shell", os.name == "posix"),
    "needs_root": ("root on Linux", sys.platform == "linux" and os.geteuid() == 0),
    "needs_windows": ("Windows' job objects", sys.platform == "win32"),
}


def pytest_configure(config):
    for name, (what, _) in NEEDS.items():
        config.addinivalue_line("markers", f"{name}: needs {what}")


def pytest_collection_modifyitems(items):
    for item in items:
        for name, (what, is_here) in NEEDS.items():
            if not is_here and item.get_closest_marker(name):
                item.add_marker(pytest.mark.skip(reason=f"needs {what}"))


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GRADER_SECRET", "tests")
        yield


@pytest.fixture(scope="session")
def cli():
    """Run the installed command: `cli("list", cwd=..., env={...})`."""
    command = shutil.which("grader", path=Path(sys.executable).parent)

    def run(*args, env=None, cwd=None):
        return subprocess.run(
            [command, *map(str, args)],
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run


@pytest.fixture(scope="session")
def write():
    """Make a folder of files from `{relative path: text or bytes}`, and return it."""

    def make(folder, files):
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return make


@pytest.fixture(scope="session")
def grade(private_cache, write, tmp_path_factory):
    """Grade a path or a dict of files with no command started; give result.json, its exercises by id."""
    from grader.assignments import load_key, read_submission
    from grader.harness.grading import Grader
    from grader.harness.options import Options
    from grader.submission.files import collect

    graders = {}

    def run(submission, assignment="decision-trees", reveal=False, search=False):
        """The repair search takes longer than all the rest, so a test asks for it."""
        if (assignment, reveal, search) not in graders:
            key = load_key(str(assignment))
            key = replace(key, search=search and key.search)
            graders[assignment, reveal, search] = Grader(key, Options(reveal=reveal))
        grader = graders[assignment, reveal, search]
        if isinstance(submission, dict):
            submission = write(tmp_path_factory.mktemp("submission"), submission)
        work = read_submission("student", collect(submission), grader.key)
        result = json.loads(grader(work).to_json())
        return {**result, "exercises": {exercise["id"]: exercise for exercise in result["exercises"]}}

    yield run
    for grader in graders.values():
        grader.close()


@pytest.fixture(scope="session")
def as_submission():
    from grader.sandbox.wire import Cell
    from grader.submission.model import Submission

    return lambda source: Submission(student="student", main="solution.py", modules={"solution.py": [Cell(source)]})


@pytest.fixture(scope="session")
def tool():
    """The path of an outside program. Without it a test is skipped, except in CI, where it fails."""

    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")

    return find


@pytest.fixture(scope="module")
def browser(tool):
    from playwright.sync_api import sync_playwright

    path = tool("chromium", "chromium-browser", "google-chrome", "Google Chrome", "chrome")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def observe():
    """What the sandbox sees of a submission, before anything is judged."""
    from grader.kinds.function.key import FunctionKey
    from grader.kinds.function.observe import Observer

    def run(grader, submission):
        exercises = [exercise for exercise in grader.key.exercises if isinstance(exercise, FunctionKey)]
        with closing(Observer(grader.sandbox.attempt(submission), exercises)) as observer:
            return observer.observe(exercises)

    return run
