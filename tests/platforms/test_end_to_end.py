"""Each handout, made by a wheel install outside the checkout, and run the way its platform runs it."""

import base64
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat
import pytest
import yaml
from nbclient import NotebookClient

from grader.platforms.notebook import split_starter

pytestmark = pytest.mark.needs_linux

SCORES = {"untouched-starter": 0, "perfect": 96, "unweighted-gain": 86.9}
samples = pytest.mark.parametrize("sample", SCORES)
CLASSROOM50 = {
    "CLASSROOM": "cs1",
    "ASSIGNMENT": "trees",
    "OWNER": "student",
    "SUBMISSION_TAG": "submit/2026-10-05T14-03-59Z-a1b2c3d",
    "COMMIT_URL": "https://example.invalid/commit",
    "RELEASE_URL": "https://example.invalid/release",
    "REVIEW_URL": "https://example.invalid/review",
}
FLOOD = r"""
def shout(*_):
    words = "\n::add-mask::secret\n##[error]forged\r::notice::Points 100/100\n```\n<script>" * 5000
    print(words)
    raise ValueError(words)

entropy = information_gain = best_split = fit_tree = predict = entropy_bits = shout
"""


def run(*command, cwd=None, status=0, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYTEST"))}
    # Modules are then compiled as they are needed, which halves each installation.
    env = {**kept, "PIP_COMPILE": "0", **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def read(path):
    return json.loads(path.read_bytes())


@pytest.fixture(scope="module")
def made(root, tmp_path_factory):
    """A folder with the instructor's environment, and each kind of handout that it made."""
    folder = tmp_path_factory.mktemp("made")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=root)
    uv = (sys.executable, "-m", "uv", "--quiet")
    run(*uv, "venv", "--python", sys.executable, folder / "env")
    run(*uv, "pip", "install", "--python", folder / "env", *folder.glob("*.whl"))
    for kind in ("student", "github", "classroom50", "gradescope"):
        run(
            folder / "env/bin/grader",
            "handout",
            "-a",
            "decision-trees",
            "-o",
            kind,
            "--for",
            kind,
            cwd=folder,
        )
    return folder


@pytest.fixture(scope="module")
def work(root):
    """Copy a sample's files into a folder."""
    return lambda sample, folder: shutil.copytree(
        root / "exercises/decision-trees/samples" / sample, folder, dirs_exist_ok=True
    )


@pytest.fixture(scope="module")
def installed(made, tmp_path_factory):
    """A student's handout after the README's one command, given to a Python with nothing installed for it."""
    folder = shutil.copytree(made / "student", tmp_path_factory.mktemp("home") / "my course (é)")
    (folder / "pip.py").write_bytes(b"raise SystemExit('the wrong pip')")
    _, script = re.findall(r"```sh\n(.*)\n", (folder / "README.md").read_text(encoding="utf-8"))[0].split()
    done = run(sys._base_executable, script, cwd=folder, status=1)
    assert "Practice score: 0/100" in done.stdout
    return folder


@pytest.fixture(scope="module")
def path(installed):
    """PATH with the student's environment active. All handouts have one engine, so it serves them all."""
    return f"{installed}/.venv/bin:{os.environ['PATH']}"


@samples
def test_grader_check_gives_the_scores_that_the_platforms_must_agree_with(made, work, tmp_path, sample):
    status = int(sample != "perfect")
    run(made / "env/bin/grader", "check", "-a", "decision-trees", cwd=work(sample, tmp_path), status=status)
    assert read(tmp_path / "feedback/result.json")["score"] == SCORES[sample]


@samples
def test_a_student_can_check_in_each_way(made, work, path, tmp_path, sample):
    folder = work(sample, shutil.copytree(made / "student", tmp_path / "handout"))
    status = int(sample != "perfect")
    for command in (["python", ".grader/check.py"], ["grader", "check"]):
        assert "Installing" not in run(*command, cwd=folder, status=status, PATH=path).stdout
        result = read(folder / "feedback/result.json")
        assert (result["score"], result["cases"]) == (SCORES[sample], "practice")
        shutil.rmtree(folder / "feedback")
    assert ("failed" if status else "passed") in run("pytest", cwd=folder, status=status, PATH=path).stdout


def push(checkout, path):
    """Run the workflow's commands. Gives the log, the job summary and what the reporter is handed."""
    scratch = checkout.parent
    steps = yaml.safe_load((checkout / ".github/workflows/classroom.yml").read_bytes())
    steps = steps["jobs"]["run-autograding-tests"]["steps"]
    files = {"GITHUB_OUTPUT": scratch / "output", "GITHUB_STEP_SUMMARY": scratch / "summary"}
    (grade,) = [step for step in steps if "run" in step]
    done = run("bash", "-e", "-c", grade["run"], cwd=checkout, PATH=path, RUNNER_TEMP=scratch, **files)
    upload, reporter = steps[-2:]
    assert Path(upload["with"]["path"].replace("${{ runner.temp }}", str(scratch))).is_file()
    outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text("utf-8").splitlines())
    expression = reporter["env"][f"{reporter['with']['runners'].upper()}_RESULTS"]
    encoded = outputs[re.fullmatch(rf"\$\{{\{{ steps\.{grade['id']}\.outputs\.(\w+) }}}}", expression)[1]]
    assert len(encoded) < 128 * 1024
    summary = files["GITHUB_STEP_SUMMARY"].read_text("utf-8")
    return done.stdout + done.stderr, summary, json.loads(base64.b64decode(encoded))


