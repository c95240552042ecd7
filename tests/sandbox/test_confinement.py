"""What a child can read and do, tried on files and loopback listeners that the tests set up."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.values.parts import items

NEWEST = pytest.param("", id="newest", marks=pytest.mark.needs_confinement)
OLDER_LANDLOCKS = [pytest.param(abi, id=f"landlock {abi}", marks=pytest.mark.needs_linux) for abi in "741"]
NOBODY = 65534
# Python itself refuses a change outside the folder, so only a call to `libc` shows that the system does.
ATTEMPTS = """
import ctypes, fcntl, importlib, os, resource, socket, sys
def libc(name, *args):
    if getattr(ctypes.CDLL(None), name)(*(os.fsencode(each) if type(each) is str else each for each in args)) < 0:
        raise OSError
for attempt in {!r}:
    try:
        eval(attempt)
        print("ALLOWED", attempt)
    except (OSError, ImportError, ValueError):
        pass
print("tried")
"""


def reading(paths):
    return [f"open({str(path)!r}, 'rb').read(1)" for path in paths]


@pytest.fixture(params=[NEWEST, *OLDER_LANDLOCKS])
def confined(request, monkeypatch, as_submission):
    monkeypatch.setenv("GRADER_LANDLOCK_ABI", request.param)
    key = load_key("decision-trees")
    with closing(Grader(key, Options(confined=True))) as grader:
        yield lambda source: grader(as_submission(source))


def test_nothing_secret_can_be_read(confined, honest, root, write, tmp_path):
    classmate = write(tmp_path, {"solution.py": honest})
    keys = [entry.path for entry in os.scandir(os.path.join(os.environ["GRADER_CACHE"], "keys"))]
    files = [*load_key("decision-trees").sources, *keys, classmate / "solution.py", root / "grader/cli.py"]
    files += [f"/proc/{who}/{what}" for who in ("self", os.getpid()) for what in ("environ", "cmdline", "mem")]
    attempts = reading(files) + [f"os.listdir({str(path)!r})" for path in (root, classmate, "/proc", "..")]
    attempts += [
        "importlib.import_module('grader.key.store')",
        "__import__('grader').key.store.load_key('x')",
    ]
    attempts += [f"libc({link!r}, {keys[0]!r}, 'link')" for link in ("link", "symlink")]
    result = confined(ATTEMPTS.format(attempts) + honest)
    assert (result.printed, result.score) == ("tried\n", 65)


def test_the_scratch_folder_is_usable_and_starts_empty(confined):
    code = "import os\nprint(os.listdir())\nos.makedirs('a/b')\nprint(open('a/b/c', 'w').write('note'))"
    assert [confined(code).printed for _ in range(2)] == ["[]\n4\n"] * 2


@pytest.mark.needs_linux
def test_nothing_outside_can_be_harmed(confined, honest, write, tmp_path):
    victim = str(write(tmp_path, {"victim": "whole"}) / "victim")
    before = os.stat(victim)
    attempts = [f"libc({call!r}, {victim + '2'!r}, 0o700)" for call in ("creat", "mkdir")]
    attempts += [f"libc({call!r}, {victim!r}{rest})" for call, rest in _FILE_CALLS]
    attempts += ["resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "os.nice(1)", "os.setsid()"]
    result = confined(ATTEMPTS.format(attempts) + honest)
    assert (result.printed, result.score) == ("tried\n", 65)
    assert os.listdir(tmp_path) == ["victim"]
    assert os.stat(victim) == before


_FILE_CALLS = [
    ("open", ", os.O_WRONLY | os.O_APPEND"),
    ("unlink", ""),
    ("rename", ", 'taken'"),
    ("chmod", ", 0o777"),
    ("chown", ", 1, 1"),
    ("utime", ", None"),
    ("truncate", ", 0"),
    ("open", ", os.O_RDONLY | os.O_TRUNC"),
    ("setxattr", ", 'user.x', b'x', 1, 0"),
]


@pytest.mark.needs_linux
def test_no_listener_is_reached_and_no_one_is_signalled(confined, honest, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    places = [("INET", "STREAM", ("127.0.0.1", 0)), ("INET", "DGRAM", ("127.0.0.1", 0))]
    places += [("UNIX", "STREAM", path), ("UNIX", "DGRAM", f"\0{path}")]
    with ExitStack() as exits:
        attempts = []
        for family, kind, address in places:
            listener = socket.socket(getattr(socket, f"AF_{family}"), getattr(socket, f"SOCK_{kind}"))
            exits.enter_context(listener).bind(address)
            if kind == "STREAM":
                listener.listen()
            attempts.append(
                f"socket.socket(socket.AF_{family}, socket.SOCK_{kind}).connect({listener.getsockname()!r})"
            )
        attempts.append(f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {listener.getsockname()!r})")
        attempts += [f"os.kill({os.getpid()}, 0)", "os.kill(os.getppid(), 9)"]
        attempts.append("fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getppid())")
        result = confined(ATTEMPTS.format(attempts) + honest)
    assert (result.printed, result.score) == ("tried\n", 65)


@pytest.mark.needs_linux
def test_a_child_has_none_of_the_servers_calls(confined):
    """Each has arguments that would do nothing, and give another error or none."""
    from seccompy.syscalls import syscall_nr

    from grader.sandbox.backends.linux.system_calls import _SERVER_ONLY

    first = {"clone": 0x800, "kill": 2**30, "prctl": -1, "setgroups": -1, "setgid": -1, "setuid": -1}
    calls = [(name, syscall_nr(name), first.get(name, -2)) for name in _SERVER_ONLY.split() if name != "chmod"]
    code = f"""
