"""Which folders a child may read, and which secrets are cut out of them."""

import os

import pytest

from grader.disk import PACKAGE
from grader.sandbox.backends.paths import readable_folders

pytestmark = pytest.mark.needs_confinement


@pytest.fixture
def library(write, tmp_path):
    return write(tmp_path / "Library", {"Course/key": "", "tools.py": ""})


def test_a_secret_is_found_in_any_letter_case_where_the_system_ignores_it(library, monkeypatch):
    stored = {str(path).lower(): path for path in (library, *library.rglob("*"))}
    lexists, listdir = os.path.lexists, os.listdir
    monkeypatch.setattr(os.path, "lexists", lambda path: lexists(stored.get(str(path).lower(), path)))
    monkeypatch.setattr(os, "listdir", lambda path: listdir(stored.get(str(path).lower(), path)))
    folders = readable_folders([str(library.with_name("LIBRARY"))], [str(library.with_name("library") / "course/KEY")])
    assert folders[str(library)] == [str(library / "Course/key")]


@pytest.mark.needs_linux
def test_names_that_differ_in_case_stay_apart_where_the_system_keeps_them_so(library, write):
    other = write(library.with_name("lIBRARY"), {"key": ""})
    folders = readable_folders([str(library), str(other)], [str(other / "key")])
    assert (folders[str(library)], folders[str(other)]) == ([], [str(other / "key")])


def test_a_folder_that_is_itself_a_secret_is_not_readable(library):
    assert str(library) not in readable_folders([str(library)], [str(library)])


def test_an_environment_inside_a_secret_and_an_engine_that_is_asked_for_stay_readable(library):
    folders = readable_folders([str(library), str(PACKAGE)], [str(library.parent)])
    assert folders[str(library)] == folders[os.path.realpath(PACKAGE)] == []