@samples
def test_a_push_to_github_is_scored(made, work, path, tmp_path, sample, workflow_commands):
    checkout = work(sample, shutil.copytree(made / "github", tmp_path / "checkout"))
    log, summary, payload = push(checkout, path)
    assert sum(test["score"] for test in payload["tests"]) == pytest.approx(SCORES[sample])
    assert (payload["max_score"], payload["status"]) == (100, "pass" if sample == "perfect" else "fail")
    assert f"Practice score: {SCORES[sample]} / 100" in summary
    assert ".ipynb" not in summary  # the untouched notebook is no rival to solution.py
    marked = [
        (checkout / place["file"]).read_text("utf-8").splitlines()[int(place["line"]) - 1]
        for _, place, _ in workflow_commands(log)
        if "line" in place
    ]
    assert bool(marked) == (sample != "perfect")
    if sample == "unweighted-gain":
        assert any(line.startswith("def information_gain") for line in marked)


def test_a_flood_of_workflow_commands_does_nothing(made, write, path, tmp_path, workflow_commands):
    checkout = write(shutil.copytree(made / "github", tmp_path / "checkout"), {"solution.py": FLOOD})
    log, summary, payload = push(checkout, path)
    commands = workflow_commands(log)
    assert {name for name, _, _ in commands} == {"error"}
    assert len(commands) == len(payload["tests"])
    assert all("title" in properties and len(message) <= 4096 for _, properties, message in commands)
    assert "add-mask" in summary
    assert len(summary.encode()) < 2**20


def submit(made, checkout, path, status=0):
    script = made / "classroom50/autograders/decision-trees/autograder.py"
    return run("python", script, cwd=checkout, status=status, PATH=path, **CLASSROOM50)


@samples
def test_a_submission_to_classroom50_is_scored(made, work, write, path, tmp_path, sample):
    checkout = work(sample, shutil.copytree(made / "classroom50/template", tmp_path / "checkout"))
    write(checkout, {".grader/key": "edited", "result.json": '{"score": 100}', "feedback": "in the way"})
    submit(made, checkout, path)
    result = read(checkout / "result.json")
    assert (result["score"], result["max-score"]) == (math.floor(SCORES[sample] + 0.5), 100)
    assert sum(test["exact-score"] for test in result["tests"]) == pytest.approx(SCORES[sample])
    assert all(test["passed"] for test in result["tests"]) == (sample == "perfect")
    assert set(result) == {
        *("schema", "classroom", "assignment", "assignment_type", "owner", "submission", "commit", "release"),
        *("review", "datetime", "score", "max-score", "tests"),
    }
    assert "rounded" in (checkout / "release-body.md").read_text("utf-8")
    assert (checkout / "feedback/report.html").is_file()


