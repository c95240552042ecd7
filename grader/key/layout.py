"""Where the author's Python files are, and which of them are imported."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from grader import decoding
from grader.spec.model import Assignment
from grader.submission.names import SOLUTION


class Layout:
    def __init__(self, assignment: Assignment) -> None:
        settings, folder = assignment.settings, assignment.folder
        self.folder = folder.resolve()
        reference = folder / settings.reference
        self.is_folder = reference.is_dir()
        self.root = reference.resolve() if self.is_folder else assignment.reference_for(SOLUTION).parent
        self.by_file = {each.file: assignment.reference_for(each.file) for each in assignment.code_exercises}
        self.support = (folder / settings.support).resolve() if settings.support else None
        given = [*(folder / name for name in settings.files), *(folder / "starter").glob("*.py")]
        self._given = [path.resolve() for path in given if path.suffix == ".py"]

    @property
    def paths(self) -> list[Path]:
        """The author's Python files that are loaded, or that a script may load."""
        beside = self.in_folder().values() if self.names_files else ()
        return list(dict.fromkeys([*self.modules.values(), *self.by_file.values(), *beside]))

    @property
    def names_files(self) -> bool:
        return any(file != SOLUTION for file in self.by_file)

    def in_folder(self) -> dict[str, Path]:
        """The modules that the reference's files could import, by the path that a student's would have."""
        found: dict[str, Path] = {}
        for folder in (self.folder / "starter", self.root):
            packages = {file.partition("/")[0] for file in self.by_file if "/" in file}
            packages |= {path.parent.name for path in folder.glob("*/__init__.py")}
            patterns = ["[!.]*.py", *(f"{name}/**/[!.]*.py" for name in packages)]
            paths = [path for pattern in patterns for path in folder.glob(pattern)]
            found |= {path.relative_to(folder).as_posix(): path for path in sorted(paths)}
        return {place: path for place, path in found.items() if path != self.support}

    @property
    def modules(self) -> dict[str, Path]:
        """The author's modules that are loaded, by the name that imports them."""
        places = [Path(folder) for folder in self.folders()]
        files = {
            name: vars(module).get("__file__") for name, module in sys.modules.items() if type(module) is ModuleType
        }
        inside = {name: Path(file) for name, file in files.items() if file and file.startswith(tuple(self.folders()))}
        # Not all that lies below the folder is the author's: a virtual environment may.
        return {
            name: path
            for name, path in inside.items()
            if any(path.parent == place or place / name.partition(".")[0] in path.parents for place in places)
        }

    def folders(self) -> list[str]:
        """Where the author's imports look. Students may be given a module, as a data file or in starter/."""
        return [str(self.root), *(str(path.parent) for path in (self.support, *self._given) if path)]

    def neighbours(self, own: Path) -> dict[str, str]:
        """The source of each module but `own`, with those that only a function imports, and so are not loaded yet."""
        beside = {path.stem: path for folder in self.folders()[::-1] for path in Path(folder).glob("[!.]*.py")}
        others = {name: path for name, path in (beside | self.modules).items() if path != own}
        return {name: decoding.decode_source(path.read_bytes()).text for name, path in others.items()}

    @contextmanager
    def own_imports(self) -> Iterator[None]:
        """Two assignments each have a `solution`, so neither may stay imported."""
        path, modules, writing = list(sys.path), dict(sys.modules), sys.dont_write_bytecode
        sys.path[:0] = self.folders()
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            packages = {name.partition(".")[0] for name in self.modules}  # one without __init__.py has no file
            for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
                del sys.modules[name]
                if name in modules:
                    sys.modules[name] = modules[name]
            sys.path[:], sys.dont_write_bytecode = path, writing
