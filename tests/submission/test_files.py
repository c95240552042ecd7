import os
import stat
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.submission import listing
from grader.submission.files import collect

WORK = {"answers.yaml": b"a: 1\n", "solution.py": b"def f():\n    return 1\n"}
CLUTTER = {
    ".git/hooks/solution.py": b"",
    ".grader/engine/solution.py": b"",
    ".ipynb_checkpoints/hw-checkpoint.ipynb": b"",
    "._solution.py": b"",
    "__MACOSX/solution.py": b"",
    "__pycache__/solution.cpython-311.pyc": b"",
    "env/pyvenv.cfg": b"",
    "env/bin/activate_this.py": b"",
    "env/Lib/site-packages/six.py": b"",
    "feedback/report.html": b"",
    "feedback/result.json": b"",
}


def test_a_folder_and_its_zip_give_the_work_without_the_clutter(write, zipped, tmp_path):
    folder = collect(write(tmp_path / "ada", WORK | CLUTTER))
    archive = collect(write(tmp_path, {"ada.zip": zipped(WORK | CLUTTER)}) / "ada.zip")
    assert folder.contents == WORK
    assert archive.contents == {f"ada.zip/{name}": content for name, content in WORK.items()}
    assert {f"ada.zip/{path}": why for path, why in folder.left_out.items()} == archive.left_out
    assert all(any(path.startswith(skipped) for skipped in folder.left_out) for path in CLUTTER)


def test_a_project_that_is_its_own_virtual_environment_is_read(write, tmp_path):
    assert collect(write(tmp_path, {**WORK, "pyvenv.cfg": "", "bin/tool.py": ""})).contents == WORK


def test_one_file_is_read_alone(write, tmp_path):
    assert list(collect(write(tmp_path, WORK) / "solution.py").contents) == ["solution.py"]


def test_a_missing_path_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="nowhere"):
        collect(tmp_path / "nowhere")


@pytest.mark.needs_posix
def test_links_are_not_followed_and_special_files_are_not_opened(write, tmp_path):
    outside = write(tmp_path / "outside", WORK)
    folder = write(tmp_path / "ada", {"answers.yaml": "a: 2"})
    (folder / "solution.py").symlink_to(outside / "solution.py")
    (folder / "more").symlink_to(outside)
    os.mkfifo(folder / "pipe.py")
    files = collect(folder)
    assert files.contents == {"answers.yaml": b"a: 2"}
    assert "symbolic link" in files.left_out["solution.py"]
    assert "not an ordinary file" in collect(folder / "pipe.py").problem


def test_a_link_in_a_zip_is_left_out(unpack, zipped):
    link = zipfile.ZipInfo("solution.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = unpack({"a.zip": zipped({link: "../reference/solution.py"})})
    assert not files.contents
    assert "symbolic link" in files.left_out["a.zip/solution.py"]


def test_zips_in_zips_and_windows_separators_are_read(unpack, zipped):
    inner = zipped({"hw\\solution.py": "x = 1", "./hw/": ""})
    assert unpack({"a.ZIP": zipped({"b.zip": inner})}).contents == {"a.ZIP/b.zip/hw/solution.py": b"x = 1"}


@pytest.mark.parametrize("name", ["../x.py", "a/../../x.py", "/etc/x.py", "..\\x.py", "C:\\x.py"])
def test_a_path_that_climbs_out_is_a_problem(unpack, zipped, name):
    files = unpack({"a.zip": zipped({**WORK, name: ""})})
    assert "leads out" in files.problem
    assert not files.contents


def test_each_kind_of_bad_archive_is_refused_with_its_cause(unpack, zipped):
    nested = zipped(WORK)
    for _ in range(3):
        nested = zipped({"in.zip": nested})
    locked = bytearray(zipped({"solution.py": "x"}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    for archive, cause in [
        (zipped(WORK)[:-30], "damaged"),
        (nested, "nested only 3 deep"),
        (bytes(locked), "password"),
        (zipped(WORK, zipfile.ZIP_BZIP2), "unusual method"),
        (zipped({"solution.py": b" " * 2_000_001}), "limit of 2 MB"),
        (b"PK\x01\x02" * 60_001, "60,000 files"),
    ]:
        assert cause in unpack({"a.zip": archive}).problem


def test_a_zip_that_lies_about_a_size_is_not_inflated(unpack, zipped):
    bomb = bytearray(zipped({"solution.py": bytes(30_000_000)}))
    struct.pack_into("<I", bomb, bomb.index(b"PK\x01\x02") + 24, 100)
    tracemalloc.start()
    files = unpack({"a.zip": bytes(bomb)})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "damaged" in files.problem
    assert peak < 3_000_000


def test_what_is_large_broken_or_numerous_costs_a_solution_beside_it_nothing(write, tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MAX_FOLDER_ENTRIES", 20)
    folder = write(tmp_path, {"old.zip": b"junk", "big.csv": b"", **{f"a/{n}.png": b"" for n in range(30)}})
    os.truncate(folder / "big.csv", 11_000_000)
    write(folder / "work", WORK)
    files = collect(folder)
    assert files.problem is None
    assert list(files.contents) == ["work/answers.yaml", "work/solution.py"]
    assert files.left_out.keys() == {"old.zip", "big.csv", "a/"}
    assert "at most" in collect(folder / "a").problem


def test_the_solution_is_read_before_an_allowance_runs_out(unpack):
    files = unpack({**{f"{n}.py": b"" for n in range(400)}, "z/solution.py": b"x = 1"})
    assert len(files.contents) == 300
    assert "z/solution.py" in files.contents


@given(position=st.integers(0, 250), noise=st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_never_crashes_or_yields_changed_content(unpack, zipped, position, noise):
    archive = bytearray(zipped(WORK))
    archive[position : position + len(noise)] = noise
    assert set(unpack({"a.zip": bytes(archive)}).contents.values()) <= {*WORK.values(), b""}