def test_a_broken_classroom50_bundle_gives_no_score(made, write, path, tmp_path):
    shutil.copytree(made / "classroom50", tmp_path / "classroom50")
    write(tmp_path, {"classroom50/autograders/decision-trees/key": "damaged", "checkout/result.json": "{}"})
    assert "damaged" in submit(tmp_path, tmp_path / "checkout", path, status=2).stderr
    assert not (tmp_path / "checkout/result.json").exists()


@pytest.fixture(scope="module")
def container(made):
    """/autograder after the image build. Another user must reach it, so it is not in pytest's folders."""
    system = "/usr/bin:/bin"
    usable = "import ensurepip, sys; assert sys.version_info >= (3, 10)"
    if subprocess.call(f"python3 -c '{usable}'", shell=True, env={"PATH": system}):
        pytest.skip("setup.sh would install python3-venv on this machine")
    with tempfile.TemporaryDirectory() as image:
        os.chmod(image, 0o755)
        root = Path(image, "autograder")
        with zipfile.ZipFile(made / "gradescope/autograder.zip") as archive:
            archive.extractall(root / "source")
        Path(shutil.copy(root / "source/run_autograder", root)).chmod(0o755)
        run("bash", root / "source/setup.sh", cwd="/", PATH=system)
        yield root


@pytest.fixture
def autograder(container):
    """Run the autograder on `container/submission`, in folders that start out open to everyone."""
    for name in ("submission", "results"):
        shutil.rmtree(container / name, ignore_errors=True)
        (container / name).mkdir()
    (container / "submission_metadata.json").write_bytes(b"{}")
    for name in ("source", "submission", "results", "submission_metadata.json"):
        (container / name).chmod(0o777)

    def grade(**variables):
        run("./run_autograder", cwd=container, **variables)
        return read(container / "results/results.json")

    return grade


@samples
def test_a_submission_to_gradescope_is_scored(container, autograder, work, sample):
    work(sample, container / "submission")
    results = autograder()
    assert results["score"] == SCORES[sample] == pytest.approx(sum(test["score"] for test in results["tests"]))
    assert read(container / "results/feedback/result.json")["cases"] == "all"
    assert results["output_format"] == results["test_output_format"] == "text"


@pytest.mark.needs_root
def test_without_landlock_gradescopes_key_and_results_are_out_of_reach(container, autograder, work):
    solution = work("perfect", container / "submission") / "solution.py"
    attempts = {
        "source/key": "rb",
        "submission_metadata.json": "rb",
        "results/planted": "wb",
        "planted": "wb",
    }
    probe = f"""
for name, mode in {attempts!r}.items():
    try:
        open({str(container)!r} + "/" + name, mode).close()
        print("reached", name)
    except PermissionError:
        print("denied", name)
"""
    solution.write_bytes(solution.read_bytes() + probe.encode())
    results = autograder(GRADER_LANDLOCK_ABI=0)
    assert results["score"] == 96
    assert "user" in results["extra_data"]["confinement"]
    assert "landlock" not in results["extra_data"]["confinement"]
    printed = read(container / "results/feedback/result.json")["printed"]
    assert printed.splitlines() == [f"denied {name}" for name in attempts]


FORBID_LANDLOCK = """
import errno, os, seccompy
calls = seccompy.Filter(default=seccompy.Action.ALLOW)
for name in ("create_ruleset", "add_rule", "restrict_self"):
    calls.errno(f"landlock_{name}", errno.EPERM)
calls.load()
os.execl("./run_autograder", "run_autograder")
"""


@pytest.mark.needs_root
@pytest.mark.usefixtures("autograder")
def test_a_container_that_forbids_landlock_still_gets_its_results(container, work):
    work("perfect", container / "submission")
    run(sys.executable, "-c", FORBID_LANDLOCK, cwd=container)
    results = read(container / "results/results.json")
    assert (results["score"], results["extra_data"]["confinement"]) == (96, "user+seccomp")


