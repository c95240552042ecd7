"""Imports go one way, and only a kind's own package knows the kind. Those inside functions count too."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import grader
from grader.kinds import KINDS, all_kinds

PACKAGE = Path(grader.__file__).parent

# Lowest first. A package imports only from itself and from earlier lines.
LAYERS = [
    "errors console disk decoding spelling waiting",
    "values",
    "sandbox",
    "bridge submission",
    "rules",
    "spec",
    "results",
    "key",
    "diagnosis",
    "kinds",
    "assignments mending",
    "report",
    "harness",
    "classroom platforms authoring",
    "commands",
    "cli",
    "__main__",
]
LAYER_OF = {name: height for height, names in enumerate(LAYERS) for name in names.split()}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py") if "bundled" not in path.parts}
del MODULES["__init__"]


def imported_by(path):
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                names.append(whole if whole.removeprefix("grader.") in MODULES else node.module)
    return {name.removeprefix("grader.") for name in names if name.startswith("grader.")}


IMPORTS = {name: imported_by(path) for name, path in MODULES.items()}
PAIRS = [(importer, imported) for importer, names in IMPORTS.items() for imported in sorted(names)]


def top(module):
    return module.partition(".")[0]


def kind_of(module):
    parts = module.split(".")
    is_in_a_kind = parts[0] == "kinds" and len(parts) > 1 and (PACKAGE / "kinds" / parts[1]).is_dir()
    return parts[1] if is_in_a_kind else None


def test_every_package_has_its_layer():
    assert {top(module) for module in MODULES} == set(LAYER_OF)


def test_imports_go_downwards():
    between = [(one, other) for one, other in PAIRS if top(one) != top(other) and top(other) != "errors"]
    assert [(one, other) for one, other in between if LAYER_OF[top(other)] >= LAYER_OF[top(one)]] == []


def test_no_modules_form_a_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(MODULES)


def test_only_a_kind_imports_its_package():
    assert [(one, other) for one, other in PAIRS if kind_of(other) not in (None, kind_of(one))] == []


def test_nothing_outside_kinds_names_one():
    records = [record.__name__ for kind in all_kinds().values() for record in (kind.spec_record, kind.key_record)]
    tag = rf"""["']({"|".join(KINDS)})["']"""
    naming = re.compile(rf"\b({'|'.join(records)})\b|kind_named\({tag}|(\.kind|\[.kind.\]) (==|!=|in|not in) .?{tag}")
    files = [path for pattern in ("*.py", "*.html", "*.jinja") for path in PACKAGE.rglob(pattern)]
    outside = [path for path in files if path.relative_to(PACKAGE).parts[0] not in ("kinds", "bundled")]
    assert [path for path in outside if naming.search(path.read_text(encoding="utf-8"))] == []