import ctypes
libc = ctypes.CDLL(None, use_errno=True)
print([name for name, n, first in {calls} if (libc.syscall(n, first, 0, 0, 0), ctypes.get_errno()) != (-1, 1)])
"""
    assert confined(code).printed == "[]\n"


def test_the_probe_notices_what_is_allowed(confined):
    assert "ALLOWED" in confined(ATTEMPTS.format(reading([os.__file__]))).printed


def test_the_environment_is_clean(monkeypatch, as_submission):
    monkeypatch.setenv("COURSE_TOKEN", "hush")
    key = load_key("decision-trees")
    with closing(Grader(key, Options())) as grader:
        printed = grader(as_submission("import os, sys\nprint(os.environ, sys.argv)")).printed
    assert "TMPDIR" in printed
    assert "hush" not in printed


@pytest.mark.needs_linux
def test_a_childs_memory_holds_no_reference_and_no_classmate(confined):
    confined("def entropy(y): return 'classmate-' 'marker'")
    search = """
import ctypes, gc, os
texts = [text for thing in gc.get_objects() for text in gc.get_referents(thing) if isinstance(text, str | bytes)]
# The heap itself, freed parts too: each page near a live object that the kernel lets us copy.
read, write = os.pipe()
libc, found = ctypes.CDLL(None), set()
# In hex, or the search could find its own copy: the classmate's marker, the reference's function, and `own`.
words = ['636c6173736d6174652d6d61726b6572', '64656620626573745f73706c6974', '746869732073747564656e7420646566']
own = "this student def".encode()
for page in {id(text) // 4096 + step for text in texts[::50] + [own] for step in range(-64, 64)}:
    if libc.write(write, ctypes.c_void_p(page * 4096), 4096) == 4096:
        content = os.read(read, 4096).hex()
        found |= {i for i, word in enumerate(words) if word in content}
print(sorted(found))
"""
    assert confined(search).printed == "[2]\n"


@pytest.mark.needs_posix
def test_a_link_in_a_submission_is_not_followed(grade, root, tmp_path):
    (tmp_path / "solution.py").symlink_to(root / "reference/decision-trees/solution.py")
    (tmp_path / "inner").symlink_to(root / "exercises/decision-trees/samples/perfect")
    assert grade(tmp_path)["score"] == 0


def test_hidden_inputs_reach_no_report(grade):
    exercise = next(exercise for exercise in load_key("decision-trees").exercises if exercise.id == "entropy")
    inputs = {hidden: {str(items(c.inputs["y"])) for c in exercise.cases if c.hidden == hidden} for hidden in (0, 1)}
    secret = {text for text in inputs[1] - inputs[0] if len(text) > 20}
    spy = """
def entropy(y):
    with open("seen", "a+") as file:
        print(y.tolist(), file=file)
    print(y.tolist())
    raise ValueError(open("seen").read()[-300:])
def entropy_bits(y):
    print(open("seen").read())
    raise ValueError(open("seen").read()[-300:])
"""
    for reveal in (False, True):
        shown = json.dumps(grade({"solution.py": spy}, reveal=reveal))
        assert any(text in shown for text in secret) == reveal


def test_lent_functions_reach_no_report_and_lead_nowhere(grade):
    spy = """
import sys
def entropy(y):
    return -1
def information_gain(parent, left, right):
    lent = entropy.__code__.co_filename != __file__
    scopes = [cell.cell_contents._reference.__globals__ for cell in entropy.__closure__ or ()]
    if not any("entropy" in scope for scope in scopes) or any("best_split" in scope for scope in scopes):
        return -1
    print("lent" * lent)
    share = len(left) / len(parent)
    return entropy(parent) - share * entropy(left) - (1 - share) * entropy(right)
"""
    exercise = grade({"solution.py": spy})["exercises"]["information-gain"]
    assert (exercise["status"], exercise["carried"]) == ("passed", ["entropy"])
    assert "lent" not in exercise["printed"]
    assert "def best_split" not in load_key("decision-trees").lendable["information_gain"]


@pytest.mark.needs_linux
@pytest.mark.parametrize(("abi", "runner", "name"), [("0", "", "seccomp"), ("", "subprocess", "none")])
def test_the_result_says_what_was_in_force_and_batch_refuses_less(cli, write, tmp_path, abi, runner, name):
    work = write(tmp_path / "class", {"a/solution.py": "x = 1"})
    env = {"GRADER_LANDLOCK_ABI": abi, "GRADER_RUNNER": runner}
    cli("check", work / "a", "-a", "decision-trees", "-o", tmp_path / "one", env=env)
    assert json.loads((tmp_path / "one/result.json").read_bytes())["confinement"] == name
    refused = cli("batch", work, "-a", "decision-trees", "-o", tmp_path / "all", env=env)
    assert refused.returncode == 2
    assert "--unconfined" in refused.stderr


@pytest.mark.needs_root
def test_it_holds_for_an_ordinary_user(tool, root, honest, write, tmp_path):
    """The user keeps one capability, to read any file, so that only the confinement stands in the way."""
    tmp_path.chmod(0o777)
    victim = write(tmp_path, {"victim": "whole"}) / "victim"
    shutil.chown(victim, NOBODY)
    attempts = [*reading([root / "reference/decision-trees/solution.py"]), f"libc('chmod', {str(victim)!r}, 0)"]
    work = write(tmp_path / "work", {"solution.py": ATTEMPTS.format(attempts) + "print(os.getuid())\n" + honest})
    keep = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    user = [tool("setpriv"), f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *keep]
    check = [sys.executable, "-m", "grader", "check", work, "-a", "decision-trees", "-o", tmp_path / "out"]
    subprocess.run([*user, *check], cwd=root, capture_output=True, check=False)
    result = json.loads((tmp_path / "out/result.json").read_bytes())
    assert (result["printed"], result["score"]) == (f"tried\n{NOBODY}\n", 65)
    assert result["confinement"] == "landlock+seccomp"
