"""The files of a new assignment: a small example, or a self-contained copy of another."""

import re
import secrets
from pathlib import Path

import yaml

from grader.decoding import decode, decode_source
from grader.errors import UsageError
from grader.kinds import all_kinds
from grader.results.findings import as_yaml
from grader.spec.checks import is_inside
from grader.spec.load import SETTINGS_FILE
from grader.spec.model import Assignment
from grader.spec.schema import EXERCISE_SCHEMA, SETTINGS_SCHEMA, schema_files
from grader.submission.names import SOLUTION

_TEMPLATE = Path(__file__).parent / "template"
_SCHEMA_COMMENT = "# yaml-language-server: $schema="
_PYTEST_INI = "# With this file here, pytest never takes its settings from a student's folder.\n[pytest]\n"


def example_files(name: str) -> dict[str, bytes]:
    if not _TEMPLATE.is_dir():
        raise UsageError("this is a handout's copy of the grader, which cannot start an assignment. Use a full one.")
    # The template's files end in .txt so that no tool takes them for the grader's own code.
    files = {path.removesuffix(".txt"): data for path, data in _tree(_TEMPLATE, _TEMPLATE).items()}
    tidy = re.sub(r"[^a-z0-9]+", "-", name.lower())[:64].strip("-")
    return finished(files, {"id": tidy or "assignment"})


def copied_files(assignment: Assignment) -> dict[str, bytes]:
    """Only what the assignment is made of: students' work and grades may lie in the same folder."""
    folder, settings = assignment.folder, assignment.settings
    names = [origin.path.name for origin in (assignment.origin, *assignment.origins.values())]
    names += [path.name for path in folder.glob("*.md")]
    names += [name for exercise in assignment.exercises for name in exercise.named_files]
    files = {name: (folder / name).read_bytes() for name in names}
    for name in ("starter", "samples", "figures"):
        files |= _tree(folder / name, folder)
    data = {name if is_inside(name) else Path(name).name: (folder / name).read_bytes() for name in settings.files}
    files |= data
    changes: dict[str, object] = {} if list(data) == settings.files else {"files": list(data)}
    taken: dict[str, Path] = {}
    for field, name in (("reference", settings.reference), ("support", settings.support or "")):
        if not name:
            continue
        named = (folder / name).resolve()
        if named.is_dir():
            root, changes[field] = named, "reference"
            firsts = [named / file for file in (SOLUTION, *(each.file for each in assignment.code_exercises))]
        else:
            root, changes[field], firsts = named.parent, f"reference/{named.name}", [named]
        for path in _with_neighbours(root, [first for first in firsts if first.is_file()]):
            place = f"reference/{path.relative_to(root).as_posix()}"
            if taken.setdefault(place, path) != path:
                raise UsageError(f"{taken[place]} and {path} would both become {place}. Rename one.")
            files[place] = path.read_bytes()
    return finished(files, changes)


def write_new(folder: Path, files: dict[str, bytes]) -> None:
    if folder.exists() and (not folder.is_dir() or any(p.name[0] != "." for p in folder.iterdir())):
        raise UsageError(f"{folder} is already in use, and nothing is overwritten. Name a new or empty folder.")
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(data)
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or folder}: {error.strerror}.") from None


def _tree(folder: Path, base: Path) -> dict[str, bytes]:
    return {
        path.relative_to(base).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not {"__pycache__", ".git"} & set(path.relative_to(folder).parts)
    }


def _with_neighbours(root: Path, firsts: list[Path]) -> list[Path]:
    """Python files with their packages, then the files and packages in `root` that they import or name, and theirs."""
    packages = [root / first.relative_to(root).parts[0] for first in firsts if first.parent != root]
    found = [*firsts, *(path for package in packages for path in sorted(package.rglob("*.py")))]
    for path in found:
        if path.suffix == ".py":
            text = decode_source(path.read_bytes()).text
            imported = re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*(?:from|import) (.*)", text)))
            for other in sorted(root.iterdir()):
                if other.is_dir():
                    needed = sorted(other.rglob("*.py")) if other.name in imported else []
                elif other.suffix == ".py":
                    needed = [other] if other.stem in imported else []
                else:
                    needed = [other] if other.name in text else []
                found += [each for each in needed if each not in found]
    return found


def finished(files: dict[str, bytes], changes: dict[str, object]) -> dict[str, bytes]:
    """With a fresh seed, the changed settings, and what editors and pytest need."""
    made = dict(files)
    for name, data in files.items():
        if name.endswith(".yaml") and "/" not in name:
            text = re.sub(rf"(?m)^{re.escape(_SCHEMA_COMMENT)}.*\n", "", decode(data).text.replace("\r\n", "\n"))
            if name == SETTINGS_FILE:
                for field, value in changes.items():
                    text = _set(text, field, as_yaml(value))
                text = _set(text, "seed", str(secrets.randbits(53)))  # too many to try one by one
            schema = SETTINGS_SCHEMA if name == SETTINGS_FILE else EXERCISE_SCHEMA
            made[name] = f"{_SCHEMA_COMMENT}{schema}\n{text}".encode()
    return made | {
        name: text.encode() for name, text in {**schema_files(all_kinds()), "pytest.ini": _PYTEST_INI}.items()
    }


def _set(text: str, field: str, value: str) -> str:
    """Edits the text in place, so that comments and layout stay."""
    root = yaml.compose(text, yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)  # it has been loaded
    for key, old in root.value:
        if key.value == field:
            last = old.value[-1] if isinstance(old, yaml.SequenceNode) and not old.flow_style else old
            end = len(text[: last.end_mark.index].rstrip())
            return f"{text[: key.start_mark.index]}{field}: {value}{text[end:]}"
    last = root.value[-1][0].start_mark
    separator = ", " if root.flow_style else "\n" + " " * last.column
    return f"{text[: last.index]}{field}: {value}{separator}{text[last.index :]}"
