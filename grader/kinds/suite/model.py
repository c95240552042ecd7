"""What a suite is, and what running it gives."""

from typing import Literal

from msgspec import Struct

from grader.sandbox.wire import Failure

Verdict = Literal["passed", "failed", "skipped"]


class Suite(Struct, frozen=True):
    files: dict[str, bytes]  # the tests and all that they import or read, by relative path
    tests: list[str]  # which of the files are run, in this order
    modules: list[str]  # the top-level modules and packages that are the student's
    seconds: float = 5.0  # for each test, and for importing each test file


class Test(Struct, frozen=True, omit_defaults=True):
    id: str  # pytest's: "leap_test.py::LeapTest::test_2000"
    description: str = ""  # the first line of its docstring
    weight: float | None = None
    visibility: str | None = None
    # Those that it applies to one of the reference's objects and a value of its own, as in `3 in stack`.
    operators: list[str] = []

    @property
    def file(self) -> str:
        return self.id.partition("::")[0]


class Plan(Struct, frozen=True):
    """What the reference's run fixes for every student."""

    tests: list[Test]
    exports: dict[str, list[str]] = {}  # the names that `from module import *` may bring


class Call(Struct, frozen=True, omit_defaults=True):
    text: str  # "is_leap(1900)"
    gave: str | None = None  # None if it raised or never came back


class Problem(Struct, frozen=True, omit_defaults=True):
    """Why a test did not pass. The failure has frames only if it is an exception from the student's code."""

    failure: Failure
    call: Call | None = None  # the last that the student's code received
    wanted: str | None = None  # what the value that it gave was to equal
    line: str = ""  # the line of the test that failed
    printed: str = ""


class Outcome(Struct, frozen=True, omit_defaults=True):
    test: Test
    verdict: Verdict
    problem: Problem | None = None
    score: float | None = None  # what a `@partial_credit` test gave, out of its weight


class SuiteRun(Struct, frozen=True):
    outcomes: list[Outcome]
    unread: dict[str, Problem]  # the test files that could not be imported
    exports: dict[str, list[str]]

    @property
    def plan(self) -> Plan:
        """If this is the reference's run. A test that it skips is no part of the plan."""
        return Plan([each.test for each in self.outcomes if each.verdict != "skipped"], self.exports)
