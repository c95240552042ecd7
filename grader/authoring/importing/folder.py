"""Imports a folder that holds a solution and its tests."""

import ast
import re
from pathlib import Path, PurePosixPath

from grader.authoring.importing.docstrings import Documented, examples_of
from grader.authoring.importing.draft import Draft, imported_by
from grader.decoding import decode, decode_source
from grader.errors import UsageError

MAX_FILES = 2_000
SOLUTION_FOLDERS = ("solution", "solutions", "reference", "src", "")
STARTER_FOLDERS = ("starter", "skeleton", "stub", "student", "template")
EXERCISM_SOLUTIONS = (".meta/example.py", ".meta/exemplar.py")
PROMPTS = (".docs/instructions.md", "README.md", "readme.md", "instructions.md")
_HOLDS_TESTS = re.compile(r"(?m)^\s*(?:async +)?def test|^class \w+\(.*Test")
_OK_TEST = re.compile(r"(?ms)^test = \{.*[\"']suites[\"']:")
_HIDDEN = re.compile(r"(?i)(?<![a-z])(?:hidden|secret|private)")
_QUOTED_PATH = re.compile(r"""["']([\w*./ -]{1,200})(?=["'])""")
_LITTER = {"__pycache__", "node_modules", "site-packages", "venv"}


def import_folder(folder: Path) -> Draft:
    return _Folder(folder).draft()


