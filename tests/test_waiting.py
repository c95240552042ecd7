"""The line that a slow command shows."""

import io
import sys
import threading

from grader import waiting


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.has_second_step = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "Second" in text:
            self.has_second_step.set()
        return super().write(text)


def test_a_slow_step_is_named_and_then_wiped(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0)
    with waiting.waiting_for("First") as begin:
        begin("Second")
        assert screen.has_second_step.wait(30)
    *_, shown, wiped, last = screen.getvalue().split("\r")
    assert shown.startswith("Second ... ")
    assert (wiped, last) == (" " * len(shown), "")


def test_a_quick_step_shows_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 60)
    with waiting.waiting_for("First"):
        pass
    assert screen.getvalue() == ""
