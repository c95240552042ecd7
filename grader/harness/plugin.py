"""pytest's entry point. Unless the run is about an assignment or a handout, it imports and adds nothing."""

import os
from itertools import pairwise
from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser, args: list[str]) -> None:
    # Until the options are added below, `--submission=Ada Lovelace` is taken for a path, and so is a value.
    paths = [word for word in early_config.known_args_namespace.file_or_dir if not word.startswith("-")]
    for option, value in pairwise(args):
        if option == "--feedback" and value in paths:
            paths.remove(value)
    paths = paths or ["."]
    if "--submission" in args:  # with a space, its value is among the paths and hides the default
        paths = [*paths, "."]
    asked = any(word.partition("=")[0] == "--submission" for word in args)
    graded = ("assignment.yaml", ".grader/key") if asked else (".grader/key",)
    for path in paths if asked else paths[:1]:
        if any(os.path.isfile(os.path.join(path, name)) for name in graded):
            from grader.harness.command_line import refuse_unsafe_form
            from grader.harness.direct import DirectRun

            parser.addoption("--feedback", type=Path, metavar="DIR", help="write report.html and result.json here")
            refuse_unsafe_form(early_config, args, path, paths)
            parser.addoption("--submission", metavar="PATH", help="the work to grade; write --submission=PATH")
            early_config.known_args_namespace.noconftest = True
            early_config.pluginmanager.register(DirectRun(os.path.abspath(path)))
            return
