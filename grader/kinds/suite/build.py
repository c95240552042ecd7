"""Builds a suite's key. The reference runs the tests in the sandbox, so whatever cannot work is refused here."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.bridge.reads import names_in_examples, names_read
from grader.decoding import decode_source
from grader.errors import SpecError
from grader.key.build import Building
from grader.key.portable import as_submission
from grader.kinds.attempts import Sandbox
from grader.kinds.suite import explain, hiding, weights
from grader.kinds.suite.bench import SuiteBench
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Plan, Problem, Suite, SuiteRun, Test
from grader.kinds.suite.runner import SuiteRunner
from grader.kinds.suite.spec import SuiteExercise
from grader.kinds.suite.transcripts import sees_only_answers
from grader.kinds.suite.variants import variants_in
from grader.results.failures import skipped_notes
from grader.spelling import did_you_mean

USUAL_SECONDS = 2.0
MARGIN = 10  # by default a test may take this many times as long as it does with the reference
REFERENCE_SECONDS = 60.0
MAX_TOLD = 10  # failing tests, in one refusal


def build_suite(spec: SuiteExercise, building: Building, runner: SuiteRunner) -> SuiteKey:
    return _Builder(spec, building, runner).build()


class _Builder:
    def __init__(self, spec: SuiteExercise, building: Building, runner: SuiteRunner) -> None:
        self._spec, self._building, self._runner = spec, building, runner
        self._reference = building.reference
        self._handed_in = as_submission(self._reference).about(spec.file)
        self._origin = building.origin(spec)
        self._folder = self._reference.folder
        self._files = {_tidy(name): (self._folder / name).read_bytes() for name in spec.named_files}
        code = {name: decode_source(content).text for name, content in self._files.items() if _is_code(name, content)}
        self._code = "\n".join(code.values())
        self._read = {
            each
            for name, text in code.items()
            for each in (names_read if name.endswith(".py") else names_in_examples)(text)
        }
        self._words = set(re.findall(r"\w+", self._code))

    def build(self) -> SuiteKey:
        self._check_files()
        building = self._building
        building.memory_mb = max(building.memory_mb, self._spec.limits.memory_mb)
        building.preload |= self._words & {"numpy", "pandas"} & building.packages.keys()  # tests pass their values
        draft = SuiteKey(
            **building.basics(self._spec),
            suite=self._suite(),
            plan=Plan([]),
            worth={},
            signatures={},
            public_files={},
        )
        key = building.so_far(draft)
        with closing(Sandbox(key, [draft])) as sandbox:
            bench = SuiteBench(key, sandbox, self._runner)
            exercise = self._complete(draft, *self._find_arrangement(draft, bench))
            self._try_public_part(exercise, bench)
            return replace(exercise, variants=variants_in(exercise, self._spec, building, bench))

    def _check_files(self) -> None:
        settings = self._reference.assignment.settings
        private = [self._reference.path, *([(self._folder / settings.support).resolve()] if settings.support else [])]
        given = {_tidy(name) for name in settings.files}
        problems = []
        for name in self._files:
            if (self._folder / name).resolve() in private:
                problems.append(f"`{name}` holds answers, so it cannot be a test file. Move its tests to another.")
            if name in given and name in map(_tidy, self._spec.hidden_tests):
                problems.append(f"`{name}` is hidden here, but students get it as one of `files`.")
            for conftest in (str(parent / "conftest.py") for parent in PurePosixPath(name).parents):
                if (self._folder / conftest).is_file() and not self._is_listed(conftest):
                    problems.append(f"pytest would use `{conftest}`. List it under `tests` or `hidden_tests`.")
        if problems:
            raise SpecError(*(f"{self._origin.at('tests')}: {problem}" for problem in dict.fromkeys(problems)))

    def _is_listed(self, name: str) -> bool:
        assignment = self._reference.assignment
        listed = [*assignment.settings.files, *(each for spec in assignment.exercises for each in spec.named_files)]
        return name in map(_tidy, listed)

    def _suite(self) -> Suite:
        tests = [name for name, content in self._files.items() if _may_hold_tests(name, content)]
        names = [self._spec.file, PurePosixPath(self._spec.file).name, self._handed_in.main or self._spec.file]
        main = list(dict.fromkeys(_module_name(name) for name in names))
        own = [path for path in self._handed_in.modules if path not in self._reference.files]
        packages = {name.partition(".")[0] for name in (*main, *map(_module_name, own))}
        return Suite(
            files=self._files,
            tests=tests,
            hidden=[name for name in map(_tidy, self._spec.hidden_tests) if name in tests],
            modules=sorted(packages - {_module_name(name).partition(".")[0] for name in self._files} | {main[0]}),
            main=main,
            reads_logs=not self._words.isdisjoint(("caplog", "assertLogs", "assertNoLogs")),
            seconds=self._spec.limits.seconds or REFERENCE_SECONDS,
        )

    def _arrangements(self, suite: Suite) -> Iterator[Suite]:
        """Each shares more between tests and student than the one before, so it is tried only if that one fails."""
        yield suite
        yield replace(suite, shares_folder=True)
        # Both must mean the same class, where the assignment supplies a module with a base class or an exception.
        supplied = {_module_name(name).partition(".")[0] for name in self._reference.files if name.endswith(".py")}
        imported = {name.partition(".")[0] for name in self._reference.outline.imports()}
        if both_use := supplied & imported & self._words:
            modules = sorted({*suite.modules, *both_use})
            yield replace(suite, modules=modules)
            yield replace(suite, modules=modules, shares_folder=True)

    def _find_arrangement(self, draft: SuiteKey, bench: SuiteBench) -> tuple[Suite, SuiteRun]:
        tried = []
        for suite in self._arrangements(draft.suite):
            run = bench.survey(replace(draft, suite=suite), self._handed_in)
            if not run.failed and not run.unread:
                return suite, run
            tried.append(run)
            if any(each.problem and each.problem.failure.cause in ("timeout", "waiting") for each in run.failed):
                break
        best = min(tried, key=lambda run: (len(run.unread), len(run.failed)))
        notes = skipped_notes(bench.loaded.skipped, self._handed_in, bench.key.packages)
        raise self._refusal(best, bench, "with the reference", [note.message for note in notes])

    def _refusal(self, run: SuiteRun, bench: SuiteBench, when: str, notes: list[str]) -> SpecError:
        def told(subject: str, problem: Problem) -> str:
            statement = f" The statement is `{problem.line}`." if problem.line else ""
            return f"{subject} {when}. {explain.for_author(problem, bench.key.packages)}{statement}"

        messages = [told(f"`{file}` cannot be imported", problem) for file, problem in run.unread.items()]
        messages += [told(f"the test `{each.test.id}` fails", each.problem) for each in run.failed if each.problem]
        if len(messages) > MAX_TOLD:
            messages[MAX_TOLD:] = [f"{len(messages) - MAX_TOLD} more tests fail {when}."]
        messages += [f"in the reference: {note}" for note in notes]
        return SpecError(*(f"{self._origin.at('tests')}: {' '.join(message.split())}" for message in messages))

    def _complete(self, draft: SuiteKey, suite: Suite, run: SuiteRun) -> SuiteKey:
        tests = [outcome.test for outcome in run.outcomes.values() if outcome.verdict == "passed"]
        tests.sort(key=lambda test: test.hidden)
        if not tests:
            found = "every test is skipped" if run.outcomes else "pytest finds no test in these files"
            raise SpecError(f"{self._origin.at('tests')}: {found}. A test is a function whose name starts `test`.")
        worth = self._worth(tests)
        public_files = {name: self._public(name, tests) for name in map(_tidy, self._spec.tests)}
        for imports in run.imports.values():  # the reference's other names are its own business
            imports.starred = [name for name in imports.starred if name in self._words]
        taken = {name for module in suite.main if (each := run.imports.get(module)) for name in each.named}
        taken |= {name for each in run.imports.values() for name in each.starred if name in self._read}
        outline = self._reference.outline
        asked = [name for name in self._reference.names if name in taken and name in outline.defined]
        return replace(
            draft,
            points=sum(worth.values()) if self._spec.points is None else self._spec.points,
            suite=replace(
                suite, seconds=self._spec.limits.seconds or USUAL_SECONDS, is_repeatable=self._is_repeatable(suite, run)
            ),
            plan=Plan(
                hiding.with_public_steps(tests, public_files),
                run.imports,
                {} if self._spec.limits.seconds else _longer_limits(run.seconds),
            ),
            worth=worth,
            signatures={name: outline.signature(name) for name in asked},
            public_files=public_files,
        )

    def _is_repeatable(self, suite: Suite, run: SuiteRun) -> bool:
        own = [*suite.modules, *(_module_name(name).rpartition(".")[2] for name in self._files if name.endswith(".py"))]
        starred = [each for imports in run.imports.values() for each in imports.libraries.items()]
        libraries = [library for name, (library, _) in starred if name in self._words]
        return not suite.shares_folder and sees_only_answers(self._code, own, libraries)

    def _worth(self, tests: list[Test]) -> dict[str, float]:
        known = {name for test in tests for name in weights.names_of(test)}
        if unknown := [name for name in self._spec.weights if name not in known]:
            problems = [
                f"{self._origin.at('weights', name)}: no test that runs is named `{name}`. {did_you_mean(name, known)}"
                for name in unknown
            ]
            raise SpecError(*map(str.strip, problems))
        worth = weights.share(tests, self._spec.weights, self._spec.points)
        if self._spec.points and not any(worth.values()):
            raise SpecError(f"{self._origin.at('points')}: every test has the weight 0, so none can earn these points.")
        return worth

    def _public(self, name: str, tests: list[Test]) -> bytes:
        hidden = [test for test in tests if test.hidden and test.file == name]
        try:
            return hiding.without_tests(self._files[name], hidden)
        except LookupError as error:
            raise SpecError(
                f"{self._origin.at('tests')}: students get `{name}`, and its hidden test `{error.args[0]}` cannot be "
                "taken out of it, as it is inherited or generated. Move it to one of `hidden_tests`."
            ) from None

    def _try_public_part(self, exercise: SuiteKey, bench: SuiteBench) -> None:
        """A handout has no control run, so it is now or never."""
        public = hiding.public_suite(exercise)
        if public.suite != exercise.suite and (run := bench.run(public, self._handed_in)).failed:
            raise self._refusal(replace(run, unread={}), bench, "without the hidden files, as in a handout", [])


def _longer_limits(taken: dict[str, float]) -> dict[str, float]:
    """Powers of two, so that a rebuilt key seldom has other limits."""
    needed = {step: MARGIN * seconds for step, seconds in taken.items()}
    return {step: 2.0 ** math.ceil(math.log2(each)) for step, each in needed.items() if each > USUAL_SECONDS}


def _may_hold_tests(name: str, content: bytes) -> bool:
    path = PurePosixPath(name)
    if path.suffix == ".py":
        return path.stem not in ("conftest", "__init__")
    return path.suffix in (".txt", ".rst", ".md") and b">>>" in content


def _is_code(name: str, content: bytes) -> bool:
    return name.endswith(".py") or _may_hold_tests(name, content)


def _tidy(name: str) -> str:
    return str(PurePosixPath(name))


def _module_name(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
