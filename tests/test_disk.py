"""What tells one state of the grader's own code from another."""

import os

import pytest

from grader import disk


@pytest.fixture
def marks(tmp_path, monkeypatch):
    """Gives the version and the stamp of a grader in `tmp_path`."""
    (tmp_path / "kinds").mkdir()
    (tmp_path / "kinds/base.py").write_bytes(b"A = 1")
    os.utime(tmp_path / "kinds/base.py", (1, 1))
    monkeypatch.setattr(disk, "PACKAGE", tmp_path)
    return lambda: (disk.engine_version.__wrapped__(), disk.installation_stamp.__wrapped__())


def test_an_edit_changes_both_the_version_and_the_stamp(marks, tmp_path):
    version, stamp = marks()
    (tmp_path / "kinds/base.py").write_bytes(b"A = 2")
    assert marks()[0] != version
    assert marks()[1] != stamp


def test_the_same_code_installed_again_has_the_same_version(marks, tmp_path):
    version, _ = marks()
    (tmp_path / "kinds/base.py").write_bytes(b"A = 1")
    assert marks()[0] == version


def test_byte_code_changes_neither(marks, tmp_path):
    before = marks()
    (tmp_path / "kinds/__pycache__").mkdir()
    (tmp_path / "kinds/__pycache__/base.pyc").write_bytes(b"")
    assert marks() == before
