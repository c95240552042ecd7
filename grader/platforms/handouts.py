"""What each kind of handout holds, as files by relative path."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.assignments import public
from grader.errors import UsageError
from grader.key.model import Key
from grader.key.store import HANDOUT_KEY, pack
from grader.platforms.archive import zip_of
from grader.platforms.engine import Wheel
from grader.platforms.notebook import exercises_in, make_notebook
from grader.platforms.templating import fill
from grader.report.html import render_tasks
from grader.submission.names import ANSWERS, SOLUTION

VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")  # Gradescope's
BUNDLE_LIMIT = 10 * 2**20  # Classroom 50's runner refuses a larger download


def student(key: Key, wheel: Wheel, platform: str | None = None) -> dict[str, bytes]:
    key = public(key)
    engine = {HANDOUT_KEY: pack(key), f".grader/{wheel.name}": wheel.content}
    notebook = key.notebook[0] if key.notebook else f"{key.id}.ipynb"
    packed = zip_of(engine | _within("files", key.given_files | key.files))
    purpose = "Checks your work. The first run installs the grader."
    ours = engine | _encoded(
        {
            "README.md": _readme(key, notebook, platform),
            "tasks.html": render_tasks(key),
            **({notebook: make_notebook(key, wheel.name, packed)} if exercises_in(key, None) else {}),
            ".gitignore": fill("gitignore"),
            ".grader/check.py": fill("script.py", purpose=purpose, action="student", wheel=wheel.name),
        }
    )
    theirs = key.given_files | key.files | _encoded(key.starter)
    if key.notebook:
        del theirs[SOLUTION]  # students write in the notebook alone
    for file, name in key.notebooks.items():
        del theirs[file]
        theirs[name] = make_notebook(key, wheel.name, packed, file).encode()
    if taken := sorted({name.lower() for name in ours} & {name.lower() for name in theirs}):
        raise UsageError(f"A handout has its own {' and '.join(taken)}. Rename the assignment's file.")
    return ours | theirs


def github(key: Key, wheel: Wheel) -> dict[str, bytes]:
    purpose = "Grades a push. The workflow runs this."
    return student(key, wheel, "github") | _encoded(
        {
            ".github/workflows/classroom.yml": fill("classroom.yml"),
            ".grader/github.py": fill("script.py", purpose=purpose, action="github", wheel=wheel.name),
        }
    )


def classroom50(key: Key, wheel: Wheel) -> dict[str, bytes]:
    purpose = "Grades a submission on the practice cases. Classroom 50's runner starts this."
    bundle = {
        "autograder.py": fill("script.py", purpose=purpose, action="classroom50", wheel=wheel.name).encode(),
        "key": pack(public(key)),
        wheel.name: wheel.content,
    }
    if (size := sum(map(len, bundle.values()))) > BUNDLE_LIMIT:
        raise UsageError(
            f"The autograder would take {size / 2**20:.1f} MiB, and Classroom 50 allows "
            f"{BUNDLE_LIMIT // 2**20}. Use smaller data files or cases."
        )
    return _within(f"autograders/{key.id}", bundle) | _within("template", student(key, wheel, "classroom50"))


def gradescope(key: Key, wheel: Wheel, visibility: str = "visible") -> dict[str, bytes]:
    if key.practice:
        raise UsageError("Gradescope needs the hidden cases, and a handout has none. Give -a the assignment.")
    scripts = _encoded(
        {name: fill(name, wheel=wheel.name, visibility=visibility) for name in ("setup.sh", "run_autograder")}
    )
    # `sources` are paths on the instructor's machine, which mean nothing in the container.
    return {"autograder.zip": zip_of(scripts | {"key": pack(replace(key, sources={})), wheel.name: wheel.content})}


def _readme(key: Key, notebook: str, platform: str | None) -> str:
    files = sorted(dict.fromkeys(exercise.file for exercise in key.exercises), key=ANSWERS.__eq__)
    names = [key.name_of(name) for name in files if "*" not in name]
    *others, last = (f"`{name}`" for name in dict.fromkeys(names))
    work = f"{', '.join(others)} and {last}" if others else last
    needs = {"has_answers": ANSWERS in files, "needs_notebook": notebook in files}
    return fill("README.md", key=key, work=work, notebook=notebook, platform=platform, **needs)


def _encoded(texts: Mapping[str, str]) -> dict[str, bytes]:
    return {name: text.encode() for name, text in texts.items()}


def _within(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
