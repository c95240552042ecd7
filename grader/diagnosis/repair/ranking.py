"""Puts the edits of a version in order: common slips first, at the places that failing cases run."""

import ast
import math
from types import ModuleType

from msgspec import Struct

from grader.diagnosis.repair import versions
from grader.diagnosis.repair.edits import edits_of
from grader.diagnosis.repair.edits.code import Edit
from grader.diagnosis.repair.edits.scope import EditContext, EditScope, Sort, sort_of_type
from grader.diagnosis.repair.pieces import CodePiece
from grader.diagnosis.repair.records import EditStep
from grader.diagnosis.repair.trials import Survey, Trials
from grader.diagnosis.repair.versions import Version

STEPS_PER_NEW_EDIT = 14
STEPS_PER_RANKED_EDIT = 4
REPEATED_SLIP = 1.5  # a student who made a slip once is likely to have made it again
SHARED_FAULT = 2.5  # one slip in a helper is likelier than one in each of its callers


class EditPlace(Struct, frozen=True):
    """What the cases say of one statement."""

    failing: list[int]  # the failing cases that run it, the most telling first
    passing: list[int]
    doubt: float  # added to the rarity of each edit there


class Option(Struct, frozen=True, gc=False):
    cost: float
    piece: int
    code: EditScope
    rule: str
    edit: Edit
    place: EditPlace
    head_start: float = 0  # taken off its cost, for as long as it may be the whole repair

    def step(self) -> EditStep:
        return versions.step_of(self.piece, self.code, self.rule, self.edit)


class Ranking:
    def __init__(self, trials: Trials) -> None:
        self.trials = trials
        self.program = trials.program
        self._edits: dict[tuple[int, str], tuple[EditScope, dict[range, list[tuple[str, Edit]]]]] = {}

    def options(self, version: Version, survey: Survey, last: bool, tested: bool) -> list[Option]:
        """The likeliest first. The `last` edit must be at a place that every failing case runs.

        They are either in the pieces that are `tested` by another exercise, or in the others.
        """
        failing = _most_telling_first(survey)
        reached = {file for case in failing for file, _ in survey.lines[case]}
        made = {step.rule: step.splices[-1].text for step in version.steps}
        options = []
        for index, file in enumerate(self.program.files):
            if file not in reached or (index in self.program.tested) != tested:
                continue
            if not self.program.may_edit(self.program.pieces[index]):
                continue
            head_start = SHARED_FAULT if index in self.program.suspect and not version.steps else 0
            code, edits_at = self._edits_of(index, version.texts[index])
            for lines, edits in edits_at.items():
                place = _place(survey, failing, {(file, line) for line in lines})
                if len(place.failing) >= (len(failing) if last else 1):
                    for rule, edit in edits:
                        cost = edit.rarity + place.doubt
                        if edit.splices[-1].text == made.get(rule):
                            cost -= REPEATED_SLIP
                        options.append(Option(cost - head_start, index, code, rule, edit, place, head_start))
        self.trials.left -= STEPS_PER_RANKED_EDIT * len(options)
        return sorted(options, key=lambda option: option.cost)

    def _edits_of(self, index: int, text: str) -> tuple[EditScope, dict[range, list[tuple[str, Edit]]]]:
        """The edits of a piece, by the lines that a case must run to be changed by them."""
        if (index, text) not in self._edits:
            code = EditScope(text, self._surroundings(self.program.pieces[index]))
            edits_at: dict[range, list[tuple[str, Edit]]] = {}
            lines_of: dict[ast.AST, range] = {}
            for rule, edit in edits_of(code, self.program.given):
                node = edit.reached or edit.place
                if node not in lines_of:
                    lines_of[node] = code.lines(code.statement(node))
                edits_at.setdefault(lines_of[node], []).append((rule, edit))
                self.trials.left -= STEPS_PER_NEW_EDIT
            self._edits[index, text] = code, edits_at
        return self._edits[index, text]

    def _surroundings(self, piece: CodePiece) -> EditContext:
        sorts: dict[str, frozenset[Sort]] = {}
        for name, held in self.trials.types:
            sorts[name] = sorts.get(name, frozenset()) | {sort_of_type(held)}
        namespace = {
            name: tuple(sorted(vars(value))) if isinstance(value, ModuleType) else ()
            for name, value in piece.module.namespace.items()
            if name in piece.text
        }
        return EditContext(self.program.functions(piece), self.program.constants(piece), namespace, sorts)


def _most_telling_first(survey: Survey) -> list[int]:
    """The failing cases, short ones first, but one of each way of failing before a second of any."""
    seen: dict[object, int] = {}
    turn = {}
    for case in sorted(survey.failing(), key=lambda case: survey.runs[case].steps):
        way = (survey.runs[case].error, frozenset(survey.lines[case]))
        turn[case] = seen[way] = seen.get(way, 0) + 1
    return sorted(turn, key=lambda case: turn[case])


def _place(survey: Survey, all_failing: list[int], lines: set[tuple[str, int]]) -> EditPlace:
    running = [case for case, ran in enumerate(survey.lines) if not lines.isdisjoint(ran)]
    failing = [case for case in all_failing if case in running]
    passing = [case for case in running if survey.runs[case].right]
    if not failing:
        return EditPlace(failing, passing, math.inf)
    suspicion = len(failing) / math.sqrt(len(all_failing) * len(running))  # Ochiai's measure
    doubt = 3 * (1 - suspicion)
    if len(failing) < len(all_failing):
        doubt += 0.5  # no edit here is enough alone
    if any(survey.runs[case].raised_at in lines for case in failing):
        doubt -= 1
    return EditPlace(failing, passing, doubt)
