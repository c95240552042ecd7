"""The file of marks, with several writers and after a crash."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.classroom.marks.log import LogFile, encode
from grader.classroom.marks.model import Mark, Subject
from grader.errors import UsageError

WRITER = """
import sys, pathlib
from grader.classroom.marks.log import LogFile
from grader.classroom.marks.model import Mark, Subject
for count in range(20):
    mark = Mark(marker="page", subject=Subject("ada", "", "", str(count)), comment="x" * 20_000)
    LogFile(pathlib.Path(sys.argv[1])).append([mark])
"""


def mark(amount, *replaced):
    subject = Subject("ada", "explain", "why", "0123456789")
    return Mark(marker="grace", subject=subject, points=amount, comment="é", replaces=tuple(m.id for m in replaced))


def test_a_last_line_torn_at_any_byte_loses_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    file, first, torn, last = LogFile(tmp_path), mark(1), mark(2), mark(3)
    line = encode([torn])
    for length in range(len(line)):
        file.path.write_bytes(encode([first]) + line[:length])
        whole = [first, torn] if length == len(line) - 1 else [first]
        assert file.read().marks == whole
        file.append([last])
        assert file.read().marks == [*whole, last]


def test_a_damaged_line_is_named(tmp_path):
    file = LogFile(tmp_path)
    file.path.write_bytes(encode([mark(1)]) + b"{oops\n" + encode([mark(2)]))
    with pytest.raises(UsageError, match="line 2, is damaged"):
        file.read()


def test_processes_and_threads_append_at_once(tmp_path):
    file = LogFile(tmp_path)
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path]) for _ in range(2)]
    ours = 0
    with ThreadPoolExecutor(2) as threads:
        while ours == 0 or any(writer.poll() is None for writer in writers):
            ours += len(list(threads.map(file.append, [[mark(1)], [mark(2)]])))
    assert len({mark.id for mark in file.read().marks}) == 40 + ours


def test_the_history_of_a_mark_has_every_branch_and_no_other_mark(tmp_path):
    file, first = LogFile(tmp_path), mark(1)
    one, two = mark(2, first), mark(3, first)
    file.append([first, mark(4), one, two, settled := mark(3, one, two)])
    assert file.read().history(one.id) == [first, one, two, settled]


def test_a_mark_appended_while_the_sheet_is_open_survives_its_save(desk):
    rows = desk.rows(bob="1")
    desk.file.append([Mark(marker="page", subject=desk.graded["ada"].answers[0][0], points=3)])
    desk.apply(rows, "grace.csv")
    desk.apply(rows)
    assert [row["points"] for row in desk.rows()] == ["3", "1", ""]
    assert [mark.marker for mark in desk.file.read().marks[:2]] == ["page", "grace.csv"]
