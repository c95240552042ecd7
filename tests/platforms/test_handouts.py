"""What `grader handout` writes, and what it must not."""

import base64
import io
import json
import re
import shutil
import subprocess
import zipfile

import msgspec
import pytest
import yaml

from grader.assignments import bundled, load_key, unpack
from grader.cli import main
from grader.key.store import pack
from grader.kinds.function.key import FunctionKey
from grader.kinds.program.key import ProgramKey
from grader.platforms import handouts

PUBLIC = ["student", "github", "classroom50"]


def handout(assignment, folder, kind="student"):
    return main(["handout", "-a", str(assignment), "-o", str(folder), "--for", kind])


def files_of(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def opened(files):
    """Every file, and whatever is inside it: archives, a notebook's cells and its packed set-up, keys."""
    for name, content in files.items():
        yield name, content
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from opened({f"{name}/{entry}": archive.read(entry) for entry in archive.namelist()})
        elif name.endswith(".ipynb"):
            text = "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
            packed = re.findall(r"[A-Za-z0-9+/=]{1000,}", text)
            yield f"{name}/cells", text.encode()
            yield from opened({f"{name}/{n}": base64.b64decode(blob) for n, blob in enumerate(packed)})
        elif name.endswith("/key"):
            yield f"{name}/decoded", repr(unpack(content)).replace("\\n", "\n").encode()


def secrets_of(key):
    """Telling lines of the reference and support files, the seed, and the hidden inputs."""
    with_cases = [exercise for exercise in key.exercises if isinstance(exercise, FunctionKey | ProgramKey)]
    cases = [(repr(getattr(case, "run", case.inputs)), case.hidden) for each in with_cases for case in each.cases]
    practice = {inputs for inputs, hidden in cases if not hidden}
    found = {"hidden case": {inputs for inputs, hidden in cases if hidden} - practice, "source": set()}
    for path in key.sources:
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read()
        if path.endswith("assignment.yaml"):
            found["seed"] = {f"seed: {yaml.safe_load(text)['seed']}", f"seed={yaml.safe_load(text)['seed']}"}
        elif path.endswith(".py") and "starter" not in path:
            lines = {line.strip() for line in text.splitlines() if re.search(r"return | = ", line)}
            found["source"] |= {
                line for line in lines if len(line) > 45 and line not in key.starter.get("solution.py", "")
            }
    found["path"] = set(key.sources)
    assert all(found.values())
    return found


def leaks(folder, secrets):
    everything = b"\n".join(set(dict(opened(files_of(folder))).values()))
    return {kind for kind, texts in secrets.items() if any(text.encode() in everything for text in texts)}


@pytest.mark.parametrize("kind", PUBLIC)
def test_no_public_handout_holds_a_secret(private, tmp_path, kind):
    secrets = secrets_of(load_key(str(private)))
    secrets["seed"].add("918273645")
    secrets["written answer"] = {"119401", "119400.99", "degree of freedom"}
    assert handout(private, tmp_path, kind) == 0
    assert leaks(tmp_path, secrets) == set()
    keys = [unpack(content) for name, content in opened(files_of(tmp_path)) if name.endswith("/key")]
    assert len(keys) >= 2  # the folder's and the notebook's
    assert all(key.practice and not key.lendable for key in keys)


def test_the_search_finds_what_the_private_autograder_holds(private, tmp_path):
    secrets = secrets_of(load_key(str(private))) | {"written answer": {"119401", "119400.99"}}
    assert handout(private, tmp_path, "gradescope") == 0
    assert leaks(tmp_path, secrets) == {"hidden case", "written answer", "source"}


@pytest.mark.parametrize("name", sorted(bundled()))
def test_a_bundled_assignments_handout_holds_no_secret_of_it(name, tmp_path):
    assert handout(name, tmp_path, "github") == 0
    assert leaks(tmp_path, secrets_of(load_key(name))) == set()
    engine = [path.split(".whl/")[1] for path, _ in opened(files_of(tmp_path)) if ".whl/" in path]
    assert "grader/cli.py" in engine
    assert not [path for path in engine if re.search(r"bundled|\.pyc$|\.yaml$|/(solution|support)\.py$", path)]


def test_the_handout_of_a_new_assignment_does_not_hold_the_template_it_came_from(tmp_path):
    assert main(["new", str(tmp_path / "new")]) == 0
    assert handout(tmp_path / "new", tmp_path / "out") == 0
    assert leaks(tmp_path / "out", secrets_of(load_key(str(tmp_path / "new")))) == set()


def test_a_student_gets_the_tasks_the_starter_and_the_data(private, tmp_path):
    handout(private, tmp_path)
    files = files_of(tmp_path)
    assert {"README.md", "tasks.html", "solution.py", "answers.yaml", "spread.ipynb", ".grader/key"} <= set(files)
    assert files["heights.csv"] == (private / "heights.csv").read_bytes()
    assert b"Sample variance" in files["tasks.html"]
    assert b"only checked for their form" in files["README.md"]


@pytest.mark.parametrize("kind", [*PUBLIC, "gradescope"])
def test_a_handout_made_twice_is_the_same(private, tmp_path, kind):
    for name in "ab":
        handout(private, tmp_path / name, kind)
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b") != {}


@pytest.mark.parametrize("name", ["solution.py", "answers.yaml", "spread.ipynb", "README.md", ".grader"])
def test_nothing_is_written_to_a_folder_with_work_in_the_way(private, write, tmp_path, capsys, name):
    write(tmp_path, {name: "my work"})
    assert handout(private, tmp_path) == 2
    assert files_of(tmp_path) == {name: b"my work"}
    assert name in capsys.readouterr().err


def test_a_changed_assignment_updates_its_handout_and_keeps_edits(private, tmp_path, capsys):
    assignment, out = shutil.copytree(private, tmp_path / "spread"), tmp_path / "out"
    handout(assignment, out)
    (out / "solution.py").write_bytes(b"my work")
    for spec in (assignment / "1-variance.yaml", assignment / "assignment.yaml"):
        spec.write_bytes(spec.read_bytes().replace(b"count: 8", b"count: 9").replace(b"files: [heights.csv]", b""))
    before = (out / ".grader/key").read_bytes()
    assert handout(shutil.copytree(assignment, tmp_path / "changed"), out) == 0
    assert (out / "solution.py").read_bytes() == b"my work"
    assert (out / ".grader/key").read_bytes() != before
    assert not (out / "heights.csv").exists()
    assert "solution.py" in capsys.readouterr().out


def test_a_manifest_cannot_make_it_delete_outside_the_folder(private, tmp_path):
    out = tmp_path / "out"
    handout(private, out)
    shutil.copy(out / "solution.py", tmp_path / "other.py")
    manifest = json.loads((out / ".handout.json").read_bytes())
    manifest["files"]["../other.py"] = manifest["files"]["solution.py"]
    (out / ".handout.json").write_bytes(json.dumps(manifest).encode())
    assert handout(private, out) == 0
    assert (tmp_path / "other.py").exists()


def test_the_private_autograder_is_not_written_into_a_public_handout(private, tmp_path):
    handout(private, tmp_path)
    assert handout(private, tmp_path, "gradescope") == 2
    assert not (tmp_path / "autograder.zip").exists()


def test_a_public_handout_is_not_written_around_the_reference(private, tmp_path, capsys):
    assert handout(shutil.copytree(private, tmp_path / "spread"), tmp_path) == 2
    assert "goes to students" in capsys.readouterr().err


def test_a_handout_is_no_source_for_gradescope(private, tmp_path, capsys):
    handout(private, tmp_path / "public")
    assert handout(tmp_path / "public", tmp_path / "out", "gradescope") == 2
    assert "hidden cases" in capsys.readouterr().err


def test_a_bundle_over_classroom50s_limit_is_refused(private, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(handouts, "BUNDLE_LIMIT", 10_000)
    assert handout(private, tmp_path / "out", "classroom50") == 2
    assert "Classroom 50 allows" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_workflow_passes_actionlint_and_asks_for_little(private, tmp_path, tool):
    handout(private, tmp_path, "github")
    path = tmp_path / ".github/workflows/classroom.yml"
    lint = subprocess.run([tool("actionlint"), path], capture_output=True, encoding="utf-8")
    assert lint.returncode == 0, lint.stdout
    workflow = yaml.safe_load(path.read_bytes())
    job = workflow["jobs"]["run-autograding-tests"]
    assert workflow["permissions"] == {"contents": "read"}
    assert job["timeout-minutes"] <= 15
    assert job["steps"][0]["with"] == {"persist-credentials": False}


def test_editing_the_key_or_the_workflow_changes_nothing_in_a_batch(private, write, tmp_path, cli):
    handout(private, tmp_path / "template", "github")
    wrong = {"solution.py": "def variance(x):\n    return 1.0\n"}
    for student in ("honest", "editor"):
        write(shutil.copytree(tmp_path / "template", tmp_path / "clones" / student), wrong)
    clone = tmp_path / "clones/editor"
    key = unpack((clone / ".grader/key").read_bytes())
    free = [msgspec.structs.replace(exercise, void=True) for exercise in key.exercises]
    edited = pack(msgspec.structs.replace(key, exercises=free))
    write(clone, {".grader/key": edited, ".github/workflows/classroom.yml": "on: push\n"})
    assert cli("check", cwd=clone).returncode == 0  # the edit does fool the student's own check

    done = cli("batch", tmp_path / "clones", "-a", private, "-o", tmp_path / "out", "--unconfined", cwd=clone)
    assert done.returncode == 0, done.stderr
    results = [json.loads(path.read_bytes()) for path in (tmp_path / "out/students").glob("*/result.json")]
    assert [(result["score"], result["cases"]) for result in results] == [(0, "all")] * 2