@pytest.mark.needs_root
def test_a_python_that_students_code_cannot_read_takes_landlock_or_gives_no_score(container, autograder, work):
    work("perfect", container / "submission")
    (container / "venv").chmod(0o700)
    try:
        results = autograder()
        assert (results["score"], results["extra_data"]["confinement"]) == (96, "landlock+seccomp")
        assert "cannot read" in run("./run_autograder", cwd=container, status=2, GRADER_LANDLOCK_ABI=0).stdout
    finally:
        (container / "venv").chmod(0o755)
    assert not (container / "results/results.json").exists()


@pytest.fixture
def run_notebook(tmp_path_factory, tmp_path, monkeypatch):
    """Run all cells in a new kernel, in a folder with no file. Gives the score of each `check()`."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "notebook-cache"))
    monkeypatch.setenv("PIP_COMPILE", "0")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    (tmp_path / "empty").mkdir()

    def run_all(notebook):
        resources = {"metadata": {"path": tmp_path / "empty"}}
        NotebookClient(notebook, timeout=600, allow_errors=True, resources=resources).execute()
        shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
        reports = [data["text/plain"] for data in shown if data.get("text/html", "").startswith("<iframe")]
        assert reports, [cell.get("outputs") for cell in notebook.cells]
        return [float(re.search(r"Practice score: ([\d.]+)", text)[1]) for text in reports]

    return run_all


def filled_in(made, key, folder):
    """The notebook, with the work in `folder` typed into its cells."""
    notebook = nbformat.read(made / "student/decision-trees.ipynb", as_version=4)
    stubs = [stub.strip("\n") for stub in split_starter(key)[1].values()]
    for cell in notebook.cells:
        if cell.source in stubs:
            cell.source = (folder / "solution.py").read_text("utf-8") if cell.source == stubs[0] else ""
        elif cell.source.startswith("%%writefile answers.yaml"):
            cell.source = "%%writefile answers.yaml\n" + (folder / "answers.yaml").read_text("utf-8")
    return notebook


@samples
def test_the_notebook_checks_itself_and_grades_the_same_when_handed_in(
    made, key, work, grade, run_notebook, tmp_path, sample
):
    notebook = filled_in(made, key, work(sample, tmp_path / "work"))
    assert run_notebook(notebook) == [SCORES[sample]]
    alone = grade({"handed-in.ipynb": nbformat.writes(notebook)})
    in_the_handout = shutil.copytree(made / "student", tmp_path / "handout")
    nbformat.write(notebook, in_the_handout / "decision-trees.ipynb")
    assert alone["score"] == grade(in_the_handout)["score"] == SCORES[sample]


def test_without_landlock_the_notebook_grades_the_latest_run_of_each_cell(
    made, key, work, run_notebook, tmp_path, monkeypatch
):
    monkeypatch.setenv("GRADER_LANDLOCK_ABI", "0")
    notebook = filled_in(made, key, work("perfect", tmp_path / "work"))
    set_up = notebook.cells[1].source
    later = [
        "def entropy_bits(y):\n    return 0.5",
        "%reset -f",
        set_up,
        "print(check().result['confinement'])",
    ]
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in later]
    assert run_notebook(notebook) == [96, 89]
    assert "landlock" not in notebook.cells[-1].outputs[-1].text


def test_a_notebook_brings_its_data_and_leaves_unshared_answers_pending(made, private, run_notebook, tmp_path):
    run(made / "env/bin/grader", "handout", "-a", private, "-o", tmp_path / "handout")
    notebook = nbformat.read(tmp_path / "handout/spread.ipynb", as_version=4)
    cells = [
        (private / "solution.py").read_text("utf-8"),
        "%%writefile answers.yaml\nby-hand:\n  variance: 119401",
        "print(check().result['pending'], open('heights.csv').read().split())",
    ]
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in cells]
    assert run_notebook(notebook) == [0, 4.5]
    assert notebook.cells[-1].outputs[-1].text == "2 ['height', '171', '183']\n"
