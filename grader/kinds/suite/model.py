"""What a suite is, and what running it gives."""

from typing import Literal

from msgspec import Struct

from grader.diagnosis.steps import Step
from grader.sandbox.wire import Failure

Verdict = Literal["passed", "failed", "skipped"]


class Suite(Struct, frozen=True, kw_only=True):
    files: dict[str, bytes]  # the tests and all that they import or read, by relative path
    tests: list[str]  # which of the files are run, in this order
    hidden: list[str] = []  # those of them that students never get; they come last
    modules: list[str]  # the top-level modules and packages that are the student's
    main: list[str] = []  # the names under which tests may import the student's main file
    seconds: float = 5.0  # for each test, and for importing each test file
    shares_folder: bool = False  # whether a file that one side makes in its working folder appears in the other's
    reads_logs: bool = False  # whether a test looks at what is logged
    is_repeatable: bool = False  # whether the verdicts follow from the code's answers alone, and not from a clock


class Test(Struct, frozen=True, omit_defaults=True):
    id: str  # pytest's: "leap_test.py::LeapTest::test_2000"
    description: str = ""  # the first line of its docstring
    weight: float | None = None
    hidden: bool = False
    # Those that it applies to one of the reference's objects and a value of its own, as in `3 in stack`.
    operators: list[str] = []
    steps: list[Step] = []  # what it did with the reference, if that can be written down

    @property
    def file(self) -> str:
        return self.id.partition("::")[0]

    @property
    def name(self) -> str:
        return self.id.partition("::")[2]


class SuiteImports(Struct):
    """What the tests took from one module of the reference."""

    named: list[str] = []  # by name, while their files were imported
    starred: list[str] = []  # the module's own names that `import *` gave
    # The rest that it gave, each as a library's module and perhaps a name in it. Tests import these themselves.
    libraries: dict[str, tuple[str, str]] = {}


class Plan(Struct, frozen=True):
    """What the reference's run fixes for every student."""

    tests: list[Test]
    imports: dict[str, SuiteImports] = {}  # by module
    seconds: dict[str, float] = {}  # for the tests and files that get more than the suite's usual time


class Call(Struct, frozen=True, omit_defaults=True):
    text: str  # "is_leap(1900)"
    gave: str | None = None  # None if it raised or never came back


class Problem(Struct, frozen=True, omit_defaults=True):
    """Why a test did not pass."""

    failure: Failure
    call: Call | None = None  # the last that the student's code received
    wanted: str | None = None  # what the value that it gave was to equal
    line: str = ""  # the statement of the test that failed
    printed: str = ""
    from_test: bool = False  # the failure is the test's own exception, such as a failed `assert`
    compared: list[str] = []  # the two values that the test found to differ
    missing: str = ""  # a name that the test needs, and the student's code lacks


class SuiteOutcome(Struct, frozen=True, omit_defaults=True):
    test: Test
    verdict: Verdict
    problem: Problem | None = None
    score: float | None = None  # what a `@partial_credit` test gave, out of its weight


class SuiteRun(Struct):
    outcomes: dict[str, SuiteOutcome] = {}  # by test id
    unread: dict[str, Problem] = {}  # the test files that could not be imported
    imports: dict[str, SuiteImports] = {}
    seconds: dict[str, float] = {}  # what each test and the import of each file took, in a run with no plan

    @property
    def failed(self) -> list[SuiteOutcome]:
        return [outcome for outcome in self.outcomes.values() if outcome.verdict == "failed"]
