"""What the answer key holds for a suite."""

from grader.key.cases import Case, GroupKey, VariantsKey
from grader.key.model import Needs
from grader.kinds.suite.model import Plan, Suite
from grader.sandbox.wire import BRIDGE
from grader.values.model import Comparison


class SuiteKey(VariantsKey, frozen=True, kw_only=True, tag="suite"):
    suite: Suite  # less the assignment's `files`, which the key holds once
    plan: Plan
    worth: dict[str, float]  # each test's points, by id
    signatures: dict[str, str]  # the reference's names that the tests use: {"mean": "mean(x)"}
    public_files: dict[str, bytes]  # those of `tests`, with any hidden test taken out

    @property
    def asks_for(self) -> dict[str, str]:
        return self.signatures

    @property
    def given_files(self) -> dict[str, bytes]:
        return self.public_files

    @property
    def needs(self) -> Needs:
        return Needs(preload=[BRIDGE])

    # To the diagnosis of known mistakes, each test is a case in a group of its own. The hidden ones come last.

    @property
    def cases(self) -> list[Case]:
        return [Case(index, test.hidden, {}, []) for index, test in enumerate(self.plan.tests)]

    @property
    def groups(self) -> list[GroupKey]:
        return [GroupKey(test.id, self.worth[test.id]) for test in self.plan.tests]

    @property
    def comparison(self) -> Comparison:
        return Comparison()
