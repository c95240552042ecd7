"""An assignment as it is being imported, and the files that it becomes."""

import re
import sys
from collections.abc import Iterable
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml

from grader.key.prompts import render_text
from grader.spec.checks import GRADE_COLUMNS, MAX_DATA_BYTES
from grader.spec.load import SETTINGS_FILE

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +([\w.]+) +import|import +([\w., ]+))")
_LOCAL_IMAGE = re.compile(r"!\[([^\]]*)\]\((?!\w+://)([^)\s]+)[^)]*\)")
_NEVER_NEEDED = {"IPython", "otter", "pytest", "nose", "gradescope_utils"}  # the grader stands in for them


class Draft:
    def __init__(self, name: str, reference: str) -> None:
        self.title = name
        self._id, self._reference = _as_id(name), reference
        self._exercises: list[dict[str, object]] = []
        self._ids = {_folded(column) for column in GRADE_COLUMNS}
        self._packages: list[str] = []
        self._data: list[str] = []
        self.files: dict[str, bytes] = {}
        self.left_out: list[str] = []  # what could not be carried over, in words for the instructor

    @property
    def exercise_count(self) -> int:
        return len(self._exercises)

    def new_id(self, name: str) -> str:
        """As near to `name` as an exercise's id may be."""
        found, number = _as_id(name), 1
        while _folded(found) in self._ids:
            number += 1
            found = f"{_as_id(name)}-{number}"
        self._ids.add(_folded(found))
        return found

    def add_exercise(self, id: str, kind: str, prompt: str, **fields: object) -> None:
        """Fields that are None or empty lists are left to their defaults."""
        given = {name: value for name, value in fields.items() if value not in (None, [], "")}
        title = _title_in(prompt) or id
        self._exercises.append({"id": id, "title": title, "kind": kind, "prompt": self._fitted(id, prompt), **given})

    def add_data(self, folder: Path, code: str, listed: Iterable[str] = ()) -> None:
        """Take the files in `folder` that the code names or that are `listed`. Students get these."""
        named = set(re.findall(r"""["']([\w./ -]{1,200})["']""", code)) | set(listed)
        for name in sorted(each.removeprefix("./") for each in named):
            path = folder / name
            is_inside = not name.startswith("/") and ".." not in name and name.strip(". ")
            if is_inside and path.is_dir() and name in listed:
                self.add_data(folder, "", [each.relative_to(folder).as_posix() for each in path.iterdir()])
            elif is_inside and path.is_file() and name not in self.files:
                self._add_data_file(name, path, is_listed=name in listed)

    def give(self, name: str, content: bytes) -> None:
        """List a file under `files`."""
        self.files[name] = content
        self._data.append(name)

    def is_data(self, name: str) -> bool:
        return name in self._data

    def add_packages(self, code: str, own: Iterable[str] = ()) -> None:
        """Allow what the code imports, by the names that pip installs."""
        distributions = packages_distributions()
        modules = {name.partition(".")[0] for name in imported_by(code)}
        for module in sorted(modules - sys.stdlib_module_names - _NEVER_NEEDED - set(own)):
            if module not in distributions:
                self.left_out.append(f"`{module}` is not installed. Install it, and check its name under `packages`.")
            self._packages.append(distributions.get(module, [module])[0])

    def all_files(self) -> dict[str, bytes]:
        settings = {"id": self._id, "title": self.title, "reference": self._reference}
        lists = {"packages": sorted(set(self._packages)), "files": self._data}
        specs = {SETTINGS_FILE: settings | {name: items for name, items in lists.items() if items}}
        width = max(2, len(str(len(self._exercises))))
        for number, exercise in enumerate(self._exercises, 1):
            specs[f"{number:0{width}}-{exercise['id']}.yaml"] = exercise  # type: ignore[assignment]
        return self.files | {name: _as_yaml(spec).encode() for name, spec in specs.items()}

    def _add_data_file(self, name: str, path: Path, is_listed: bool) -> None:
        if path.suffix in (".py", ".ipynb") and not is_listed:
            return  # it may hold answers
        if "/" not in name and path.suffix == ".yaml":
            self.left_out.append(f"{name} would be read as an exercise. Put it in a subfolder, and under `files`.")
        elif path.stat().st_size > MAX_DATA_BYTES:
            self.left_out.append(f"{name} is larger than the {MAX_DATA_BYTES:,} bytes that `files` may hold.")
        else:
            self.give(name, path.read_bytes())

    def _fitted(self, id: str, prompt: str) -> str:
        """Without what a prompt here cannot show."""
        for _, picture in _LOCAL_IMAGE.findall(prompt):
            self.left_out.append(f"The picture {picture[:80]} is not in the prompt of `{id}`.")
        prompt = _LOCAL_IMAGE.sub(r"\1", prompt).strip().removeprefix("---").strip()
        try:
            render_text(prompt)
        except ValueError as error:
            self.left_out.append(f"The prompt of `{id}` shows its mathematics as typed: {error}")
            prompt = prompt.replace("$", r"\$")
        return "".join(f"{line.rstrip()}\n" for line in prompt.expandtabs(4).split("\n"))


def imported_by(code: str) -> list[str]:
    """The modules that it imports, in order. It need not be valid Python."""
    modules = []
    for parent, listed in _IMPORT.findall(code):
        modules += [parent] if parent else [item.split()[0] for item in listed.split(",") if item.strip()]
    return [name for name in dict.fromkeys(modules) if not name.startswith(".")]


def _as_id(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:60].strip("-_") or "exercise"


def _folded(name: str) -> str:
    return re.sub(r"[-_]", "", name.lower())


def _title_in(prompt: str) -> str:
    """Its last heading, or else the bold words that it opens with."""
    prose = re.sub(r"(?s)```.*?```", "", prompt)
    found = re.findall(r"(?m)^#+ +(.+)", prose) or re.findall(r"^\s*\*\*(.{1,60}?)\*\*", prose)
    title = found[-1] if found else ""
    return re.sub(r"\(\d[\d.]* (?:points?|pts?)\)", "", title).strip(" :.*#")


class _Dumper(yaml.SafeDumper):
    """Text stands as a block, or in quotes wherever it could be taken for something else."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        could_mislead = re.fullmatch(r"[\d.e+_-]+|None|nan|inf", text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else could_mislead and '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def _as_yaml(spec: object) -> str:
    return yaml.dump(spec, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=False, width=120)