class _Folder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._draft = Draft(folder.resolve().name, "reference")
        files = _files_in(folder)
        self._texts = _read_texts(folder, files)
        self._data = [name for name in files if name.suffix not in (".py", ".ipynb")]
        self._tests = [name for name, text in self._texts.items() if _is_test(name, text)]

    def draft(self) -> Draft:
        draft = self._draft
        tested = {test: self._tested_by(test) for test in self._tests}
        for test in [test for test, file in tested.items() if not file]:
            lost = ", and so are its points" if self._has_weights([test]) else ""
            runs = "subprocess" in imported_by(self._texts[test])
            advice = " To grade a script by what it prints, use `kind: program`." if runs else ""
            draft.left_out.append(f"{test} imports none of this folder's files, so it is left out{lost}.{advice}")
        for name in [name for name, text in self._texts.items() if _OK_TEST.search(text)]:
            draft.left_out.append(f"{name} is in OK's format, which is not read. Put its examples in a .txt file.")
        files = list(dict.fromkeys(filter(None, tested.values())))
        documented = [] if files else self._with_doctests()
        solution = self._solution(files or documented)
        if not solution:
            raise UsageError(
                f"found no solution with tests in {self._folder}. Tests are files such as test_leap.py or "
                "leap_test.py that import the solution, or examples with >>> in its docstrings."
            )
        for file, path in solution.items():
            if starter := self._starter(file, path):
                draft.files[f"starter/{file}"] = self._bytes(starter)
        code = "\n".join(self._texts.get(path) or _source(self._folder / path) for path in solution.values())
        draft.add_data(self._folder, code)
        draft.add_packages(code, own=(PurePosixPath(file).parts[0].removesuffix(".py") for file in solution))
        for file in files:
            self._add_suites(file, [test for test in self._tests if tested[test] == file], solution)
        for file in documented:
            self._add_doctests(file, solution)
        self._add_modules(solution, files or documented)
        return draft

    def _locate(self, module: str) -> tuple[str, str] | None:
        """The student's file for a module, and where its solution lies here."""
        stem = module.replace(".", "/")
        for above in SOLUTION_FOLDERS:
            for file in (f"{stem}.py", f"{stem}/__init__.py"):
                path = PurePosixPath(above, file).as_posix()
                if path in self._texts and path not in self._tests and not _is_for_tests(path):
                    return file, path
        return None

    def _tested_by(self, test: str) -> str | None:
        """Of the files that it imports, the one that it is named after, or else the first."""
        files = [found[0] for module in imported_by(_code(self._texts[test])) if (found := self._locate(module))]
        words = PurePosixPath(test).stem
        named = [file for file in files if PurePosixPath(file.removesuffix("/__init__.py")).stem in words]
        return next(iter(named + files), None)

    def _module_tested_by(self, test: str) -> str:
        file = self._tested_by(test) if test in self._tests else None
        return PurePosixPath((file or "").removesuffix("/__init__.py")).stem

    def _is_hidden(self, test: str) -> bool:
        """Not by the name of what it tests, as in test_hidden_markov.py."""
        path = PurePosixPath(test)
        return bool(_HIDDEN.search(f"{path.parent}/{path.name.replace(self._module_tested_by(test), '', 1)}"))

    def _subject(self, test: str) -> str:
        """`leap`, for tests/test_leap_hidden.py."""
        words, own = re.split(r"[_-]", PurePosixPath(test).stem), self._module_tested_by(test).split("_")
        labels = [word for word in words if word.lower() in ("test", "tests") or _HIDDEN.fullmatch(word)]
        return "-".join(word for word in words if word in own or word not in labels)

    def _with_doctests(self) -> list[str]:
        modules = [
            PurePosixPath(path).stem
            for path, text in self._texts.items()
            if ">>> " in text and not _OK_TEST.search(text)
        ]
        return list(dict.fromkeys(found[0] for module in modules if (found := self._locate(module))))

    def _solution(self, files: list[str]) -> dict[str, str]:
        """Those files and what they import of this folder, each with the place of its solution."""
        exercism = [path for path in EXERCISM_SOLUTIONS if (self._folder / path).is_file()]
        modules = [file.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for file in files]
        solution: dict[str, str] = {}
        for module in modules:
            found = self._locate(module)
            if found and found[0] not in solution:
                file, path = found
                solution[file] = path
                modules += imported_by(self._texts[path])
                if "/" in file:  # the whole package, whose modules may import each other relatively
                    above, package = path.removesuffix(file), file.partition("/")[0]
                    inside = [each for each in self._texts if each.startswith(f"{above}{package}/")]
                    modules += [each.removeprefix(above).removesuffix(".py").replace("/", ".") for each in inside]
        return solution | dict(zip(files, exercism, strict=False))

    def _other_versions(self, file: str, solution: str) -> list[str]:
        places = [*(f"{folder}/{file}" for folder in STARTER_FOLDERS), file]
        return [place for place in places if place in self._texts and place != solution]

    def _starter(self, file: str, solution: str) -> str | None:
        found = next(iter(self._other_versions(file, solution)), None)
        # A second copy of the solution is no starter.
        return found if found and self._texts[found].split() != _source(self._folder / solution).split() else None

    def _add_suites(self, file: str, tests: list[str], solution: dict[str, str]) -> None:
        """An exercise for each test file that students may see. A hidden file goes with its namesake, or the first."""
        hidden = [test for test in tests if self._is_hidden(test)]
        suites = {self._subject(test): [test] for test in tests if test not in hidden}
        for test in hidden:
            subject = self._subject(test) if self._subject(test) in suites or not suites else next(iter(suites))
            suites.setdefault(subject, []).append(test)
        for subject, members in suites.items():
            shown = self._with_needs([test for test in members if test not in hidden], solution)
            kept = self._with_needs([test for test in members if test in hidden], solution)
            kept = [name for name in kept if name not in shown]
            self._draft.files |= {name: self._bytes(name) for name in shown + kept}
            exercise_id = self._draft.new_id(subject or PurePosixPath(file).stem)
            prompt = self._prompt(file) if not self._draft.exercise_count else f"Write `{file}`."
            points = 0 if self._has_weights(self._tests) and not self._has_weights(members) else None
            self._draft.add_exercise(
                exercise_id, "suite", prompt, file=file, tests=shown, hidden_tests=kept, points=points
            )

    def _has_weights(self, tests: list[str]) -> bool:
        """Where any test has a weight, gradescope-utils gives nothing for the others."""
        return any(re.search(r"@[\w.]*\b(?:weight|partial_credit)\(", self._texts[test]) for test in tests)

    def _with_needs(self, tests: list[str], solution: dict[str, str]) -> list[str]:
        """With the conftest files, helpers and data that they use."""
        found = list(tests)
        for name in found:
            if name not in self._texts:
                continue
            here, text = PurePosixPath(name).parent, self._texts[name]
            needed = [above / each for above in (here, *here.parents) for each in ("conftest.py", "__init__.py")]
            relative = re.findall(r"(?m)^\s*from \.(\w+)", text)
            modules = [f"{module.replace('.', '/')}.py" for module in (*imported_by(_code(text)), *relative)]
            needed += [above / each for above in (here, PurePosixPath()) for each in modules]
            needed += self._data_for(name)
            for path in map(PurePosixPath.as_posix, needed):
                is_the_students = path in solution or path in solution.values() or path == "__init__.py"
                if path not in found and not is_the_students and (self._folder / path).is_file():
                    found.append(path)
        return [name for name in found if not self._draft.is_data(name)]

    def _data_for(self, test: str) -> list[PurePosixPath]:
        """The files whose every part it names, as in `HERE / "data" / "small.csv"`.

        A pattern such as "*.csv" names files too, but never a hidden test's.
        """
        named = {part for path in _QUOTED_PATH.findall(self._texts[test]) for part in path.split("/")}
        patterns = [part for part in named if "*." in part]
        is_public = not self._is_hidden(test)
        hidden = [name for name in self._tests if is_public and self._is_hidden(name)]
        kept_back = {path for name in hidden for path in self._data_for(name)}
        folders = named.union(PurePosixPath(test).parent.parts)

        def is_needed(path: PurePosixPath) -> bool:
            is_secret = path in kept_back or (is_public and _HIDDEN.search(path.name))
            return path.name in named or (any(map(path.match, patterns)) and not is_secret)

        return [path for path in self._data if folders.issuperset(path.parent.parts) and is_needed(path)]

    def _add_doctests(self, file: str, solution: dict[str, str]) -> None:
        """An exercise for each function or class with examples. The words before them are its prompt."""
        draft = self._draft
        try:
            documented = Documented(self._texts[solution[file]])
        except SyntaxError as error:
            raise UsageError(f"{self._folder / solution[file]}:{error.lineno}: {error.msg}.") from None
        for definition in documented.exercises:
            exercise_id = draft.new_id(definition.name)
            examples = enumerate(examples_of(definition), 1)
            tests = {f"tests/{exercise_id}-{number}.txt": f"{text}\n" for number, text in examples}
            self._texts |= tests
            needs = self._with_needs(list(tests), solution)
            draft.files |= {name: tests[name].encode() if name in tests else self._bytes(name) for name in needs}
            words = (ast.get_docstring(definition) or "").partition(">>> ")[0]
            task = "Write what is needed by" if documented.is_given(definition) else "Write"
            prompt = f"{task} `{definition.name}`. {words}"
            draft.add_exercise(exercise_id, "suite", prompt, file=file, tests=needs, points=1)
        if documented.exercises and f"starter/{file}" not in draft.files:
            draft.files[f"starter/{file}"] = documented.starter().encode()
            if given := documented.given:
                draft.left_out.append(
                    f"starter/{file} gives students your {_listed(given)}, which the examples need. "
                    "Check that this gives away no answer."
                )
            if withheld := documented.withheld:
                draft.left_out.append(f"starter/{file} lacks your {_listed(withheld)}. Add any that students get.")

    def _add_modules(self, solution: dict[str, str], tested: list[str]) -> None:
        """A module beside the solution is given to students if it is plainly no part of their work."""
        draft = self._draft
        made = [draft.files.get(f"starter/{file}", b"") for file in tested if not self._starter(file, solution[file])]
        wanted = {f"{module}.py" for code in made for module in imported_by(code.decode())}
        lies_apart = all(solution[file] != file for file in tested)
        for file, path in solution.items():
            if file in tested or "/" in file or f"starter/{file}" in draft.files:
                draft.files[f"reference/{file}"] = self._bytes(path)
            elif file in wanted or self._other_versions(file, path) or (lies_apart and path == file):
                draft.give(file, self._bytes(path))
                wanted |= {f"{module}.py" for module in imported_by(self._texts[path])}
            else:
                draft.files[f"reference/{file}"] = self._bytes(path)
                draft.left_out.append(
                    f"{file} is taken as part of the solution, so students do not get it. If they should, "
                    "move it out of reference/ and list it under `files`."
                )

    def _bytes(self, name: str) -> bytes:
        return (self._folder / name).read_bytes()

    def _prompt(self, file: str) -> str:
        for name in PROMPTS:
            if (self._folder / name).is_file():
                self._draft.left_out.append(f"The first prompt is {name}: check that students may read all of it.")
                return re.sub(r"(?m)^#+ +(.+)", r"**\1**", f"Write `{file}`.\n\n{_text(self._folder / name)}")
        self._draft.left_out.append("There is no README.md, so the prompts are yours to write.")
        return f"Write `{file}`."


