"""The probe, with each layer made useless in turn while the back end still claims it."""

import os
import socket
import sys
import tempfile
from contextlib import closing

import pytest

from grader.harness.unconfined import refusal
from grader.sandbox import probe
from grader.sandbox.backends.base import Confinement
from grader.sandbox.pool import Sandboxes
from grader.sandbox.wire import ACTS, Setup

pytestmark = pytest.mark.usefixtures("nothing_remembered")


def seen(user=None):
    with closing(Sandboxes(Setup([], 512, user), [], [], [])) as pool:
        return pool.runner_for([]).confinement


@pytest.mark.needs_confinement
def test_everything_is_refused():
    assert (str(seen()), seen().refused) == ("seatbelt" if sys.platform == "darwin" else "landlock+seccomp", ACTS)


def test_pythons_own_refusals_do_not_count(monkeypatch):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    assert seen() in (Confinement(), Confinement(("job",), ("process",)))


@pytest.mark.needs_linux
@pytest.mark.parametrize(("right", "act"), [("READ_FILE", "read"), ("WRITE_FILE", "write")])
def test_file_rules_with_a_hole_are_noticed(monkeypatch, right, act):
    from grader.sandbox.backends.linux import rules

    grants = rules._grants
    hole = (tempfile.gettempdir(), getattr(rules.AccessFS, right))
    monkeypatch.setattr(rules, "_grants", lambda *arguments: [*grants(*arguments), hole])
    confinement = seen()
    assert (str(confinement), confinement.allowed, confinement.is_full) == ("seccomp", [act], False)


@pytest.mark.needs_linux
def test_filters_that_stop_nothing_are_noticed(monkeypatch):
    import seccompy

    useless = seccompy.Filter(default=seccompy.Action.ALLOW).program
    monkeypatch.setenv("GRADER_LANDLOCK_ABI", "3")  # later ones guard connections and signals too
    monkeypatch.setattr("grader.sandbox.backends.linux.runner._call_filters", lambda: [useless] * 2)
    assert seen() == Confinement(("landlock",), ("read", "write"))


@pytest.mark.needs_root
def test_another_user_alone_keeps_a_child_from_processes_and_signals(monkeypatch):
    monkeypatch.setenv("GRADER_LANDLOCK_ABI", "0")
    monkeypatch.setattr("grader.sandbox.backends.linux.runner._call_filters", list)
    assert seen(user=65534) == Confinement(("user",), ("process", "signal"))


@pytest.mark.needs_linux
def test_a_machine_with_no_loopback_can_still_be_proved(monkeypatch):
    def refuse(_):
        raise OSError("no loopback")

    monkeypatch.setattr(socket, "create_server", refuse)
    assert seen().is_full


def test_it_is_remembered_until_the_environment_changes(monkeypatch, tmp_path):
    probes, refused_by = [], probe._refused_by
    monkeypatch.setattr(probe, "_refused_by", lambda runner: probes.append(runner) or refused_by(runner))
    first = seen()
    if first.layers:  # it is tried again for as long as a layer fails
        assert (seen(), len(probes)) == (first, 1)
    probes.clear()
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert (seen(), len(probes)) == (first, 1)


def test_it_leaves_nothing_behind(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("temporary")))
    seen()
    assert os.listdir(tempfile.tempdir) == []


def test_a_refusal_says_what_is_open_and_what_to_do_on_that_system():
    files_open = Confinement(("seccomp",), ("network", "process", "signal"))
    assert "could read the answers and change your files." in refusal(files_open, "linux")
    assert "wsl --install" in refusal(Confinement(), "win32")
    assert "sandbox-exec" in refusal(Confinement(), "darwin")


@pytest.mark.parametrize(("name", "value"), [("GRADER_RUNNER", "subprocess"), ("GRADER_LANDLOCK_ABI", "0")])
def test_a_refusal_names_the_setting_that_turned_confinement_off(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert f"{name}={value}" in refusal(Confinement(), "linux")
    assert "wsl --install" in refusal(Confinement(), "win32")
