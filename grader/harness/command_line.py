"""Refuses each way of starting pytest in which it could load a student's settings or plugins.

pytest does that before any plugin can object. So such a command fails whatever the submission holds,
and no one comes to rely on it.
"""

import sys
from itertools import pairwise
from pathlib import Path

import pytest

FORM = "pytest ASSIGNMENT --submission=PATH"


def refuse_unsafe_form(config: pytest.Config, words: list[str], assignment: str, paths: list[str]) -> None:
    if danger := _danger(config, words, assignment, paths):
        raise pytest.UsageError(f"grader: {danger}")


def _danger(config: pytest.Config, words: list[str], assignment: str, paths: list[str]) -> str | None:
    if "--submission" in words:
        return f"write `{FORM}`, with `=`. After a space, pytest looks in the student's folder for settings to obey."
    given = [word.removeprefix("--submission=") for word in words if word.startswith("--submission=")]
    if not given or not given[-1]:
        return None  # a student's own run, in their handout
    submission, folder = Path(given[-1]).resolve(), Path(assignment).resolve()

    def is_students(path: str | Path) -> bool:
        return Path(path).resolve().is_relative_to(submission)

    # A student's folder could pass for the assignment, so there must be no choice.
    if len(paths) > 1:
        return f"name one assignment and no other path, as in `{FORM}`. Join each option to its value with `=`."
    if submission == folder:
        return None
    if any(Path(entry).resolve() == submission for entry in sys.path):
        return "Python would import from the submission. Run `pytest`, not `python -m pytest`, or run it elsewhere."
    if config.inipath and is_students(config.inipath) and not config.inipath.resolve().is_relative_to(folder):
        return f"pytest took its settings from the submission's {config.inipath.name}. Use `grader check`."
    if config.known_args_namespace.inifilename:
        return None  # with -c, pytest looks for no settings
    if is_students(Path(assignment).absolute().parent) and not (folder / "pytest.ini").is_file():
        return "the assignment lies inside the submission, whose settings pytest would obey. Move it out."
    # Until its plugins are loaded, pytest takes the value of a plugin's option for one more path to search.
    for option, word in pairwise(["", *words]):
        searched = option == "--feedback" or Path(word).is_dir()  # a student could make the first exist
        if word != assignment and not word.startswith("-") and is_students(word) and searched:
            return f"pytest would look for settings in {word}, which is the student's. Join it to its option with `=`."
    return None