def _files_in(folder: Path) -> list[PurePosixPath]:
    names = [PurePosixPath(*path.relative_to(folder).parts) for path in sorted(folder.rglob("*")) if path.is_file()]
    return [name for name in names if not any(part.startswith(".") or part in _LITTER for part in name.parts)]


def _read_texts(folder: Path, files: list[PurePosixPath]) -> dict[str, str]:
    """The Python files, and the text files that hold doctests."""
    texts = {}
    for name in files:
        path = folder / name
        if path.suffix == ".py":
            texts[name.as_posix()] = _source(path)
        elif path.suffix in (".txt", ".rst") and b">>> " in path.read_bytes():
            texts[name.as_posix()] = _text(path)
        if len(texts) > MAX_FILES:
            raise UsageError(f"{folder} holds over {MAX_FILES:,} Python files. Give the folder of one assignment.")
    return texts


def _source(path: Path) -> str:
    return decode_source(path.read_bytes()).text


def _text(path: Path) -> str:
    return decode(path.read_bytes()).text.replace("\r\n", "\n")


def _code(text: str) -> str:
    return re.sub(r"(?m)^\s*>>> ", "", text)


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _is_for_tests(path: str) -> bool:
    return bool(re.search(r"(?i)(?:^|[/_-])(?:conf)?tests?(?:[/_.-]|$)", path))


def _is_test(path: str, text: str) -> bool:
    return not path.endswith(".py") or (_is_for_tests(path) and bool(_HOLDS_TESTS.search(text)))
